"""Rebuild the scorer's table: `python -m training.train CLONES`."""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from llm_residue.rules.wording import weights as table
from training.corpus import Clones, Paragraph, paragraphs
from training.examples import examples
from training.model import LEAST_FOR_WORDS, POINTS, Array, Data
from training.screens import choose_cues, choose_gate

# The signs from the page, in log odds. They were chosen on the cross-validation.
SIGNS = {table.BREAKS: 1.5, table.BOLD: 1.0, table.TAGS: -2.0, table.LINKS: -1.5}
COMPANY, COMPANY_FROM = 2.0, -0.5
FILES_TO_AN_ALARM = 3000
FILES_TO_A_NOTE = 60
LEAST_ALONE = 1.0  # little real residue stands so alone, and most false alarms do
LEAST_FOR_CUE, LEAST_FOR_GATE = 15, 30  # the weight of a run of words

HEADER = """\
Written by `python -m training.train`. Edit the examples or the labels, not this file.
A unit of one or two sentences is a finding when its score reaches 0. In a run of words, ^ and $
are the ends of the sentence, and ... is all that lies between. Brackets hold the other features."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder for the repositories, as OWNER+NAME")
    real, kept_files = paragraphs(Clones(parser.parse_args().clones))
    data = Data([*real, *examples(real)])
    write_table(data, with_signs(data.paragraphs, data.cross_validated()), kept_files)


def with_signs(found: list[Paragraph], scores: Array) -> Array:
    pages: dict[str, list[int]] = defaultdict(list)
    for index in np.flatnonzero(scores >= COMPANY_FROM):
        if found[index].place.is_edge:
            pages[found[index].page].append(int(index))
    has_company = [any(other != i for other in pages[one.page]) for i, one in enumerate(found)]
    for_page = [sum(SIGNS[sign] for sign in one.signs) for one in found]
    return np.asarray(scores + COMPANY * np.array(has_company) + for_page)


def write_table(data: Data, tested: Array, kept_files: int) -> None:
    """`tested` has the scores of the cross-validation, which set the two thresholds."""
    worst: dict[str, float] = defaultdict(lambda: -99.0)
    for index in np.flatnonzero((data.source == "kept") & ~data.is_residue):
        page = data.paragraphs[index].page
        worst[page] = max(worst[page], tested[index])
    alarms = sorted(worst.values(), reverse=True)
    sure, doubtful = (alarms[kept_files // n] for n in (FILES_TO_AN_ALARM, FILES_TO_A_NOTE))
    real = data.is_residue & ~data.is_ours
    print(f"{kept_files:,} well-kept files set the thresholds at {sure:.2f} and {doubtful:.2f}.")
    print(
        f"They find {np.mean(tested[real] > sure):.0%} and {np.mean(tested[real] > doubtful):.0%}."
    )

    weights = data.fit(np.ones(len(tested), bool))
    named = dict(zip(data.names, weights, strict=True))
    named |= {
        table.BIAS: named[table.BIAS] - sure,
        table.DOUBT: doubtful - sure,
        table.LEAST_FOR_WORDS: LEAST_FOR_WORDS,
        table.LEAST_ALONE: LEAST_ALONE,
        **SIGNS,
        table.COMPANY: COMPANY,
        table.COMPANY_FROM: COMPANY_FROM - sure,
    }
    points = {name: round(weight * POINTS) for name, weight in named.items()}
    rows = [f"{weight}\t{name}" for name, weight in sorted(points.items()) if weight]

    residue = [one for one in data.paragraphs if one.is_residue]
    clean = [one for one in data.paragraphs if one.source == "kept" and not one.is_residue]
    ours = data.matrix[data.is_ours[data.paragraph_of]].getnnz(axis=0) > 0

    def leaning(least: int) -> set[str]:
        return {name for name in data.names[ours] if points[name] >= least}

    cues = choose_cues(residue, clean, leaning(LEAST_FOR_CUE))
    gate = choose_gate(residue, clean, leaning(LEAST_FOR_GATE))
    parts = [
        [HEADER],
        ["Away from a page's edges, only a sentence with one of these cues is scored:", *cues],
        ["At the edges, a plain paragraph is scored only if it has one of these words:", *gate],
        ["The weights in ASCII:", *filter(str.isascii, rows)],
        ["The other weights:", *(row for row in rows if not row.isascii())],
    ]
    text = "\n\n".join("\n".join(lines) for lines in parts) + "\n"
    Path(table.PATH).write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    main()
