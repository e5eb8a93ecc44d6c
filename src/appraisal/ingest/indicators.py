"""Each person's value of an indicator: a column, several raters, or an actual against a target."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from appraisal.base import limits
from appraisal.base.errors import Remarks, quoted
from appraisal.base.quantities import PERCENT, level_numbers, read_quantity
from appraisal.base.text import fold
from appraisal.config.settings import Indicator
from appraisal.ingest.gathering import Averaged, Gathered
from appraisal.ingest.goals import Attained
from appraisal.ingest.join import Joined
from appraisal.ingest.raters import likert_scale
from appraisal.ingest.tables.column import Column, is_blank
from appraisal.ingest.tables.grid import Objects
from appraisal.ingest.tables.numbers import Numbers, amounts, numbers
from appraisal.ingest.units import check_sizes, check_written, one_unit
from appraisal.ingest.values import labels, positions
from appraisal.maths.table import Flags, Floats, Ints
from appraisal.records.model import SMALLEST_GROUP

_NOT_NUMBERS = (
    "Write a number, or leave the cell blank. If the column holds words, list them from worst "
    "to best under the indicator's `levels`."
)
DEDUCTION = re.compile(r"(?i)deduct|penalt|demerit|扣分|[减減]分")
_MOST_WHOLE_TIME = 2  # a part-timer's share above this is a percentage


@dataclass(frozen=True)
class Measured:
    """Numbers, places among the stated levels, or the names of unordered categories."""

    values: Floats | Objects
    unit: str = ""
    power: int = 0  # these two as in `Numbers`
    steps: Sequence[float] = ()  # the levels' own numbers, where values are means of those
    counts: Ints | None = None  # of the raters behind each value
    goals: pd.DataFrame | None = None
    targets: pd.DataFrame | None = None  # as `Cohort.targets`, with each `row` a place in `values`


def read_values(
    source: Column | Gathered, remarks: Remarks, blank: str | None = "reweight"
) -> Numbers:
    if isinstance(source, Column):
        source.report_covered(remarks)
        return numbers(source, remarks)
    return source.read(lambda column: numbers(column, remarks), remarks, blank)


@dataclass
class _Reader:
    """Reads each of an indicator's columns. A mean of levels is a mean of their numbers."""

    name: str
    indicator: Indicator
    is_averaged: bool
    blank: str | None
    remarks: Remarks
    steps: Sequence[float] = ()

    def read(self, source: Column | Gathered) -> Numbers:
        if isinstance(source, Column):
            return self._parse(source)
        return source.read(self._parse, self.remarks, self.blank)

    def _parse(self, column: Column) -> Numbers:
        column.report_covered(self.remarks)
        setting = f"indicators.{self.name}.levels"
        if levels := self.indicator.levels:
            places = positions(column, levels, self.remarks, setting)
            if not self.is_averaged:
                return Numbers(places)
            self.steps = level_numbers(levels)
            return Numbers(
                np.array([*self.steps, np.nan])[np.nan_to_num(places, nan=-1).astype(int)]
            )
        if self.is_averaged and (scale := likert_scale(column)):
            self.steps = sorted(set(map(float, scale.values())))
            found = column.map(lambda text: scale.get(fold(text), np.nan), float)
            remedy = f"Correct the cell, add it to `not_rated`, or list the answers as `{setting}`."
            column.report(self.remarks, np.isnan(found) & column.filled, "not an answer", remedy)
            return Numbers(found)
        return numbers(column, self.remarks, _NOT_NUMBERS)


def measure(
    name: str, indicator: Indicator, table: Joined, rows: Flags, remarks: Remarks, blank: str | None
) -> Measured:
    """`blank` says what a gap in one of a person's several rows does, as in `Gathered.read`."""
    names = indicator.columns(name)
    sources = [each for column in names if (each := table.values(column, rows, remarks))]
    if len(sources) < len(names):
        return Measured(np.full(rows.sum(), np.nan))
    if indicator.categorical and isinstance(sources[0], Column):
        sources[0].report_covered(remarks)
        return _categories(sources[0], remarks)
    shares = _shares_of_time(sources.pop(), remarks) if indicator.per else 1.0
    is_averaged = any(isinstance(each, Gathered) for each in sources)
    reader = _Reader(name, indicator, is_averaged, blank, remarks)
    parts = list(map(reader.read, sources))
    units = [part.unit for part in parts if not np.isnan(part.values).all()]
    file = sources[0].file if isinstance(sources[0], Column) else sources[0].column.file
    unit = one_unit(subject := f"{file}: the columns of {quoted(name)}", units, remarks)
    check_sizes(subject, parts, remarks)
    if indicator.target:
        target = fixed.point if (fixed := indicator.fixed_target) else parts[1].values
        if fixed:
            check_written(f"the target of {quoted(name)}", [fixed], parts[0], remarks)
        remedy = "Give a target above 0, or leave it blank."
        unusable = np.broadcast_to(np.less_equal(target, 0), len(parts[0].values))
        sources[-1].report(remarks, unusable, "not a usable target", remedy)
        attained = 100 * parts[0].values / np.where(unusable, np.nan, target * shares)
        sources[-1].report(remarks, np.abs(attained) >= 1e15, "too small a target", remedy)
        targets = pd.DataFrame({"actual": parts[0].values, "target": target * shares, "unit": unit})
        targets = targets[~np.isnan(attained)].round(9).reset_index(names="row")
        return Measured(attained.round(9), PERCENT, targets=targets)
    values = parts[0].values
    if indicator.raters:
        values = _average([part.values for part in parts], list(indicator.raters.values()))
        values = np.floor(values + 0.5) if indicator.levels and not is_averaged else values
    found = Measured(values, unit, max(part.power for part in parts), reader.steps)
    if counts := [part.counts for part in parts if isinstance(part, Averaged)]:
        fewest = pd.DataFrame(counts).where(lambda each: each > 0).min().fillna(0)
        return replace(found, counts=fewest.to_numpy(np.int64) * ~np.isnan(values))
    return replace(found, goals=parts[0].goals) if isinstance(parts[0], Attained) else found


def _shares_of_time(source: Column | Gathered, remarks: Remarks) -> Floats:
    """80, 80 % and 0.8 are alike."""

    def parse(column: Column) -> Numbers:
        values, units = amounts(column, remarks)
        column.report(remarks, values <= 0, "not a share of full time", "Write it like 80%.")
        is_percent = (units == PERCENT) | (values > _MOST_WHOLE_TIME)
        return Numbers(np.where(values > 0, values, np.nan) / np.where(is_percent, 100, 1))

    return (
        parse(source) if isinstance(source, Column) else source.read(parse, remarks, None)
    ).values


def _average(ratings: list[Floats], shares: list[float]) -> Floats:
    """Where a rater gave nothing the others' shares are scaled up, if they hold half or more."""
    given = np.array(shares)[:, None] * ~np.isnan(np.array(ratings))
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
    subject: str,
    now: NDArray[Any],
    before: NDArray[Any],
    sets_grades: bool,
    frozen: bool,
    remarks: Remarks,
) -> None:
    """For a scored number whose levels will come from the values themselves."""
    now, before = now[~np.isnan(now)], before[~np.isnan(before)]
    learned = before if len(before) and np.ptp(before) else now
    if not len(learned) or not np.ptp(learned):
        how = "the same for everyone" if len(learned) else "blank for everyone"
        fault = f"is {how}, so it cannot be scored."
    elif len(learned) < SMALLEST_GROUP:
        fault = f"has levels drawn from only {len(learned)} values."
    elif len(now) >= SMALLEST_GROUP and (now.min() > learned.max() or now.max() < learned.min()):
        fault = "lies wholly outside its history. Has its unit changed?"
    else:
        return
    said = remarks.problems if sets_grades and not frozen else remarks.notices
    marks = ", or use `scoring: marks`" * sets_grades
    said.append(f"{subject} {fault} Check the column, or state its `cuts` or `levels`{marks}.")


def stated_cuts(
    name: str, indicator: Indicator, measured: Measured, remarks: Remarks
) -> list[float]:
    """The config's cuts in the values' units: for percentages, 0.8 and 80 may both mean 80 %."""
    cuts = indicator.cut_points
    written = list(map(read_quantity, indicator.cuts or []))
    known = measured.values[~pd.isna(measured.values)]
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
