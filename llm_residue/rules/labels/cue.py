"""The words that every label holds. A file without them is not read for labels."""

CUES = ("AI SECTION", "@ai-generated", "@partially-generated")


def has_label_cue(text: str) -> bool:
    return any(cue in text for cue in CUES)
