"""The decision table that every algorithm works on, and exact grouping of its rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

MISSING = -1


@dataclass(frozen=True)
class Table:
    """Rows coded as small whole numbers.

    `codes[a]` is the column of attribute `a`, with values below `sizes[a]`, and `decisions` holds
    values below `classes`.
    """

    codes: Ints
    sizes: tuple[int, ...]
    decisions: Ints
    classes: int

    @property
    def rows(self) -> int:
        return len(self.decisions)

    @property
    def attributes(self) -> range:
        return range(len(self.sizes))

    def take(self, rows: Ints | Flags) -> Table:
        """The table of the given rows."""
        rows = np.flatnonzero(rows) if rows.dtype == np.bool_ else rows.astype(np.intp)
        codes = self.codes.take(rows, axis=1)
        return Table(codes, self.sizes, self.decisions[rows], self.classes)

    def project(self, attributes: Sequence[int]) -> Table:
        """The table of the given attributes."""
        sizes = tuple(self.sizes[a] for a in attributes)
        return Table(self.codes[list(attributes)], sizes, self.decisions, self.classes)

    def keys(self, attributes: Iterable[int]) -> NDArray[np.int64]:
        """One number for each row, equal exactly where rows agree on `attributes`."""
        keys, bound = np.zeros(self.rows, np.int64), 1
        for a in attributes:
            if bound * self.sizes[a] >= 1 << 63:
                keys, bound = pd.factorize(keys)[0].astype(np.int64), self.rows
            keys *= self.sizes[a]
            keys += self.codes[a]
            bound *= self.sizes[a]
        return keys

    def blocks(self, attributes: Iterable[int]) -> Ints:
        """Each row's indiscernibility class under `attributes`, numbered by first appearance."""
        return pd.factorize(self.keys(attributes))[0]


@dataclass(frozen=True)
class Vocabulary:
    """What a table's numbers stand for."""

    attributes: Sequence[Any]
    values: Sequence[Sequence[Any]]
    decisions: Sequence[Any]


def stack(columns: Sequence[Ints], sizes: Sequence[int], rows: int) -> Ints:
    """Columns as one array of the narrowest signed type that holds them."""
    kind = np.min_scalar_type(-max(sizes, default=1) - 1)
    return np.array(columns, dtype=kind).reshape(len(columns), rows)


def encode(frame: pd.DataFrame, decision: Any) -> tuple[Table, Vocabulary]:
    """Code a nominal table. A missing condition is a value like any other."""
    if not frame.columns.is_unique:
        twice = frame.columns[frame.columns.duplicated()][0]
        raise ValueError(f"Two columns are named {twice!r}. Rename one.")
    if decision not in frame.columns:
        raise ValueError(f"There is no column {decision!r}. The columns are {list(frame.columns)}.")
    if not len(frame):
        raise ValueError("The table has no rows.")
    decisions, classes = pd.factorize(frame[decision], sort=True)
    if decisions.min() < 0:
        row = frame.index[decisions.argmin()]
        raise ValueError(f"Row {row} has no value for {decision!r}. Fill it in, or drop the row.")
    names = [name for name in frame.columns if name != decision]
    columns = [_code(frame[name]) for name in names]
    values = [column[1] for column in columns]
    sizes = tuple(map(len, values))
    codes = stack([column[0] for column in columns], sizes, len(frame))
    table = Table(codes, sizes, decisions, len(classes))
    return table, Vocabulary(names, values, classes.tolist())


def _code(column: pd.Series[Any]) -> tuple[Ints, list[Any]]:
    codes, distinct = pd.factorize(np.asarray(column), size_hint=64)
    values: list[Any] = distinct.tolist()
    if codes.min() < 0:
        codes[codes < 0] = len(values)
        values.append(None)
    return codes, values
