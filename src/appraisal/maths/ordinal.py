"""The likelihood of each grade: a cumulative logit on a sum of one rising curve an attribute.

P(grade ≥ g) = σ(merit − start of g). A curve is a sum of ramps with slopes of at least 0, so it
never falls. The log-likelihood is concave in the slopes and starts, so Newton's method, with each
step solved under those bounds, reaches the one optimum to full precision.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
lazy from scipy.optimize import nnls

from appraisal.maths.patterns import Curve, Likelihood
from appraisal.maths.table import Floats, Ints

_SHRINKING = 4.0  # of an attribute's slopes, in logits a standard deviation, towards their mean
_RIDGE = 0.01  # of each attribute's mean slope, which keeps a perfect fit finite
_NEVER = 99.0  # in logits
_DIGITS = 6  # keeps the last bits of a machine's linear algebra out of the model


def fit_likelihood(
    values: Floats, knots: Sequence[Floats], grades: Ints, classes: int
) -> Likelihood:
    """`values` is attributes × rows, where higher is better. NaN counts as the average."""
    ramps = [_ramps(column, each) for column, each in zip(values, knots, strict=True)]
    ends = np.cumsum([0, *(len(each.means) for each in ramps)])
    design, penalty = np.vstack([each.heights for each in ramps]).T, np.zeros((ends[-1],) * 2)
    for begin, end in pairwise(ends):
        size = max(end - begin, 1)
        penalty[begin:end, begin:end] = _SHRINKING * (np.eye(end - begin) - 1 / size)
        penalty[begin:end, begin:end] += _RIDGE / size**2
    held, places = np.unique(grades, return_inverse=True)
    slopes, starts = fit_logit(design, places, penalty, rising=True)
    curves = []
    for each, own, at in zip(ramps, np.split(slopes, ends[1:-1]), knots, strict=True):
        merits = np.cumsum([0, *(own * each.lengths)]) - own @ each.means
        curves.append(Curve(at.tolist(), (merits[: len(at)].round(_DIGITS) + 0.0).tolist()))
    every = np.r_[-_NEVER, starts, _NEVER][np.searchsorted(held, np.arange(1, classes))]
    return Likelihood(curves, (every.round(_DIGITS) + 0.0).tolist())


class _Ramps(NamedTuple):
    """In standard deviations."""

    heights: Floats  # ramps × rows, less their means
    means: Floats
    lengths: Floats


def _ramps(column: Floats, knots: Floats) -> _Ramps:
    known = ~np.isnan(column)
    if len(knots) < 2 or not known.any():
        return _Ramps(np.zeros((len(knots[1:]), len(column))), *np.zeros((2, len(knots[1:]))))
    spread = column[known].clip(knots[0], knots[-1]).std() or knots[-1] - knots[0]
    heights = (column.clip(knots[:-1, None], knots[1:, None]) - knots[:-1, None]) / spread
    means = heights[:, known].mean(axis=1)
    return _Ramps(np.nan_to_num(heights - means[:, None]), means, np.diff(knots) / spread)


def fit_logit(design: Floats, grades: Ints, penalty: Floats, rising: bool) -> tuple[Floats, Floats]:
    """The slopes and the starts. `design` is rows × terms, and every grade from 0 has a row."""
    terms, below = design.shape[1], np.bincount(grades).cumsum()[:-1] / len(grades)
    point = np.r_[np.zeros(terms), np.log(below / (1 - below))]

    def objective(at: Floats) -> float:
        chances = _between(design @ at[:terms], at[terms:], grades)[2]
        return float(np.log(chances).sum() - at[:terms] @ penalty @ at[:terms] / 2)

    if not terms or not len(below):
        return point[:terms], point[terms:]
    for _ in range(100):
        score, information = derivatives(design, grades, point[:terms], point[terms:])
        score[:terms] -= penalty @ point[:terms]
        information[:terms, :terms] += penalty
        information += 1e-9 * np.eye(len(point))
        aim = point + np.linalg.solve(information, score)
        if rising and (aim[:terms] < 0).any():
            # The starts are free, so they follow from the slopes, which leaves bounded squares.
            follow = np.linalg.solve(information[terms:, terms:], information[terms:, :terms])
            root = np.linalg.cholesky(
                information[:terms, :terms] - information[:terms, terms:] @ follow
            ).T
            slopes = nnls(root, root @ aim[:terms], maxiter=30 * terms)[0]
            aim = np.r_[slopes, aim[terms:] - follow @ (slopes - aim[:terms])]
        step, least = aim - point, objective(point) - 1e-7
        while objective(point + step) < least:
            step /= 2
        point = point + step
        if np.abs(step).max() < 1e-6:
            break
    return point[:terms], point[terms:]


def _between(merits: Floats, starts: Floats, grades: Ints) -> tuple[Floats, Floats, Floats]:
    """The chances of at least each row's grade, of more, and of just that."""
    edges = np.r_[-np.inf, starts, np.inf]
    reached, passed = (logistic(merits - edges[each]) for each in (grades, grades + 1))
    return reached, passed, (reached - passed).clip(min=1e-300)


def derivatives(
    design: Floats, grades: Ints, slopes: Floats, starts: Floats
) -> tuple[Floats, Floats]:
    """The log-likelihood's gradient and negated Hessian, in the slopes and then the starts."""
    reached, passed, chances = _between(design @ slopes, starts, grades)
    chances, own = chances.clip(min=1e-12), np.eye(len(starts) + 2)[:, 1:-1]
    low, high = (np.hstack([design, -own[each]]) for each in (grades, grades + 1))
    rise, fall = reached * (1 - reached) / chances, passed * (1 - passed) / chances
    each = rise[:, None] * low - fall[:, None] * high
    bends = (low.T * (rise * (1 - 2 * reached))) @ low - (high.T * (fall * (1 - 2 * passed))) @ high
    return each.sum(axis=0), each.T @ each - bends


def logistic(logits: Floats) -> Floats:
    chances: Floats = 0.5 + 0.5 * np.tanh(logits / 2)
    return chances


def merits_on(curve: Curve, values: Floats) -> Floats:
    """It is flat past its ends, and 0 for what is missing."""
    if len(curve.values) < 2:
        return np.zeros(values.shape)
    merits: Floats = np.nan_to_num(np.interp(values, curve.values, curve.merits))
    return merits


def merits(likelihood: Likelihood, values: Floats) -> Floats:
    total: Floats = np.sum(list(map(merits_on, likelihood.curves, values, strict=True)), axis=0)
    return total


def chances(likelihood: Likelihood, merits: Floats, grades: Ints) -> Floats:
    """Of each row's own grade."""
    return _between(merits, np.array(likelihood.starts), grades)[2]


def median_grades(likelihood: Likelihood, merits: Floats) -> Ints:
    return np.searchsorted(likelihood.starts, merits, side="right")
