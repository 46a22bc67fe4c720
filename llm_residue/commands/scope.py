"""The flags that narrow a check to some files, rules or lines, or widen it to what is doubtful."""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path

from llm_residue.formats.source import Source
from llm_residue.model.errors import ResidueError
from llm_residue.model.finding import Finding, quote
from llm_residue.model.settings import Settings
from llm_residue.rules.table import RULES
from llm_residue.run.check import check_source


def add_scope_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--since", metavar="REF", help="only lines changed since the merge base with this git ref")
    add("--select", action="append", default=[], metavar="RULE", help="run only these rules")
    add("--ignore", action="append", default=[], metavar="RULE", help="do not run these rules")
    add("--exclude", action="append", default=[], metavar="GLOB", help="leave these paths out too")
    add("--thorough", action="store_true", help="also list doubtful chat wording, as notes")


class Scope:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self._selected, ignored = _rules(arguments.select), _rules(arguments.ignore)
        self._off = ignored | (RULES.keys() - self._selected if self._selected else set())
        self._narrowed: dict[int, tuple[Settings, Settings]] = {}
        self._is_thorough = arguments.thorough
        self._flags = Settings()
        if "" in arguments.exclude:  # an unset shell variable must not mean every file
            raise ResidueError("--exclude: a glob is empty.")
        if arguments.exclude:
            from llm_residue.model.globs import Glob

            try:
                globs = (Glob(_from_here(pattern), Path.cwd()) for pattern in arguments.exclude)
                self._flags = Settings(exclude=tuple(globs))
            except ValueError as error:
                raise ResidueError(f"--exclude: {error}") from error
        self._base = None
        if arguments.since is not None:
            from llm_residue.run.since.base import Base

            self._base = Base(arguments.since)
        # Such a run does not know all of a file's findings, so it cannot judge the baseline.
        self.is_partial = bool(self._off or self._base)

    def excludes(self, path: Path) -> bool:
        return self._flags.excludes(path)

    def files(self, files: Iterable[tuple[Path, Settings]]) -> Iterator[tuple[Path, Settings]]:
        for path, settings in files:
            if not self.excludes(path) and not (self._base and self._base.is_unchanged(path)):
                yield path, self.settings(settings)

    def settings(self, settings: Settings) -> Settings:
        if not (self._off or self._is_thorough):
            return settings
        if id(settings) not in self._narrowed:  # the entry keeps its key alive
            levels = dict(settings.severity)
            for rule in self._selected:
                if levels.get(rule, "off") == "off":
                    levels[rule] = RULES[rule].severity
            levels.update(dict.fromkeys(self._off, "off"))
            narrowed = settings._replace(severity=levels, thorough=self._is_thorough)
            self._narrowed[id(settings)] = settings, narrowed
        return self._narrowed[id(settings)][1]

    def check(self, source: Source, settings: Settings) -> list[Finding]:
        return self.marked(source, check_source(source, settings))

    def marked(self, source: Source, findings: list[Finding]) -> list[Finding]:
        """Old findings stay in the list, since the baseline has to count every copy."""
        if not (self._base and findings):
            return findings
        from llm_residue.run.since.lines import marked

        return marked(source, self._base.earlier(source), findings)

    def expect(self, paths: list[Path]) -> None:
        """Findings in these files are about to be marked."""
        if self._base:
            self._base.read_ahead(paths)


def _from_here(pattern: str) -> str:
    """Scripts pass whole paths, but a glob's first slash stands for the working folder."""
    path = Path(pattern)
    for folder in (path, *path.parents) if path.is_absolute() else ():
        if folder.resolve() == Path.cwd():
            return f"./{path.relative_to(folder).as_posix()}" if folder != path else "**"
    return pattern


def _rules(lists: list[str]) -> set[str]:
    names = [name.strip() for listed in lists for name in listed.split(",")]
    for name in names:
        if name not in RULES:
            from llm_residue.run.settings.values import suggest

            raise ResidueError(f"unknown rule {quote(name)}. {suggest(name, RULES)}")
    return set(names)
