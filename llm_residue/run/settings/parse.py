"""Turn a table of options, from any front end, into settings."""

import itertools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import get_args

from llm_residue.formats.table import NAMED
from llm_residue.model.errors import SettingsError
from llm_residue.model.finding import Severity
from llm_residue.model.settings import Mode, Package, Settings
from llm_residue.rules.table import RULES
from llm_residue.run.settings.values import count, flag, items, one_of, string, strings, table

_READINGS = itertools.count(1)


def override(settings: Settings, options: object, file: Path) -> Settings:
    """Lay the options written in `file` over the settings. Tables merge; other values replace."""
    parsers = _parsers(file.absolute())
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


def _parsers(file: Path) -> dict[str, Callable[[object], object]]:
    folder = file.parent
    return {
        "mode": lambda value: one_of(value, get_args(Mode)),
        "tracking": lambda value: one_of(value, ("all", "assistants")),
        "strip_tracking": flag,
        "code_blocks": flag,
        "renderer": lambda value: one_of(value, ("mkdocs", "github")),
        "baseline": lambda value: folder / string(value),
        "exclude": lambda value: tuple(_glob(pattern, folder) for pattern in strings(value)),
        "formats": lambda value: {
            _glob(pattern, folder): NAMED[one_of(name, NAMED, "format")]
            for pattern, name in table(value).items()
        },
        "severity": lambda value: {
            _rule(rule): _severity(level) for rule, level in table(value).items()
        },
        "per_file_ignores": lambda value: {
            _glob(pattern, folder): tuple(map(_rule, items(rules)))
            for pattern, rules in table(value).items()
        },
        "allow": strings,
        "tracking_allow_hosts": strings,
        "forms": _forms,
        "require_label_keys": strings,
        "disclose": flag,
        "short_draft_words": count,
        "own_hosts": lambda value: tuple(map(_host, strings(value))),
        "unknown_names_to_block": _threshold,
        "banned_phrases": strings,
        "retired_names": lambda value: {old: string(new) for old, new in _flat(value).items()},
        "versions": _versions,
        "check_own_links": flag,
        "packages": lambda value: tuple(_package(name, file) for name in strings(value)),
    }


def _rule(name: object) -> str:
    return one_of(name, RULES, "rule")


def _severity(level: object) -> str:
    # YAML reads a bare `off` as false.
    return one_of("off" if level is False else level, (*get_args(Severity), "off"), "severity")


def _host(written: str) -> str:
    from llm_residue.rules.addresses import normalise

    address = normalise(written if "//" in written else f"//{written}")
    if not address or address.path or "*" in written or " " in written:
        raise ValueError(f'expected a host such as "docs.example.org", not "{written}".')
    return address.host


def _threshold(value: object) -> int:
    if number := count(value):
        return number
    raise ValueError("expected 1 or more, not 0.")


def _versions(value: object) -> dict[str, tuple[str, ...]]:
    if isinstance(value, Mapping):  # YAML reads a bare 2 or 2.1 as a number
        value = {str(version): names for version, names in value.items()}
    return {version: strings(names) for version, names in _flat(value).items()}


def _flat(value: object) -> dict[str, object]:
    """TOML reads a bare key with a dot in it as a table within the table."""
    entries = table(value)
    for key, entry in entries.items():
        if isinstance(entry, Mapping):
            raise ValueError(f'"{key}" holds a table. Put a key with a dot in quotation marks.')
    return entries


def _package(name: str, file: Path) -> Package:
    if all(part.isidentifier() for part in name.split(".")):
        return Package(name, file, next(_READINGS))
    raise ValueError(f'expected the name that is imported, such as "my_package", not "{name}".')


def _glob(pattern: str, folder: Path) -> object:
    from llm_residue.model.globs import Glob

    return Glob(pattern, folder)


def _forms(entries: object) -> object:
    from llm_residue.run.settings.user_forms import user_forms

    return user_forms(entries)
