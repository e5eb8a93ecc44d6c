"""Objective weights, and their fusion with management's.

`pairwise` regresses sign(grade difference) on sign(level difference) over all pairs of rows. For
two columns with the count table T, Σ over pairs of sign × sign is the sum of T ∘ (S T Sᵀ), where
S[i, j] = sign(i − j). So the normal equations come from count tables, and no pair is listed.

Levels are attributes × rows, with MISSING for a missing value, whose sign is 0 in every pair.
"""

import numpy as np

from appraisal.maths.table import Floats, Ints

PERMUTATIONS = 499
RESAMPLES = 200
_RESAMPLED_ROWS = 5_000


def normalise(weights: Floats) -> Floats:
    """Scale to a sum of 1. All zeros stay so."""
    total = weights.sum()
    return weights / total if total > 0 else np.zeros(len(weights))


def fuse(objective: Floats, subjective: Floats, objective_share: float) -> Floats:
    return objective_share * objective + (1 - objective_share) * subjective


def pairwise(levels: Ints, grades: Ints) -> Floats:
    """The non-negative least-squares weights, normalised."""
    return normalise(_fit(_Pairs(levels, grades).gram())[0])


def pairwise_intervals(levels: Ints, grades: Ints) -> Floats:
    """Attributes × 2: a 95 % percentile bootstrap interval for each weight.

    A long table is resampled in part, and the spread is scaled by √(part ÷ whole).
    """
    pairs, rows = _Pairs(levels, grades), len(grades)
    random, size = np.random.default_rng(0), min(rows, _RESAMPLED_ROWS)
    draws = [_fit(pairs.gram(random.integers(rows, size=size)))[0] for _ in range(RESAMPLES)]
    bounds = np.quantile([normalise(draw) for draw in draws], [0.025, 0.975], axis=0)
    estimate = normalise(_fit(pairs.gram())[0])
    intervals: Floats = (estimate + (bounds - estimate) * np.sqrt(size / rows)).T
    return intervals


def permutation_test(levels: Ints, grades: Ints) -> float:
    """The chance that shuffled grades would be fitted as well as these are."""
    random = np.random.default_rng(0)
    rows = random.permutation(len(grades))[: 4 * _RESAMPLED_ROWS]
    pairs = _Pairs(levels[:, rows], grades[rows])
    gram = pairs.gram()
    observed, as_good = _fit(gram)[1], 1
    for _ in range(PERMUTATIONS):
        gram[-1] = pairs.against_grades(random.permutation(len(rows)))
        as_good += _fit(gram)[1] >= observed * (1 - 1e-9)
    return as_good / (PERMUTATIONS + 1)


class _Pairs:
    """Σ over pairs of rows of sign × sign, for the attributes and, last, the grade."""

    def __init__(self, levels: Ints, grades: Ints) -> None:
        columns = np.vstack([levels, grades])
        sizes = columns.max(axis=1).clip(min=0) + 1
        self.starts = np.r_[0, sizes.cumsum()[:-1]]
        owner = np.repeat(np.arange(len(sizes)), sizes)
        level = np.arange(len(owner)) - self.starts[owner]
        # Single precision holds counts exactly up to 16 million.
        self.marks = (columns[owner] == level[:, None]).T.astype(np.float32, order="C")
        self.signs = np.sign(level[:, None] - level) * (owner[:, None] == owner).astype(np.float64)

    def gram(self, rows: Ints | slice = slice(None)) -> Floats:
        marks = self.marks[rows]
        return np.add.reduceat(self._products(marks.T @ marks, self.signs), self.starts, axis=1)

    def against_grades(self, order: Ints) -> Floats:
        """The last row of `gram`, with the grades put in another order."""
        first = self.starts[-1]
        counts = self.marks.T @ self.marks[order, first:]
        sums: Floats = self._products(counts, self.signs[first:, first:]).sum(axis=1)
        return sums

    def _products(self, counts: Floats, right: Floats) -> Floats:
        return np.add.reduceat(counts * (self.signs @ counts @ right.T), self.starts, axis=0)


def _fit(gram: Floats) -> tuple[Floats, float]:
    """The weights, and the sum of squares that they explain."""
    from scipy.optimize import nnls  # slow to import, and most jobs only fuse or apply weights

    scale = max(gram.diagonal().max(), 1)
    inner, target = gram[:-1, :-1] / scale, gram[-1, :-1] / scale
    if not len(target):
        return target, 0.0
    # A trace of ridge makes identical columns share their weight equally.
    root = np.linalg.cholesky(inner + 1e-9 * np.eye(len(inner)))
    weights = nnls(root.T, np.linalg.solve(root, target))[0]
    return np.where(weights > 1e-7, weights, 0), float(weights @ target * scale)
