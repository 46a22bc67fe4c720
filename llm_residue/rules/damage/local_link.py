"""`local-link`: a link or a picture that only its author's machine can open."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote as percent_encoded
from urllib.parse import unquote

from llm_residue.formats.links import target_end
from llm_residue.model.finding import quote
from llm_residue.model.paths import display_path, project_root
from llm_residue.model.regex import regex
from llm_residue.model.text import Edit
from llm_residue.rules.damage.candidates import own_matches
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule

_PLACE = regex(r"(?P<path>.*?)(?::(?P<line>\d+)(?:[-:]\d+)?)?(?P<fragment>#.*)?", re.DOTALL)
# Every reader has these, or is to put a path of their own there.
_READERS_OWN = regex(
    r"(?i)file:/+(?:usr|etc|opt|android_asset|path/to|\Z)\b|.*(?:[{$<]|%\w+%[\\/])"
    r"|.*[\\/](?:users|home)[\\/]+(?:you|your[-_]?\w*name|username)[\\/]"
)
_PERSONAL = regex(
    r"/(?:Desktop|Documents|Downloads|Pictures|Library|Projects|repos|src|\.[a-z][\w-]+)/|:\d+\Z"
)
_SITE_FOLDER = regex(r"/\w+/(?:assets|docs|files|images?|img|media|public|static)/")
_FILE = regex(r"\.(?!(?:html?|php|aspx?)\Z)[A-Za-z]\w{0,5}\Z")


def find(page: Page, rule: Rule) -> Iterator[Problem]:
    for match in own_matches(page, rule, page.screened):
        end = target_end(match.passage.text, match.start, match.link)
        target = match.passage.text[match.start : end]
        if not target or _READERS_OWN.match(target):
            continue
        if match.form.name == "disk-path" and not _is_on_disk(target, match.passage.path):
            continue
        relative = _relative(target, match.passage.path)
        advice = f"Write {quote(relative)}." if relative else rule.advice
        yield Problem(
            match.passage,
            match.start,
            end,
            rule.name,
            f"{quote(target)} is {match.form.what}. {advice}",
            edits=(Edit(match.start, end, relative, safe=False),) if relative else (),
            form=match.form.name,
        )


def _is_on_disk(target: str, page: Path | None) -> bool:
    """A site may have a `/home/` or a `/workspace/` of its own."""
    path = re.split(r"[#?]", target)[0]
    top, *rest = path.strip("/").split("/")
    if page and any(_has_folder(folder, top) for folder in _folders_above(page)):
        return False
    if _PERSONAL.search(path):
        return True
    is_deep = len(rest) > (top in ("home", "Users"))
    return is_deep and bool(_FILE.search(path)) and not _SITE_FOLDER.match(path)


def _has_folder(folder: Path, name: str) -> bool:
    return any(os.path.isdir(folder / inside / name) for inside in ("", "static", "public"))


def _folders_above(page: Path) -> list[Path]:
    """Within the project. The root of the disk has the very folders that we ask about."""
    root = project_root(page)
    folders = Path(os.path.abspath(page)).parents
    return [folder for folder in folders if folder.is_relative_to(root) and folder.name]


def _relative(target: str, page: Path | None) -> str:
    """The way from the page to the project's file that has the longest end of the same path."""
    place = _PLACE.fullmatch(target)
    if not page or not place:
        return ""
    names = [name for name in re.split(r"[\\/]+", unquote(place["path"])) if name.strip(".")]
    folders = _folders_above(page)[::-1]
    tails = ("/".join(names[first:]) for first in range(len(names)))
    files = (folder / tail for tail in tails if ":" not in tail for folder in folders)
    if not (file := next(filter(os.path.isfile, files), None)):
        return ""
    fragment = place["fragment"] or (f"#L{place['line']}" if place["line"] else "")
    return percent_encoded(display_path(file, page.parent), errors="replace") + fragment
