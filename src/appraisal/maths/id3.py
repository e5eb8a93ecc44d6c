"""Entropy, gain, and ID3 as Quinlan gave it, with and without windowing.

Trees grow a whole depth at a time. n × H(decision | split) is a sum over rows of
log2(rows with this value ÷ rows with this value and decision), so two counts for each attribute
give the gains of every open node at once.
"""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from appraisal.maths.table import Flags, Floats, Ints, Table
from appraisal.maths.tree import LEAF, Tree

LEAST_GAIN = 1e-6
TIE = 1e-11

# Given the open rows, their nodes and the nodes' class counts, a splitter chooses each node's
# attribute (or LEAF), and may return nodes × values branch numbers that group values together.
Splitter = Callable[[Table, Ints, Ints], tuple[Ints, Ints | None]]
Learner = Callable[[Table], Tree]


def information(counts: NDArray[Any]) -> Floats:
    """n × entropy in bits, for class counts on the last axis."""
    total = counts.sum(axis=-1)
    parts = (counts * np.log2(np.maximum(counts, 1))).sum(axis=-1)
    bits: Floats = total * np.log2(np.maximum(total, 1)) - parts
    return bits


def entropy(table: Table) -> float:
    return float(information(np.bincount(table.decisions)) / table.rows)


def gains(table: Table) -> Floats:
    """Each attribute's mutual information with the decision."""
    counts = np.bincount(table.decisions, minlength=table.classes)[None]
    return _gains(table, np.zeros(table.rows, np.int64), counts)[:, 0].clip(min=0)


def _gains(table: Table, nodes: Ints, counts: Ints) -> Floats:
    """Attributes × nodes."""
    logs = np.log2(np.arange(table.rows + 1).clip(min=1))
    classes = nodes * table.classes + table.decisions
    remaining = np.empty((len(table.sizes), len(counts)))
    for a, size in enumerate(table.sizes):
        if counts.size * size <= 2 * table.rows:
            cells = np.bincount(classes * size + table.codes[a], minlength=counts.size * size)
            cube = cells.reshape(len(counts), table.classes, size)
            values = np.einsum("nkv->nv", cube)
            remaining[a] = np.einsum("nv,nv->n", values, logs[values])
            remaining[a] -= np.einsum("nkv,nkv->n", cube, logs[cube])
        else:
            by_value = logs[_peers(nodes * size + table.codes[a])]
            by_both = logs[_peers(classes * size + table.codes[a])]
            remaining[a] = np.bincount(nodes, by_value - by_both, len(counts))
    result: Floats = (information(counts) - remaining) / counts.sum(axis=1)
    return result


def _peers(keys: Ints) -> Ints:
    """For each key, how often it occurs."""
    if keys.max() > 16 * len(keys):
        keys = pd.factorize(keys)[0]
    return np.bincount(keys)[keys]


def first_best(merits: Floats) -> Ints:
    """For attributes × nodes, the first attribute of greatest merit, or LEAF if none has any."""
    best = merits.max(axis=0, initial=0)
    if not len(merits):
        return np.full(len(best), LEAF)
    return np.where(best < LEAST_GAIN, LEAF, (merits >= best - TIE).argmax(axis=0))


def grow(table: Table, splitter: Splitter) -> Tree:
    """Split every impure node as `splitter` says, until none is left."""
    width, classes = max(table.sizes, default=1), table.classes
    attributes, all_counts, edges = [], [], [np.zeros((0, 3), np.int64)]
    nodes: Ints = np.zeros(table.rows, np.int64)
    first, number = 0, 1
    while number:
        cells = np.bincount(nodes * classes + table.decisions, minlength=number * classes)
        counts = cells.reshape(number, classes)
        attribute = np.full(number, LEAF)
        attributes.append(attribute)
        all_counts.append(counts)
        impure = np.count_nonzero(counts, axis=1) > 1
        if not impure.any():
            break
        opened = np.flatnonzero(impure)
        table, nodes = table.take(impure[nodes]), (impure.cumsum() - 1)[nodes[impure[nodes]]]
        chosen, groups = splitter(table, nodes, counts[opened])
        attribute[opened] = chosen
        going = chosen[nodes] != LEAF
        table, nodes = table.take(going), nodes[going]
        values = table.codes[chosen[nodes], np.arange(table.rows)]
        branch = values if groups is None else groups[nodes, values]
        children, nodes = np.unique(nodes * width + branch, return_inverse=True)
        parent, value = np.divmod(children, width)
        child = np.arange(len(children))
        if groups is not None:
            child, value = np.nonzero(groups[parent] == value[:, None])
            parent = parent[child]
        edges.append(np.column_stack([first + opened[parent], value, first + number + child]))
        first, number = first + number, len(children)
    links = np.concatenate(edges)
    order = np.argsort(links[:, 0] * width + links[:, 1], kind="stable")
    return Tree(np.concatenate(attributes), np.concatenate(all_counts), links[order])


def id3(table: Table) -> Tree:
    """The unpruned tree, with one branch for each value. Ties go to the first attribute."""
    return grow(table, lambda rows, nodes, counts: (first_best(_gains(rows, nodes, counts)), None))


def windowing(table: Table, learn: Learner) -> Tree:
    """Learn from a window of the rows, and add those that are misclassified until none is."""
    return deque(rounds(table, learn), maxlen=1)[0].tree


class Round(NamedTuple):
    window: Flags
    tree: Tree
    wrong: Flags  # outside the window


def rounds(table: Table, learn: Learner) -> Iterator[Round]:
    order = np.random.default_rng(0).permutation(table.rows)
    window = np.zeros(table.rows, np.bool_)
    window[order[: table.rows // 5]] = True
    window[order[np.unique(table.decisions[order], return_index=True)[1]]] = True
    while True:
        tree = learn(table.take(window))
        wrong = ~window & (tree.predict(table.codes) != table.decisions)
        yield Round(window, tree, wrong)
        if not wrong.any():
            return
        window = window | wrong
