"""Values that come from several rows of one person: their months, or their raters."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from appraisal.base.errors import Remarks
from appraisal.base.text import tidy
from appraisal.ingest.tables.column import Column
from appraisal.ingest.tables.formats import Format
from appraisal.ingest.tables.numbers import Numbers
from appraisal.maths.table import Flags, Floats, Ints

Parse = Callable[[Column], Numbers]


@dataclass(frozen=True)
class Gathered:
    """Like a column, it has a value for each of `size` people, once it is read."""

    column: Column  # a cell for each row of the table
    owners: Ints  # and whose row that is
    size: int

    def moved(self, places: Ints, size: int) -> Self:
        """Each person goes to their place, and is dropped if that is -1."""
        kept = (owners := places[self.owners]) >= 0
        return replace(self if kept.all() else self.of_rows(kept), owners=owners[kept], size=size)

    def of_rows(self, rows: Flags) -> Self:
        return replace(self, column=self.column.take(rows))

    def take(self, people: Flags) -> Self:
        return self.moved(np.where(people, people.cumsum() - 1, -1), int(people.sum()))

    def without(self, words: set[str]) -> Self:
        """These, when folded, become blanks."""
        return replace(self, column=self.column.blanked(self.column.among(words)))

    def total(self, amounts: Floats | Flags) -> Floats:
        return np.bincount(self.owners, amounts, self.size).astype(np.float64)

    def read(self, parse: Parse, remarks: Remarks, blank: str | None) -> Numbers:
        """`blank` is `0`, `reweight`, or None where a gap must leave the whole value missing."""
        raise NotImplementedError

    def report(self, remarks: Remarks, wrong: Flags, fault: str, remedy: str) -> None:
        self.column.report(remarks, wrong[self.owners], fault, remedy)

    def origin(self) -> dict[str, Any]:
        """What `explain` shows of the cells."""
        return {"owners": self.owners.tolist(), "each": [origin_of(self.column)]}


def origin_of(column: Column) -> dict[str, Any]:
    origin = {
        "file": column.file,
        "column": column.letter,
        "name": column.name,
        "rows": column.rows.tolist(),
        "cells": column.cells.tolist(),
        "styles": column.styles.tolist() if column.styles.any() else [],
        "formats": {str(s): column.formats[s].as_json() for s in column.used_styles},
    }
    if column.parts is None:
        return origin
    sheets = [(each.file, each.letter) for each in column.origins]
    return origin | {"parts": column.parts.tolist(), "sheets": sheets}


def shown_cell(origin: dict[str, Any], row: int) -> str:
    """A cell as the sheet showed it. A release may hold only its value, which may be a number."""
    cell = origin["cells"][row]
    if styles := origin.get("styles"):
        return tidy(Format.parse(origin["formats"][str(styles[row])]).show(cell))
    if isinstance(cell, bool):
        return str(cell).upper()
    return f"{cell:.15G}" if isinstance(cell, float) else tidy(str("" if cell is None else cell))


def ratio(amounts: Floats, totals: Floats) -> Floats:
    """NaN where there is no total."""
    quotients: Floats = (amounts / np.where(totals > 0, totals, np.nan)).round(9)
    return quotients


@dataclass(frozen=True)
class Combined(Gathered):
    how: str  # mean or sum

    def read(self, parse: Parse, remarks: Remarks, blank: str | None) -> Numbers:
        read = parse(self.column)
        known = ~np.isnan(read.values)
        sums, counts = self.total(np.nan_to_num(read.values)), self.total(known)
        if self.how == "sum":
            return replace(read, values=np.where(counts > 0, sums.round(9), np.nan))
        rows = self.total(np.ones_like(known)) * (counts > 0) if blank == "0" else counts
        return replace(read, values=ratio(sums, rows))


@dataclass(frozen=True)
class Averaged(Numbers):
    counts: Ints | None = None  # how many raters each value is the mean of


@dataclass(frozen=True)
class Rated(Gathered):
    """No mean is given that fewer than `least` people are behind, or that weighs a few apart."""

    raters: Ints  # for each row, who gave it
    roles: Ints  # and as what
    shares: Floats  # each role's
    least: int

    def of_rows(self, rows: Flags) -> Self:
        return replace(super().of_rows(rows), raters=self.raters[rows], roles=self.roles[rows])

    def read(self, parse: Parse, remarks: Remarks, blank: str | None) -> Averaged:
        read = parse(self.column)
        rows = {"owner": self.owners, "rater": self.raters, "role": self.roles}
        answers = pd.DataFrame(rows | {"value": read.values}).dropna()
        # Someone who answered twice is one rater.
        voices = answers.groupby(["owner", "rater"], sort=False, as_index=False).agg(
            role=("role", "last"), value=("value", "mean")
        )
        shape = self.size, len(self.shares)
        cell = np.ravel_multi_index((voices["owner"].to_numpy(), voices["role"].to_numpy()), shape)
        counts = np.bincount(cell, minlength=shape[0] * shape[1]).reshape(shape)
        sums = np.bincount(cell, voices["value"], shape[0] * shape[1]).astype(float).reshape(shape)
        enough = counts.sum(axis=1) >= self.least
        values = np.where(enough, self._means(counts, sums), np.nan)
        return Averaged(values, read.unit, read.power, counts.sum(axis=1) * enough)

    def _means(self, counts: Ints, sums: Floats) -> Floats:
        """Roles with too few are pooled, with their shares. A pool with too few joins everyone."""
        apart = counts >= self.least
        pooled, pooled_sums = (np.where(apart, 0, each).sum(axis=1) for each in (counts, sums))
        pooled_share = (self.shares * ((counts > 0) & ~apart)).sum(axis=1)
        weighted = (self.shares * apart * sums / counts.clip(min=1)).sum(axis=1)
        weighted += pooled_share * pooled_sums / pooled.clip(min=1)
        by_shares = ratio(weighted, (self.shares * (counts > 0)).sum(axis=1))
        plain = ratio(sums.sum(axis=1), counts.sum(axis=1).astype(np.float64))
        return np.where((pooled > 0) & (pooled < self.least), plain, by_shares)

    def origin(self) -> dict[str, Any]:
        """Never a cell, since that is one person's answer."""
        return {"file": self.column.file, "column": self.column.letter, "raters": True}
