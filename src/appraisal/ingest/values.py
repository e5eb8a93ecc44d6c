"""Cells as levels, names and ids."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from appraisal.base import limits
from appraisal.base.errors import Remarks, quoted, some
from appraisal.base.quantities import read_quantity
from appraisal.base.text import fold, lookalikes, name_key, tidy
from appraisal.ingest.tables.column import Column, is_blank
from appraisal.ingest.tables.grid import Objects
from appraisal.maths.table import Flags, Floats

# Programs write these for a blank. Nan and Null are names, and NA may be North America.
_NO_NAME = ("nan", "NaN", "null", "NULL")
SPREADSHEET_ERRORS = {
    "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
}  # fmt: skip
YES = {"yes", "y", "true", "1", "x", "✓", "√", "是", "有", "ja", "oui", "sí", "si"}
NO = {"no", "n", "false", "0", "否", "无", "無", "nein", "non"}
_NAMES = ("na", "nan", "null")


def _level_key(text: str) -> str:
    """Levels match whatever their case or spacing, and `3.0`, `3,0` and `3分` match `3`."""
    point, comma, unit, _ = read_quantity(text)
    number = comma if math.isnan(point) else point
    return fold(text) if math.isnan(number) else f"{number!r} {unit * (unit != '分')}"


def positions(column: Column, levels: Sequence[str], remarks: Remarks, setting: str) -> Floats:
    """Each cell's place among `levels`, which the config gives under `setting`."""
    places = {_level_key(level): float(place) for place, level in enumerate(levels)}
    exact = {fold(level): float(place) for place, level in enumerate(levels)}

    def place(text: str) -> float:
        text = text[:1000]
        return exact.get(
            fold(text), places.get(_level_key(text), math.nan if is_blank(text) else -1)
        )

    found: Floats = column.map(place, float)
    if column.styles.any():
        # A format may round a number to another level, or put a word after it.
        stored = column.unformatted().map(place, float)
        found = np.where(stored >= 0, stored, found)
    fault = f"not one of {some([quoted(level) for level in levels], 10)}"
    remedy = f"Correct the cell, or add it to `{setting}`.{lookalikes(''.join(levels))}"
    column.report(remarks, found < 0, fault, remedy)
    return np.where(found < 0, math.nan, found)


def labels(column: Column) -> Objects:
    """Free categories, with "" for blanks. Spellings of one name take the commonest of them."""
    codes, texts = column.distinct
    names = list(map(tidy, texts))
    keys = [
        ""
        if name in _NO_NAME or (is_blank(name) and name.lower() not in _NAMES)
        else name_key(name)
        for name in names
    ]
    spelling = {"": ""}
    for i in np.argsort(-np.bincount(codes, minlength=len(texts)), kind="stable").tolist():
        spelling.setdefault(keys[i], names[i])
    spelt: Objects = np.array([spelling[key] for key in keys], object)[codes]
    return spelt


def identifiers(column: Column, remarks: Remarks, once: bool = True) -> Objects:
    """Ids as text, exactly as the spreadsheet shows them. Each must be present."""
    ids = column.tidied()
    index = pd.Index(ids, dtype=object)
    column.report(remarks, ids == "", "no id", "Fill it in, or delete the row.")
    twice = index.duplicated(keep=False) & (ids != "") & once
    column.report(remarks, twice, "one id on several rows", "Keep one row for each person.")
    # A spreadsheet keeps 15 digits of a number, and takes 1-2 for a date.
    spoilt = column.where(lambda each: each.kind == "number" and each.numeric[0].is_date)
    spoilt |= np.abs(column.numbers) >= 1e15
    every = "\n".join(ids)
    if "E+" in every or "#" in every:
        spoilt |= np.asarray(index.str.fullmatch(r"\d([.,]\d+)?E\+\d+|#(N/A|[A-Z/0]+[!?]|#+)"))
    remedy = "Format the column as text, and enter the ids again."
    column.report(remarks, spoilt, "an id that the spreadsheet has spoilt", remedy)
    too_long(column, ids, limits.ID_LENGTH, remarks)
    return ids


def too_long(column: Column, texts: Objects, limit: int, remarks: Remarks) -> None:
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    column.report(remarks, lengths > limit, f"over {limit:,} characters", "Shorten it.")


def report_errors(column: Column, texts: Objects, considered: Flags, remarks: Remarks) -> None:
    """For a column of free text, in which a formula's error would pass for a value."""
    broken = np.fromiter(map(SPREADSHEET_ERRORS.__contains__, texts.tolist()), np.bool_)
    column.report(remarks, considered & broken, "a formula's error", "Mend the formula.")
