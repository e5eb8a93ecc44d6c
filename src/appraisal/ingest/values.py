"""Cells as numbers, levels and ids. Blank and `N/A` cells come out as NaN."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from appraisal import limits
from appraisal.errors import Findings, quoted, some
from appraisal.ingest.sheet import Column, Objects
from appraisal.maths.table import Floats
from appraisal.text import fold, tidy

_BLANKS = {
    "",
    "n/a",
    "na",
    "n.a.",
    "#n/a",
    "nan",
    "null",
    "-",
    "--",
    "–",
    "—",
    "/",
    "不适用",
    "不適用",
}
_MONEY = r"[A-Z]{0,2}[$€£¥₹₩₽฿₫]|USD|EUR|GBP|CNY|RMB|JPY|CHF|INR|元"
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?P<before>{_MONEY})? ?(?P<late_sign>-)?"
    rf"(?P<digits>[\d.,][\d.,' ’]*?)(?P<power>[eE][-+]?\d{{1,3}})? ?(?P<after>%|{_MONEY})?"
    r"(?(open)\))(?P<trailing>-)?"
)
_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?:[{group}' ’]\d{{2,3}})*[{group}' ’]\d{{3}})(?:[{mark}](\d*))?"
    )
    for mark, group in (".,", ",.")
}
_LARGEST = 1e15


def is_blank(text: str) -> bool:
    return (len(text) < 30 and fold(text) in _BLANKS) or text.isspace()


class _Reading(NamedTuple):
    """A cell's value with each decimal mark, or NaN where it cannot be read so."""

    point: float
    comma: float
    symbol: str


def read_number(text: str) -> _Reading:
    text = tidy(unicodedata.normalize("NFKC", text)).replace("−", "-").removeprefix("'")
    parts = _NUMBER.fullmatch(text) if len(text) < 50 else None
    if not parts:
        return _Reading(math.nan, math.nan, "")
    negative = parts["open"] or parts["late_sign"] or parts["trailing"] or parts["sign"] == "-"
    values = []
    for pattern in _DIGITS.values():
        digits = pattern.fullmatch(parts["digits"])
        if digits and (digits[1] or digits[2]):
            whole = re.sub(r"\D", "", digits[1])
            values.append(
                float(f"{'-' * bool(negative)}{whole}.{digits[2] or 0}{parts['power'] or ''}")
            )
        else:
            values.append(math.nan)
    return _Reading(values[0], values[1], parts["before"] or parts["after"] or "")


@dataclass(frozen=True)
class Numbers:
    values: Floats
    percent: bool  # and then 85 % is held as 85


def numbers(column: Column, findings: Findings, remedy: str = "") -> Numbers:
    values, percent = _plain_numbers(column), False
    if values is None:
        values, percent = _written_numbers(column, findings, remedy)
    column.report(findings, np.abs(values) >= _LARGEST, "too large", "Correct the value.")
    return Numbers(values + 0.0, percent)  # adding 0 turns −0 into 0


def _plain_numbers(column: Column) -> Floats | None:
    """The whole column in one step, where it holds only bare numbers and empty cells."""
    if column.decimal != "." or column.units:
        return None
    cells = column.cells
    try:
        try:
            values = cells.astype(np.float64)
        except ValueError:
            values = np.where(cells == "", math.nan, cells).astype(np.float64)
    except (ValueError, TypeError):
        return None
    return values


def _written_numbers(column: Column, findings: Findings, remedy: str) -> tuple[Floats, bool]:
    stored = np.array([type(cell) in (float, int) for cell in column.cells], np.bool_)
    written = column.take(~stored)
    codes, texts = written.distinct
    readings = list(map(read_number, texts))
    point = np.array([each.point for each in readings], np.float64)[codes]
    comma = np.array([each.comma for each in readings], np.float64)[codes]
    symbols = np.array([each.symbol for each in readings], object)[codes]
    by_point, by_comma = ~np.isnan(point), ~np.isnan(comma)
    unread = written.take(~by_point & ~by_comma)
    remedy = remedy or "Write a number, or leave the cell blank."
    unread.report(findings, ~unread.map(is_blank, bool), "not a number", remedy)

    only_point, only_comma = by_point & ~by_comma, by_comma & ~by_point
    mark = "." if only_point.any() else "," if only_comma.any() else column.decimal
    if only_point.any() and only_comma.any():
        odd = min(only_comma, only_point, key=np.count_nonzero)
        written.report(findings, odd, "another decimal mark than the rest", "Use one mark.")
    elif mark is None:
        remedy = 'State `decimal: "."` or `decimal: ","` beside the file\'s `path` in the config.'
        unclear = by_point & by_comma & (point != comma)
        written.report(findings, unclear, "the mark may be for decimals or thousands", remedy)

    values = np.empty(len(stored))
    values[stored] = column.cells[stored].astype(np.float64)
    values[~stored] = comma if mark == "," else point
    units = np.array([column.units.get(row - 1, "") for row in column.rows.tolist()], object)
    units[~stored] = symbols
    shown_as_percent = stored & (units == "%")
    values[shown_as_percent] = (values[shown_as_percent] * 100).round(10)
    used = list(pd.Series(units[units != ""]).value_counts().index)
    if "%" in used or len(used) > 1:
        odd = (units != used[0]) & (np.nan_to_num(values) != 0) & ((units != "") | ("%" in used))
        column.report(findings, odd, f"not in {used[0]} like others", "Use one unit throughout.")
    return values, "%" in used


def _level_key(text: str) -> str:
    """Levels match whatever their case or spacing, and `3.0` and `3,0` match `3`."""
    if number := re.fullmatch(r"(-?\d+)(?:[.,](?:0*|(\d*?[1-9])0*))?", key := fold(text)):
        return f"{int(number[1])}.{number[2] or ''}"
    return key


def positions(column: Column, levels: Sequence[str], findings: Findings, setting: str) -> Floats:
    """Each cell's place among `levels`, which the config gives under `setting`."""
    places = {_level_key(level): float(place) for place, level in enumerate(levels)}
    exact = {level: float(place) for place, level in enumerate(levels)}

    def place(text: str) -> float:
        return exact.get(
            text, places.get(_level_key(text[:200]), math.nan if is_blank(text) else -1)
        )

    found: Floats = column.map(place, float)
    fault = f"not one of {some([quoted(level) for level in levels], 10)}"
    column.report(findings, found < 0, fault, f"Correct the cell, or add it to `{setting}`.")
    return np.where(found < 0, math.nan, found)


def labels(column: Column) -> Objects:
    """Free categories, with "" for blanks. Spellings of one name take the commonest of them."""
    codes, texts = column.distinct
    keys = list(map(fold, texts))
    spelling: dict[str, str] = dict.fromkeys(_BLANKS - {"na"}, "")  # NA may be North America
    for i in np.argsort(-np.bincount(codes, minlength=len(texts)), kind="stable").tolist():
        spelling.setdefault(keys[i], tidy(texts[i]))
    return np.array([spelling[key] for key in keys], object)[codes]


def identifiers(column: Column, findings: Findings) -> Objects:
    """Ids as text, exactly as the spreadsheet shows them. Each must be present, and once."""
    ids = column.tidied()
    if re.fullmatch("00+", column.number_format):
        for i in (i for i, cell in enumerate(column.cells) if not isinstance(cell, str)):
            ids[i] = ids[i].zfill(len(column.number_format))
    index = pd.Index(ids, dtype=object)
    column.report(findings, ids == "", "no id", "Fill it in, or delete the row.")
    twice = index.duplicated(keep=False) & (ids != "")
    column.report(findings, twice, "one id on several rows", "Keep one row for each person.")
    every = "\n".join(ids)
    if "E+" in every or "#" in every:
        spoilt = index.str.fullmatch(r"\d(\.\d+)?E\+\d+|#(N/A|[A-Z/0]+[!?])")
        remedy = "Format the column as text, and enter the ids again."
        column.report(findings, np.asarray(spoilt), "an id that the spreadsheet has spoilt", remedy)
    too_long(column, ids, limits.ID_LENGTH, findings)
    return ids


def too_long(column: Column, texts: Objects, limit: int, findings: Findings) -> None:
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    column.report(findings, lengths > limit, f"over {limit:,} characters", "Shorten it.")
