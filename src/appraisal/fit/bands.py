"""Chooses each indicator's levels."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from appraisal.assess.scoring import levels_on
from appraisal.base import limits
from appraisal.base.errors import InputError, quoted
from appraisal.config.settings import Config, Indicator
from appraisal.fit.training import rated_rows
from appraisal.maths import discretise
from appraisal.maths.id3 import entropy, gains
from appraisal.maths.table import MISSING, Floats, Ints, Table
from appraisal.records.model import SMALLEST_GROUP, Banding, Scale
from appraisal.records.roster import Roster

MOST_KEPT_VALUES = 7
BANDS = 5
_LEAK = 0.9  # the share of the grades' entropy that one indicator may explain
_LEAK_ROWS = 30


def fit_banding(config: Config, roster: Roster, family: str) -> Banding:
    cohort, scheme = roster.cohorts[family], config.scheme(family)
    rated, grades = rated_rows(roster, family)
    scales = []
    for name, indicator in scheme.indicators.items():
        # An indicator that is new, or never varied before, has no history to be banded on.
        known = rated[name].nunique() > (1 if cohort.history_grades else 0)
        values = (rated if known else cohort.values)[name].to_numpy()
        scale = _scale(name, indicator, cohort.cuts.get(name), values, grades if known else None)
        levels = levels_on(scale, cohort.values[name].to_numpy())
        levels = levels[levels != MISSING]
        scored = indicator.scored and scale.size > 1
        median = float(np.median(levels)) if scored and len(levels) >= SMALLEST_GROUP else None
        scale = replace(
            scale, earlier=known and bool(cohort.history_grades), unit=cohort.units.get(name, "")
        )
        scales.append(replace(scale, percent=name in cohort.percent, scored=scored, median=median))
    leaks = [str(name) for name, column in rated.items() if _leaks(column.to_numpy(), grades)]
    return Banding(scales, len(grades), bool(cohort.history_grades), leaks)


def _scale(
    name: str,
    indicator: Indicator,
    cuts: list[float] | None,
    values: NDArray[Any],
    grades: Ints | None,
) -> Scale:
    scale = Scale(
        name, "numbers", indicator.better, names=[], cuts=cuts or [], kept=[], relative=False,
        banded_on=int(pd.notna(values).sum()), earlier=False, percent=False, scored=False,
        actionable=indicator.actionable, median=None,
    )  # fmt: skip
    if indicator.levels:
        return replace(scale, kind="levels", names=indicator.levels)
    if values.dtype != np.float64:
        return replace(scale, kind="categories", names=sorted(set(values) - {""}))
    known = ~np.isnan(values)
    if cuts or not known.any():
        return scale
    distinct = np.unique(values[known]).tolist()
    if not (indicator.method or indicator.bands) and len(distinct) <= MOST_KEPT_VALUES:
        # A round cut, since a letter would otherwise print a colleague's very figure.
        cuts = [discretise.readable(low, high) for low, high in pairwise(distinct)]
        return replace(scale, cuts=cuts, kept=distinct, relative=True)
    if indicator.method != "mdl":
        method = getattr(discretise, indicator.method or "equal_frequency")
        return replace(scale, cuts=method(values[known], indicator.bands or BANDS), relative=True)
    if grades is None:
        raise InputError(
            f"config.yaml: {quoted(name)} has `method: mdl`, which needs rated rows with values. "
            "Choose another method."
        )
    cuts = discretise.mdl(values[known], grades[known])
    if len(cuts) >= limits.LEVELS:
        raise InputError(f"config.yaml: MDL gives {quoted(name)} too many bands. State its `cuts`.")
    return replace(scale, cuts=cuts, relative=True)


def _leaks(values: NDArray[Any], grades: Ints) -> bool:
    """Judged on the best cuts of the raw values, since the indicator's own bands may hide it."""
    known = pd.notna(values)
    values, grades = values[known], grades[known]
    if len(grades) < _LEAK_ROWS or grades.min() == grades.max():
        return False
    if values.dtype == np.float64:
        numbers: Floats = values
        codes = discretise.band(numbers, discretise.mdl(numbers, grades))
    else:
        codes = pd.factorize(values)[0]
    table = Table(codes[None], (int(codes.max()) + 1,), grades, int(grades.max()) + 1)
    return table.sizes[0] * SMALLEST_GROUP <= table.rows and gains(table)[0] >= _LEAK * entropy(
        table
    )
