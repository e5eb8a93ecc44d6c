"""One period's tables, joined, with each person's rating and job family."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from appraisal.base.errors import Remarks
from appraisal.base.quantities import PERCENT, Quantity, read_quantity
from appraisal.base.text import fold, tidy
from appraisal.config.settings import EVERYONE, Config, Source
from appraisal.ingest.join import Allowance, Joined, join
from appraisal.ingest.tables.column import Column, is_blank
from appraisal.ingest.tables.grid import Objects
from appraisal.ingest.tables.numbers import numbers
from appraisal.ingest.units import check_written
from appraisal.ingest.values import labels, positions
from appraisal.maths.discretise import band
from appraisal.maths.table import Ints
from appraisal.records.roster import NO_GRADE

_NOT_EXCLUDED = {"no", "n", "false", "0", "否"}


@dataclass(frozen=True)
class Period:
    table: Joined
    grades: Ints
    families: Objects


def read_period(
    config: Config,
    sources: list[Source],
    files: Mapping[str, bytes],
    wanted: list[str],
    remarks: Remarks,
    allowance: Allowance,
    current: bool,
) -> Period:
    noted = len(remarks.notices)
    table = join(sources, files, config.columns, list(dict.fromkeys(wanted)), remarks, allowance)
    if not current:
        del remarks.notices[noted:]  # nobody's letter is withheld for a gap in history
    grades = np.full(len(table.ids), np.nan)
    name = config.columns.rating
    optional = current and config.grading == "computed" and name not in table.columns
    if name and not optional and (column := table.require(name, remarks)):
        considered = exclusions(config, table) == "" if current else np.isnan(grades)
        grades[considered] = _ratings(config, column.take(considered), remarks)
    families = np.full(len(table.ids), EVERYONE, object)
    if config.columns.family and (column := table.require(config.columns.family, remarks)):
        listed = {fold(each): each for each in config.families}
        spelt = labels(column)
        named = {each: listed.get(fold(each), each) for each in set(spelt)}
        families = np.array([named[each] for each in spelt], object)
    return Period(table, np.nan_to_num(grades, nan=NO_GRADE).astype(np.int64), families)


def _ratings(config: Config, column: Column, remarks: Remarks) -> Any:
    if config.rating_cuts is None:
        return positions(column, config.grades, remarks, "grades")
    read = numbers(column, remarks)
    check_written(
        "`rating_cuts`",
        [Quantity(cut, cut) for cut in config.rating_cuts],
        replace(read, unit=""),
        remarks,
    )
    fractions = read.unit == PERCENT and max(config.rating_cuts) <= 3
    values = (read.values / 100).round(12) if fractions else read.values
    cuts = sorted(config.rating_cuts)
    bands = band(values, cuts)
    return np.where(
        np.isnan(values), np.nan, bands if cuts == config.rating_cuts else len(cuts) - bands
    )


def exclusions(config: Config, table: Joined) -> Objects:
    """Why each person is excluded, or ""."""

    def reason(text: str) -> str:
        is_no = fold(text) in _NOT_EXCLUDED or 0 in read_quantity(text)[:2]
        return "" if is_blank(text) or is_no else tidy(text)

    reasons = np.full(len(table.ids), "", object)
    if column := table.columns.get(config.columns.exclude or ""):
        reasons = column.map(reason)
    for i in np.flatnonzero(pd.Index(table.ids, dtype=object).isin(list(config.exclude))):
        reasons[i] = config.exclude[table.ids[i]]
    return reasons
