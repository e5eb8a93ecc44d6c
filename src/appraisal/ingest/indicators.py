"""Each person's value of an indicator: a column, several raters, or an actual against a target."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from appraisal.base import limits
from appraisal.base.errors import Remarks, quoted
from appraisal.base.quantities import PERCENT, read_quantity
from appraisal.config.settings import Indicator
from appraisal.ingest.join import Joined
from appraisal.ingest.tables.column import Column, is_blank
from appraisal.ingest.tables.grid import Objects
from appraisal.ingest.tables.numbers import Numbers, numbers
from appraisal.ingest.units import check_sizes, check_written, one_unit
from appraisal.ingest.values import labels, positions
from appraisal.maths.table import Flags, Floats
from appraisal.records.model import SMALLEST_GROUP

_NOT_NUMBERS = (
    "Write a number, or leave the cell blank. If the column holds words, list them from worst "
    "to best under the indicator's `levels`."
)


@dataclass(frozen=True)
class Measured:
    """Numbers, places among the stated levels, or the names of unordered categories."""

    values: Floats | Objects
    unit: str = ""
    power: int = 0  # these two as in `Numbers`


def measure(
    name: str, indicator: Indicator, table: Joined, rows: Flags, remarks: Remarks
) -> Measured:
    found = [table.require(each, remarks) for each in indicator.columns(name)]
    columns = [column if rows.all() else column.take(rows) for column in found if column]
    if len(columns) < len(found):
        return Measured(np.full(rows.sum(), np.nan))
    for column in columns:
        column.report_covered(remarks)
    if indicator.categorical:
        return _categories(columns[0], remarks)
    if indicator.levels:
        setting = f"indicators.{name}.levels"
        parts = [Numbers(positions(c, indicator.levels, remarks, setting)) for c in columns]
    else:
        parts = [numbers(column, remarks, _NOT_NUMBERS) for column in columns]
    units = [part.unit for part in parts if not np.isnan(part.values).all()]
    unit = one_unit(subject := f"{columns[0].file}: the columns of {quoted(name)}", units, remarks)
    check_sizes(subject, parts, remarks)
    if indicator.target:
        target = fixed.point if (fixed := indicator.fixed_target) else parts[1].values
        if fixed:
            check_written(f"the target of {quoted(name)}", [fixed], parts[0], remarks)
        remedy = "Give a target above 0, or leave it blank."
        unusable = np.broadcast_to(np.less_equal(target, 0), len(parts[0].values))
        columns[-1].report(remarks, unusable, "not a usable target", remedy)
        attained = 100 * parts[0].values / np.where(unusable, np.nan, target)
        columns[-1].report(remarks, np.abs(attained) >= 1e15, "too small a target", remedy)
        return Measured(attained.round(9), PERCENT)
    values = parts[0].values
    if indicator.raters:
        values = _average([part.values for part in parts], list(indicator.raters.values()))
        values = np.floor(values + 0.5) if indicator.levels else values
    return Measured(values, unit, max(part.power for part in parts))


def _average(ratings: list[Floats], shares: list[float]) -> Floats:
    """Where a rater gave nothing the others' shares are scaled up, if they hold half or more."""
    given = np.array(shares)[:, None] * ~np.isnan(ratings)
    total = given.sum(axis=0)
    mean: Floats = np.nansum(given * ratings, axis=0) / np.where(
        total >= sum(shares) / 2 - 1e-9, total, np.nan
    )
    return mean.round(9)


def _categories(column: Column, remarks: Remarks) -> Measured:
    values = np.where(column.map(is_blank, bool), "", labels(column))
    if len(set(values) - {""}) > limits.LEVELS:
        remarks.problems.append(
            f"{column.place}: over {limits.LEVELS} "
            "different values, which is the limit for an indicator with no order. Group them, or "
            "give numbers `bands`."
        )
    return Measured(values)


def check_bandable(
    subject: str, now: NDArray[Any], before: NDArray[Any], grading: str, remarks: Remarks
) -> None:
    """For a scored number whose levels will come from the values themselves."""
    now, before = now[~np.isnan(now)], before[~np.isnan(before)]
    remedy = "Check the column, or state its `cuts` or `levels`."
    learned = before if len(before) and np.ptp(before) else now
    if not len(learned) or not np.ptp(learned):
        # Nobody could be told from anybody else, but a computed grade would rest on the remainder.
        lost = not len(learned) and grading == "computed"
        how = "the same for everyone" if len(learned) else "blank for everyone"
        said = remarks.problems if lost else remarks.notices
        said.append(f"{subject} is {how}, so it cannot be scored. {remedy}")
    elif len(learned) < SMALLEST_GROUP:
        remarks.notices.append(
            f"{subject} has levels drawn from only {len(learned)} values. {remedy}"
        )
    elif len(now) >= SMALLEST_GROUP and (now.min() > learned.max() or now.max() < learned.min()):
        remarks.notices.append(
            f"{subject} lies wholly outside its history. Has its unit changed? {remedy}"
        )


def stated_cuts(
    name: str, indicator: Indicator, measured: Measured, remarks: Remarks
) -> list[float]:
    """The config's cuts in the values' units: for percentages, 0.8 and 80 may both mean 80 %."""
    cuts = indicator.cut_points
    written = list(map(read_quantity, indicator.cuts or []))
    known = measured.values[~np.isnan(measured.values)]
    if indicator.better == "lower" and len(known) and cuts[0] == 0 == known.min():
        remarks.problems.append(
            f"config.yaml: a cut starts a band, so the best level of {quoted(name)} would be under "
            "0. To make 0 the best level, put the first cut above it."
        )
    read = Numbers(known.astype(np.float64), measured.unit, measured.power)
    check_written(f"the cuts of {quoted(name)}", written, read, remarks)
    if not len(known) or measured.unit != PERCENT or any(each.unit for each in written):
        return cuts
    scaled = [round(cut * 100, 10) for cut in cuts]
    as_points, as_fractions = (
        sum(known.min() < cut <= known.max() for cut in each) for each in (cuts, scaled)
    )
    if max(map(abs, cuts)) > 3 or (as_points and not as_fractions):
        return cuts
    if as_points or not as_fractions:
        remarks.problems.append(
            f"config.yaml: {quoted(name)} is a percentage, so its cut {cuts[0]:g} may mean "
            f"{cuts[0]:g}% or {scaled[0]:g}%. Write the cuts with their % sign."
        )
    return scaled
