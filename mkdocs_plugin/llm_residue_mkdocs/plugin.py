"""The plugin's hooks: check while pages render, clean the output, and decide once."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from mkdocs.config.base import ConfigErrors, ConfigWarnings, LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from llm_residue.model.errors import ResidueError
from llm_residue.site.outcome import conclude
from llm_residue.site.site import site_settings
from llm_residue_mkdocs.pages import SiteCheck, config_file
from llm_residue_mkdocs.rendering import Recorder

log = get_plugin_logger("llm-residue")
FIRST, LAST = 100, -100


@contextmanager
def _as_plugin_error() -> Iterator[None]:
    try:
        yield
    except ResidueError as error:
        raise PluginError(f"llm-residue: {error}") from error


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

    @event_priority(FIRST)
    def on_config(self, config: MkDocsConfig) -> None:
        self.config_file = config_file(config)
        with _as_plugin_error():
            settings = site_settings(self.config_file, self.options, "site_url", config.site_url)
        # The preview's address is not the one that pages link to.
        self.settings = settings._replace(check_own_links=False) if self.serving else settings
        self.recorder = Recorder()
        extensions: list[Any] = config.markdown_extensions
        extensions.append(self.recorder)
        self.disclosure = None
        if settings.disclose:
            from llm_residue_mkdocs.disclosure import Disclosure

            self.disclosure = Disclosure(config)
            extensions.append(self.disclosure)

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        self.site = SiteCheck(config, self.settings)
        self._rendering = None
        self._while_rendering = ExitStack()

    @event_priority(LAST)
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        self.files = files
        with _as_plugin_error():
            self.site.check_config(nav.items)
            self.site.check_static_pages(files)
        if self.settings.strip_tracking:
            from llm_residue_mkdocs.strip import strip_nav

            strip_nav(nav.items, self.settings)

    @event_priority(LAST)
    def on_page_markdown(self, markdown: str, /, *, page: Page, **_: Any) -> None:
        self._rendering = page
        self.recorder.texts.clear()
        if self.disclosure:
            self._while_rendering.enter_context(self.disclosure.rendering(page))

    @event_priority(FIRST)
    def _check_page(self, html: str, /, *, page: Page, **_: Any) -> None:
        self._rendering = None
        self._while_rendering.close()
        with _as_plugin_error():
            self.site.check_page(page, self.recorder.texts, html)

    @event_priority(LAST)
    def _clean_content(self, html: str, /, **_: Any) -> str:
        """The search index is made from this."""
        if self.disclosure:
            from llm_residue_mkdocs.disclosure import scrub_source_listings

            html = scrub_source_listings(html)
        return self._stripped(html)

    on_page_content = CombinedEvent(_check_page, _clean_content)

    def on_env(self, env: Any, /, *, config: MkDocsConfig, **_: Any) -> None:
        """A build that fails here writes no page, so `--dirty` cannot skip them next time."""
        if not self.settings.check_own_links:
            self._conclude(config)

    @event_priority(LAST)
    def on_post_page(self, output: str, /, **_: Any) -> str:
        return self._stripped(output)

    @event_priority(LAST)
    def on_post_template(self, output_content: str, /, *, template_name: str, **_: Any) -> str:
        return self._stripped(output_content) if template_name.endswith(".html") else output_content

    @event_priority(LAST)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if self.disclosure:
            with _as_plugin_error():
                self.disclosure.scrub_output(self.files)
        if self.settings.check_own_links:
            self._conclude_with_links(config)

    def on_build_error(self, *, error: Exception) -> None:
        """Residue can be what broke the page: mkdocstrings aborts on `:::writing`."""
        if page := self._rendering:
            self._rendering = None
            self._while_rendering.close()
            self.site.findings.clear()
            self.site.check_page(page, self.recorder.texts[:1], "")
            for finding in self.site.findings:
                if finding.rule != "unknown-link":
                    log.warning("%s", finding)

    def _stripped(self, html: str) -> str:
        if not self.settings.strip_tracking:
            return html
        from llm_residue_mkdocs.strip import strip_page

        with _as_plugin_error():
            return strip_page(html, self.settings)

    def _conclude_with_links(self, config: MkDocsConfig) -> None:
        """Only now have other plugins written their feeds and redirects, which links may name."""
        from llm_residue.site.built_links import without_built

        output = Path(config.site_dir)
        self.site.findings = without_built(self.site.findings, config.site_url or "", output)
        try:
            self._conclude(config)
        except PluginError:
            # `--dirty` skips a page whose output is newer than its source.
            for file in self.files.documentation_pages():
                if os.path.isfile(file.abs_dest_path):
                    os.utime(file.abs_dest_path, (0, 0))
            raise

    def _conclude(self, config: MkDocsConfig) -> None:
        with _as_plugin_error():
            outcome = conclude(
                self.site.findings,
                self.settings,
                ("mkdocs", self.config_file),
                Path(config.docs_dir),
                strict=config.strict,
                covers=lambda path: not self.dirty or path.resolve() in self.site.read,
            )
        failed = outcome.failed and not self.serving
        # `--quiet` shows only errors, and a strict server would stop at a warning.
        level = logging.ERROR if failed else logging.INFO if config.strict else logging.WARNING
        for finding, is_warning in outcome.lines:
            log.log(level if is_warning else logging.INFO, "%s", finding)
        if failed:
            raise PluginError(f"llm-residue: {outcome.summary}")
        if outcome.summary and not outcome.failed:
            log.info(outcome.summary)
