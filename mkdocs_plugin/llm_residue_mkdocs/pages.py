"""Check what MkDocs publishes: each page with all that it draws in, and the site's own texts."""

from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page

from llm_residue.build.origin import Origin, file_origins, whole
from llm_residue.build.outcome import unreadable
from llm_residue.build.page import PageCheck, without_position
from llm_residue.build.site import values_as_page
from llm_residue.errors import FileError
from llm_residue.finding import Finding
from llm_residue.labels.read import has_label_cue
from llm_residue.read.formats import format_of
from llm_residue.read.source import Source, read_source
from llm_residue.settings.schema import Settings
from llm_residue_mkdocs.rendering import SiteVerdict

LEFT_OUT = (InclusionLevel.EXCLUDED, InclusionLevel.DRAFT)
PUBLISHED_META = ("title", "subtitle", "description")
PUBLISHED_CONFIG = ("site_name", "site_description", "site_author", "copyright", "repo_url", "nav")


class SiteCheck:
    def __init__(self, config: MkDocsConfig, settings: Settings) -> None:
        self.config = config
        self.settings = settings
        self.findings: list[Finding] = []
        self.read: set[Path] = set()
        self._verdict = SiteVerdict(config)

    def check_page(self, page: Page, rendered: list[str], html: str) -> None:
        """`rendered` is the page's Markdown with its includes, then each piece of a docstring."""
        path = self._path(page.file)
        try:
            check = self._check_page(page, path, rendered, html)
            findings = check.findings()
        except FileError as error:
            self.findings.append(unreadable(error, path))
            return
        for finding in findings:
            generated = page.file.generated_by and finding.path == path
            self.findings.append(without_position(finding) if generated else finding)
        self.read.update(path.resolve() for path in check.files)

    def check_config(self, file: Path) -> None:
        values = [self.config.get(key) for key in PUBLISHED_CONFIG]
        values.append(self.config.extra.get("social"))
        check = self._new_check()
        check.check_published(
            values_as_page(values, file), lambda: file_origins([file], "code:yaml"), repeats=True
        )
        self.findings += check.findings()
        self.read.add(file.resolve())

    def check_static_pages(self, files: Files) -> None:
        """HTML files in the docs folder are copied as they are, so nothing strips their links."""
        settings = self.settings._replace(strip_tracking=False)
        for file in files.static_pages():
            path = self._path(file)
            is_ours = file.src_dir == self.config.docs_dir and file.inclusion not in LEFT_OUT
            if is_ours and format_of(path.name) == "html" and not settings.excludes(path):
                check = PageCheck(settings, self.config.site_url or "")
                try:
                    check.check_file(read_source(path))
                    self.findings += check.findings()
                except FileError as error:
                    self.findings.append(unreadable(error, path))
                self.read.add(path.resolve())

    def _check_page(self, page: Page, path: Path, rendered: list[str], html: str) -> PageCheck:
        check = self._new_check()
        if self.settings.excludes(path):
            return check
        format = format_of(path.name) or "markdown"
        if page.file.generated_by or not page.file.abs_src_path:
            source = Source(page.file.content_string, path, format)
        else:
            source = read_source(path, format)
        if not rendered and format != "markdown":  # a notebook or a script
            check.check_file(source)
            return check
        check.check_file(source, self._verdict.of_file)

        def files() -> list[Origin]:
            from llm_residue_mkdocs.origins import included_files

            return [whole(source), *included_files(source.text, path, self.config)]

        def docstrings() -> list[Origin]:
            from llm_residue_mkdocs.origins import docstrings

            return docstrings(body, html, self.config)

        body, *pieces = rendered or [page.markdown or ""]
        if not source.passages[0].text.endswith(body):
            check.check_published(_markdown(body, path), files, self._verdict.of_body)
            if has_label_cue(body):
                for included in files()[1:]:
                    check.check_labels(included.file)
        if pieces:
            # The comment ends a list or an admonition that the piece before it left open.
            joined = _markdown("\n\n<!-- -->\n\n".join(pieces), path)
            check.check_published(joined, docstrings, self._verdict.of_body, repeats=True)
        if meta := [page.meta[key] for key in PUBLISHED_META if key in page.meta]:
            check.check_published(values_as_page(meta, path), lambda: [whole(source)])
        return check

    def _new_check(self) -> PageCheck:
        return PageCheck(self.settings, self.config.site_url or "")

    def _path(self, file: File) -> Path:
        """A generated page stands in a temporary folder, which would tell its author nothing."""
        if file.generated_by or not file.abs_src_path:
            return Path(self.config.docs_dir, file.src_uri)
        return Path(file.abs_src_path)


def _markdown(text: str, path: Path) -> Source:
    return Source(text.replace("\0", " "), path, "markdown")
