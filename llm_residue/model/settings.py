"""Every setting, with its default."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from llm_residue.model.finding import Severity
from llm_residue.model.form import Form

if TYPE_CHECKING:
    from llm_residue.model.globs import Glob

Mode = Literal["report", "warn", "enforce"]
BASELINE_NAME = ".llm-residue-baseline.json"
COMMAND = "check"  # a baseline's name for the commands as its writer; each build has its own


class Package(NamedTuple):
    name: str
    named_in: Path  # the settings file, beside which we look for it first
    reading: int = 0  # counts the readings of settings, so that each run reads the package anew


class Settings(NamedTuple):
    mode: Mode = "warn"
    tracking: Literal["all", "assistants"] | None = None  # None: people's tags are only stripped
    strip_tracking: bool = False
    code_blocks: bool = False
    renderer: Literal["mkdocs", "github"] | None = None  # of Markdown pages, outside a build
    baseline: Path = Path(BASELINE_NAME)
    exclude: tuple["Glob", ...] = ()
    formats: Mapping["Glob", str] = {}
    severity: Mapping[str, Severity | Literal["off"]] = {}
    per_file_ignores: Mapping["Glob", tuple[str, ...]] = {}
    allow: tuple[str, ...] = ()
    tracking_allow_hosts: tuple[str, ...] = ()
    forms: tuple[Form, ...] = ()
    require_label_keys: tuple[str, ...] = ()
    disclose: bool = False
    short_draft_words: int = 60
    own_hosts: tuple[str, ...] = ()
    unknown_names_to_block: int = 2
    banned_phrases: tuple[str, ...] = ()
    retired_names: Mapping[str, str] = {}
    versions: Mapping[str, tuple[str, ...]] = {}
    check_own_links: bool = False
    packages: tuple[Package, ...] = ()
    thorough: bool = False  # doubtful paragraphs are notes. Only the commands set it

    def format_for(self, path: Path) -> str | None:
        """As `formats` has it. The last glob that matches counts."""
        matching = [format for glob, format in self.formats.items() if glob.matches(path)]
        return matching[-1] if matching else None

    def excludes(self, path: Path) -> bool:
        return bool(self.exclude) and any(glob.matches(path) for glob in self.exclude)
