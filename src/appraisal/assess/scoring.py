"""Applies a model's scales, weights and tree. Levels are indicators × people, or MISSING.

Scores are kept in whole tenths of a point, as they are printed, and grades follow from those. So a
printed score never contradicts its grade, and printed points add up.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from appraisal.maths.discretise import band
from appraisal.maths.table import MISSING, Floats, Ints
from appraisal.maths.tree import Tree
from appraisal.records.model import Nodes, Scale
from appraisal.records.roster import NO_GRADE

NO_SCORE = -1


def levels_on(scale: Scale, values: NDArray[Any]) -> Ints:
    if scale.kind == "categories":
        return pd.Index(scale.names, dtype=object).get_indexer(pd.Index(values, dtype=object))
    if scale.kind == "levels":
        return np.where(np.isnan(values), MISSING, values).astype(np.int64)
    ends_bands = scale.attainment and scale.better == "lower"  # exactly on a ceiling is within it
    bands = np.searchsorted(scale.cuts, values) if ends_bands else band(values, scale.cuts)
    levels = len(scale.cuts) - bands if scale.better == "lower" else bands
    return np.where(np.isnan(values), MISSING, levels)


def levels_of(scales: Sequence[Scale], values: pd.DataFrame) -> Ints:
    return np.array([levels_on(s, values[s.indicator].to_numpy()) for s in scales], np.int8)


def signed(scales: Sequence[Scale], values: pd.DataFrame) -> Floats:
    """Indicators × people, so that higher is better. What is not scored is NaN."""
    nothing = np.full(len(values), np.nan)
    return np.array([
        scale.sign * values[scale.indicator].to_numpy(np.float64) if scale.scored else nothing
        for scale in scales
    ])  # fmt: skip


def tops(scales: Sequence[Scale]) -> Ints:
    """Each indicator's best level, as a column."""
    return np.array([[max(scale.size - 1, 1)] for scale in scales])


def parts_of(scales: Sequence[Scale], values: pd.DataFrame) -> Floats:
    """Indicators × people: the share of each weight that is earned, or NaN."""
    levels = levels_of(scales, values)
    parts = np.where(levels == MISSING, np.nan, levels / tops(scales))
    for a, scale in enumerate(scales):
        if scale.knots:
            column = values[scale.indicator].to_numpy(np.float64)
            parts[a] = np.where(
                np.isnan(column), np.nan, np.interp(column, *np.array(scale.knots).T)
            )
    return parts


def personal_weights(weights: Floats, parts: Floats) -> Floats:
    """The weights of what is known, scaled up to 1; all 0 where over half is missing."""
    known = weights[:, None] * ~np.isnan(parts)
    total = known.sum(axis=0)
    scaled: Floats = known / np.where(total >= 0.5 - 1e-9, total, np.inf)
    return scaled


def earned(weights: Floats, parts: Floats) -> Floats:
    """Each indicator's part of the score, in tenths, before rounding."""
    tenths: Floats = 1000 * personal_weights(weights, parts) * np.nan_to_num(parts)
    return tenths


def score_tenths(weights: Floats, parts: Floats) -> Ints:
    scores = np.floor(earned(weights, parts).sum(axis=0) + 0.5 + 1e-7).astype(np.int64)
    return np.where(personal_weights(weights, parts).any(axis=0), scores, NO_SCORE)


def apportion(parts: Floats, totals: Ints) -> Ints:
    """Round each column of `parts` so that it adds up to its total, by largest remainder."""
    whole = np.floor(parts + 1e-7).astype(np.int64)
    order = np.argsort((whole - parts).round(7), axis=0, kind="stable")
    rounded: Ints = whole + (order.argsort(axis=0) < totals - whole.sum(axis=0))
    return rounded


def grades_from_scores(thresholds: Sequence[float], scores: Ints) -> Ints:
    grades = np.searchsorted(thresholds, scores / 10, side="right")
    return np.where((scores == NO_SCORE) | (not thresholds), NO_GRADE, grades)


def tree_codes(scales: Sequence[Scale], levels: Ints) -> Ints:
    """To the tree and to rough sets, "missing" is one more value."""
    return np.where(levels == MISSING, np.array([[scale.size] for scale in scales]), levels)


def as_tree(fit: Nodes) -> Tree:
    edges = np.array(fit.edges, np.int64).reshape(-1, 3)
    return Tree(np.array(fit.attribute), np.array(fit.counts), edges)
