"""Find the files to check under a folder."""

import os
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import rignore

from llm_residue.formats.git import git
from llm_residue.formats.table import format_of
from llm_residue.model.errors import Notice
from llm_residue.model.text import legible

SKIPPED_FOLDERS = {".git", ".ipynb_checkpoints", "node_modules"}
ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")


class Walk:
    """The readable files that git tracks or does not ignore, and notices of what was left out.

    A folder that cannot be listed counts as a file, so that it gets its error.
    """

    def __init__(
        self, folder: Path, is_declared: Callable[[str], object] = lambda path: False
    ) -> None:
        self._is_declared = is_declared  # asked about the files whose names we do not know
        self.notices: list[Notice] = []
        self._folder = folder
        self._prefix = os.path.join(folder, "")
        self._found: set[str] = set()  # relative to the folder
        self._repositories: set[str] = set()
        real = folder.resolve()
        root = next((top for top in (real, *real.parents) if os.path.lexists(top / ".git")), None)
        top = root or (Path.cwd() if real.is_relative_to(Path.cwd()) else real)
        # Whoever names an ignored folder wants it checked.
        if root and real != root and _is_ignored(folder):
            self._walk(ignores=False)
        else:
            self._walk(real.relative_to(top).parts, in_repository=bool(root))
        # Without git's word, an empty walk shows it. Drop the rules above the folder, then its own.
        if not self._found and real != top:
            self._walk()
        if not self._found and real != root:
            self._walk(ignores=False)
        if root:
            self._repositories.add("")
        while self._repositories:
            self._add_tracked(self._repositories.pop())
        self.files = [folder / name for name in sorted(self._found)]
        self.notices = sorted(set(self.notices))

    def _walk(
        self, way: tuple[str, ...] = (), in_repository: bool = False, ignores: bool = True
    ) -> None:
        """Start as many folders up as `way` is long, and honour no `.gitignore` above that."""
        top = self._folder.joinpath(*[os.pardir] * len(way))
        goal = top.joinpath(*way).parts

        def skip(path: Path) -> bool:
            # The walker passes over errors in silence, so look at every entry as it is met.
            parts = path.parts
            if len(parts) <= len(goal):
                return parts != goal[: len(parts)]
            return not self._visit(os.sep.join(parts[len(goal) :]))

        self._look_into("")
        for _ in rignore.walk(
            top,
            ignore_hidden=False,
            read_ignore_files=False,
            read_parents_ignores=False,
            read_git_ignore=ignores,
            read_git_exclude=ignores,
            read_global_git_ignore=False,  # the result must not depend on whose machine this is
            require_git=in_repository,  # then a nested repository starts afresh, as in git
            should_exclude_entry=skip,
        ):
            pass

    def _visit(self, name: str) -> bool:
        """Note an entry, and tell whether it is a folder to enter."""
        path = self._prefix + name
        if not os.path.isdir(path):
            if self._is_read(name):
                self._found.add(name)
        elif _is_skipped(path):
            pass
        elif os.path.islink(path):
            message = "is a link to a folder, and was not followed. Name it to check it."
            self.notices.append(Notice(Path(path), message))
        elif not os.access(path, os.R_OK | os.X_OK):
            self._found.add(name)
        else:
            self._look_into(name)
            return True
        return False

    def _is_read(self, name: str) -> bool:
        return bool(format_of(name.rpartition(os.sep)[2]) or self._is_declared(self._prefix + name))

    def _look_into(self, folder: str) -> None:
        for name in os.listdir(self._prefix + folder):
            if name == ".git":
                self._repositories.add(folder)
            # The walker drops a name that is not UTF-8, with all that is below it.
            elif not name.isascii() and legible(name) != name:
                self._add_all(os.path.join(folder, name))

    def _add_all(self, name: str) -> None:
        if self._visit(name):
            for below in os.listdir(self._prefix + name):
                self._add_all(os.path.join(name, below))

    def _add_tracked(self, repository: str) -> None:
        try:
            for tracked, is_submodule in _tracked(self._folder / repository):
                name = os.path.join(repository, tracked)
                if name not in self._found and (is_submodule or self._is_read(name)):
                    above = (str(self._folder / parent) for parent in Path(name).parents[:-1])
                    if os.path.lexists(self._folder / name) and not any(map(_is_skipped, above)):
                        self._visit(name)
        except (OSError, subprocess.CalledProcessError):
            message = "git could not list its tracked files, so ignored ones were not checked."
            self.notices.append(Notice(self._folder / repository, message))


def _tracked(folder: Path) -> Iterator[tuple[str, bool]]:
    """Each name in git's index under a folder, and whether it is a submodule."""
    listing = git(folder, "ls-files", "--stage", "-z")
    for row in os.fsdecode(listing).split("\0")[:-1]:
        name = row.partition("\t")[2].replace("/", os.sep)
        if name not in ("", f".{os.sep}"):  # an empty submodule lists itself
            yield name, row.startswith("160000")


def _is_ignored(folder: Path) -> bool:
    """Whether the repository's own rules would leave out any new file in a folder."""
    command = ("-c", "core.excludesFile=", "check-ignore", "--no-index", "new", "new.md")
    try:
        return len(git(folder, *command).split()) == 2
    except (OSError, subprocess.CalledProcessError):
        return False


def _is_skipped(folder: str) -> bool:
    return os.path.basename(folder) in SKIPPED_FOLDERS or any(
        os.path.exists(os.path.join(folder, name)) for name in ENVIRONMENT_MARKERS
    )
