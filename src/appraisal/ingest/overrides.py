"""The table of calibration decisions."""

import numpy as np
import pandas as pd

from appraisal.base.errors import InputError, Remarks
from appraisal.base.text import tidy
from appraisal.config.settings import Config, Source
from appraisal.ingest.tables.column import is_blank
from appraisal.ingest.tables.sheet import read_sheet
from appraisal.ingest.values import identifiers, positions
from appraisal.records.roster import ASSESSED

_HEADINGS = {
    "id": ["id", "工号", "工號"],
    "grade": ["grade", "等级", "等級"],
    "who": ["who", "决定人", "決定人"],
    "when": ["when", "日期"],
    "why": ["why", "原因"],
}


def apply_overrides(
    people: pd.DataFrame, config: Config, source: Source, data: bytes, remarks: Remarks
) -> str:
    """Fill in the `override` columns of `people`. Their `rating` stays as the manager gave it.

    Says what was read.
    """
    headings = _HEADINGS | {"id": [*_HEADINGS["id"], source.id or config.columns.id]}
    wanted = [name for names in headings.values() for name in names]
    sheet = read_sheet(data, source, remarks, wanted, headings["id"], may_be_empty=True)
    columns = {
        role: sheet.columns[name]
        for role, names in headings.items()
        for name in names[::-1]
        if name in sheet.columns
    }
    if lacking := [role for role in headings if role not in columns]:
        raise InputError(
            f"{sheet.name}: there is no column {', '.join(lacking)}. The table of overrides needs "
            f"{', '.join(headings)}."
        )
    ids = identifiers(columns["id"], remarks)
    grades = positions(columns["grade"], config.grades, remarks, "grades")
    for role in ("grade", "who", "when", "why"):
        blank = columns[role].map(tidy) == ""
        if role == "grade":
            blank = np.isnan(grades) & columns[role].map(is_blank, bool)
        columns[role].report(remarks, blank, "missing", "Every decision needs this. Fill it in.")
    assessed = people[people["status"] == ASSESSED]
    row_of = dict(zip(assessed["id"], assessed.index, strict=True))
    known = np.array([each in row_of for each in ids], np.bool_)
    fault = "not the id of anyone who is assessed"
    columns["id"].report(remarks, ~known & (ids != ""), fault, "Correct it, or delete the row.")
    rows = [row_of[each] for each in ids[known]]
    people.loc[rows, "override"] = np.nan_to_num(grades[known], nan=-1).astype(np.int64)
    for role in ("who", "when", "why"):
        people.loc[rows, f"override_{role}"] = columns[role].map(tidy)[known]
    return sheet.summary
