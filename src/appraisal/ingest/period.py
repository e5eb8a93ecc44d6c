"""One period's tables, joined, with each person's rating and job family."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from appraisal.base.errors import Remarks, quoted, some
from appraisal.base.quantities import PERCENT, Quantity, read_quantity
from appraisal.base.text import fold, tidy
from appraisal.config.settings import EVERYONE, Config
from appraisal.config.tables import Source
from appraisal.ingest.directory import Directory, names_in
from appraisal.ingest.join import Allowance, Joined, join
from appraisal.ingest.shapes import Wanted
from appraisal.ingest.tables.column import Column, is_blank
from appraisal.ingest.tables.grid import Objects
from appraisal.ingest.tables.numbers import numbers
from appraisal.ingest.units import check_written
from appraisal.ingest.values import NO, labels, positions
from appraisal.maths.discretise import band
from appraisal.maths.table import Ints
from appraisal.records.roster import NO_GRADE


@dataclass(frozen=True)
class Period:
    table: Joined
    grades: Ints
    families: Objects
    directory: Directory
    excluded: Objects  # why each person is, or ""


def read_period(
    config: Config,
    sources: list[Source],
    files: Mapping[str, bytes],
    wanted: Wanted,
    remarks: Remarks,
    allowance: Allowance,
    current: bool,
    approved: pd.DataFrame | None = None,
    by_id_alone: bool = False,
) -> Period:
    noted = len(remarks.notices)
    table = join(sources, files, wanted, remarks, allowance, by_id_alone)
    if not current:
        del remarks.notices[noted:]  # nobody's letter is withheld for a gap in history
    directory = Directory(config, table.ids, names_in(table, config), approved)
    excluded = np.full(len(table.ids), "", object)
    if current:
        emails = table.columns.get(config.columns.email or "") if directory.by_row else None
        directory.check_order(emails.tidied() if emails else None, remarks)
        if column := table.columns.get(config.columns.exclude or ""):
            excluded = column.map(partial(_reason, heading=column.name))
        exclude(excluded, directory, remarks)
    grades = np.full(len(table.ids), np.nan)
    name = config.columns.rating
    optional = current and config.grading == "computed" and name not in table.columns
    if name and not optional and (column := table.require(name, remarks)):
        considered = (excluded == "") & ~next(iter(table.absent.values()))
        grades[considered] = _ratings(config, column.take(considered), remarks)
    families = np.full(len(table.ids), EVERYONE, object)
    if config.columns.family and (column := table.require(config.columns.family, remarks)):
        listed = {fold(each): each for each in config.families}
        spelt = labels(column)
        named = {each: listed.get(fold(each), each) for each in set(spelt)}
        families = np.array([named[each] for each in spelt], object)
    rated = np.nan_to_num(grades, nan=NO_GRADE).astype(np.int64)
    return Period(table, rated, families, directory, excluded)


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


def _reason(text: str, heading: str) -> str:
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):  # a day of leaving says less than its heading
        return heading
    is_no = fold(text) in NO or 0 in read_quantity(text)[:2]
    return "" if is_blank(text) or is_no else tidy(text)


def exclude(reasons: Objects, directory: Directory, remarks: Remarks) -> None:
    """Fills in the reasons that the config gives."""
    given = directory.config.exclude
    if unknown := [quoted(key) for key in given if not directory.find(key)]:
        key = "name" if directory.by_row else "id"
        remarks.problems.append(
            f"config.yaml, `exclude`: nobody has the {key} {some(unknown)}. {directory.remedy}"
        )
    by_id = {directory.find(key): why for key, why in given.items()}
    for i in np.flatnonzero(pd.Index(directory.ids, dtype=object).isin(list(by_id))):
        reasons[i] = by_id[directory.ids[i]]
