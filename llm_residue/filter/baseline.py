"""The baseline file: findings that are accepted for now, so that only new ones fail."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from llm_residue.errors import SettingsError
from llm_residue.finding import Finding
from llm_residue.paths import display_path
from llm_residue.read.formats import format_of

VERSION = 1
COMMAND = "check"  # the writer's name for the commands; each build has its own
Key = tuple[str, str, str, bool]  # path, rule, text, and whether it stands in a source comment


class Entry(NamedTuple):
    """One finding. It holds no position, so it survives moved lines and cells."""

    path: str
    rule: str
    text: str
    line_hash: str  # tells copies of the same text apart, while their lines are unchanged
    writer: str

    @property
    def key(self) -> Key:
        # Of a source file, `check` sees only comments and a build only docstrings.
        is_source = (format_of(self.path.rpartition("/")[2]) or "").startswith("code:")
        return self.path, self.rule, self.text, is_source and self.writer == COMMAND


class Baseline:
    def __init__(self, file: Path) -> None:
        self.file = file
        self._text: str | None = None
        self.entries = self._read()
        self._paths = {entry.path for entry in self.entries}
        by_writer: dict[str, dict[Key, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        for entry in self.entries:
            by_writer[entry.writer][entry.key][entry.line_hash] += 1
        # Two writers see the same page, so take the larger count and never the sum.
        self._accepted: dict[Key, Counter[str]] = defaultdict(Counter)
        for accepted in by_writer.values():
            for key, hashes in accepted.items():
                self._accepted[key] = max(self._accepted[key], hashes, key=Counter.total)

    def lists(self, path: Path) -> bool:
        return display_path(path, self.file.parent) in self._paths

    def new_findings(self, findings: list[Finding], writer: str = "") -> list[Finding]:
        """Give all of a file's findings in one call, so that its copies can be counted."""
        if not self.entries:
            return findings
        entries = [self._entry(finding, writer) for finding in findings]
        left = {key: self._accepted[key].copy() for key in {entry.key for entry in entries}}
        moved = []
        for finding, entry in zip(findings, entries, strict=True):
            if left[entry.key][entry.line_hash]:
                left[entry.key][entry.line_hash] -= 1
            else:
                moved.append((finding, entry.key))
        spare = {key: hashes.total() for key, hashes in left.items()}
        new = []
        for finding, key in moved:
            spare[key] -= 1
            if spare[key] < 0:
                new.append(finding)
        return new

    def write(
        self, findings: Iterable[Finding], writer: str, covers: Callable[[Path], bool]
    ) -> None:
        """Replace this writer's entries for the files that it `covers`, and keep all others."""
        from llm_residue.fix.save import save

        covered = {path for path in self._paths if covers(self.file.parent / path)}
        kept = [e for e in self.entries if e.writer != writer or e.path not in covered]
        entries = sorted([*kept, *(self._entry(finding, writer) for finding in findings)])
        rows = ",".join(f"\n    {json.dumps(entry._asdict())}" for entry in entries)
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
        )

    def _read(self) -> list[Entry]:
        try:
            data = self.file.read_bytes()
            self._text = data.decode()
            stored = json.loads(data)
            if stored["version"] != VERSION:
                message = (
                    f"has format version {stored['version']!r}. Upgrade llm-residue to read it."
                )
                raise SettingsError(message, self.file)
            return [Entry(*(str(row[key]) for key in Entry._fields)) for row in stored["findings"]]
        except FileNotFoundError:
            return []
        except OSError as error:
            raise SettingsError(f"cannot be read: {error.strerror}.", self.file) from error
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise SettingsError(f"is not a baseline file: {cause}.", self.file) from error
