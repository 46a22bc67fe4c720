"""Keep labels' prompts out of the copies of sources that a build publishes."""

import os
import re
from html import escape, unescape
from pathlib import Path

from llm_residue.formats.source import Source
from llm_residue.formats.table import format_of
from llm_residue.model.errors import FileError
from llm_residue.model.text import decode, encode
from llm_residue.rules.labels.cue import has_label_cue
from llm_residue.site.disclose import without_prompts

_TAG = re.compile(r"(<[^>]*>)")


def scrub_copies(folder: Path, default_format: str | None = None) -> None:
    """`folder` must hold only a build's output."""
    for parent, _, names in os.walk(folder):
        for name in names:
            path = Path(parent, name)
            format = format_of(name.removesuffix(".txt")) or default_format
            if format and not path.is_symlink():
                text = decode(path.read_bytes())
                try:
                    scrubbed = without_prompts(text, format)
                except (FileError, ValueError) as error:
                    raise FileError(f"cannot be cleared of prompts: {error}", path) from error
                if scrubbed != text:
                    path.write_bytes(encode(scrubbed))


def scrub_excerpts(page: str, file: Source) -> str:
    """The page shows lines of a source file, perhaps indented or only some of them."""
    if file.format == "notebook" or not has_label_cue(file.text):
        return page
    text = file.passages[0].text
    pairs = zip(text.split("\n"), without_prompts(text, file.format).split("\n"), strict=True)
    changed = {old.strip(): new.strip() for old, new in pairs if old != new}
    return "\n".join(
        line.replace(line.strip(), changed[line.strip()]) if line.strip() in changed else line
        for line in page.split("\n")
    )


def scrub_listing(html: str) -> str:
    """Highlighted Python keeps its markup, and a line with a prompt gets new text."""
    lines = html.split("\n")
    code = [unescape(_TAG.sub("", line)) for line in lines]
    scrubbed = without_prompts("\n".join(code), "code:python").split("\n")
    for index, (old, new) in enumerate(zip(code, scrubbed, strict=True)):
        if old != new:
            tags = _TAG.findall(lines[index])
            lines[index] = "".join([*tags[:-1], escape(new), *tags[-1:]])
    return "\n".join(lines)
