"""The files as they were at the merge base."""

import hashlib
import os
from collections import Counter, defaultdict
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from subprocess import CalledProcessError

from llm_residue.formats.git import git
from llm_residue.formats.source import MAX_FILE_BYTES, Source, decoded
from llm_residue.formats.table import format_of
from llm_residue.model.errors import FileError, ResidueError
from llm_residue.model.finding import quote
from llm_residue.model.text import decode

_UNSHALLOW = '"git fetch --unshallow" (in GitHub Actions, check out with "fetch-depth: 0")'


class Base:
    """Of the repository that holds the working folder."""

    def __init__(self, ref: str) -> None:
        self._top = Path()
        self._top = Path(self._ask("rev-parse", "--show-toplevel").removesuffix("\n"))
        self._blobs: dict[Path, str] = {}
        self._ahead: dict[Path, bytes] = {}
        self._gone: dict[tuple[str, str], dict[str, list[Source]]] = {}
        self._submodules: set[Path] = set()
        for row in self._ask("ls-tree", "-r", "-z", self._merge_base(ref)).split("\0")[:-1]:
            entry, _, name = row.partition("\t")
            _, kind, blob = entry.split()
            if kind == "commit":
                self._submodules.add(self._top / name)
            else:
                self._blobs[self._top / name] = blob

    def is_unchanged(self, path: Path) -> bool:
        """A submodule's files count as unchanged, since their history is not this one."""
        real = Path(os.path.realpath(path))
        if self._submodules and not self._submodules.isdisjoint(real.parents):
            return True
        with suppress(OSError):  # reading it again will name the cause
            if (blob := self._blobs.get(real)) and _is_small_file(real):
                data = real.read_bytes()
                versions = {data, data.replace(b"\r\n", b"\n")}  # git may store either
                return any(_blob_name(version, len(blob)) == blob for version in versions)
        return False

    def read_ahead(self, paths: list[Path]) -> None:
        """Starting git costs more than checking a page, so one call serves many files."""
        real = (Path(os.path.realpath(path)) for path in paths)
        self._ahead = self._contents([path for path in real if path in self._blobs])

    def earlier(self, source: Source) -> Source | None:
        """The file under the same name, or else the one that it was renamed from."""
        real = Path(os.path.realpath(source.path))
        if not real.is_relative_to(self._top):
            raise FileError("is outside the repository that --since compares with.", source.path)
        if real in self._blobs:
            return next(iter(self._read([real], source.format)), None)
        lines = _distinct_lines(source)
        if (kind := (real.suffix, source.format)) not in self._gone:
            self._gone[kind] = self._gone_by_line(*kind)
        holders = self._gone[kind]
        shared = Counter(gone for line in lines for gone in holders.get(line, ()))
        for gone, count in shared.most_common(1):
            if 2 * count >= max(len(lines), len(_distinct_lines(gone))):
                return gone
        return None

    def _gone_by_line(self, suffix: str, format: str) -> dict[str, list[Source]]:
        """Deleted files, since git would know only the renames that are staged.

        Those with the suffix are read in the format, which the settings may have given it.
        """
        gone = [path for path in self._blobs if not os.path.lexists(path)]
        alike = [path for path in gone if path.suffix == suffix]
        others = [path for path in gone if path.suffix != suffix and format_of(path.name)]
        holders = defaultdict(list)
        for source in self._read(alike, format) + self._read(others):
            for line in _distinct_lines(source):
                holders[line].append(source)
        return holders

    def _read(self, paths: list[Path], format: str | None = None) -> list[Source]:
        """Leaves out what could not have been checked then."""
        contents = self._ahead | self._contents([path for path in paths if path not in self._ahead])
        sources = []
        for path in paths:
            with suppress(FileError):
                sources.append(decoded(contents[path], path, format))
        return sources

    def _contents(self, paths: list[Path]) -> dict[Path, bytes]:
        names = "".join(f"{self._blobs[path]}\n" for path in paths).encode()
        remedy = "--since needs the files' earlier text. Clone without --filter."
        try:
            answers = BytesIO(names and git(self._top, "cat-file", "--batch", stdin=names))
        except CalledProcessError as error:
            raise ResidueError(remedy) from error
        contents = {}
        for path in paths:
            size = answers.readline().split()[-1]
            if not size.isdigit():
                raise ResidueError(remedy)
            contents[path] = answers.read(int(size) + 1)[:-1]
        return contents

    def _merge_base(self, ref: str) -> str:
        is_shallow = self._ask("rev-parse", "--is-shallow-repository").strip() == "true"
        verify = "rev-parse", "--verify", "--quiet", "--end-of-options"
        if not (commit := self._ask(*verify, f"{ref}^{{commit}}").strip()):
            fetch = '"git fetch REMOTE BRANCH:refs/remotes/REMOTE/BRANCH"'
            history = f", and the history with {_UNSHALLOW}" if is_shallow else ""
            raise ResidueError(
                f"--since: git knows no commit {quote(ref)}. Fetch it with {fetch}{history}."
            )
        if base := self._ask("merge-base", commit, "HEAD").strip():
            return base
        if is_shallow:
            cause = f"this shallow clone lacks the merge base with {quote(ref)}"
            raise ResidueError(f"--since: {cause}. Fetch the history with {_UNSHALLOW}.")
        raise ResidueError(f"--since: {quote(ref)} shares no history with HEAD.")

    def _ask(self, *arguments: str) -> str:
        """Empty if git finds nothing."""
        try:
            return os.fsdecode(git(self._top, *arguments))
        except OSError as error:
            raise ResidueError(f"--since needs git: {error.strerror}.") from error
        except CalledProcessError as error:
            if error.returncode == 1:
                return ""
            cause = " ".join(decode(error.stderr).removeprefix("fatal: ").split())
            raise ResidueError(f"--since: {cause}") from error


def _is_small_file(path: Path) -> bool:
    return path.is_file() and path.stat().st_size <= MAX_FILE_BYTES


def _blob_name(data: bytes, digits: int) -> str:
    blob = b"blob %d\0%b" % (len(data), data)
    return hashlib.new(
        "sha1" if digits == 40 else "sha256", blob, usedforsecurity=False
    ).hexdigest()


def _distinct_lines(source: Source) -> set[str]:
    return {
        line for passage in source.passages for line in passage.text.split("\n") if line.strip()
    }
