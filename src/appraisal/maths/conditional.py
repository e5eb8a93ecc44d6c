"""Whether groups with the same results get the same grades: score tests in a cumulative logit.

The model is fitted once, without the groups. A group's score is the slope of the log-likelihood in
a shift of its own at one boundary between grades, and its variance is net of what the results and
the boundaries could absorb. Independent strata simply add theirs.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import stats

from appraisal.maths.ordinal import fit_logit, logistic
from appraisal.maths.table import Flags, Floats, Ints

_RIDGE = 0.01  # keeps a perfect fit finite
_FOR_BOUNDARIES = 0.1  # the share of the test's size that single boundaries get


class Scores(NamedTuple):
    slopes: Floats  # groups × boundaries
    variance: Floats  # groups × boundaries × groups × boundaries


@dataclass(frozen=True)
class Expected:
    """The grades that each row's results lead one to expect."""

    design: Floats
    held: Ints  # the grades that anyone has
    places: Ints  # each row's, among those
    reached: Floats  # rows × boundaries: the chance of being above each

    @classmethod
    def of(cls, values: Floats, grades: Ints) -> Expected:
        """`values` is attributes × rows. That one is missing is an attribute too."""
        missing = np.isnan(values)
        known = np.where(missing, 0, values)
        means = known.sum(axis=1, keepdims=True) / (~missing).sum(axis=1, keepdims=True).clip(min=1)
        terms = np.vstack([np.where(missing, means, values), missing[missing.any(axis=1)]])
        terms = terms[np.ptp(terms, axis=1) > 1e-9]
        # One wild value must not stand in for the whole column.
        design = _standard(_standard(terms).clip(-4, 4)).T
        held, places = np.unique(grades, return_inverse=True)
        slopes, starts = fit_logit(design, places, _RIDGE * np.eye(len(terms)), rising=False)
        return cls(design, held, places, logistic((design @ slopes)[:, None] - starts))

    @property
    def chances(self) -> Floats:
        """Rows × held grades."""
        edges = np.pad(self.reached, ((0, 0), (1, 1)), constant_values=((0, 0), (1, 0)))
        chances: Floats = (-np.diff(edges)).clip(min=1e-12)
        return chances

    @property
    def moments(self) -> tuple[Floats, Floats]:
        """The mean and the variance of each row's grade."""
        chances = self.chances
        means = chances @ self.held
        return means, (chances @ self.held**2 - means**2).clip(min=0)

    def scores(self, groups: Ints, size: int, classes: int) -> Scores:
        """For `size` groups, at each boundary between `classes` grades."""
        members, chances = np.eye(size)[groups].T, self.chances
        steep, ends = self.reached * (1 - self.reached), np.arange(len(self.held) - 1)
        own = np.eye(len(self.held))[self.places] / chances
        # A row's information on the boundaries is tridiagonal.
        alone = steep**2 * (1 / chances[:, :-1] + 1 / chances[:, 1:])
        beside = -steep[:, :-1] * steep[:, 1:] / chances[:, 1:-1]
        shifting = alone + np.pad(beside, ((0, 0), (1, 0))) + np.pad(beside, ((0, 0), (0, 1)))
        within = np.zeros((size, len(ends), len(ends)))
        within[:, ends, ends] = members @ alone
        within[:, ends[1:], ends[:-1]] = within[:, ends[:-1], ends[1:]] = members @ beside
        with_terms = np.stack([(members * each) @ self.design for each in shifting.T], axis=1)
        terms = (self.design.T * shifting.sum(axis=1)) @ self.design
        shared = np.concatenate([with_terms, within], axis=2)
        nuisance = np.vstack([np.hstack([terms, with_terms.sum(axis=0).T]), shared.sum(axis=0)])
        absorbed = shared @ np.linalg.inv(nuisance + _RIDGE * np.diag(self._penalised))
        variance = -np.einsum("gjn,hkn->gjhk", absorbed, shared)
        variance[range(size), :, range(size), :] += within
        spread = np.eye(classes - 1)[self.held[:-1]]
        return Scores(
            members @ (steep * np.diff(own)) @ spread,
            np.einsum("gjhk,ja,kb->gahb", variance, spread, spread, optimize=True),
        )

    @property
    def _penalised(self) -> Floats:
        return np.repeat([1, 1e-6], [self.design.shape[1], len(self.held) - 1])


def _standard(terms: Floats) -> Floats:
    scaled: Floats = (terms - terms.mean(axis=1, keepdims=True)) / terms.std(axis=1, keepdims=True)
    return scaled


def group_test(strata: list[Scores], boundaries: Flags) -> tuple[float, int]:
    """The p-value, and the group that fares worst.

    Most of the test's size goes to a shift over all grades, and the rest to each of `boundaries`.
    """
    slopes, variance = (np.sum(each, axis=0) for each in zip(*strata, strict=True))
    tests = [(1 - _FOR_BOUNDARIES, slopes.sum(axis=1), variance.sum(axis=(1, 3)))]
    tests += [
        (_FOR_BOUNDARIES / boundaries.sum(), slopes[:, j], variance[:, j, :, j])
        for j in np.flatnonzero(boundaries)
    ]
    chance, worst = min((_chance(u, v) / share, _worst(u, v)) for share, u, v in tests)
    return min(float(chance), 1.0), worst


def _chance(slopes: Floats, variance: Floats) -> float:
    sizes, axes = np.linalg.eigh(variance)
    if not (kept := sizes > 1e-6 * max(sizes.max(), 1)).any():
        return 1.0
    return float(stats.chi2.sf(((slopes @ axes)[kept] ** 2 / sizes[kept]).sum(), kept.sum()))


def _worst(slopes: Floats, variance: Floats) -> int:
    return int((slopes / np.sqrt(variance.diagonal().clip(min=1e-9))).round(6).argmin())
