"""Positive region, dependency, significance, the discernibility matrix and value cores."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np

from appraisal.maths.table import Flags, Floats, Table


def positive_region(table: Table, attributes: Iterable[int]) -> Flags:
    """The rows whose decision is shared by every row that agrees with them on `attributes`."""
    blocks = table.blocks(attributes)
    witness = np.empty(table.rows, table.decisions.dtype)
    witness[blocks] = table.decisions
    mixed = np.zeros(table.rows, np.bool_)
    mixed[blocks[witness[blocks] != table.decisions]] = True
    return ~mixed[blocks]


def dependency(table: Table, attributes: Iterable[int]) -> float:
    """γ: the share of rows in the positive region."""
    return float(positive_region(table, attributes).mean()) if table.rows else 0.0


def significance(table: Table, attributes: Sequence[int]) -> Floats:
    """For each attribute of the table, the γ that `attributes` lose without it."""
    whole = dependency(table, attributes)
    losses = np.zeros(len(table.sizes))
    for a in attributes:
        losses[a] = whole - dependency(table, (b for b in attributes if b != a))
    return losses


def discernibility_matrix(table: Table, first: int) -> dict[tuple[int, int], list[int]]:
    """For each pair of the first rows that a reduct must tell apart, where they differ."""
    certain = positive_region(table, table.attributes)
    return {
        (i, j): np.flatnonzero(table.codes[:, i] != table.codes[:, j]).tolist()
        for i, j in combinations(range(first), 2)
        if certain[i] != certain[j] or (certain[i] and table.decisions[i] != table.decisions[j])
    }


def value_cores(table: Table, reduct: Sequence[int]) -> Flags:
    """Rows × attributes: the conditions within `reduct` whose removal makes the row conflict."""
    certain = positive_region(table, reduct)
    cores = np.zeros((table.rows, len(table.sizes)), np.bool_)
    for a in reduct:
        cores[:, a] = certain & ~positive_region(table, (b for b in reduct if b != a))
    return cores
