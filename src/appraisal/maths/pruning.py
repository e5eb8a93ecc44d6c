"""The default tree: ID3 with C4.5's remedies for noisy grades and many-valued attributes.

An ordered attribute splits at one level, into "below" and "at least", so that its many values
give it no advantage. An unordered one keeps a branch for each value, and its gain is shared over
the bits that the split takes. Every branch holds a least number of rows. A subtree stays only if
it lowers a pessimistic estimate of the error.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from appraisal.maths.id3 import first_best, grow, information
from appraisal.maths.table import Floats, Ints, Table
from appraisal.maths.tree import LEAF, Tree

_Z = 0.2533  # the normal quantile for a confidence of 40 %; C4.5's 25 % cuts real structure away
_NO_BRANCH = -1
_BATCH_CELLS = 100_000


def pruned_tree(table: Table, ranks: Sequence[int], least_leaf: int) -> Tree:
    """Attribute `a` has `ranks[a]` values in order, or none if 0; a further value is "missing"."""
    return prune(grow(table, partial(_split, ranks, least_leaf)))


def split_gains(table: Table, ranks: Sequence[int], least_leaf: int) -> Floats:
    """What each attribute's best split of these rows would gain."""
    counts = np.bincount(table.decisions, minlength=table.classes)[None]
    return _options(ranks, least_leaf, table, np.zeros(table.rows, np.int64), counts)[0][:, 0]


def _split(
    ranks: Sequence[int], least: int, table: Table, nodes: Ints, counts: Ints
) -> tuple[Ints, Ints]:
    merits, groups = _options(ranks, least, table, nodes, counts)
    chosen = first_best(merits)
    return chosen, groups[chosen, np.arange(len(counts))]


def _options(
    ranks: Sequence[int], least: int, table: Table, nodes: Ints, counts: Ints
) -> tuple[Floats, Ints]:
    """For attributes × nodes, the merit of the best split, and each value's branch in it."""
    merits = np.zeros((len(ranks), len(counts)))
    groups = np.full((*merits.shape, max(table.sizes, default=1)), _NO_BRANCH, np.int16)
    # Attributes of one size are counted together, as if each had nodes of its own.
    together = max(1, _BATCH_CELLS // max(table.rows, counts.size * groups.shape[2]))
    for size, rank in {kind for kind in zip(table.sizes, ranks, strict=True) if kind[1] != 1}:
        alike = [a for a in table.attributes if (table.sizes[a], ranks[a]) == (size, rank)]
        for some in (alike[i : i + together] for i in range(0, len(alike), together)):
            own = nodes + len(counts) * np.arange(len(some))[:, None]
            cells = (own * size + table.codes[some]) * table.classes + table.decisions
            flat = np.bincount(cells.ravel(), minlength=len(some) * counts.size * size)
            cube = flat.reshape(-1, size, table.classes)
            merit, group = _threshold(cube, rank, least) if rank else _multiway(cube, least)
            merits[some] = merit.reshape(len(some), -1)
            groups[some, :, :size] = group.reshape(len(some), -1, size)
    return merits, groups


def _threshold(cube: Ints, ranks: int, least: int) -> tuple[Floats, Ints]:
    """For nodes × values × classes, the best cut. Missing values join the larger side."""
    known, missing = cube[:, :ranks], cube[:, ranks:].sum(axis=1)
    below = known.cumsum(axis=1)[:, :-1]
    above = known.sum(axis=1, keepdims=True) - below
    gain = information(known.sum(axis=1))[:, None] - information(below) - information(above)
    gain[np.minimum(below.sum(axis=2), above.sum(axis=2)) < least] = 0
    cut, nodes = gain.round(8).argmax(axis=1), np.arange(len(cube))
    groups = (np.arange(cube.shape[1]) > cut[:, None]).astype(np.int16)
    larger = above[nodes, cut].sum(axis=1) > below[nodes, cut].sum(axis=1)
    groups[:, ranks:] = np.where(missing.any(axis=1), larger, _NO_BRANCH)[:, None]
    return gain[nodes, cut] / cube.sum(axis=(1, 2)), groups


def _multiway(cube: Ints, least: int) -> tuple[Floats, Ints]:
    """A branch for each value. Values with too few rows share the largest one's."""
    sizes, nodes = cube.sum(axis=2), np.arange(len(cube))
    rare = sizes < least
    groups = np.where(rare, sizes.argmax(axis=1)[:, None], np.arange(cube.shape[1]))
    merged = np.zeros_like(cube)
    np.add.at(merged, (nodes[:, None], groups), cube)
    rows, branches = sizes.sum(axis=1), merged.sum(axis=2)
    gain = information(cube.sum(axis=1)) - information(merged).sum(axis=1)
    # Chance alone gains about half a nat for each degree of freedom.
    freedom = (np.count_nonzero(branches, axis=1) - 1) * (cube.shape[2] - 1)
    gain = (gain - freedom / (2 * np.log(2))).clip(min=0)
    return gain / np.maximum(information(branches), rows), np.where(sizes, groups, _NO_BRANCH)


def prune(tree: Tree) -> Tree:
    """Make a leaf of each node whose subtree is not expected to err less."""
    rows = tree.counts.sum(axis=1)
    rate = ((rows - tree.counts.max(axis=1) + 0.5) / rows).clip(max=1)
    spread = _Z * np.sqrt(rate * (1 - rate) / rows + (_Z / rows) ** 2 / 4)
    errors = rows * (rate + _Z**2 / (2 * rows) + spread) / (1 + _Z**2 / rows)
    leaves = []
    for node in np.flatnonzero(tree.attribute != LEAF)[::-1].tolist():
        split = sum(errors[child] for child in tree.branches[node])
        if split < errors[node] - 0.1:
            errors[node] = split
        else:
            leaves.append(node)
    return tree.cut(np.array(leaves, np.int64))
