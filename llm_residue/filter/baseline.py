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

VERSION = 1
Key = tuple[str, str, str]  # path, rule, text


class Entry(NamedTuple):
    """One finding. It holds no position, so it survives moved lines and cells."""

    path: str
    rule: str
    text: str
    line_hash: str  # tells copies of the same text apart, while their lines are unchanged
    writer: str  # "check", "mkdocs" or "sphinx"


class Baseline:
    def __init__(self, file: Path) -> None:
        self.file = file
        self._text: str | None = None
        self.entries = self._read()
        by_writer: dict[str, dict[Key, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        for entry in self.entries:
            by_writer[entry.writer][entry[:3]][entry.line_hash] += 1
        # Two writers see the same page, so take the larger count and never the sum.
        self._accepted: dict[Key, Counter[str]] = defaultdict(Counter)
        for accepted in by_writer.values():
            for key, hashes in accepted.items():
                self._accepted[key] = max(self._accepted[key], hashes, key=Counter.total)

    def new_findings(self, findings: list[Finding]) -> list[Finding]:
        """Give all of a file's findings in one call, so that its copies can be counted."""
        if not self.entries:
            return findings
        entries = [self._entry(finding, "") for finding in findings]
        left = {key: self._accepted[key].copy() for key in {entry[:3] for entry in entries}}
        moved = []
        for finding, entry in zip(findings, entries, strict=True):
            if left[entry[:3]][entry.line_hash]:
                left[entry[:3]][entry.line_hash] -= 1
            else:
                moved.append((finding, entry[:3]))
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

        kept = [
            entry
            for entry in self.entries
            if entry.writer != writer or not covers(self.file.parent / entry.path)
        ]
        entries = sorted([*kept, *(self._entry(finding, writer) for finding in findings)])
        rows = ",".join(f"\n    {json.dumps(entry._asdict())}" for entry in entries)
        text = f'{{\n  "version": {VERSION},\n  "findings": [{rows}\n  ]\n}}\n'
        if text != self._text:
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
