"""The extension's hooks: check each document as it is read, and report all at the end."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from llm_residue.model.errors import FileError, ResidueError
from llm_residue.model.finding import printable
from llm_residue.site.outcome import Outcome, conclude, unreadable
from llm_residue.site.site import site_settings
from llm_residue_sphinx.pages import Reading, check_config, conf_file
from llm_residue_sphinx.record import fingerprint, record_of

log = logging.getLogger(__name__)
WARNING_TYPE = "llm_residue"
FIRST, LAST = 0, 999
BEFORE_COLLECTORS = 400  # they copy toctrees and image addresses into the environment at 500


@contextmanager
def _exit_on_error() -> Iterator[None]:
    """Sphinx answers any exception with a crash report that asks users to file a Sphinx bug."""
    try:
        yield
    except ResidueError as error:
        log.info("")
        log.critical("llm-residue: %s", printable(str(error)))
        raise SystemExit(2) from error


def _options(app: Sphinx) -> object:
    """`-D llm_residue.disclose=1` gives a string."""
    options = app.config.llm_residue
    if not isinstance(options, dict):
        return options
    return {key: value == "1" if value in ("0", "1") else value for key, value in options.items()}


class Extension:
    reading: Reading | None = None

    def connect(self, app: Sphinx) -> None:
        app.connect("builder-inited", self.start, FIRST)
        app.connect("env-get-outdated", self.outdated)
        app.connect("env-purge-doc", self.purge)
        app.connect("source-read", self.source_read, FIRST)
        app.connect("include-read", self.include_read, FIRST)
        app.connect("doctree-read", self.doctree_read, BEFORE_COLLECTORS)
        app.connect("env-merge-info", self.merge)
        app.connect("build-finished", self.finish, LAST)

    def start(self, app: Sphinx) -> None:
        self.started = time.time()
        options, url = _options(app), app.config.html_baseurl
        with _exit_on_error():
            self.settings = site_settings(conf_file(app), options, "html_baseurl", url)
        if "autodoc-process-docstring" in app.events.events:
            app.connect("autodoc-process-docstring", self.docstring_read, FIRST)
        if self.settings.disclose:
            from llm_residue_sphinx import disclosure

            disclosure.connect(app)

    def outdated(self, app: Sphinx, env: BuildEnvironment, *_: set[str]) -> set[str]:
        record = record_of(env)
        previous = record.fingerprint
        with _exit_on_error():
            record.fingerprint = fingerprint(self.settings, app.config.html_baseurl)
        record.known_documents |= env.found_docs
        return set() if previous == record.fingerprint else env.found_docs

    def purge(self, app: Sphinx, env: BuildEnvironment, docname: str) -> None:
        record_of(env).findings.pop(docname, None)
        self.reading = None

    def merge(
        self, app: Sphinx, env: BuildEnvironment, docnames: set[str], other: BuildEnvironment
    ) -> None:
        theirs = record_of(other).findings
        record_of(env).findings.update({name: theirs[name] for name in docnames if name in theirs})

    def source_read(self, app: Sphinx, docname: str, text: list[str]) -> None:
        # Extensions that parse a piece of text on the side raise these events again.
        if not self.reading or self.reading.docname != docname:
            self.reading = Reading(app, docname, text[0])

    def include_read(self, app: Sphinx, path: Path, docname: str, text: list[str]) -> None:
        if self.reading:
            self.reading.includes.setdefault((app.srcdir / path).resolve(), []).append(text[0])

    def docstring_read(
        self, app: Sphinx, what: str, name: str, documented: Any, options: Any, lines: list[str]
    ) -> None:
        if self.reading:
            self.reading.documented.append((name, documented))
            self.reading.docstrings.append("\n".join(lines))

    def doctree_read(self, app: Sphinx, doctree: nodes.document) -> None:
        if not (reading := self.reading):
            return
        with _exit_on_error():
            try:
                findings = reading.check(doctree, self.settings)
            except FileError as error:
                findings = [unreadable(error, reading.path)]
        if self.settings.strip_tracking:
            from llm_residue_sphinx.strip import strip_links

            strip_links(doctree, self.settings)
        record_of(app.env).findings[reading.docname] = findings

    def finish(self, app: Sphinx, exception: Exception | None) -> None:
        if exception:
            return
        with _exit_on_error():
            if self.settings.disclose:
                from llm_residue_sphinx.disclosure import scrub_output

                scrub_output(app)
            outcome = self._conclude(app)
        for finding, is_warning in outcome.lines:
            if is_warning:
                # Sphinx takes a location without a colon for a document's name.
                location = printable(finding.location) + ("" if finding.line else ":")
                message = f"{finding.rule} {finding.message}"
                log.warning(
                    "%s", message, location=location, type=WARNING_TYPE, subtype=finding.rule
                )
            else:
                log.info("%s", finding)
        if outcome.summary:
            log.info("llm-residue: %s", outcome.summary)
        if outcome.failed:
            app.statuscode = 1

    def _conclude(self, app: Sphinx) -> Outcome:
        findings = check_config(app, self.settings)
        for _, found in sorted(record_of(app.env).findings.items()):
            findings += found
        suppressed = app.config.suppress_warnings
        findings = [
            finding
            for finding in findings
            if not logging.is_suppressed_warning(WARNING_TYPE, finding.rule, suppressed)
        ]
        unchecked = None
        if self.settings.check_own_links and app.builder.name in ("html", "dirhtml"):
            from llm_residue_sphinx.own_links import without_built_links

            findings = without_built_links(app, findings, self.started)
        elif self.settings.check_own_links:
            unchecked = "unknown-link"
        builder = ("sphinx", conf_file(app))
        # Under `-W`, Sphinx itself fails the build on our warnings.
        return conclude(
            findings, self.settings, builder, Path(app.srcdir), strict=False, unchecked=unchecked
        )
