"""A file's cells, before anything is known of their meaning."""

from __future__ import annotations

import datetime
from dataclasses import dataclass, field
from typing import Any

from appraisal import limits
from appraisal.errors import InputError, quoted
from appraisal.text import tidy

HEADER_ROWS = 50  # the header is looked for this far down


@dataclass(frozen=True)
class Grid:
    """Rows and columns count from 0 here, and from 1 and A in messages."""

    path: str
    sheet: str | None
    rows: list[list[Any]]
    separator: str | None = None  # None for a workbook
    merged: list[tuple[tuple[int, int], tuple[int, int]]] = field(default_factory=list)
    unsaved: list[tuple[int, int]] = field(default_factory=list)  # formulas with no value
    formats: dict[tuple[int, int], str] = field(default_factory=dict)  # of the first rows
    units: dict[int, dict[int, str]] = field(default_factory=dict)  # by column and row: % or money

    @property
    def name(self) -> str:
        return self.path if self.sheet is None else f"{self.path}, sheet {quoted(self.sheet)}"


def check_size(name: str, rows: int, columns: int) -> None:
    for what, found, limit in (
        ("rows", rows, limits.ROWS),
        ("columns", columns, limits.COLUMNS),
        ("cells", rows * columns, limits.CELLS),
    ):
        if found > limit:
            raise InputError(
                f"{name} has over {limit:,} {what}, which is the limit. Delete what the config "
                "does not use, and any stray cells far from the table."
            )


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(65 + index % 26)


def column_index(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1])) - 1


def raw_text(cell: Any) -> str:
    """A cell as a spreadsheet shows it: whole numbers have no `.0`, and dates no midnight."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return f"{cell:.15G}"
    if isinstance(cell, datetime.date):
        return str(cell).removesuffix(" 00:00:00")
    return str(getattr(cell, "value", cell))  # an error such as #DIV/0! has a value


def cell_text(cell: Any) -> str:
    return tidy(raw_text(cell))
