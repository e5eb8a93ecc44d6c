"""One column of a table: what its cells store, what they show, and where they are."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from appraisal.base.errors import Remarks, quoted, some
from appraisal.base.text import fold, tidy
from appraisal.ingest.tables.formats import GENERAL, Format
from appraisal.ingest.tables.grid import COVERED_STYLE, TEXT_STYLE, Objects, Palette
from appraisal.ingest.tables.marks import Marks
from appraisal.maths.table import Flags, Floats, Ints

_BLANKS = {
    "", "n/a", "na", "n.a.", "#n/a", "nan", "null", "-", "--", "–", "—", "——", "/",
    "不适用", "不適用",
}  # fmt: skip
_MOST_SHEETS = 20  # that one fault is listed for


def is_blank(text: str) -> bool:
    return (len(text) < 30 and fold(text) in _BLANKS) or text.isspace()


class Origin(NamedTuple):
    """One of the sheets that a column was stacked from."""

    file: str
    letter: str
    marks: Marks


@dataclass(frozen=True)
class Column:
    """`cells`, `styles`, `numbers` and `formats` are as in `Grid`."""

    file: str  # with the sheet, for messages
    letter: str
    name: str
    rows: Ints  # as the spreadsheet numbers them
    cells: Objects
    styles: Ints
    numbers: Floats
    formats: Sequence[Format]
    marks: Marks
    hidden: bool
    origins: Sequence[Origin] = ()
    parts: Ints | None = None  # each cell's place in `origins`, if there are several

    @classmethod
    def stacked(cls, columns: Sequence[Column], file: str) -> Column:
        if len(columns) == 1:
            return columns[0]
        palette, styles, parts, origins = Palette(), [], [], list[Origin]()
        for each in columns:
            styles.append(np.array([palette[format] for format in each.formats])[each.styles])
            own = np.zeros(len(each.rows), np.int32) if each.parts is None else each.parts
            parts.append(own + len(origins))
            origins += each.origins or [Origin(each.file, each.letter, each.marks)]
        arrays: dict[str, Any] = {
            name: np.concatenate([getattr(each, name) for each in columns])
            for name in ("rows", "cells", "numbers")
        }
        return replace(
            columns[0], file=file, styles=np.concatenate(styles), formats=list(palette),
            origins=origins, parts=np.concatenate(parts), **arrays,
        )  # fmt: skip

    def by_origin(self, among: Flags) -> Iterator[Column]:
        """These cells, as a column for each sheet that they are from."""
        if self.parts is None:
            yield self.take(among)
            return
        for part in np.unique(self.parts[among]).tolist():
            own = self.take(among & (self.parts == part))
            yield replace(own, origins=(), parts=None, **self.origins[part]._asdict())

    def blanked(self, cells: Flags) -> Column:
        return replace(
            self,
            cells=np.where(cells, "", self.cells),
            styles=np.where(cells, TEXT_STYLE, self.styles),
            numbers=np.where(cells, np.nan, self.numbers),
        )

    @property
    def filled(self) -> Flags:
        return ~self.map(is_blank, bool)

    @property
    def place(self) -> str:
        return f"{self.file}, column {self.letter} {quoted(self.name)}"

    def take(self, positions: Ints | Flags) -> Column:
        arrays = ("rows", "cells", "styles", "numbers", *["parts"] * (self.parts is not None))
        return replace(self, **{name: getattr(self, name)[positions] for name in arrays})

    def aligned(self, places: Ints) -> Column:
        """The cells at these positions, with a blank from row 0 for each -1."""
        if not len(self.rows):
            blank = np.zeros(1, np.int64)
            arrays: dict[str, Any] = {
                "cells": np.array([""], object),
                "numbers": np.array([np.nan]),
            }
            return replace(self, rows=blank, styles=blank, parts=None, **arrays).aligned(places)
        taken, absent = self.take(places), places < 0
        taken.rows[absent], taken.cells[absent] = 0, ""
        taken.styles[absent], taken.numbers[absent] = TEXT_STYLE, np.nan
        return taken

    def unformatted(self) -> Column:
        """Its numbers as they would be shown with no format."""
        plain = [replace(each, code=GENERAL) for each in self.formats]
        return replace(self, formats=plain)

    def where(self, test: Callable[[Format], bool]) -> Flags:
        """Which cells have a format that passes the test."""
        passing = [style for style in self.used_styles if test(self.formats[style])]
        return np.isin(self.styles, passing) if passing else np.zeros(len(self.rows), np.bool_)

    @cached_property
    def used_styles(self) -> list[int]:
        used: list[int] = np.flatnonzero(np.bincount(self.styles)).tolist()
        return used

    @cached_property
    def shown(self) -> Objects:
        if not self.styles.any():
            return self.cells
        shown, styled = self.cells.copy(), self.styles != TEXT_STYLE
        show = cache(lambda cell, style: self.formats[style].show(cell))
        shown[styled] = list(
            map(show, self.cells[styled].tolist(), self.styles[styled].tolist(), strict=True)
        )
        return shown

    @cached_property
    def distinct(self) -> tuple[Ints, list[str]]:
        """The different texts, and each cell's place among them. Most work is done once a text."""
        codes, texts = pd.factorize(self.shown, size_hint=64)
        return codes, texts.tolist()

    def map(self, read: Callable[[str], Any], kind: type = object) -> NDArray[Any]:
        codes, texts = self.distinct
        values: NDArray[Any] = np.array(list(map(read, texts)), kind)[codes]
        return values

    def among(self, words: Container[str]) -> Flags:
        """The cells whose folded text is one of these."""
        return self.map(lambda text: fold(text) in words, bool)

    def tidied(self) -> Objects:
        """`map(tidy)`. Names and ids hardly repeat, and one look mostly shows them tidy."""
        whole = "|".join(self.shown.tolist())
        if tidy(whole) == whole and " |" not in whole and "| " not in whole:
            return self.shown.copy()
        return self.map(tidy)

    def report(self, remarks: Remarks, wrong: Flags, fault: str, remedy: str) -> None:
        """Record one problem for all the wrong cells, grouped by value."""
        for part in islice(self.by_origin(wrong), _MOST_SHEETS) if wrong.any() else ():
            listed = part.listed(np.ones(len(part.rows), np.bool_))
            remarks.problems.append(f"{part.place}: {fault}: {listed}. {remedy}")

    def listed(self, chosen: Flags) -> str:
        part, rows = self.take(chosen), dict[str, list[int]]()
        for text, row in zip(part.map(tidy), part.rows.tolist(), strict=True):
            rows.setdefault(text, []).append(row)
        cases = [
            f"{quoted(t) if t else 'blank'} ({rows_named(found)})" for t, found in rows.items()
        ]
        return some(cases, 10)

    def report_covered(self, remarks: Remarks) -> None:
        """One value across several columns may be meant for each, or for the first alone."""
        remedy = "Unmerge the cells, and give each its own value."
        self.report(remarks, self.styles == COVERED_STYLE, "merged with the cell before", remedy)


def rows_named(rows: Sequence[int]) -> str:
    return f"row {rows[0]}" if len(rows) == 1 else f"rows {some(rows, 5)}"
