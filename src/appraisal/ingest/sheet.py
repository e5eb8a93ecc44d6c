"""One table: its columns by name, with titles, blank rows and totals left out."""

from __future__ import annotations

import gc
import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from appraisal.config import Source
from appraisal.errors import Findings, InputError, counted, quoted, some
from appraisal.ingest.delimited import read_delimited
from appraisal.ingest.grid import Grid, cell_text, column_letters, raw_text
from appraisal.ingest.header import Header, find_header
from appraisal.ingest.workbook import is_workbook, read_workbook
from appraisal.maths.table import Flags, Ints
from appraisal.text import fold, tidy

Objects = NDArray[np.object_]

_SUM = r"(\S.* )?(sub-?)?totals?|summe|gesamt|.*[合总總小]\s*[计計]|.*汇总"
_OTHER = r"sum|(grand )?average|mean|共[计計]|平均[值分]?"
_TOTAL = re.compile(rf"(?i)\s*(?:(?P<sum>{_SUM})|{_OTHER})\s*(\(\d+\))?[:：]?\s*")
_DECIMAL_COMMA = re.compile(r"(?m)^[^\w,]*(?:[\d. ]*\d,(?:\d{1,2}|\d{4,})|0,\d{3})[^\w,.]*$")
_DECIMAL_POINT = re.compile(r"(?m)^[^\w.]*(?:[\d, ]*\d\.(?:\d{1,2}|\d{4,})|0\.\d{3})[^\w,.]*$")


@dataclass(frozen=True)
class Column:
    file: str  # with the sheet, for messages
    letter: str
    name: str
    cells: Objects
    rows: Ints  # as the spreadsheet numbers them
    decimal: str | None  # the file's decimal mark, where it is known
    number_format: str
    units: dict[int, str]  # see `Grid.units`

    def take(self, positions: Ints | Flags) -> Column:
        return replace(self, cells=self.cells[positions], rows=self.rows[positions])

    @cached_property
    def distinct(self) -> tuple[Ints, list[str]]:
        """The different texts, and each cell's place among them. Most work is done once a text."""
        with suppress(TypeError):  # an error such as #DIV/0! cannot be hashed
            codes, cells = pd.factorize(self.cells, size_hint=64)
            if codes.min(initial=0) >= 0:  # and a NaN would be dropped
                return codes, list(map(raw_text, cells.tolist()))
        codes, cells = pd.factorize(np.array(list(map(raw_text, self.cells)), object))
        return codes, cells.tolist()

    def map(self, read: Callable[[str], Any], kind: type = object) -> NDArray[Any]:
        codes, texts = self.distinct
        values: NDArray[Any] = np.array(list(map(read, texts)), kind)[codes]
        return values

    def tidied(self) -> Objects:
        """`map(tidy)`. Names and ids hardly repeat, and one look mostly shows them tidy."""
        with suppress(TypeError):  # not all cells are text
            whole = "|".join(self.cells.tolist())
            if tidy(whole) == whole and " |" not in whole and "| " not in whole:
                return self.cells.copy()
        return self.map(tidy)

    def report(self, findings: Findings, wrong: Flags, fault: str, remedy: str) -> None:
        """Record one problem for all the wrong cells, grouped by value."""
        rows: dict[str, list[int]] = {}
        for cell, row in zip(self.cells[wrong], self.rows[wrong].tolist(), strict=True):
            rows.setdefault(cell_text(cell), []).append(row)
        if rows:
            cases = [
                f"{quoted(text) if text else 'blank'} ({rows_named(found)})"
                for text, found in rows.items()
            ]
            where = f"{self.file}, column {self.letter} {quoted(self.name)}"
            findings.problems.append(f"{where}: {fault}: {some(cases, 10)}. {remedy}")


def rows_named(rows: Sequence[int]) -> str:
    return f"row {rows[0]}" if len(rows) == 1 else f"rows {some(rows, 5)}"


@dataclass(frozen=True)
class Sheet:
    name: str
    headings: list[str]
    columns: dict[str, Column]  # by the name that was asked for
    rows: Ints


def read_sheet(
    data: bytes,
    source: Source,
    findings: Findings,
    wanted: Collection[str] = (),
    keys: Collection[str] = (),
    may_be_empty: bool = False,
) -> Sheet:
    """The `wanted` columns that the table has, or all of them. `keys` may name its id column."""
    gc.disable()  # millions of new cells would set off collections that free nothing
    try:
        grid = _grid(data, source, wanted)
        header = find_header(grid, wanted)
        body, rows = _body(grid, header, findings)
    finally:
        gc.enable()
    found = {}
    for name in wanted or filter(None, header.names):
        if len(places := header.find(name)) > 1:
            letters = " and ".join(map(column_letters, places))
            findings.problems.append(
                f"{grid.name}: columns {letters} are both named {quoted(name)}. Rename one."
            )
        if places:
            found[name] = places[0]
    key = next((found[name] for name in keys if name in found), None)
    _report_unsaved(grid, header, found, findings)
    used = list(found.values())
    kept = _data_rows(grid, header, body, rows, used, key, findings)
    if not len(kept) and not may_be_empty:
        raise InputError(f"{grid.name} has no rows below a header. Check the file and the sheet.")
    if len(kept) < len(rows):
        body, rows = body[kept], rows[kept]
    cells = [body[:, j] for j in used]
    decimal = source.decimal or _decimal_mark(grid, cells)
    columns = {
        name: Column(
            grid.name, column_letters(j), header.names[j], column, rows + 1, decimal,
            _number_format(grid, j, rows, column), grid.units.get(j, {}),
        )
        for (name, j), column in zip(found.items(), cells, strict=True)
    }  # fmt: skip
    return Sheet(grid.name, [name for name in header.names if name], columns, rows + 1)


def _grid(data: bytes, source: Source, wanted: Collection[str]) -> Grid:
    def fit(grid: Grid) -> int:
        header = find_header(grid, wanted)
        is_table = len(header.names) > 1 and len(grid.rows) > header.last_row + 1
        return header.matches(wanted) + is_table

    if is_workbook(data):
        return read_workbook(data, source.path, source.sheet, fit)
    return read_delimited(data, source.path, source.encoding)


def _body(grid: Grid, header: Header, findings: Findings) -> tuple[Objects, Ints]:
    """The cells below the header as a rectangle, and their rows."""
    first, width = header.last_row + 1, len(header.names)
    body = grid.rows[first:]
    lengths = np.fromiter(map(len, body), np.int64, len(body))
    usual = max(width, int(np.bincount(lengths, minlength=1).argmax()))
    long, short = [], []
    for i in np.flatnonzero(lengths != width).tolist():
        row, filled = body[i], sum(map(bool, body[i]))
        if any(row[width:]) or (len(row) > usual and filled):
            long.append(first + i + 1)
        elif len(row) < width and filled > 1:
            short.append(first + i + 1)
        body[i] = [*row[:width], *[""] * (width - len(row))]
    if long:
        findings.problems.append(
            f"{grid.name}, {rows_named(long)}: more cells than the header has, so values may be "
            f"under the wrong column. Put quotes around any text that holds {grid.separator!r}."
        )
    if short:
        findings.notices.append(
            f"{grid.name}, {rows_named(short)}: fewer cells than the header has. The last "
            "columns were read as blank."
        )
    cells = np.array(body, object).reshape(len(body), width)
    for (top, left), (bottom, _) in grid.merged:
        if first <= top < len(grid.rows) and left < width:
            cells[top - first : bottom - first + 1, left] = cells[top - first, left]
    return cells, np.arange(first, first + len(body))


def _data_rows(
    grid: Grid,
    header: Header,
    cells: Objects,
    rows: Ints,
    used: list[int],
    key: int | None,
    findings: Findings,
) -> Ints:
    """Positions of the rows that are not blank, totals, repeated headers or footnotes."""
    if not cells.size:
        return rows[:0]
    lead = key if key is not None else next((j for j, n in enumerate(header.names) if n), 0)
    heading = header.short_names[lead]
    doubtful = [
        i
        for i, cell in enumerate(cells[:, lead].tolist())
        if isinstance(cell, str)
        and (
            cell == heading
            or (not cell[-1:].isdigit() and (not cell.strip() or _TOTAL.fullmatch(cell)))
        )
    ]
    kept, totals = np.ones(len(cells), np.bool_), []
    for i in doubtful:
        texts = list(map(cell_text, cells[i]))
        label = next(filter(None, texts), "") if not texts[lead] else texts[lead]
        # With no id column, "average" may be a level, so a total must be a label among numbers.
        words = sum(bool(re.search(r"[^\W\d]", text)) for text in texts)
        named = _TOTAL.fullmatch(label)
        total = named and (
            key is not None or (words == 1 and (named["sum"] or i >= len(cells) - 5))
        )
        if total:
            totals.append(int(rows[i]) + 1)
        repeated = list(map(fold, texts)) == list(map(fold, header.short_names))
        kept[i] = not (total or repeated) and any(
            texts if key is None else [texts[j] for j in used]
        )
    notes = _footnotes(cells, kept)
    kept[notes] = False
    for what, left_out in (("totals", totals), ("a footnote", (rows[notes] + 1).tolist())):
        if left_out:
            findings.notices.append(f"{grid.name}, {rows_named(left_out)}: left out, as {what}.")
    return np.flatnonzero(kept)


def _footnotes(cells: Objects, kept: Flags) -> list[int]:
    """The last rows, where each is one cell of several words."""
    notes = []
    for i in np.flatnonzero(kept)[::-1]:
        texts = [text for text in map(cell_text, cells[i]) if text]
        if cells.shape[1] < 2 or len(texts) > 1 or not re.search(r"[:：*]|\S \S+ \S", texts[0]):
            break
        notes.append(int(i))
    return notes[::-1]


def _report_unsaved(grid: Grid, header: Header, found: dict[str, int], findings: Findings) -> None:
    for name, j in found.items():
        if rows := [r + 1 for r, column in grid.unsaved if column == j and r > header.last_row]:
            findings.problems.append(
                f"{grid.name}, column {column_letters(j)} {quoted(name)}, {rows_named(rows)}: "
                f"{counted(len(rows), 'formula')} with no saved value. Open the file in a "
                "spreadsheet, recalculate and save it."
            )


def _decimal_mark(grid: Grid, columns: list[Objects]) -> str | None:
    """The mark that the first rows show beyond doubt; else a point, unless commas might be one."""
    sample = "\n".join(cell for column in columns for cell in column[:300] if isinstance(cell, str))
    comma, point = _DECIMAL_COMMA.search(sample), _DECIMAL_POINT.search(sample)
    if comma or point:
        return None if comma and point else "," if comma else "."
    return "." if grid.separator in (None, ",") else None


def _number_format(grid: Grid, column: int, rows: Ints, cells: Objects) -> str:
    """The commonest format of the column's first numbers."""
    formats = Counter(
        grid.formats.get((row, column), "")
        for row, cell in zip(rows[:400].tolist(), cells, strict=False)
        if isinstance(cell, float | int)
    )
    return max(formats, key=formats.__getitem__, default="")
