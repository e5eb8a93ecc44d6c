"""One table from several files or sheets, or from a form for each record; and a filter on it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np

from appraisal.base.errors import InputError, Remarks, did_you_mean, quoted, some
from appraisal.base.periods import same_period, span
from appraisal.base.quantities import is_quantity
from appraisal.base.text import fold
from appraisal.config.tables import Source
from appraisal.ingest.tables.column import Column
from appraisal.ingest.tables.grid import TEXT_STYLE, UNSAVED_STYLE, Grid, check_size, column_letters
from appraisal.ingest.tables.header import find_header
from appraisal.ingest.tables.marks import Marks
from appraisal.ingest.tables.opening import is_pattern, open_grids
from appraisal.ingest.tables.sheet import Sheet, sheet_of, undisturbed

SHEET_NAME, FILE_NAME = "(sheet name)", "(file name)"  # columns that every table has


def read_stack(
    files: Mapping[str, bytes],
    source: Source,
    remarks: Remarks,
    wanted: Collection[str],
    keys: Collection[str],
    names: Collection[str],
    optional: Collection[str] = (),
) -> Sheet:
    """`files` are those that the source's path stands for. A part may lack `optional` columns."""
    wanted = list(dict.fromkeys([*wanted, *source.where])) if wanted else []
    is_stack = len(files) > 1 or is_pattern(source.sheet)
    parts, cells, labels = [], 0, list[tuple[Sheet, dict[str, str]]]()
    with undisturbed():
        for path, data in files.items():
            own = source.model_copy(update={"path": path})
            for title, grid in open_grids(data, own, wanted, keys):
                if source.form:
                    if part := _form(grid, own, remarks):
                        labels.append((part, _labels(grid, source.form)))
                elif is_stack and wanted and not find_header(grid, wanted).matches(wanted):
                    part = None
                else:
                    part = sheet_of(
                        grid, own, remarks, wanted, keys, names, is_stack, bool(source.raters)
                    )
                if part is None:
                    remarks.notices.append(f"{grid.name} has none of the columns, so is left out.")
                    continue
                check_size(source.path, 0, 0, cells := cells + len(part.rows) * len(part.columns))
                titles = {SHEET_NAME: title, FILE_NAME: PurePath(path).stem}
                parts.append(_with_constants(part, {k: titles[k] for k in titles if k in wanted}))
    name = source.path + f", sheets {quoted(source.sheet)}" * is_pattern(source.sheet)
    if not any(len(part.rows) for part in parts):
        raise InputError(
            f"{name}: no sheet has rows under the columns. Check the path and the sheet."
        )
    _check_labels(labels, remarks)
    if source.form and wanted:
        parts = [_as_wanted(part, wanted) for part in parts]
    return _filtered(stack(parts, name, remarks, optional), source)


def _as_wanted(form: Sheet, wanted: Collection[str]) -> Sheet:
    folded = {fold(name): column for name, column in form.columns.items()}
    return replace(form, columns={k: folded[fold(k)] for k in wanted if fold(k) in folded})


def _with_constants(sheet: Sheet, texts: dict[str, str]) -> Sheet:
    if not texts or not sheet.columns:
        return sheet
    blank = _blank(next(iter(sheet.columns.values())))
    added = {
        name: replace(blank, name=name, letter="-", cells=np.full(len(sheet.rows), text, object))
        for name, text in texts.items()
    }
    return replace(sheet, columns=sheet.columns | added)


def _blank(like: Column) -> Column:
    return like.blanked(np.ones(len(like.rows), np.bool_))


def stack(parts: Sequence[Sheet], name: str, remarks: Remarks, optional: Collection[str]) -> Sheet:
    if len(parts) == 1:
        return parts[0]
    columns = {}
    for heading in dict.fromkeys(each for part in parts for each in part.columns):
        for part in (part for part in parts if heading not in part.columns and len(part.rows)):
            said = f"{part.name} has no column {quoted(heading)}, unlike others in {name}."
            hint = did_you_mean(heading, _unused(part))
            if hint or heading not in optional:
                raise InputError(f"{said}{hint} Head them alike, or narrow the pattern.")
            remarks.notices.append(f"{said} Its people have no value there.")
        pieces = [
            part.columns.get(heading) or _blank(next(iter(part.columns.values())))
            for part in parts
            if part.columns
        ]
        columns[heading] = replace(Column.stacked(pieces, name), name=heading)
    rows = np.concatenate([part.rows for part in parts])
    check_size(name, len(rows), 0)
    headings = list(dict.fromkeys(each for part in parts for each in part.headings))
    return Sheet(name, [], rows, headings, columns)


def _unused(part: Sheet) -> list[str]:
    used = {column.name for column in part.columns.values()}
    return [heading for heading in part.headings if heading not in used]


def _form(grid: Grid, source: Source, remarks: Remarks) -> Sheet | None:
    """One row, from the cells that the source names; or None, if they are all blank."""
    height, width = grid.cells.shape
    marks, columns = Marks(source, grid.separator, []), {}
    for heading, cell in (source.form or {}).items():
        i, j = cell_place(cell)
        for top, left, bottom, right in grid.merges:
            i, j = (top, left) if top <= i < bottom and left <= j < right else (i, j)
        layers: list[Any] = [np.array([""], object), np.array([TEXT_STYLE]), np.array([np.nan])]
        if i < height and j < width:
            layers = [layer[i : i + 1, j].copy() for layer in grid.layers]
        cells, styles, numbers = layers
        columns[heading] = column = Column(
            grid.name, column_letters(j), heading, np.array([i + 1]), cells, styles, numbers,
            grid.formats, marks, hidden=False,
        )  # fmt: skip
        remedy = "Open the file in a spreadsheet, recalculate and save it."
        column.report(remarks, styles == UNSAVED_STYLE, "a formula with no saved value", remedy)
    if not any(column.cells[0] for column in columns.values()):
        return None
    return Sheet(grid.name, [], np.array([1]), list(columns), columns)


def _labels(grid: Grid, cells: dict[str, str]) -> dict[str, str]:
    """For each cell, the nearest words to its left."""
    found = {}
    for heading, cell in cells.items():
        i, j = cell_place(cell)
        before = grid.shown(i)[:j] if i < len(grid.cells) else []
        found[heading] = next((t for t in reversed(before) if t and not is_quantity(t)), "")
    return found


def _check_labels(forms: list[tuple[Sheet, dict[str, str]]], remarks: Remarks) -> None:
    """A row that was put into one form moves another value into the cell."""
    for heading in forms[0][1] if forms else ():
        usual, count = Counter(labels[heading] for _, labels in forms).most_common(1)[0]
        for form, labels in forms if usual and count > max(1, 0.6 * len(forms)) else ():
            column, is_odd = form.columns[heading], fold(labels[heading]) != fold(usual)
            fault = f"beside {quoted(labels[heading])}, where other forms have {quoted(usual)}"
            column.report(remarks, np.array([is_odd]), fault, "Lay the form out like the others.")


def cell_place(cell: str) -> tuple[int, int]:
    """`F2` is row 1 and column 5."""
    letters, row = re.findall(r"[A-Z]+|\d+", cell.upper())
    places = (26**n * (ord(each) - 64) for n, each in enumerate(reversed(letters)))
    return int(row) - 1, sum(places) - 1


def _filtered(sheet: Sheet, source: Source) -> Sheet:
    for heading, values in source.where.items():
        if not (column := sheet.columns.get(heading)):
            hint = did_you_mean(heading, sheet.headings)
            raise InputError(f"{sheet.name}: `where` names no column {quoted(heading)}.{hint}")
        kept = np.any(list(_holds(column, values)), axis=0)
        if not kept.any():
            found = some(list(map(quoted, column.distinct[1])))
            raise InputError(
                f"{column.place}: no row has {some(list(map(quoted, values)))}, which `where` asks "
                f"for. It has {found}. Correct the config."
            )
        sheet = sheet.take(kept)
    return sheet


def _holds(column: Column, values: list[str]) -> Iterator[np.ndarray]:
    """A period counts in any spelling, and a number as it is shown or stored."""
    folded, periods = set(map(fold, values)), [each for each in values if span(each)]

    def is_wanted(text: str) -> bool:
        return fold(text) in folded or any(same_period(each, text[:60]) for each in periods)

    yield column.map(is_wanted, bool)
    if column.styles.any():
        yield column.unformatted().map(is_wanted, bool)
