"""A sheet's cells, before anything is known of their meaning. Every reader gives one of these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from appraisal.base import limits
from appraisal.base.errors import InputError, quoted
from appraisal.base.text import tidy
from appraisal.ingest.tables.formats import COVERED, TEXT, UNSAVED, Format
from appraisal.maths.table import Floats, Ints

Objects = NDArray[np.object_]

HEADER_ROWS = 50  # the header is looked for this far down
_FIXED = (TEXT, COVERED, UNSAVED)
TEXT_STYLE, COVERED_STYLE, UNSAVED_STYLE = range(len(_FIXED))


class Merge(NamedTuple):
    top: int
    left: int
    bottom: int  # these two are the first row and column past it
    right: int


@dataclass(frozen=True)
class Grid:
    """A cell is what is stored, as text, and its format, which gives its shown text and unit.

    Rows and columns count from 0 here, and from 1 and A in messages.
    """

    name: str  # the file and the sheet, for messages
    cells: Objects
    styles: Ints  # each cell's place in `formats`
    numbers: Floats  # NaN for the cells that store no number
    formats: Sequence[Format] = _FIXED
    merges: Sequence[Merge] = ()
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()
    lengths: Ints | None = None  # of each row, in a text file
    separator: str | None = None

    @property
    def layers(self) -> tuple[Objects, Ints, Floats]:
        return self.cells, self.styles, self.numbers

    def shown(self, row: int) -> list[str]:
        cells = zip(self.cells[row].tolist(), self.styles[row].tolist(), strict=True)
        return [tidy(self.formats[style].show(cell)) if cell else "" for cell, style in cells]


class Book(Protocol):
    sheets: dict[str, bool]  # whether each is visible

    def read(self, sheet: str, peek: bool) -> Grid:
        """With `peek`, only enough of it to hold the header."""


class Palette(dict[Format, int]):
    """Numbers the formats as they are met."""

    def __init__(self) -> None:
        super().__init__(zip(_FIXED, range(len(_FIXED)), strict=True))

    def __missing__(self, key: Format) -> int:
        self[key] = len(self)
        return self[key]


class Enough(Exception):
    """Ends a peek."""


@dataclass
class Canvas:
    """Collects the filled cells of one sheet, and refuses it as soon as it is too large."""

    name: str
    peek: bool
    palette: Palette = field(default_factory=Palette)
    merges: list[Merge] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    height: int = 0
    width: int = 0
    _room: int = 0  # for rows of this width
    _rows: list[int] = field(default_factory=list)
    _counts: list[int] = field(default_factory=list)
    _columns: list[Ints] = field(default_factory=list)
    _styles: list[Ints] = field(default_factory=list)
    _cells: list[str] = field(default_factory=list)

    def add_row(self, row: int, cells: Sequence[tuple[int, str, int]]) -> None:
        """Each cell is its column, its stored text and its style, from left to right."""
        if cells:
            columns, texts, styles = zip(*cells, strict=True)
            self.add(row, np.array(columns, np.int32), texts, np.array(styles, np.int32))

    def add(self, row: int, columns: Ints, texts: Sequence[str], styles: Ints) -> None:
        """Rows come in order. `columns` rise, and the last of them is filled."""
        if self.peek and (row > HEADER_ROWS or columns[-1] >= limits.COLUMNS):
            raise Enough
        if row < self.height:
            raise ValueError("a row is out of its place")
        self.height = row + 1
        if (last := columns.item(-1)) >= self.width or row >= self._room:
            self.width = max(self.width, last + 1)
            check_size(self.name, self.height, self.width)
            self._room = min(limits.ROWS, limits.CELLS // self.width)
        self._rows.append(row)
        self._counts.append(len(texts))
        self._columns.append(columns)
        self._styles.append(styles)
        self._cells += texts

    def hide_columns(self, start: int, end: int) -> None:
        self.hidden_columns.update(range(max(start, 0), min(end, limits.COLUMNS)))

    def grid(self, resolve: Callable[[Objects, Ints, Ints], Ints] | None = None) -> Grid:
        """`resolve` takes the texts, styles and columns. It may rewrite the texts in place, and
        gives the styles that they truly have."""
        texts = np.fromiter(self._cells, object, len(self._cells))
        self._cells = []
        styles, columns = (
            np.concatenate([np.zeros(0, np.int32), *rows]) for rows in (self._styles, self._columns)
        )
        styles = resolve(texts, styles, columns) if resolve else styles
        formats, numbers = list(self.palette), np.full(len(texts), np.nan)
        numeric = np.array([each.kind == "number" for each in formats]).take(styles)
        numbers[numeric] = texts[numeric].astype(np.float64)
        # A small file can name one long text in a million cells.
        if sum(map(len, texts[~numeric].tolist())) > limits.FILE_BYTES:
            raise InputError(
                f"{self.name} holds over {limits.FILE_BYTES >> 20} MB of text, which is the limit. "
                "Delete the columns that the config does not use."
            )
        endless = np.flatnonzero(numeric ^ np.isfinite(numbers))
        styles[endless], numbers[endless] = TEXT_STYLE, np.nan

        size = self.height * self.width
        starts = np.array(self._rows, np.int32) * self.width
        places = columns + starts.repeat(self._counts) if len(texts) < size else None

        def spread(values: NDArray[Any], blank: object) -> NDArray[Any]:
            whole = values
            if places is not None:
                whole = np.full(size, blank, values.dtype)
                whole[places] = values
            return whole.reshape(self.height, self.width)

        return Grid(
            self.name, spread(texts, ""), spread(styles, TEXT_STYLE), spread(numbers, np.nan),
            formats, self._clipped(), frozenset(self.hidden_rows), frozenset(self.hidden_columns),
        )  # fmt: skip

    def _clipped(self) -> list[Merge]:
        merges = [
            Merge(top, left, min(bottom, self.height), min(right, self.width))
            for top, left, bottom, right in self.merges
            if 0 <= top < min(bottom, self.height) and 0 <= left < min(right, self.width)
        ]
        if sum((m.bottom - m.top) * (m.right - m.left) for m in merges) > self.height * self.width:
            raise InputError(f"{self.name} has merged cells that overlap. Unmerge them.")
        return merges


def sheet_name(path: str, sheet: str) -> str:
    return f"{path}, sheet {quoted(sheet)}" if sheet else path


def check_size(name: str, rows: int, columns: int, cells: int = 0) -> None:
    if rows > limits.ROWS:
        past = f"{limits.ROWS:,} rows"
    elif columns > limits.COLUMNS:
        past = f"{limits.COLUMNS:,} columns"
    elif max(rows * columns, cells) > limits.CELLS:
        past = f"{limits.CELLS:,} cells"
    else:
        return
    reach = f" It reaches cell {column_letters(columns - 1)}{rows}." if rows and columns else ""
    raise InputError(
        f"{name} has over {past}, which is the limit.{reach} Delete what the config does not use, "
        "and any stray cells far from the table."
    )


def check_people(name: str, rows: int) -> None:
    if rows > limits.PEOPLE:
        raise InputError(
            f"{name} has over {limits.PEOPLE:,} rows, which is the limit for one row a person. "
            "Split the project, and delete any stray cells far from the table."
        )


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(65 + index % 26)
