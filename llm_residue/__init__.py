"""Find, and safely fix, what text pasted from a language model leaves in docs."""

from llm_residue.api import Result, check_paths, check_text, fix_text
from llm_residue.draft.gate import RuleResult, Verdict, lint_draft
from llm_residue.errors import FileError, Notice, ResidueError, SettingsError
from llm_residue.finding import Finding
from llm_residue.labels.read import Labels, Section, read_labels
from llm_residue.settings.load import load_settings
from llm_residue.settings.schema import Settings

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
