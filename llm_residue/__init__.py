"""Find, and safely fix, what text pasted from a language model leaves in docs."""

from llm_residue.api import check_text, fix_text
from llm_residue.draft.gate import RuleResult, Verdict, lint_draft
from llm_residue.model.errors import FileError, Notice, ResidueError, SettingsError
from llm_residue.model.finding import Finding
from llm_residue.model.settings import Settings
from llm_residue.rules.labels.read import Labels, Section, read_labels
from llm_residue.run.files import check_paths
from llm_residue.run.settings.load import load_settings
from llm_residue.run.tally import Result

__all__ = [
    "FileError",
    "Finding",
    "Labels",
    "Notice",
    "ResidueError",
    "Result",
    "RuleResult",
    "Section",
    "Settings",
    "SettingsError",
    "Verdict",
    "check_paths",
    "check_text",
    "fix_text",
    "lint_draft",
    "load_settings",
    "read_labels",
]
