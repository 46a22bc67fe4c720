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
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from llm_residue import Finding, ResidueError
from llm_residue.site.build import OWN_LINK, Build, error_line
from llm_residue_mkdocs.pages import SiteCheck, config_file, is_notebook
from llm_residue_mkdocs.rendering import MarkdownTap
from llm_residue_mkdocs.strip import strip_nav, strip_page

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

log = get_plugin_logger("llm-residue")
FIRST, LAST = 100, -100


@contextmanager
def _as_plugin_error() -> Iterator[None]:
    try:
        yield
    except ResidueError as error:
        raise PluginError(error_line(error)) from error


class ResiduePlugin(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    serving = False
    dirty = False
    _rendering: Page | None = None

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
        url = config.site_url or ""
        self.build = Build("mkdocs", config_file(config), self.options, "site_url", url)
        if self.serving:  # the preview's address is not the one that pages link to
            self.build.settings = self.build.settings._replace(check_own_links=False)
        self.settings = self.build.settings
        self._texts: list[str] = []  # all the Markdown that was rendered for the page in hand
        extensions: list[Any] = config.markdown_extensions
        # A plugin that copies the extensions would copy us along with a bound method.
        extensions.append(MarkdownTap(lambda text: self._on_markdown(text)))
        self.disclosure = None
        if self.settings.disclose:
            from llm_residue_mkdocs.disclosure import Disclosure

            self.disclosure = Disclosure(config)

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        self.site = SiteCheck(config, self.build)
        self._by_page: dict[str, list[Finding]] = {}
        self._reported: dict[Finding, int] = {}  # each with its place in the log
        self._rendering = None
        self._while_rendering = ExitStack()

    @event_priority(LAST)
    @_as_plugin_error()
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        self.files = files
        self.site.check_config(nav.items)
        self.site.check_static_pages(files)
        if self.settings.strip_tracking:
            strip_nav(nav.items, self.build)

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
        earlier = len(self.site.findings)
        self.site.check_page(page, self._texts, html)
        self._by_page[page.file.dest_uri] = self.site.findings[earlier:]

    @event_priority(LAST)
    @_as_plugin_error()
    def _clean_content(self, html: str, /, *, page: Page, **_: Any) -> str:
        """The search index is made from this."""
        if self.disclosure:
            html = self.disclosure.scrub_content(html, page)
        return self._stripped(html)

    on_page_content = CombinedEvent(_check_page, _clean_content)

    def on_env(self, env: Any, /, *, config: MkDocsConfig, **_: Any) -> None:
        """A build that fails here writes no page, so `--dirty` cannot skip them next time."""
        if not self.settings.check_own_links:
            self._conclude(config)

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

    @event_priority(LAST)
    @_as_plugin_error()
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if self.disclosure:
            self.disclosure.scrub_output(self.files)
        if self.settings.check_own_links:
            self._conclude_with_links(config)

    def on_build_error(self, *, error: Exception) -> None:
        """Residue can be what broke the page: mkdocstrings aborts on `:::writing`."""
        if page := self._rendering:
            self._rendering = None
            self._while_rendering.close()
            self.site.findings.clear()
            with suppress(ResidueError):  # the first error is the one to show
                self.site.check_page(page, self._texts[:1], "")
            for finding in self.site.findings:
                if finding.rule != OWN_LINK:
                    log.warning("%s", finding)

    @_as_plugin_error()
    def _stripped(self, html: str) -> str:
        return strip_page(html, self.build) if self.settings.strip_tracking else html

    def _conclude_with_links(self, config: MkDocsConfig) -> None:
        """Only now have other plugins written their feeds and redirects, which links may name."""
        self.site.findings = self.build.without_built(self.site.findings, Path(config.site_dir))
        try:
            self._conclude(config)
        except PluginError:
            # `--dirty` skips a page whose output is newer than its source.
            for file in self.files.documentation_pages():
                if os.path.isfile(file.abs_dest_path):
                    os.utime(file.abs_dest_path, (0, 0))
            raise

    @_as_plugin_error()
    def _conclude(self, config: MkDocsConfig) -> None:
        conclusion = self.build.conclude(
            self.site.findings,
            Path(config.docs_dir),
            strict=config.strict,
            covers=lambda path: not self.dirty or path.resolve() in self.site.read,
        )
        self._reported = {finding: n for n, (finding, _) in enumerate(conclusion.to_log)}
        failed = conclusion.failed and not self.serving
        # `--quiet` shows only errors, and a strict server would stop at a warning.
        level = logging.ERROR if failed else logging.INFO if config.strict else logging.WARNING
        for finding, is_warning in conclusion.to_log:
            log.log(level if is_warning else logging.INFO, "%s", finding)
        if failed:
            raise PluginError(f"llm-residue: {conclusion.summary}")
        if conclusion.summary and not conclusion.failed:
            log.info(conclusion.summary)
