"""Path patterns, relative to the file that sets them."""

from pathlib import Path

from wcmatch import glob

from llm_residue.model.paths import display_path

_FLAGS = glob.GLOBSTAR | glob.DOTGLOB | glob.BRACE | glob.FORCEUNIX


class Glob:
    """As in `.gitignore`: a bare name matches at any depth, and a folder covers all below it."""

    def __init__(self, pattern: str, folder: Path) -> None:
        if pattern.startswith("!"):
            raise ValueError(f'"{pattern}": a glob cannot be negated. List what it should match.')
        self.pattern = pattern
        self.folder = folder
        pattern = pattern.rstrip("/")
        anchored = pattern.removeprefix("./").lstrip("/") if "/" in pattern else f"**/{pattern}"
        self._matcher = glob.compile([anchored, f"{anchored}/**"], flags=_FLAGS, limit=0)

    def matches(self, path: Path) -> bool:
        return self._matcher.match(display_path(path, self.folder))

    def __repr__(self) -> str:
        return f"Glob({self.pattern!r}, {str(self.folder)!r})"
