"""Turn a table of options, from any front end, into settings."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from llm_residue.decide import Mode
from llm_residue.errors import SettingsError
from llm_residue.finding import Severity
from llm_residue.rules import RULES
from llm_residue.settings.schema import Settings
from llm_residue.settings.values import flag, items, one_of, string, strings, table

if TYPE_CHECKING:
    from llm_residue.match.forms import Form
    from llm_residue.settings.globs import Glob


def override(settings: Settings, options: object, file: Path) -> Settings:
    """Lay the options written in `file` over the settings. Tables merge; other values replace."""
    parsers = _parsers(file.absolute().parent)
    prefix = ""
    try:
        for key, written in table(options).items():
            prefix = ""
            parser = parsers[one_of(key, parsers, "setting")]
            prefix = f"{key}: "
            value = parser(written)
            if isinstance(value, Mapping):
                value = {**getattr(settings, key), **value}
            settings = settings._replace(**{key: value})  # type: ignore[arg-type]
    except ValueError as error:
        raise SettingsError(f"{prefix}{error}", file) from error
    return settings


def _parsers(folder: Path) -> dict[str, Callable[[object], object]]:
    return {
        "mode": lambda value: one_of(value, get_args(Mode)),
        "tracking": lambda value: one_of(value, ("all", "assistants")),
        "strip_tracking": flag,
        "code_blocks": flag,
        "baseline": lambda value: folder / string(value),
        "exclude": lambda value: tuple(_glob(pattern, folder) for pattern in strings(value)),
        "severity": lambda value: {
            _rule(rule): _severity(level) for rule, level in table(value).items()
        },
        "per_file_ignores": lambda value: {
            _glob(pattern, folder): tuple(map(_rule, items(rules)))
            for pattern, rules in table(value).items()
        },
        "allow": strings,
        "tracking_allow_hosts": strings,
        "forms": lambda value: tuple(map(_form, items(value))),
        "require_label_keys": strings,
        "disclose": flag,
    }


def _rule(name: object) -> str:
    return one_of(name, RULES, "rule")


def _severity(level: object) -> str:
    # YAML reads a bare `off` as false.
    return one_of("off" if level is False else level, (*get_args(Severity), "off"), "severity")


def _glob(pattern: str, folder: Path) -> "Glob":
    from llm_residue.settings.globs import Glob

    return Glob(pattern, folder)


def _form(entry: object) -> "Form":
    from llm_residue.settings.user_forms import user_form

    return user_form(entry)
