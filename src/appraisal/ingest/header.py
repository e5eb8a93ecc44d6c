"""Finds the header below any titles. It may be two rows, the upper one merged over groups."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import median_high

from appraisal.ingest.grid import HEADER_ROWS, Grid, cell_text
from appraisal.text import fold

_NUMBER = re.compile(r"[-+]?[\d.,]+%?")


@dataclass(frozen=True)
class Header:
    last_row: int
    names: list[str]  # "group name" under a merged group
    short_names: list[str]

    @cached_property
    def _folded(self) -> list[list[str]]:
        return [list(map(fold, self.names)), list(map(fold, self.short_names))]

    def find(self, wanted: str) -> list[int]:
        """The columns that go by this name: as written, or else ignoring case and spaces."""
        key = fold(wanted)
        for name, names in ((wanted, self.names), *((key, each) for each in self._folded)):
            if name in names:
                return [j for j, each in enumerate(names) if each == name]
        return []

    def matches(self, wanted: Collection[str]) -> int:
        return sum(bool(self.find(name)) for name in wanted)


def find_header(grid: Grid, wanted: Collection[str]) -> Header:
    """The first row, or pair of rows, with most of the wanted names, or that looks the part."""
    rows = [list(map(cell_text, row)) for row in grid.rows[:HEADER_ROWS]]
    best = max(_candidates(rows), key=lambda each: each.matches(wanted), default=None)
    return best if best and best.matches(wanted) else _by_shape(rows)


def _candidates(rows: list[list[str]]) -> Iterator[Header]:
    yield from (Header(i, row, row) for i, row in enumerate(rows))
    yield from (_stacked(rows, i) for i in range(1, len(rows)))


def _stacked(rows: list[list[str]], lower: int) -> Header:
    width = max(len(rows[lower - 1]), len(rows[lower]))
    upper_row, lower_row = (
        [*row, *[""] * (width - len(row))] for row in rows[lower - 1 : lower + 1]
    )
    names, short_names, group = [], [], ""
    for above, below in zip(upper_row, lower_row, strict=True):
        group = (above or group) if below and below != above else ""
        names.append(f"{group} {below}".strip() or above)
        short_names.append(below or above)
    return Header(lower, names, short_names)


def _by_shape(rows: list[list[str]]) -> Header:
    filled = [{j for j, cell in enumerate(row) if cell} for row in rows]
    if not any(filled):
        return Header(len(rows), [], [])
    width = median_high(
        len(cells) for cells in filled if len(cells) >= min(2, max(map(len, filled)))
    )
    wordy = [not any(map(_NUMBER.fullmatch, row)) for row in rows]
    for i, (upper, lower) in enumerate(zip(filled, [*filled[1:], set()], strict=True)):
        spans = len(upper) > 1 and len(upper | lower) >= width and wordy[i]
        if spans and lower - upper - {0} and wordy[i + 1]:
            repeats = len({rows[i + 1][j] for j in lower}) < len(lower)
            if upper - lower or (repeats and len(upper) < 0.75 * width):
                return _stacked(rows, i + 1)
        if len(upper) >= 0.75 * width:
            return Header(i, rows[i], rows[i])
    raise AssertionError("the row of median width is wide enough")
