"""The plugin's hooks: check while pages render, clean the output, and decide once."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mkdocs.config.base import ConfigErrors, ConfigWarnings, LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from llm_residue import Finding, ResidueError
from llm_residue.site.build import OWN_LINK, STRIPPED, Build, Conclusion, error_line, files_under
from llm_residue_mkdocs.monorepo import authored
from llm_residue_mkdocs.pages import SiteCheck, config_file, is_notebook
from llm_residue_mkdocs.rendering import MarkdownTap
from llm_residue_mkdocs.strip import COPY_OF_CELL, strip_nav

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

log = get_plugin_logger("llm-residue")
FIRST, LAST = 100, -100
AFTER_I18N = LAST - 1  # it translates the nav, and builds the other languages from `on_post_build`


@contextmanager
def _as_plugin_error() -> Iterator[None]:
    try:
        yield
    except ResidueError as error:
        raise PluginError(error_line(error)) from error


class ResiduePlugin(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    site: SiteCheck
    serving = False
    dirty = False
    _rendering: Page | None = None
    _depth = 0  # of builds under way: a plugin can start another inside the first

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        """The options follow our own schema, which `on_config` checks."""
        self.options = options
        return super().load_config({}, config_file_path)

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.serving = command == "serve"
        self.dirty = dirty

    def on_serve(self, server: "LiveReloadServer", /, **_: Any) -> None:
        for file in self.build.settings_files():
            server.watch(str(file))

    @event_priority(FIRST)
    @_as_plugin_error()
    def on_config(self, config: MkDocsConfig) -> None:
        if self._depth and config is self.site.config:
            return
        self._depth = 0
        url = config.site_url or ""
        self.build = Build("mkdocs", config_file(config), self.options, "site_url", url)
        if self.serving:  # the preview's address is not the one that pages link to
            self.build.settings = self.build.settings._replace(check_own_links=False)
        self.settings = self.build.settings
        self.build.strip.samples = COPY_OF_CELL
        self._texts: list[str] = []  # all the Markdown that was rendered for the page in hand
        extensions: list[Any] = config.markdown_extensions
        # A plugin that copies the extensions would copy us along with a bound method.
        extensions.append(MarkdownTap(lambda text: self._on_markdown(text)))
        self.disclosure = None
        if self.settings.disclose:
            from llm_residue_mkdocs.disclosure import Disclosure

            self.disclosure = Disclosure(config)

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        self._depth += 1
        self._has_concluded = False
        if self._depth > 1:
            return
        self.site = SiteCheck(config, self.build)
        self._by_page: dict[str, list[Finding]] = {}
        self._reported: dict[Finding, int] = {}  # each with its place in the log
        self._files: list[File] = []  # the pages of every language
        self._rendering = None
        self._while_rendering = ExitStack()

    @event_priority(AFTER_I18N)
    @_as_plugin_error()
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        if self._depth == 1 and not self.serving:
            self.site.beside.start()
        self._files += files.documentation_pages()
        self.site.check_config(nav.items)
        self.site.check_static_pages(files)
        self.site.check_copied_notebooks(files)
        if self.settings.strip_tracking:
            strip_nav(nav.items, self.build)
        if self.serving:  # these are in no page's panel
            self.site.gather()

    @event_priority(LAST)
    @_as_plugin_error()
    def on_page_markdown(self, markdown: str, /, *, page: Page, **_: Any) -> None:
        self._rendering = page
        self._texts.clear()
        if self.disclosure and is_notebook(page, self.site.config):
            from llm_residue_mkdocs.notebooks import disclosed_stand_in

            self._while_rendering.enter_context(disclosed_stand_in(page))

    def _on_markdown(self, text: str) -> str:
        page = None if self._texts else self._rendering  # a page's own text comes first
        self._texts.append(text)
        return self.disclosure.disclosed(text, page) if self.disclosure else text

    @event_priority(FIRST)
    @_as_plugin_error()
    def _check_page(self, html: str, /, *, page: Page, **_: Any) -> None:
        self._rendering = None
        self._while_rendering.close()
        self.site.check_page(page, self._texts, html)
        if self.serving:
            self._by_page[page.file.dest_uri] = self.site.gather()

    @event_priority(FIRST - 1)
    @_as_plugin_error()
    def _clean_page(self, html: str, /, *, page: Page, **_: Any) -> str:
        """Before other plugins keep the page for a feed, a print version or `llms.txt`."""
        if self.disclosure:
            html = self.disclosure.scrub_content(html, page)
        output = self.build.output([])
        if output and page.markdown and not is_notebook(page, self.site.config):
            page.markdown = output.edited(page.markdown, "markdown")
        return self._stripped(html)

    @event_priority(LAST)
    def _strip_additions(self, html: str, /, **_: Any) -> str:
        """The search index is made from this."""
        return self._stripped(html)

    on_page_content = CombinedEvent(_check_page, _clean_page, _strip_additions)

    @_as_plugin_error()
    def on_env(self, env: Any, /, *, config: MkDocsConfig, **_: Any) -> None:
        """A build that fails here writes no page, so `--dirty` cannot skip them next time."""
        self.site.gather()
        has_stripped = any(finding.rule == STRIPPED for finding in self.site.findings)
        has_more = self._depth > 1 or "i18n" in config.plugins
        if not (self.settings.check_own_links or has_stripped or has_more):
            self._has_concluded = True
            self._conclude(config)
        elif self.serving:  # each page's panel is written before we can conclude
            self._conclusion(config)

    @event_priority(LAST)
    def on_post_page(self, output: str, /, *, page: Page, **_: Any) -> str:
        output = self._stripped(output)
        if not self.serving:
            return output
        from llm_residue_mkdocs.panel import with_panel

        found = self._reported.keys() & self._by_page.get(page.file.dest_uri, ())
        return with_panel(output, sorted(found, key=self._reported.__getitem__))

    @event_priority(LAST)
    def on_post_template(self, output_content: str, /, *, template_name: str, **_: Any) -> str:
        return self._stripped(output_content) if template_name.endswith(".html") else output_content

    @event_priority(AFTER_I18N)
    @_as_plugin_error()
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self._depth -= 1
        if self._depth:
            return
        self.site.gather()
        if self.disclosure:
            self.disclosure.scrub_downloads([file.page for file in self._files if file.page])
        if output := self.build.output(self.site.findings):
            output.clean(files_under(Path(config.site_dir)))
            self.site.findings = output.due()
        if not self._has_concluded:
            self._conclude_after_writing(config)

    def on_build_error(self, *, error: Exception) -> None:
        """Residue can be what broke the page: mkdocstrings aborts on `:::writing`."""
        if self._depth:
            self.site.beside.stop()
        self._depth = 0
        if page := self._rendering:
            self._rendering = None
            self._while_rendering.close()
            with suppress(ResidueError):  # the first error is the one to show
                self.site.check_page(page, self._texts[:1], "")
            for finding in self.site.gather():
                if finding.rule not in (OWN_LINK, STRIPPED):
                    log.warning("%s", finding)

    @_as_plugin_error()
    def _stripped(self, html: str) -> str:
        return self.build.strip.text(html) if self.settings.strip_tracking else html

    def _conclude_after_writing(self, config: MkDocsConfig) -> None:
        """Only now have other plugins written their feeds and redirects, which links may name."""
        self.site.findings = self.build.without_built(self.site.findings, Path(config.site_dir))
        try:
            self._conclude(config)
        except PluginError:
            # `--dirty` skips a page whose output is newer than its source.
            for file in self._files:
                if os.path.isfile(file.abs_dest_path):
                    os.utime(file.abs_dest_path, (0, 0))
            raise

    @_as_plugin_error()
    def _conclusion(self, config: MkDocsConfig) -> Conclusion:
        conclusion = self.build.conclude(
            self.site.findings,
            authored(Path(config.docs_dir), config),
            strict=config.strict,
            covers=lambda path: not self.dirty or path.resolve() in self.site.read,
        )
        self._reported = {finding: n for n, (finding, _) in enumerate(conclusion.to_log)}
        return conclusion

    def _conclude(self, config: MkDocsConfig) -> None:
        conclusion = self._conclusion(config)
        failed = conclusion.failed and not self.serving
        # `--quiet` shows only errors, and a strict server would stop at a warning.
        level = logging.ERROR if failed else logging.INFO if config.strict else logging.WARNING
        for finding, is_warning in conclusion.to_log:
            log.log(level if is_warning else logging.INFO, "%s", finding)
        if failed:
            raise PluginError(f"llm-residue: {conclusion.summary}")
        if conclusion.summary and not conclusion.failed:
            log.info(conclusion.summary)
