"""Read the paragraphs that the labels and the list of repositories point at."""

import csv
import random
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from llm_residue.formats.outline import Outline, Piece, Place
from llm_residue.formats.source import Passage
from llm_residue.formats.table import format_of
from llm_residue.rules.wording import weights as table
from llm_residue.rules.wording.features import has_local_links, has_much_bold

FOLDER = Path(__file__).parent
MOST_FILES = 1000  # of a repository
MOST_CHARACTERS = 200_000  # of a file
_PAGE = re.compile(r"(?!.*(?:node_modules|vendor/|excalidraw|/\.))[^.\t\n][^\t\n]*\.(?:mdx?|rst)")


class Label(NamedTuple):
    repository: str
    commit: str
    path: str
    line: str
    label: str  # residue, clean or unsure
    kind: str
    language: str
    sample: str  # how the paragraph was chosen


class Repository(NamedTuple):
    name: str
    commit: str
    role: str  # `kept` docs are clean, `notes` may hold residue, and `held` docs are only measured


class Paragraph(NamedTuple):
    text: str
    place: Place
    owner: str  # empty for our own examples
    source: str  # `label`, its repository's role, or the sort of example
    is_residue: bool = False
    page: str = ""
    line: int = 0
    signs: tuple[str, ...] = ()  # of its page
    label: Label | None = None


def read_rows(name: str) -> list[list[str]]:
    with (FOLDER / name).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t"))[1:]


def labels() -> list[Label]:
    return [Label(*row) for row in read_rows("labels.tsv")]


def repositories() -> list[Repository]:
    return [Repository(*row) for row in read_rows("repositories.tsv")]


def owner_of(repository: str) -> str:
    return repository.partition("/")[0].lower()


def unseen_owners() -> set[str]:
    """A third of the owners, by a hash. Nothing is trained on their files, or tuned to them."""
    owners = {owner_of(label.repository) for label in labels()}
    kept = {owner_of(one.name) for one in repositories() if one.role == "kept"}
    return {one for one in owners - kept if int(sha256(one.encode()).hexdigest(), 16) % 3 == 0}


class Clones:
    """A folder with a clone named OWNER+NAME for each repository. It clones what it lacks."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def pages(self, repository: Repository) -> list[str]:
        listing = self._git(repository.name, "ls-tree", "-rz", "--name-only", repository.commit)
        paths = filter(_PAGE.fullmatch, listing.decode(errors="replace").split("\0"))
        return sorted(paths, key=lambda path: sha256(path.encode()).digest())[:MOST_FILES]

    def texts(self, name: str, files: list[tuple[str, str]]) -> Iterator[str]:
        """The text at each commit and path. It is empty where the clone lacks the file."""
        asked = "".join(f"{commit}:{path}\n" for commit, path in files)
        data = self._git(name, "cat-file", "--batch", input=asked.encode())
        start = 0
        for _ in files:
            end = data.index(b"\n", start)
            size = data[start:end].rpartition(b" ")[2]
            start = end + 1 + (int(size) + 1 if size.isdigit() else 0)
            yield Passage(data[end + 1 : start - 1].decode(errors="replace"), "").text

    def _git(self, name: str, *arguments: str, input: bytes = b"") -> bytes:
        clone = self.folder / name.replace("/", "+")
        if not clone.exists():
            address = f"https://github.com/{name}.git"
            subprocess.run(["git", "clone", "--quiet", "--bare", address, clone], check=True)
        command = ["git", "-C", str(clone), *arguments]
        return subprocess.run(command, input=input, stdout=subprocess.PIPE, check=True).stdout


def by_file(chosen: Iterable[Label]) -> dict[str, dict[tuple[str, str], list[Label]]]:
    """By repository, and then by commit and path."""
    grouped: dict[str, dict[tuple[str, str], list[Label]]] = defaultdict(lambda: defaultdict(list))
    for label in chosen:
        grouped[label.repository][label.commit, label.path].append(label)
    return grouped


def paragraphs(clones: Clones) -> tuple[list[Paragraph], int]:
    """Those of the owners that we train on, each text once; and the count of well-kept files."""
    unseen = unseen_owners()
    labelled = by_file(labels())
    found: list[Paragraph] = []
    kept_files = 0
    for repository in repositories():
        if repository.role == "held" or owner_of(repository.name) in unseen:
            continue
        own = labelled[repository.name]
        files = sorted({*own, *((repository.commit, path) for path in clones.pages(repository))})
        for file, text in zip(files, clones.texts(repository.name, files), strict=True):
            if file in own or 0 < len(text) < MOST_CHARACTERS:
                kept_files += repository.role == "kept"
                found += _of_page(repository, file[1], text, own.get(file, []))
    distinct: dict[str, Paragraph] = {}
    for paragraph in sorted(found, key=lambda paragraph: not paragraph.label):
        distinct.setdefault(paragraph.text, paragraph)
    sure = [one for one in distinct.values() if not one.label or one.label.label != "unsure"]
    return sure, kept_files


def _of_page(repository: Repository, path: str, text: str, own: list[Label]) -> Iterator[Paragraph]:
    """The labelled paragraphs, those at the edges, and a few others."""
    passage = Passage(text, format_of(path) or "markdown")
    outline = Outline(text, passage.format)
    chosen: dict[Piece | None, Label | None] = dict.fromkeys(sorted(outline.edges()))
    signs = _signs(outline)
    seeded = random.Random(path)
    # Clean prose is scarcest in the languages that do not write in ASCII.
    is_foreign = len(text.encode()) > 1.01 * len(text)
    most = 1 if repository.role != "kept" else 30 if is_foreign else 8
    for _ in range(min(len(text) // 300, most)):
        chosen[outline.at(seeded.randrange(len(text)))] = None
    for label in own if text else ():
        start = passage.line_starts[int(label.line) - 1]
        chosen[outline.at(len(text) - len(text[start:].lstrip()))] = label
    for piece, known in chosen.items():
        is_prose = piece and piece.end - piece.start < 3000 and _outside_fences(text, piece.start)
        if piece and (known or is_prose):
            yield Paragraph(
                text[piece.start : piece.end],
                outline.place(piece),
                owner_of(repository.name),
                "label" if known and repository.role != "kept" else repository.role,
                bool(known and known.label == "residue"),
                f"{repository.name}/{path}",
                passage.position(piece.start)[0],
                signs,
                known,
            )


def _signs(outline: Outline) -> tuple[str, ...]:
    holds = {
        table.BREAKS: outline.break_count >= table.FEWEST_BREAKS,
        table.BOLD: has_much_bold(outline.text),
        table.TAGS: outline.has_tags,
        table.LINKS: has_local_links(outline.text),
    }
    return tuple(sign for sign in holds if holds[sign])


def _outside_fences(text: str, offset: int) -> bool:
    return text.count("```", 0, offset) % 2 == 0
