"""The baseline file: findings that are accepted for now, so that only new ones fail."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from itertools import chain, product
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from llm_residue.formats.table import format_of, is_program
from llm_residue.model.errors import Notice, SettingsError
from llm_residue.model.finding import Finding
from llm_residue.model.paths import display_path
from llm_residue.model.settings import COMMAND as COMMAND
from llm_residue.model.text import overlaps
from llm_residue.rules.table import RULES

VERSION = 1
Identity = tuple[str, str, str]  # path, rule and text
Copies = tuple[Identity, str, str]  # with their link and place

_STRINGS = ("string", "code")
_ANYWHERE = ("", *_STRINGS, "comment")
_BY_SENTENCE = {name for name, rule in RULES.items() if rule.spans_sentence}


class Entry(NamedTuple):
    """One finding. It holds no position, so it survives moved lines and cells."""

    path: str
    rule: str
    text: str
    line_hash: str  # tells copies of the same text apart, while their lines are unchanged
    writer: str
    link: str = ""  # a digest, since an address can hold a secret; without it, any link matches
    place: str = ""  # as its finding's

    @property
    def identity(self) -> Identity:
        """A phrase that wraps in a script's text cell was written with or without its margin."""
        return self.path, self.rule, self.text.replace(" # ", " ")

    def accepts(self, writer: str) -> tuple[str, ...]:
        """The places. Without one, it is from when `check` read only a source file's comments."""
        if self.place in _STRINGS:
            return _STRINGS
        if self.place:
            return (self.place,)
        if not is_program(format_of(self.path.rpartition("/")[2])):
            return _ANYWHERE
        if self.writer == COMMAND:
            return ("comment", "code") if writer == COMMAND else ("comment",)
        return _STRINGS if writer == COMMAND else _ANYWHERE


class Baseline:
    def __init__(self, file: Path) -> None:
        self.file = file
        self._text: str | None = None
        self.entries = self._read()
        self._by_path: dict[str, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
        for entry in self.entries:
            self._by_path[entry.path][entry.writer].append(entry)
        self._unused: dict[tuple[str, str], list[Entry]] = {}  # by path and writer

    def lists(self, path: Path) -> bool:
        return display_path(path, self.file.parent) in self._by_path

    def new_findings(self, findings: list[Finding], writer: str = "") -> list[Finding]:
        """Give all of a file's findings in one call, so that its copies can be counted."""
        found: dict[str, dict[int, Entry]] = defaultdict(dict)
        for index, finding in enumerate(findings):
            entry = self._entry(finding, writer)
            found[entry.path][index] = entry
        accepted: dict[Copies, list[int]] = defaultdict(list)
        old: set[int] = set()
        for path, entries in found.items():
            for name, stored in self._by_path.get(path, {}).items():
                named, shared = _named_as_stored(stored, entries, findings)
                matched, self._unused[path, name] = _match(stored, named, writer)
                # Two writers see the same page, so take the larger count and never the sum.
                for copies, indexes in matched.items():
                    accepted[copies] = max(accepted[copies], indexes, key=len)
                paired = set(chain(*matched.values()))
                old.update(index for index, first in shared.items() if first in paired)
        old.update(*accepted.values())
        return [finding for index, finding in enumerate(findings) if index not in old]

    def unused(self, writer: str) -> Iterator[tuple[Path, Entry]]:
        """A writer's entries that have matched no finding so far, each with its file."""
        for path, stored in self._by_path.items():
            for entry in self._unused.get((path, writer), stored.get(writer, [])):
                yield self.file.parent / path, entry

    def stale(
        self,
        covers: Callable[[Path], bool],
        writer: str = COMMAND,
        remedy: str = "Run check --write-baseline",
        unchecked: str | None = None,
    ) -> list[Notice]:
        """Says how many entries this writer would drop. Those of an `unchecked` rule stay."""
        count = sum(e.rule != unchecked and covers(path) for path, e in self.unused(writer))
        entries = "1 stale entry" if count == 1 else f"{count:,} stale entries"
        message = f"holds {entries}, whose residue is gone. {remedy} to drop what is stale."
        return [Notice(self.file, message)] if count else []

    def write(
        self, findings: Iterable[Finding], writer: str, covers: Callable[[Path], bool]
    ) -> None:
        """Replace this writer's entries for the files that it `covers`, and keep all others."""
        from llm_residue.run.fix.save import save

        covered = {path for path in self._by_path if covers(self.file.parent / path)}
        kept = [e for e in self.entries if e.writer != writer or e.path not in covered]
        entries = sorted([*kept, *(self._entry(finding, writer) for finding in findings)])
        rows = ",".join(f"\n    {json.dumps(_row(entry))}" for entry in entries)
        text = f'{{\n  "version": {VERSION},\n  "findings": [{rows}\n  ]\n}}\n'
        if text != (self._text or "").replace("\r\n", "\n"):
            save(self.file, text, self._text)

    def _entry(self, finding: Finding, writer: str) -> Entry:
        line = " ".join(f"{finding.before} {finding.after}".split())
        return Entry(
            display_path(finding.path, self.file.parent),
            finding.rule,
            " ".join(finding.text.split()),
            f"{crc32(line.encode(errors='replace')):08x}",
            writer,
            finding.link and sha256(finding.link.encode(errors="replace")).hexdigest()[:16],
            finding.place,
        )

    def _read(self) -> list[Entry]:
        try:
            data = self.file.read_bytes()
            self._text = data.decode()
            if not data.strip():
                raise SettingsError(
                    "is empty. Restore it, or delete it and write it again.", self.file
                )
            stored = json.loads(data)
            if not isinstance(stored["version"], int):  # no release would read it
                raise ValueError(f"its version is {json.dumps(stored['version'])}, not a number")
            if stored["version"] != VERSION:
                cause = f"has format version {stored['version']!r}. Upgrade llm-residue to read it."
                raise SettingsError(cause, self.file)
            rows = (Entry._field_defaults | row for row in stored["findings"])
            return [Entry(*(str(row[key]) for key in Entry._fields)) for row in rows]
        except FileNotFoundError:
            return []
        except OSError as error:
            raise SettingsError(f"cannot be read: {error.strerror}.", self.file) from error
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise SettingsError(f"is not a baseline file: {cause}.", self.file) from error


def _named_as_stored(
    stored: list[Entry], found: dict[int, Entry], findings: list[Finding]
) -> tuple[dict[int, Entry], dict[int, int]]:
    """An entry may hold only some words of a sentence, or the end of one and the start of the next.

    Gives the findings under the texts of such entries, and each that shares one with an earlier.
    """
    named, shared = dict(found), {}
    whole = Counter((entry.rule, entry.text) for entry in found.values())
    spare = Counter((entry.rule, entry.text) for entry in stored if entry.rule in _BY_SENTENCE)
    unknown = [i for i, e in found.items() if e.rule in _BY_SENTENCE and not spare[e.rule, e.text]]
    spare -= whole
    for index in unknown:
        finding = findings[index]
        earlier = named[index - 1].text if index - 1 in named else ""
        is_renamed = index - 1 in named and named[index - 1] != found[index - 1]
        if is_renamed and earlier not in found[index].text and _touches(earlier, finding):
            shared[index] = index - 1
            del named[index]
        elif keys := [
            key for key in +spare if key[0] == finding.rule and _touches(key[1], finding)
        ]:
            key = max(keys, key=lambda key: len(key[1]))
            spare[key] -= 1
            named[index] = found[index]._replace(text=key[1])
    return named, shared


def _touches(text: str, finding: Finding) -> bool:
    """A finding knows only its own lines, so a text that runs past them is taken on its overlap."""
    words, own = text.split(), " ".join(finding.text.split())
    cuts = range(1, len(words))
    return (
        overlaps(text, finding.before, finding.text, finding.after)
        or (not finding.after.strip() and any(own.endswith(" ".join(words[:n])) for n in cuts))
        or (not finding.before.strip() and any(own.startswith(" ".join(words[n:])) for n in cuts))
    )


def _match(
    stored: list[Entry], found: dict[int, Entry], writer: str
) -> tuple[dict[Copies, list[int]], list[Entry]]:
    """Pair entries with findings, the closest first. Gives the paired, and the entries left."""
    matched: dict[Copies, list[int]] = defaultdict(list)
    waiting = dict(found)
    for same_link, same_line in product((True, False), repeat=2):
        free: dict[object, list[Entry]] = defaultdict(list)
        for entry in stored:
            line = same_line and entry.line_hash
            free[entry.identity, entry.link, line, entry.accepts(writer)].append(entry)
        reaches = sorted({entry.accepts(writer) for entry in stored}, key=lambda r: (len(r), r))
        for index, entry in list(waiting.items()):
            key = entry.identity, entry.link if same_link else "", same_line and entry.line_hash
            fitting = (free[*key, places] for places in reaches if entry.place in places)
            if equal := next(filter(None, fitting), None):
                equal.pop()
                matched[entry.identity, entry.link, entry.place].append(index)
                del waiting[index]
        stored = list(chain(*free.values()))
    return matched, stored


def _row(entry: Entry) -> dict[str, str]:
    fields = entry._asdict().items()
    return {name: value for name, value in fields if value or name not in Entry._field_defaults}
