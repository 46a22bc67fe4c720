"""Find and read the settings file that governs a folder."""

import os
import re
from pathlib import Path

import rtoml

from llm_residue.model.errors import SettingsError
from llm_residue.model.settings import BASELINE_NAME, Settings
from llm_residue.model.text import BOM, decode, legible

OWN_FILE = ".llm-residue.toml"
_NAMES = (OWN_FILE, "pyproject.toml")


def load_settings(folder: Path | str = ".") -> Settings:
    """The settings of the nearest `.llm-residue.toml`, or `pyproject.toml` with our table."""
    return SettingsFinder().for_folder(os.fspath(folder))


def deciding_files(folder: Path) -> list[Path]:
    """The files that could change a folder's settings, whether or not they exist now."""
    folder = Path(os.path.abspath(folder))
    names = (*_NAMES, BASELINE_NAME)
    return [above / name for above in (folder, *folder.parents) for name in names]


class SettingsFinder:
    """Reads each folder's files once."""

    def __init__(self) -> None:
        self._found: dict[str, Settings | None] = {}
        self._defaults = Settings(baseline=Path(BASELINE_NAME).absolute())

    def for_folder(self, folder: str) -> Settings:
        absolute = folder if folder in self._found else os.path.abspath(folder)
        return self._nearest(absolute) or self._defaults

    def _nearest(self, folder: str) -> Settings | None:
        if folder not in self._found:
            parent = os.path.dirname(folder)
            settings = _settings_in(folder)
            if not settings and parent != folder:
                settings = self._nearest(parent)
            # Without settings, a baseline marks the project, wherever the command is run from.
            if not settings and os.path.isfile(os.path.join(folder, BASELINE_NAME)):
                settings = Settings(baseline=Path(folder, BASELINE_NAME))
            self._found[folder] = settings
        return self._found[folder]


def _settings_in(folder: str) -> Settings | None:
    for name in _NAMES:
        if os.path.lexists(os.path.join(folder, name)):
            file = Path(folder, name)
            if (options := _read_options(file)) is not None:
                from llm_residue.run.settings.parse import override

                return override(Settings(baseline=Path(folder, BASELINE_NAME)), options, file)
    return None


def _read_options(file: Path) -> object:
    try:
        text = legible(decode(file.read_bytes())).removeprefix(BOM)
        # A pyproject.toml that never names us is not ours to refuse, whatever state it is in.
        if file.name != OWN_FILE and not re.search("llm[-_]residue", text.replace("\0", "")):
            return None
        if "\0" in text:
            raise SettingsError("holds NUL bytes, so it is UTF-16. Save it as UTF-8.", file)
        document = rtoml.loads(text)
    except OSError as error:
        raise SettingsError(f"cannot be read: {error.strerror}.", file) from error
    except rtoml.TomlParsingError as error:
        raise SettingsError(f"is not valid TOML: {error}.", file) from error
    tools = document.get("tool")
    tools = tools if isinstance(tools, dict) else {}
    if "llm_residue" in tools:
        raise SettingsError('unknown table "tool.llm_residue". Write [tool.llm-residue].', file)
    return tools.get("llm-residue", document if file.name == OWN_FILE else None)
