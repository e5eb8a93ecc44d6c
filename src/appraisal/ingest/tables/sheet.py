"""One table: its columns by name, with titles, blank rows and totals left out."""

import gc
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from appraisal.base.errors import InputError, Remarks, counted, quoted
from appraisal.config.tables import Source
from appraisal.ingest.tables import records
from appraisal.ingest.tables.column import Column, is_blank, rows_named
from appraisal.ingest.tables.grid import (
    COVERED_STYLE,
    TEXT_STYLE,
    UNSAVED_STYLE,
    Grid,
    check_people,
    column_letters,
)
from appraisal.ingest.tables.header import Header, find_header
from appraisal.ingest.tables.marks import SAMPLE, Marks
from appraisal.ingest.tables.opening import open_grids
from appraisal.ingest.tables.questions import Question
from appraisal.maths.table import Flags, Ints


@dataclass(frozen=True)
class Sheet:
    name: str
    header_rows: list[int]  # these two count as the spreadsheet does
    rows: Ints
    headings: list[str]
    columns: dict[str, Column]  # by the name that was asked for

    def take(self, rows: Flags) -> Sheet:
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return replace(self, rows=self.rows[rows], columns=columns)

    @property
    def summary(self) -> str:
        if not self.header_rows:
            return f"{self.name}: {counted(len(self.rows), 'row')} in all."
        header = f"header in {rows_named(self.header_rows)}"
        return f"{self.name}: {header}, and {counted(len(self.rows), 'row')} below it."


def read_sheet(
    data: bytes,
    source: Source,
    remarks: Remarks,
    wanted: Collection[str] = (),
    keys: Collection[str] = (),
    usual: Collection[str] = (),
) -> Sheet:
    """One sheet of one file: by default, any with a `usual` name. With `keys`, it may be empty."""
    with undisturbed():
        _, grid = next(open_grids(data, source, wanted, keys, usual))
    return sheet_of(grid, source, remarks, wanted, keys, may_be_empty=bool(keys))


@contextmanager
def undisturbed() -> Iterator[None]:
    """Millions of new cells would set off collections that free nothing."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def sheet_of(
    grid: Grid,
    source: Source,
    remarks: Remarks,
    wanted: Collection[str] = (),
    keys: Collection[str] = (),
    names: Collection[str] = (),
    may_be_empty: bool = False,
    with_the_rest: bool = False,
) -> Sheet:
    """The `wanted` columns that the table has, or all of them.

    One of `keys` may be the column that identifies a row, and `names` those that name it.
    """
    if not source.is_long:
        check_people(grid.name, len(grid.cells))
    _clear_merged(grid)
    header = find_header(grid, wanted)
    found = _find_columns(grid, header, wanted, remarks)
    if with_the_rest:
        rest = (j for j, name in enumerate(header.names) if name and j not in found.values())
        found = {header.names[j]: j for j in rest} | found
    key = next((found[name] for name in keys if name in found), None)
    naming = [j for name in names for j in header.find(name)]
    layout = records.Layout(list(found.values()), key, naming)
    rows = _record_rows(grid, header, layout, source, remarks)
    _check_lengths(grid, header, rows, source, remarks)
    _fill_merged(grid, header)
    _report_unsaved(grid, header, found, remarks)
    if not len(rows) and not may_be_empty:
        raise InputError(f"{grid.name} has no rows below a header. Check the file and the sheet.")
    first = rows[:SAMPLE]
    written = np.where(grid.styles[first] == TEXT_STYLE, grid.cells[first], "")
    marks = Marks(source, grid.separator, written.T.tolist())
    columns = {
        name: Column(
            grid.name, column_letters(j), header.names[j], rows + 1, cells, styles, numbers,
            grid.formats, marks, j in grid.hidden_columns,
        )
        for (name, j), cells, styles, numbers in zip(
            found.items(),
            *(_columns_of(each, rows, layout.used) for each in grid.layers),
            strict=True,
        )
    }  # fmt: skip
    header_rows = list(range(header.first_row + 1, header.last_row + 2))
    return Sheet(grid.name, header_rows, rows + 1, list(filter(None, header.names)), columns)


def _columns_of(cells: NDArray[Any], rows: Ints, used: list[int]) -> list[NDArray[Any]]:
    """Copied where most of the sheet is not needed, so that it is not kept with them."""
    in_a_run = len(rows) and rows[-1] - rows[0] < len(rows)
    if in_a_run and (2 * len(used) > cells.shape[1] or not any(cells.strides)):
        return [cells[rows[0] : rows[-1] + 1, j] for j in used]
    return list(cells[np.ix_(rows, np.array(used, np.intp))].T)


def _find_columns(
    grid: Grid, header: Header, wanted: Collection[str], remarks: Remarks
) -> dict[str, int]:
    found = {}
    for name in wanted or filter(None, header.names):
        if len(places := header.find(name)) > 1:
            letters = " and ".join(map(column_letters, places))
            remarks.problems.append(
                f"{grid.name}: columns {letters} are both named {quoted(name)}. Rename one."
            )
        if places:
            found[name] = places[0]
    return found


def _record_rows(
    grid: Grid, header: Header, layout: records.Layout, source: Source, remarks: Remarks
) -> Ints:
    table = records.Records(grid, header, layout, source)
    verdicts = dict(sorted(table.verdicts().items()))
    for what in (records.SUMMARY, records.NOTE):
        if left_out := [i + 1 for i, verdict in verdicts.items() if verdict == what]:
            remarks.notices.append(f"{grid.name}, {rows_named(left_out)}: left out, as {what}.")
    for i in [i for i, verdict in verdicts.items() if verdict == records.DOUBTFUL][:10]:
        label = quoted(table.label(i))
        remarks.problems.append(
            f"{grid.name}, row {i + 1}: {label} may be a total or an average. If so, delete the "
            f"row or add `skip_rows: [{label}]` beside the table's path in config.yaml. If not, "
            f"add `keep_rows: [{label}]`."
        )
    if unused := set(source.skip_rows) - {table.label(i) for i in verdicts if source.skip_rows}:
        remarks.notices.append(
            f"{grid.name} has no row {quoted(min(unused))}, which `skip_rows` names."
        )
    rows = np.delete(np.array(table.rows, np.int64), [i - table.rows.start for i in verdicts])
    hidden = np.isin(rows, list(grid.hidden_rows))
    if hidden.any():
        place = f"{grid.name}, {rows_named((rows[hidden] + 1).tolist())}"
        if source.hidden_rows == "skip":
            remarks.notices.append(f"{place}: left out, as hidden.")
            return rows[~hidden]
        if not source.hidden_rows:
            answers = {"include": "they count like any other", "skip": "they are left out"}
            situation = f"{place}: hidden or filtered out, so it is not clear whether they count"
            remarks.ask(Question(source, "hidden_rows", situation, answers))
    return rows


def _check_lengths(
    grid: Grid, header: Header, rows: Ints, source: Source, remarks: Remarks
) -> None:
    """In a text file, a cell too many or too few moves the rest under other columns."""
    if grid.lengths is None or not len(rows):
        return
    lengths, width = (
        grid.lengths[rows],
        int(grid.lengths[header.first_row : header.last_row + 1].max()),
    )
    usual = int(np.bincount(lengths).argmax())
    named = max(j + 1 for j, name in enumerate(header.names) if name)
    spilt = (lengths > usual) & grid.cells[rows, named:].any(axis=1).astype(np.bool_)
    long = (
        spilt
        | (lengths > max(width, usual))
        | grid.cells[rows, width:].any(axis=1).astype(np.bool_)
    )
    if long.any():
        remarks.problems.append(
            f"{grid.name}, {rows_named((rows[long] + 1).tolist())}: more cells than the header "
            "has, so values may be under the wrong column. Put quotes around any text that holds "
            f"{grid.separator!r}."
        )
    short = lengths < (named if long.any() else max(named, usual))
    if short.any() and source.short_rows != "pad":
        situation = (
            f"{grid.name}, {rows_named((rows[short] + 1).tolist())}: fewer cells than the header "
            "has, so values may be under the wrong column. Put back any cell that was lost"
        )
        answers = {"pad": "the program that wrote it leaves out the blanks at the end of a row"}
        remarks.ask(Question(source, "short_rows", situation, answers))


def _clear_merged(grid: Grid) -> None:
    """The cells under a merged one may still hold what nobody sees."""
    blanks: list[Any] = ["", TEXT_STYLE, np.nan]
    for top, left, bottom, right in grid.merges:
        for cells, blank in zip(grid.layers, blanks, strict=True):
            cells[top:bottom, left + 1 : right] = cells[top + 1 : bottom, left] = blank


def _fill_merged(grid: Grid, header: Header) -> None:
    for top, left, bottom, right in grid.merges:
        if top > header.last_row:
            for cells in grid.layers:
                cells[top:bottom, left] = cells[top, left]
            if not is_blank(grid.cells[top, left]):
                grid.styles[top:bottom, left + 1 : right] = COVERED_STYLE


def _report_unsaved(grid: Grid, header: Header, found: dict[str, int], remarks: Remarks) -> None:
    first = header.last_row + 1
    for name, j in found.items():
        if len(rows := np.flatnonzero(grid.styles[first:, j] == UNSAVED_STYLE) + first + 1):
            remarks.problems.append(
                f"{grid.name}, column {column_letters(j)} {quoted(name)}, "
                f"{rows_named(rows.tolist())}: {counted(len(rows), 'formula')} with no saved "
                "value. Open the file in a spreadsheet, recalculate and save it."
            )
