"""Make the benchmarks' inputs from a folder of docs."""

import random
import re
import sysconfig
from collections.abc import Callable
from pathlib import Path

RESIDUE = (
    "Entries are kept for a week. :contentReference[oaicite:4]{index=4}",
    "Entries are kept for a week [cite: 7].",
    "Let me know if you'd like me to add an example.",
    "See https://example.org/guide?utm_source=chatgpt.com for more.",
    "Maintained by [Your Name].",
)


def files_in(folder: Path, *suffixes: str) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in suffixes and path.is_file())


def copy(files: list[Path], target: Path, change: Callable[[str], str] | None = None) -> Path:
    """Copy the files into one new folder."""
    target.mkdir(parents=True)
    for number, file in enumerate(files):
        text = file.read_text(encoding="utf-8", errors="replace")
        (target / f"{number}{file.suffix}").write_text(change(text) if change else text, "utf-8")
    return target


def plant(text: str) -> str:
    """Put a paragraph of residue before one of the text's own. The choice is repeatable."""
    choice = random.Random(len(text))
    places = [match.end() for match in re.finditer(r"\n\n(?=[A-Z][a-z]+ [a-z])", text)]
    place = choice.choice(places or [len(text)])
    return f"{text[:place]}\n\n{choice.choice(RESIDUE)}\n\n{text[place:]}"


def standard_library() -> list[Path]:
    return sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))


def installed(package: str, pattern: str) -> list[Path]:
    return sorted(Path(sysconfig.get_path("purelib"), package).rglob(pattern))


def with_token(code: str) -> str:
    return f"{code}# Retries twice. [cite: 2]\n"


def median_file(files: list[Path]) -> Path:
    return sorted(files, key=lambda file: file.stat().st_size)[len(files) // 2]


def describe(folder: Path) -> str:
    sizes = [path.stat().st_size for path in folder.rglob("*") if path.is_file()]
    return f"{len(sizes):,} files, {sum(sizes) / 1e6:.1f} MB"
