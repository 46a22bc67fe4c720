"""Invented flags of the project's own commands, and invented extras, in shell examples."""

import re
from collections.abc import Iterator
from itertools import takewhile

from llm_residue.formats.sessions import Line
from llm_residue.model.regex import regex
from llm_residue.model.settings import Package
from llm_residue.rules.names.invented import Invented, closest
from llm_residue.rules.names.occurrences import Word
from llm_residue.rules.names.project import Project, normalised, project_of

_OPERATORS = "();<>|&"
# A quotation may begin inside a word, as in `--args="-x --y"`. shlex sees that, or gives the word
# as it is written, but not both.
_TOKEN = regex(
    rf"""(?>"(?>\\.|[^"\\])*+"|'[^']*+'|\\.|[^\s"'{_OPERATORS}])++"""
    rf"""|[{_OPERATORS}]+|(?P<unclosed>["'])"""
)
_CONTINUES = regex(r"\s[\\^`]\s*$")
_SLOT = regex(r"<[\w][\w ./:|-]*>")
_HERE_DOCUMENT = regex(r"<<-? *[\"']?(\w+)")
# What may stand before a command and leave it its arguments.
_LAUNCHER = regex(r"\w+=.*|sudo|time|env|exec|uvx?|pipx|poetry|pdm|pipenv|pixi|hatch|run|tool")
_FLAG = regex(r"--[A-Za-z][\w-]*(?==|$)")
_INSTALLER = regex(r"pip[x3]?|uvx?|poetry|pdm")
_REQUIREMENT = regex(r"([\w.-]+)\[([\w., -]+)\](?:>[^<]*)?")
_STAND_IN = regex(
    r"(?:(?:my|your|some|other|another)[-_]?\w*|(?:extra|option|flag|feature|group|name|arg)s?"
    r"(?:[-_]?(?:\d|[a-c]|name))?|foo|bar|baz|x+|[._]+)",
)


def mentions_project(text: str, package: Package) -> bool:
    project = project_of(package)
    if "--" in text and any(name in text for name in project.scripts):
        return True
    name = "[-_.]".join(map(re.escape, project.name.split("-")))
    return bool(project.name and re.search(rf"{name}\[", text, re.IGNORECASE))


def invented_in_shell(lines: list[Line], package: Package) -> Iterator[Invented]:
    for command in _commands(lines):
        yield from _flags(command, package)
        if any(_INSTALLER.fullmatch(word.text) for word in command):
            for word in command:
                yield from _extras(word, project_of(package))


def _flags(command: list[Word], package: Package) -> Iterator[Invented]:
    scripts = project_of(package).scripts
    launchers = takewhile(lambda w: w.text not in scripts and _LAUNCHER.fullmatch(w.text), command)
    words = list(takewhile(lambda word: word.text != "--", command[len(list(launchers)) :]))
    if not words or words[0].text not in scripts or not any(_FLAG.match(w.text) for w in words):
        return
    from llm_residue.rules.names.flags import interface_of

    interface = interface_of(package, scripts[words[0].text])
    for index, word in enumerate(words):
        if not (flag := _FLAG.match(word.text)) or _STAND_IN.fullmatch(flag[0][2:]):
            continue
        known = interface.flags_after([earlier.text for earlier in words[1:index]])
        if known is not None and not interface.accepts(flag[0], known):
            found = Word(word.start, word.start + flag.end(), flag[0])
            what = f"a flag of this {words[0].text} command"
            yield Invented(found, "flag", what, closest(flag[0], known))


def _extras(word: Word, project: Project) -> Iterator[Invented]:
    """A requirement that pins or caps the version may mean a release with other extras."""
    wanted = _REQUIREMENT.fullmatch(word.text)
    if not wanted or project.extras is None or normalised(wanted[1]) != project.name:
        return
    for extra in re.finditer(r"[\w.-]+", wanted[2]):
        name, start = normalised(extra[0]), word.start + wanted.start(2) + extra.start()
        if name not in project.extras and not _STAND_IN.fullmatch(extra[0].lower()):
            found, what = (
                Word(start, start + len(extra[0]), extra[0]),
                f"an extra of {project.name}",
            )
            yield Invented(found, "extra", what, closest(name, project.extras))


def _commands(lines: list[Line]) -> Iterator[list[Word]]:
    """Each command of a pipeline or a list stands alone."""
    command: list[Word] = []
    document_end = ""
    for line in lines:
        if document_end:
            document_end = "" if line.text.strip() == document_end else document_end
            continue
        text, continues = _CONTINUES.subn("", line.text)
        for word in _words(Line(line.start, text)):
            if word.text.strip(_OPERATORS):
                command.append(word)
            else:
                yield command
                command = []
        if not continues:
            yield command
            command = []
        if document := _HERE_DOCUMENT.search(text):
            document_end = document[1]
    yield command


def _words(line: Line) -> Iterator[Word]:
    """Without their quotes. Another command's words in backticks end the line."""
    text = _SLOT.sub(lambda slot: "_" * len(slot[0]), line.text).partition("`")[0]
    for token in _TOKEN.finditer(text):
        start, word = line.start + token.start(), token[0]
        if word[0] == "#":
            return
        if token["unclosed"]:  # what follows, on this line and the next, is no flag of this command
            yield Word(start, start + 1, ";")
            return
        if word[0] in "\"'" and word[0] == word[-1]:
            start, word = start + 1, word[1:-1]
        yield Word(start, start + len(word), word or "_")
