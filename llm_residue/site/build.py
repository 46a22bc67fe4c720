"""One build of a site: its settings, each page's findings, and whether it fails."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from zlib import crc32

from llm_residue.formats.fold import Folded
from llm_residue.formats.source import read_source
from llm_residue.formats.table import is_program
from llm_residue.model.errors import FileError, Notice, ResidueError, SettingsError
from llm_residue.model.finding import Finding, printable
from llm_residue.model.paths import display_path
from llm_residue.model.settings import Settings
from llm_residue.rules.forms.catalog import catalog
from llm_residue.run.decide import decide, fails
from llm_residue.run.files import check_paths
from llm_residue.run.settings.load import deciding_files, load_settings
from llm_residue.site.beside import Beside as Beside
from llm_residue.site.beside import FindingsAndFiles as FindingsAndFiles
from llm_residue.site.output import Output as Output
from llm_residue.site.output import files_under as files_under
from llm_residue.site.page import NOTICE, PageCheck, about_file, noticed, without_position
from llm_residue.site.published import Published, format_for
from llm_residue.site.strip import STRIPPED as STRIPPED
from llm_residue.site.strip import Stripper

if TYPE_CHECKING:
    from llm_residue.run.baseline import Baseline

WRITE_BASELINE = "LLM_RESIDUE_WRITE_BASELINE"
UNREADABLE = "unreadable"
OWN_LINK = "unknown-link"


class Conclusion(NamedTuple):
    to_log: list[tuple[Finding, bool]]  # True for a warning; no strict build counts the others
    failed: bool
    summary: str


class Build:
    def __init__(self, host: str, config: Path, options: object, url_key: str, url: str) -> None:
        """The settings are those nearest to the host's config file, under the options in it."""
        self.host, self.config, self.url = host, config, url
        self.settings = load_settings(config.parent)
        if options:
            from llm_residue.run.settings.parse import override

            self.settings = override(self.settings, options, config)
        if self.settings.check_own_links and not url:
            raise SettingsError(f"check_own_links needs {url_key} to be set.", config)
        self.strip = Stripper(self.settings)

    def settings_files(self) -> list[Path]:
        """Those that a preview should watch, the baseline among them."""
        files = (*deciding_files(self.config.parent), self.settings.baseline)
        return [file for file in dict.fromkeys(files) if os.path.isfile(file)]

    def check(
        self, page: Path, texts: Iterable[Published], strips: bool = True, on_disk: bool = True
    ) -> FindingsAndFiles:
        """A page's findings, and the files that they depend on.

        `strips` is false for a page whose links the host cannot clean. With `check_own_links`,
        every link to the site is a finding until `without_built` has seen the output.
        """
        settings = self.settings if strips else self.settings._replace(strip_tracking=False)
        url = self.url if settings.check_own_links else ""
        try:
            check = PageCheck(() if settings.excludes(page) else texts, settings, url)
        except FileError as error:  # the page must not pass as clean
            return [about_file(error.path or page, UNREADABLE, "error", error.message)], set()
        found = [f if on_disk or f.path != page else without_position(f) for f in check.findings]
        return found, {page, *check.files}

    def check_file(self, path: Path) -> FindingsAndFiles:
        """A file that is published as it was written."""
        return self.check(path, map(Published, map(read_source, [path])))  # `check` reads it

    def check_files(self, paths: Iterable[Path]) -> FindingsAndFiles:
        """Templates and copied pages, read as `check` reads them. Other files are passed over."""
        pages = {path for path in paths if (kind := format_for(path)) and not is_program(kind)}
        checks = map(self.check_file, pages)
        return [found for findings, _ in checks for found in findings], pages

    def output(self, findings: list[Finding]) -> Output | None:
        """What cleans the written site, if the settings ask for that."""
        cleans = self.settings.disclose or self.settings.strip_tracking
        return Output(self.settings, self.strip, findings) if cleans else None

    def without_built(
        self, findings: list[Finding], output: Path, is_stale: Callable[[Path], bool] | None = None
    ) -> list[Finding]:
        """Drop the links to the site itself that lead to something which the build wrote."""
        from llm_residue.rules.addresses import path_in_site

        def is_built(url: str) -> bool:
            path = path_in_site(Folded(url).text, self.url) or ""
            # Web servers find `a/index.html`, and mostly `a.html`, under the name `a`.
            names = [f"{path}/index.html".lstrip("/"), path]
            if not url.partition("#")[0].endswith("/"):
                names.append(f"{path}.html")
            files = (Path(os.path.normpath(output / name)) for name in names)
            built = (file for file in files if file.is_relative_to(output) and os.path.isfile(file))
            return any(not (is_stale and is_stale(file)) for file in built)

        return [found for found in findings if found.rule != OWN_LINK or not is_built(found.text)]

    def conclude(
        self,
        findings: Iterable[Finding],
        pages: Path,
        strict: bool,
        covers: Callable[[Path], bool] = lambda path: True,
        unchecked: str | None = None,
    ) -> Conclusion:
        """`pages` is the folder of the site's sources, and `covers` tells the files that were read.

        `unchecked` is a rule whose findings this build cannot confirm. They are not reported, and
        the baseline neither gains nor loses them.
        """
        settings = self.settings
        merged = _merged(finding for finding in findings if finding.rule != STRIPPED)
        notices = [finding for finding in merged if finding.rule == NOTICE]
        merged = [finding for finding in merged if finding.rule != NOTICE]
        found = [finding for finding in merged if finding.rule != unchecked]
        summary = ""
        # Several sites can share one baseline, and none may prune another's entries.
        writer = f"{self.host}:{display_path(self.config, settings.baseline.parent)}"
        if os.environ.get(WRITE_BASELINE, "") not in ("", "0"):
            from llm_residue.run.baseline import Baseline

            baseline = Baseline(settings.baseline)
            doubtful = set(baseline.new_findings([f for f in merged if f.rule == unchecked]))
            accepted = [f for f in merged if f.rule != UNREADABLE and f not in doubtful]
            baseline.write(accepted, writer, covers)
            found = [finding for finding in found if finding.rule == UNREADABLE]
            summary = (
                f"Recorded {_count(accepted)} in {printable(display_path(settings.baseline))}."
            )
        elif os.path.exists(settings.baseline):
            from llm_residue.run.baseline import Baseline

            baseline = Baseline(settings.baseline)
            found = baseline.new_findings(found)
            stale = baseline.stale(covers, writer, f"Build with {WRITE_BASELINE}=1", unchecked)
            notices += map(noticed, stale + _stale_for_check(baseline, pages))
        decision = decide(found, settings.mode, strict)
        if decision.failed:
            summary = f"{_count(found)} failed the build."
        elif decision.would_fail:
            summary = f'{_count(found)} would have failed the build, but the mode is "report".'
        lines = [(f, fails(f.severity, settings.mode, strict=True)) for f in found + notices]
        return Conclusion(lines, decision.failed, summary)

    def fingerprint(self) -> int:
        """Changes whenever an unchanged page could give other findings."""
        from importlib.metadata import version

        unweighed = self.settings._replace(mode="warn", baseline=Path())
        inputs = (unweighed, self.url, version("llm-residue"), catalog(), _package_files(unweighed))
        return crc32(ascii(inputs).encode())


def host_part(owner: object, name: str, host: str) -> Any:
    """What a host does not promise to keep. Without it, we would skip text or publish prompts."""
    if not hasattr(owner, name):
        raise ResidueError(f"this version of {host} has no {name}. Upgrade llm-residue.")
    return getattr(owner, name)


def error_line(error: ResidueError) -> str:
    return f"llm-residue: {printable(str(error))}"


def _package_files(settings: Settings) -> list[tuple[Path, float]]:
    """A renamed function makes an unchanged document wrong."""
    if not settings.packages:
        return []
    from llm_residue.rules.names.packages import locate

    files = (
        file
        for package in settings.packages
        for folder in locate(package)
        for shape in ("{}.py", "{}/**/*.py", "{}/**/*.pyi")
        for file in folder.glob(shape.format(package.name.partition(".")[0]))
    )
    return sorted((file, file.stat().st_mtime) for file in files)


def _stale_for_check(baseline: "Baseline", pages: Path) -> list[Notice]:
    """A build can read a page otherwise than `check` does, so `check` judges its own entries."""
    from llm_residue.run.baseline import COMMAND

    doubtful = {Path(os.path.abspath(path)) for path, _ in baseline.unused(COMMAND)}
    notices = check_paths(path for path in doubtful if path.is_relative_to(pages)).notices
    return [notice for notice in notices if notice.path == baseline.file]


def _merged(findings: Iterable[Finding]) -> list[Finding]:
    """Text that several pages publish is reported once, where it was written."""
    merged: dict[tuple[str, int, int, int, str, str], Finding] = {}
    for finding in findings:
        position = (finding.cell or 0, finding.line or 0, finding.column or 0)
        wording = "" if finding.line else finding.before + finding.text + finding.after
        key = (os.path.realpath(finding.path), *position, finding.rule, wording)
        merged.setdefault(key, finding)
    return [merged[key] for key in sorted(merged)]


def _count(findings: list[Finding]) -> str:
    return f"{len(findings)} finding{'' if len(findings) == 1 else 's'}"
