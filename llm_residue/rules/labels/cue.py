"""The words that every label holds. A file without them is not read for labels."""

from llm_residue.formats.source import Source

CUES = ("AI SECTION", "@ai-generated", "@partially-generated")


def has_label_cue(text: str) -> bool:
    # A search for one character is many times faster than one for a word.
    return any(cue[0] in text and cue in text for cue in CUES)


def may_have_labels(source: Source) -> bool:
    return any(has_label_cue(passage.text) for passage in source.passages)
