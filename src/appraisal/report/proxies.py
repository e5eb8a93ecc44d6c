"""Indicators that seem to matter only because they go with a protected trait."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import stats

from appraisal.assess.scoring import levels_of
from appraisal.fit.weighting import LEAST_RATED
from appraisal.maths.table import MISSING, Ints
from appraisal.maths.weights import pairwise, pairwise_within
from appraisal.records.model import Model
from appraisal.records.roster import NO_GRADE, Roster

_LEAST_TIE = 0.08  # the share of an indicator's variance that lies between the groups
_CHANCE = 0.001
_LEAST_LOSS = 0.005  # of weight
_SHARE_LOST = 0.2


class Proxy(NamedTuple):
    indicator: str
    trait: str
    weight: float  # from comparing everyone
    within: float  # and from comparing only people of one group


def proxies(roster: Roster, model: Model, trait: str, groups: Ints) -> Iterator[Proxy]:
    ratings = roster.people["rating"].to_numpy()
    for family, cohort in roster.cohorts.items():
        rows = cohort.values.index
        values = cohort.values[(ratings[rows] != NO_GRADE) & (groups[rows] >= 0)]
        scales = [scale for scale in model[family].scales if scale.scored]
        if len(values) < LEAST_RATED or not scales:
            continue
        levels, own = levels_of(scales, values), groups[values.index]
        if tied := [a for a, column in enumerate(levels) if _goes_with(column, own)]:
            grades = ratings[values.index]
            pooled, within = pairwise(levels, grades), pairwise_within(levels, grades, own)
            yield from (
                Proxy(scales[a].indicator, trait, round(pooled[a], 6), round(within[a], 6))
                for a in tied
                if pooled[a] - within[a] >= max(_LEAST_LOSS, _SHARE_LOST * pooled[a])
            )


def _goes_with(levels: Ints, groups: Ints) -> bool:
    known = levels != MISSING
    parts = [levels[known & (groups == each)] for each in np.unique(groups[known])]
    if len(parts) < 2 or not np.ptp(levels[known]):
        return False
    test = stats.kruskal(*parts)
    return bool(test.pvalue < _CHANCE and test.statistic >= _LEAST_TIE * (known.sum() - 1))
