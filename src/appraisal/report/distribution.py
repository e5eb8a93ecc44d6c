"""How many have each grade, and where that is far from the guideline."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from appraisal.assess.scoring import apportion
from appraisal.maths.table import Floats, Ints
from appraisal.records.model import SMALLEST_GROUP

_LEAST_GAP = 0.05  # of the group
_CHANCE = 0.05


class Excess(NamedTuple):
    group: str
    grade: int
    actual: int
    allowed: int
    people: int


def counts_by(groups: pd.Series[str], grades: pd.Series[int], classes: int) -> pd.DataFrame:
    """Groups × grades, worst first."""
    counts = grades.groupby([groups, grades]).size().unstack(fill_value=0)
    return counts.reindex(columns=range(classes), fill_value=0)


def allowed(guideline: Floats, people: Ints) -> Ints:
    """Groups × grades: the guideline in whole people, which add up to each group."""
    return apportion(guideline[:, None] * people, people).T


def excesses(counts: pd.DataFrame, guideline: Floats, by_chance: bool) -> Iterator[Excess]:
    """The grade that each group is furthest over on. `by_chance` excuses what chance would give."""
    actual, people = counts.to_numpy(), counts.sum(axis=1).to_numpy()
    room = allowed(guideline, people)
    is_over = (actual - room > _LEAST_GAP * people[:, None]) & (people >= SMALLEST_GROUP)[:, None]
    if by_chance:
        is_over &= stats.binom.sf(actual - 1, people[:, None], guideline) < _CHANCE / len(guideline)
    for g in np.flatnonzero(is_over.any(axis=1)).tolist():
        grade = int(np.where(is_over[g], actual[g] - room[g], 0).argmax())
        figures = actual[g, grade], room[g, grade], people[g]
        yield Excess(str(counts.index[g]), grade, *map(int, figures))
