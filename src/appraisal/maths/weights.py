"""Objective weights, and their fusion with management's.

`pairwise` regresses sign(grade difference) on sign(level difference) over all pairs of rows. For
two columns with the count table T, Σ over pairs of sign × sign is the sum of T ∘ (S T Sᵀ), where
S[i, j] = sign(i − j). So the normal equations come from count tables, and no pair is listed.

Levels are attributes × rows, with MISSING for a missing value, whose sign is 0 in every pair.
"""

from collections.abc import Iterator
from itertools import batched

import numpy as np
from numpy.typing import NDArray
lazy from scipy.optimize import nnls

from appraisal.maths.table import Floats, Ints

PERMUTATIONS = 499
RESAMPLES = 200
_RESAMPLED_ROWS = 5_000
_BATCH_CELLS = 4_000_000


def normalise(weights: Floats) -> Floats:
    """Scale to a sum of 1. All zeros stay so."""
    total = weights.sum()
    return weights / total if total > 0 else np.zeros(len(weights))


def fuse(objective: Floats, subjective: Floats, objective_share: float) -> Floats:
    return objective_share * objective + (1 - objective_share) * subjective


def pairwise(levels: Ints, grades: Ints) -> Floats:
    """The non-negative least-squares weights, normalised."""
    return normalise(_weights(_Pairs(levels, grades).gram()))


def pairwise_within(levels: Ints, grades: Ints, groups: Ints) -> Floats:
    """The same, from only the pairs that are in one group."""
    pairs = _Pairs(levels, grades)
    grams = [pairs.gram(np.flatnonzero(groups == each)) for each in np.unique(groups)]
    return normalise(_weights(np.sum(grams, axis=0)))


def pairwise_intervals(levels: Ints, grades: Ints) -> Floats:
    """Attributes × 2: a 95 % percentile bootstrap interval for each weight.

    A long table is resampled in part, and the spread is scaled by √(part ÷ whole).
    """
    pairs, rows = _Pairs(levels, grades), len(grades)
    random, size = np.random.default_rng(0), min(rows, _RESAMPLED_ROWS)
    draws = [_weights(pairs.gram(random.integers(rows, size=size))) for _ in range(RESAMPLES)]
    bounds = np.quantile([normalise(draw) for draw in draws], [0.025, 0.975], axis=0)
    estimate = normalise(_weights(pairs.gram()))
    intervals: Floats = (estimate + (bounds - estimate) * np.sqrt(size / rows)).T
    return intervals


def permutation_test(levels: Ints, grades: Ints) -> float:
    """The chance that shuffled grades would be fitted as well as these are."""
    random = np.random.default_rng(0)
    rows = random.permutation(len(grades))[: 4 * _RESAMPLED_ROWS]
    pairs = _Pairs(levels[:, rows], grades[rows])
    gram = pairs.gram()
    orders = (random.permutation(len(rows)) for _ in range(PERMUTATIONS))
    targets = np.vstack([gram[-1, :-1], *pairs.against_grades(orders)])
    observed, *shuffled = (explained for _, explained in _fits(gram, targets))
    return (1 + sum(each >= observed * (1 - 1e-9) for each in shuffled)) / (PERMUTATIONS + 1)


class _Pairs:
    """Σ over pairs of rows of sign × sign, for the attributes and, last, the grade."""

    def __init__(self, levels: Ints, grades: Ints) -> None:
        columns = np.vstack([levels, grades.astype(np.int8)])
        # Only the order of levels matters, so those that nobody has are left out.
        held = [np.flatnonzero(np.bincount(each.clip(min=0))) for each in columns]
        self.starts = np.r_[0, np.cumsum([len(each) for each in held])]
        self.width = int(self.starts[-1])
        self.places = np.empty(columns.shape[::-1], np.int16)  # rows × columns, or -1 if missing
        for a, (column, known) in enumerate(zip(columns, held, strict=True)):
            self.places[:, a] = np.where(
                column < 0, -1, self.starts[a] + known.searchsorted(column)
            )
        self.blocks = [
            (slice(start, start + len(each)), np.sign(each[:, None] - each).astype(np.float64))
            for start, each in zip(self.starts.tolist(), held, strict=False)
        ]

    def gram(self, rows: Ints | slice = slice(None)) -> Floats:
        places, counts = self.places[rows], np.zeros((self.width, self.width))
        for start in range(0, len(places), step := max(_BATCH_CELLS // self.width, 1)):
            marks = self._marks(places[start : start + step])
            counts += marks.T @ marks
        # S T Sᵀ is (S (S T)ᵀ)ᵀ, and it is symmetric.
        return self._sums(self._sums(counts * self._signed(self._signed(counts).T)).T)

    def against_grades(self, orders: Iterator[Ints]) -> Iterator[Floats]:
        """The last row of `gram` without its end, for each order of the grades."""
        marks, (own, signs) = self._marks(self.places), self.blocks[-1]
        grades, size = marks[:, own].copy(), len(signs)
        for batch in batched(orders, max(_BATCH_CELLS // grades.size, 1), strict=False):
            counts = (marks.T @ np.hstack([grades[order] for order in batch])).astype(np.float64)
            signed = self._signed(counts).reshape(-1, size) @ signs.T
            products = (counts.reshape(-1, size) * signed).sum(axis=1).reshape(self.width, -1)
            yield from self._sums(products)[:-1].T

    def _marks(self, places: Ints) -> NDArray[np.float32]:
        """Rows × levels. Single precision holds counts exactly up to 16 million."""
        marks = np.zeros((len(places), self.width + 1), np.float32)
        marks[np.arange(len(places))[:, None], places] = 1
        return marks[:, :-1]

    def _signed(self, counts: Floats) -> Floats:
        """S × counts. S has a block for each column, and nothing between them."""
        signed = np.empty(counts.shape)
        for block, signs in self.blocks:
            np.matmul(signs, counts[block], out=signed[block])
        return signed

    def _sums(self, values: Floats) -> Floats:
        return np.array([values[block].sum(axis=0) for block, _ in self.blocks])


def _weights(gram: Floats) -> Floats:
    return next(_fits(gram, gram[-1:, :-1]))[0]


def _fits(gram: Floats, targets: Floats) -> Iterator[tuple[Floats, float]]:
    """For each row of `targets`, the weights, and the sum of squares that they explain."""
    scale = max(gram.diagonal().max(), 1)
    inner, targets = gram[:-1, :-1] / scale, targets / scale
    # A trace of ridge makes identical columns share their weight equally.
    root = np.linalg.cholesky(inner + 1e-9 * np.eye(len(inner)))
    for target, solved in zip(targets, np.linalg.solve(root, targets.T).T, strict=True):
        weights = nnls(root.T, solved)[0] if len(target) else target
        yield np.where(weights > 1e-7, weights, 0), float(weights @ target * scale)
