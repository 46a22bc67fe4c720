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

from llm_residue import Finding, ResidueError
from llm_residue.site.build import OWN_LINK, Build, Conclusion, error_line
from llm_residue_sphinx.copies import clean_rest, clean_sources, templates_and_copies
from llm_residue_sphinx.pages import Inputs, conf_file, config_text
from llm_residue_sphinx.record import record_of
from llm_residue_sphinx.strip import strip_links

log = logging.getLogger(__name__)
WARNING_TYPE = "llm_residue"
FIRST, LAST = 0, 999
BEFORE_COLLECTORS = 400  # they copy toctrees and image addresses into the environment at 500
BEFORE_JOINING = 400  # sphinx-llms-txt joins the copies under `_sources` at 500


@contextmanager
def exit_on_error() -> Iterator[None]:
    """Sphinx answers any exception with a crash report that asks users to file a Sphinx bug."""
    try:
        yield
    except ResidueError as error:
        log.info("")
        log.critical("%s", error_line(error))
        raise SystemExit(2) from error


def _options(app: Sphinx) -> object:
    """`-D llm_residue.disclose=1` gives a string."""
    options = app.config.llm_residue
    if not isinstance(options, dict):
        return options
    return {key: value == "1" if value in ("0", "1") else value for key, value in options.items()}


class Extension:
    inputs: Inputs | None = None

    def connect(self, app: Sphinx) -> None:
        app.connect("builder-inited", self.start, FIRST)
        app.connect("env-get-outdated", self.outdated)
        app.connect("env-purge-doc", self.purge)
        app.connect("source-read", self.source_read, FIRST)
        app.connect("include-read", self.include_read, FIRST)
        app.connect("doctree-read", self.doctree_read, BEFORE_COLLECTORS)
        app.connect("env-merge-info", self.merge)
        app.connect("build-finished", self.gather, BEFORE_JOINING)
        app.connect("build-finished", self.finish, LAST)

    @exit_on_error()
    def start(self, app: Sphinx) -> None:
        self.started = time.time()
        options, url = _options(app), app.config.html_baseurl
        self.build = Build("sphinx", conf_file(app), options, "html_baseurl", url)
        if "autodoc-process-docstring" in app.events.events:
            app.connect("autodoc-process-docstring", self.docstring_read, FIRST)
            app.connect("autodoc-process-docstring", self.docstring_converted, LAST)
        if self.build.settings.disclose:
            from llm_residue_sphinx import disclosure

            disclosure.connect(app)

    @exit_on_error()
    def outdated(self, app: Sphinx, env: BuildEnvironment, *_: set[str]) -> set[str]:
        record = record_of(env)
        previous, record.fingerprint = record.fingerprint, self.build.fingerprint()
        record.known_documents |= env.found_docs
        return set() if previous == record.fingerprint else env.found_docs

    def purge(self, app: Sphinx, env: BuildEnvironment, docname: str) -> None:
        record_of(env).findings.pop(docname, None)
        self.inputs = None

    def merge(
        self, app: Sphinx, env: BuildEnvironment, docnames: set[str], other: BuildEnvironment
    ) -> None:
        theirs = record_of(other).findings
        record_of(env).findings.update({name: theirs[name] for name in docnames if name in theirs})

    def source_read(self, app: Sphinx, docname: str, text: list[str]) -> None:
        # Extensions that parse a piece of text on the side raise these events again.
        if not self.inputs or self.inputs.docname != docname:
            with exit_on_error():
                self.inputs = Inputs(app, docname, text[0])

    def include_read(self, app: Sphinx, path: Path, docname: str, text: list[str]) -> None:
        if self.inputs:
            self.inputs.includes.setdefault((app.srcdir / path).resolve(), []).append(text[0])

    def docstring_read(
        self, app: Sphinx, what: str, name: str, documented: Any, options: Any, lines: list[str]
    ) -> None:
        if self.inputs:
            self.inputs.documented.append((name, documented))
            self.inputs.docstrings.append("\n".join(lines))

    def docstring_converted(
        self, app: Sphinx, what: str, name: str, documented: Any, options: Any, lines: list[str]
    ) -> None:
        if self.inputs:
            self.inputs.converted.append("\n".join(lines))

    def doctree_read(self, app: Sphinx, doctree: nodes.document) -> None:
        if not (inputs := self.inputs):
            return
        with exit_on_error():
            findings, files = self.build.check(inputs.path, inputs.texts(doctree))
        record_of(app.env).findings[inputs.docname] = findings
        # A mended docstring or a new suppression must make Sphinx read this document again.
        for path in files - {inputs.page}:
            app.env.note_dependency(str(path))
        if self.build.settings.strip_tracking:
            strip_links(doctree, self.build)

    @exit_on_error()
    def gather(self, app: Sphinx, exception: Exception | None) -> None:
        if exception:
            return
        # Each builder writes the config's values in its own way, so nothing strips their links.
        self.findings = self.build.check(conf_file(app), [config_text(app)], strips=False)[0]
        self.findings += self.build.check_files(templates_and_copies(app))[0]
        for _, found in sorted(record_of(app.env).findings.items()):
            self.findings += found
        self.output = self.build.output(self.findings)
        if self.output:
            clean_sources(app, self.output)

    def finish(self, app: Sphinx, exception: Exception | None) -> None:
        if exception:
            return
        with exit_on_error():
            if self.output:
                clean_rest(app, self.output, self.started)
                self.findings = self.output.due()
            conclusion = self._conclude(app)
        for finding, is_warning in conclusion.to_log:
            if is_warning:
                message = f"{finding.rule} {finding.message}"
                # Sphinx takes a location without a colon for a document's name.
                location = str(finding).removesuffix(f": {message}") + ("" if finding.line else ":")
                log.warning(
                    "%s", message, location=location, type=WARNING_TYPE, subtype=finding.rule
                )
            else:
                log.info("%s", finding)
        if conclusion.summary:
            log.info("llm-residue: %s", conclusion.summary)
        if conclusion.failed:
            app.statuscode = 1

    def _conclude(self, app: Sphinx) -> Conclusion:
        suppressed = app.config.suppress_warnings
        findings = [
            finding
            for finding in self.findings
            if not logging.is_suppressed_warning(WARNING_TYPE, finding.rule, suppressed)
        ]
        unchecked = None
        if self.build.settings.check_own_links and app.builder.name in ("html", "dirhtml"):
            findings = self._without_built(app, findings)
        elif self.build.settings.check_own_links:
            unchecked = OWN_LINK
        # Under `-W`, Sphinx itself fails the build on our warnings.
        return self.build.conclude(findings, Path(app.srcdir), strict=False, unchecked=unchecked)

    def _without_built(self, app: Sphinx, findings: list[Finding]) -> list[Finding]:
        builder: Any = app.builder
        deleted = record_of(app.env).known_documents - app.env.found_docs
        left_behind = {Path(builder.get_outfilename(docname)) for docname in deleted}

        def is_stale(file: Path) -> bool:
            # This run may have written a redirect in a deleted page's place.
            return file in left_behind and file.stat().st_mtime < self.started

        return self.build.without_built(findings, Path(app.outdir), is_stale)
