"""Logistic regression over the units of paragraphs. A paragraph scores as its best unit does."""

from array import array
from collections import Counter
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from llm_residue.rules.wording.features import setting, share, units
from llm_residue.rules.wording.weights import BIAS
from training.corpus import Paragraph
from training.examples import FILLER

Array = np.ndarray[Any, Any]

POINTS = 100  # the table's integers, to one unit of log odds
FEWEST_OWNERS = 3
LEAST_FOR_WORDS = 1.5  # in log odds. The scorer passes over a unit whose words score less
MOST_WEIGHTS = 24_000
FOLDS = 6
ROUNDS = 3
STEPS = 30  # of the optimiser, in each round
PENALTY = 2.0  # on large weights
OWNERS_SHARE = 25  # past this many positives, each of an owner's counts for less
TRUST = {"label": 2.5, "kept": 2.5, "notes": 0.8, "example": 1.3, "pinned": 3.0}
# This residue must pass with no sign from its page, so it is asked to score higher.
MARGIN = {"pinned": 2.5}


class Data:
    """One row for each unit, and one column for each feature that may have a weight."""

    def __init__(self, paragraphs: list[Paragraph]) -> None:
        self.paragraphs = paragraphs
        self.is_residue = np.array([one.is_residue for one in paragraphs])
        self.source = np.array([one.source for one in paragraphs])
        self.owner = np.unique([one.owner for one in paragraphs], return_inverse=True)[1]
        # Owners are dealt out by size, so that no fold holds all the large ones.
        by_size = Counter(one.owner for one in paragraphs if one.owner).most_common()
        folds = {owner: rank % FOLDS for rank, (owner, _) in enumerate(by_size)}
        self.fold = np.array([folds.get(one.owner, -1) for one in paragraphs])
        positives = Counter(one.owner for one in paragraphs if one.is_residue)
        self.trust = np.array([_trust(one, positives[one.owner]) for one in paragraphs])
        self.is_ours = np.array([not one.owner for one in paragraphs])
        self.margin = np.array([MARGIN.get(one.source, 0) * one.is_residue for one in paragraphs])
        self.matrix, self.paragraph_of, self.names = _matrix(paragraphs)
        allowed = np.flatnonzero(self._allowed(np.ones(len(paragraphs), bool)))
        self.matrix, self.names = self.matrix[:, allowed].tocsr(), self.names[allowed]

    def scores(self, weights: Array) -> tuple[Array, Array]:
        """Of each paragraph, and of each unit."""
        of_units = self.matrix @ weights
        return self._best(of_units), of_units

    def fit(self, usable: Array) -> Array:
        """Each round adds the clean text that fooled the last, and picks the units to blame."""
        columns = np.flatnonzero(self._allowed(usable))
        matrix = self.matrix[:, columns].tocsr()
        is_notes = self.source == "notes"
        is_known = ~is_notes & (self.source != "kept") | self.is_residue
        drawn = np.random.default_rng(0).random(len(usable)) < 0.1
        rows = (usable & (is_known | drawn))[self.paragraph_of]
        truth, trust = self.is_residue[self.paragraph_of], self.trust[self.paragraph_of]
        margin = self.margin[self.paragraph_of]
        weights = np.zeros(len(self.names))
        for _ in range(ROUNDS):
            weights[columns] = _regress(
                matrix[rows], truth[rows], trust[rows], margin[rows], weights[columns]
            )
            best, of_units = self.scores(weights)
            drawn |= best > -5
            # Notes have no label. Those that score low are taken for clean.
            chosen = usable & (is_known | drawn & ~(is_notes & (best > -2.5)))
            is_blamed = (of_units >= best[self.paragraph_of]) | (of_units > 1)
            rows = chosen[self.paragraph_of] & (is_blamed | ~truth)
        weights[np.argsort(-np.abs(weights), kind="stable")[MOST_WEIGHTS:]] = 0
        return weights

    def cross_validated(self) -> Array:
        """Each paragraph's score from a model that never saw its owner."""
        scores = np.full(len(self.paragraphs), -99.0)
        for fold in range(FOLDS):
            own = self.fold == fold
            weights = self.fit(~own)
            of_words = self.matrix @ (weights * ~_is_setting(self.names))
            of_units = np.where(of_words >= LEAST_FOR_WORDS, self.matrix @ weights, -99.0)
            scores[own] = self._best(of_units)[own]
        return scores

    def _best(self, of_units: Array) -> Array:
        best = np.full(len(self.paragraphs), -99.0)
        np.maximum.at(best, self.paragraph_of, of_units)
        return best

    def _allowed(self, usable: Array) -> Array:
        """A feature is in our own examples, or in residue and in the files of several owners."""
        rows = np.flatnonzero(usable[self.paragraph_of])
        of_rows = self.paragraph_of[rows]
        shape = (self.owner.max() + 1, self.matrix.shape[0])
        by_owner = sparse.csr_matrix((np.ones(len(rows)), (self.owner[of_rows], rows)), shape)
        owners = ((by_owner @ self.matrix) > 0).getnnz(axis=0)
        is_ours = self.matrix[rows[self.is_ours[of_rows]]].getnnz(axis=0) > 0
        in_residue = self.matrix[rows[self.is_residue[of_rows]]].getnnz(axis=0) > 0
        is_common = owners >= FEWEST_OWNERS
        return np.asarray(is_ours | is_common & (in_residue | _is_setting(self.names)))


def _is_setting(names: Array) -> Array:
    return np.array([name.startswith("[") for name in names])


def _trust(paragraph: Paragraph, positives: int) -> float:
    if paragraph.is_residue and paragraph.owner:
        return float(min(1, (OWNERS_SHARE / positives) ** 0.5))
    return TRUST[paragraph.source]


def _matrix(paragraphs: list[Paragraph]) -> tuple[Any, Array, Array]:
    names = {BIAS: 0}
    columns, values, starts, paragraph_of = array("i"), array("f"), [0], []
    for index, (text, place, owner, *_) in enumerate(paragraphs):
        for unit in units(text, 0, len(text)):
            runs = [run for sentence in unit.sentences for run in sorted(sentence.runs)]
            runs = runs if owner else [run for run in runs if FILLER not in run]
            facts = [BIAS, *setting(unit, place, text)]
            columns.extend([names.setdefault(name, len(names)) for name in runs + facts])
            values.extend([share(unit.size) / 100] * len(runs) + [1.0] * len(facts))
            starts.append(len(columns))
            paragraph_of.append(index)
    matrix = sparse.csr_matrix((values, columns, starts))
    matrix.sum_duplicates()
    return matrix, np.array(paragraph_of), np.array(list(names), object)


def _regress(matrix: Any, truth: Array, trust: Array, margin: Array, start: Array) -> Array:
    """A feature that leans clearly one way by itself is held back less than the others."""
    present = (matrix > 0).T
    residue, clean = present @ (trust * truth) + 1, present @ (trust * ~truth) + 1
    scale = np.abs(np.log(residue / residue.sum() / (clean / clean.sum()))) ** 0.5 + 0.3
    scale[0] = 3  # the bias
    scaled = (matrix @ sparse.diags(scale)).tocsr()
    used = np.flatnonzero(scaled.getnnz(axis=0))
    scaled, sign = scaled[:, used], np.where(truth, 1.0, -1.0)

    def loss(weights: Array) -> tuple[float, Array]:
        lead = sign * (scaled @ weights) - margin
        slope = scaled.T @ (trust * -sign * expit(-lead)) + PENALTY * weights
        return trust @ np.logaddexp(0, -lead) + PENALTY * weights @ weights / 2, slope

    first = start[used] / scale[used]
    best = minimize(
        loss, first, jac=True, method="L-BFGS-B", options={"maxiter": STEPS, "maxcor": 5}
    )
    weights = np.zeros(len(scale))
    weights[used] = best.x * scale[used]
    return weights
