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
from appraisal.fit.training import graded_rows, rated_rows
from appraisal.maths import discretise
from appraisal.maths.id3 import entropy, gains
from appraisal.maths.table import MISSING, Floats, Ints, Table
from appraisal.records.model import SMALLEST_GROUP, Banding, Scale
from appraisal.records.roster import Cohort, Roster

MOST_KEPT_VALUES = 11
# An attainment earns nothing 30 points short of its target, and everything 10 points past it.
_ATTAINED = {"higher": [80.0, 90.0, 100.0, 110.0], "lower": [90.0, 100.0, 110.0, 120.0]}
_ATTAINED_KNOTS = {"higher": [(70.0, 0.0), (110.0, 1.0)], "lower": [(90.0, 1.0), (130.0, 0.0)]}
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
        scale = _scale(name, indicator, config, cohort, values, grades if known else None)
        levels = levels_on(scale, cohort.values[name].to_numpy())
        levels = levels[levels != MISSING]
        scored = indicator.scored and (scale.size > 1 or config.by_marks)
        is_compared = scored and not (scale.attainment or config.by_marks)
        median = float(np.median(levels)) if is_compared and len(levels) >= SMALLEST_GROUP else None
        scale = replace(
            scale, earlier=known and bool(cohort.history_grades), unit=cohort.units.get(name, "")
        )
        scales.append(replace(scale, percent=name in cohort.percent, scored=scored, median=median))
    leaks = []
    if config.grading == "manager" or not config.has_own_score:
        leaks = [str(name) for name, column in rated.items() if _leaks(column.to_numpy(), grades)]
    learned = len(graded_rows(config, roster, family, scales)[1])
    return Banding(scales, learned, bool(cohort.history_grades), leaks)


def _scale(
    name: str,
    indicator: Indicator,
    config: Config,
    cohort: Cohort,
    values: NDArray[Any],
    grades: Ints | None,
) -> Scale:
    cuts = cohort.cuts.get(name)
    scale = Scale(
        name, "numbers", indicator.better, names=[], cuts=cuts or [], kept=[], relative=False,
        banded_on=int(pd.notna(values).sum()), earlier=False, percent=False, scored=False,
        actionable=indicator.actionable, median=None,
        attainment=config.is_attainment(name, indicator) and indicator.better != "none",
    )  # fmt: skip
    if (steps := cohort.steps.get(name)) and not (cuts or indicator.method or indicator.bands):
        ends = (1.0, 0.0) if indicator.better == "lower" else (0.0, 1.0)
        halves = [(low + high) / 2 for low, high in pairwise(steps)]
        return replace(
            scale, cuts=halves, knots=list(zip((steps[0], steps[-1]), ends, strict=True))
        )
    if scale.attainment and not (cuts or indicator.method or indicator.bands):
        return replace(scale, cuts=_ATTAINED[scale.better], knots=_ATTAINED_KNOTS[scale.better])
    if indicator.levels:
        return replace(scale, kind="levels", names=indicator.levels)
    if values.dtype != np.float64:
        return replace(scale, kind="categories", names=sorted(set(values) - {""}))
    known = ~np.isnan(values)
    if cuts or not known.any():
        return scale
    scale = _learned(scale, indicator, values[known], None if grades is None else grades[known])
    return replace(scale, knots=_knots(scale, values[known]), relative=True)


def _knots(scale: Scale, values: Floats) -> list[tuple[float, float]]:
    """Points rise smoothly from the middle of the lowest band to the middle of the highest."""
    if not (top := len(scale.cuts)):
        return []
    if scale.kept:
        places = dict(zip(scale.kept, map(float, range(top + 1)), strict=True))
    else:
        low, high = values[values < scale.cuts[0]], values[values >= scale.cuts[-1]]
        places = {cut: n + 0.5 for n, cut in enumerate(scale.cuts)}
        places |= {
            float(np.median(each)): float(n) for each, n in ((low, 0), (high, top)) if len(each)
        }
    is_reversed = scale.better == "lower"
    return [(value, abs(is_reversed - place / top)) for value, place in sorted(places.items())]


def _learned(scale: Scale, indicator: Indicator, values: Floats, grades: Ints | None) -> Scale:
    name, distinct = scale.indicator, np.unique(values).tolist()
    if not (indicator.method or indicator.bands) and len(distinct) <= MOST_KEPT_VALUES:
        # A round cut, since a letter would otherwise print a colleague's very figure.
        cuts = [discretise.readable(low, high) for low, high in pairwise(distinct)]
        return replace(scale, cuts=cuts, kept=distinct)
    if indicator.method != "mdl":
        method = getattr(discretise, indicator.method or "equal_frequency")
        return replace(scale, cuts=method(values, indicator.bands or BANDS))
    if grades is None:
        raise InputError(
            f"config.yaml: {quoted(name)} has `method: mdl`, which needs rated rows with values. "
            "Choose another method."
        )
    cuts = discretise.mdl(values, grades)
    if len(cuts) >= limits.LEVELS:
        raise InputError(f"config.yaml: MDL gives {quoted(name)} too many bands. State its `cuts`.")
    return replace(scale, cuts=cuts)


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
