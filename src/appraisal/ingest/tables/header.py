"""Finds the header below any titles. It may be two rows, the upper one merged over groups."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from statistics import median_high

from appraisal.base.quantities import is_quantity
from appraisal.base.text import fold
from appraisal.ingest.tables.grid import HEADER_ROWS, Grid

_folded = lru_cache(1 << 14)(fold)


@dataclass(frozen=True)
class Header:
    first_row: int
    last_row: int
    names: list[str]  # "group name" under a merged group
    short_names: list[str]

    @cached_property
    def _places(self) -> list[dict[str, list[int]]]:
        spellings = self.names, map(fold, self.names), map(fold, self.short_names)
        places: list[dict[str, list[int]]] = [{}, {}, {}]
        for found, names in zip(places, spellings, strict=True):
            for j, name in enumerate(names):
                found.setdefault(name, []).append(j)
        return places

    def find(self, wanted: str) -> list[int]:
        """The columns that go by this name: as written, or else ignoring case and spaces."""
        exact, folded, short = self._places
        return exact.get(wanted) or folded.get(key := _folded(wanted)) or short.get(key, [])

    def matches(self, wanted: Collection[str]) -> int:
        return sum(bool(self.find(name)) for name in wanted)


def find_header(grid: Grid, wanted: Collection[str]) -> Header:
    """The first row, or pair of rows, with most of the wanted names, or that looks the part."""
    rows = list(map(grid.shown, range(min(len(grid.cells), HEADER_ROWS))))
    best = max(_candidates(rows), key=lambda each: each.matches(wanted), default=None)
    return best if best and best.matches(wanted) else _by_shape(rows)


def _candidates(rows: list[list[str]]) -> Iterator[Header]:
    for i, (row, below) in enumerate(zip(rows, [*rows[1:], []], strict=False)):
        if not _is_subheader(row, below):
            yield Header(i, i, row, row)
    yield from (_stacked(rows, i) for i in range(1, len(rows)))


def _is_subheader(upper: list[str], lower: list[str]) -> bool:
    """Whether `lower` has words where `upper` has gaps, and nothing under its first name."""
    first = next((j for j, name in enumerate(upper) if name), 0)
    pairs = list(zip(upper, lower, strict=False))[first:]
    spans = any(a and b and not c and d for (a, b), (c, d) in pairwise(pairs))
    return spans and not lower[first] and not any(map(is_quantity, lower))


def _stacked(rows: list[list[str]], lower: int) -> Header:
    names, short_names, group = [], [], ""
    for above, below in zip(rows[lower - 1], rows[lower], strict=True):
        group = (above or group) if below and below != above else ""
        names.append(f"{group} {below}".strip() or above)
        short_names.append(below or above)
    return Header(lower - 1, lower, names, short_names)


def _by_shape(rows: list[list[str]]) -> Header:
    filled = [{j for j, cell in enumerate(row) if cell} for row in rows]
    if not any(filled):
        return Header(0, len(rows), [], [])
    width = median_high(
        len(cells) for cells in filled if len(cells) >= min(2, max(map(len, filled)))
    )
    wordy = [not any(map(is_quantity, row)) for row in rows]
    for i, (upper, lower) in enumerate(zip(filled, [*filled[1:], set()], strict=True)):
        spans = len(upper) > 1 and len(upper | lower) >= width and wordy[i]
        if spans and lower - upper - {0} and wordy[i + 1]:
            repeats = len({rows[i + 1][j] for j in lower}) < len(lower)
            if upper - lower or (repeats and len(upper) < 0.75 * width):
                return _stacked(rows, i + 1)
        if len(upper) >= 0.75 * width:
            return Header(i, i, rows[i], rows[i])
    raise AssertionError("the row of median width is wide enough")
