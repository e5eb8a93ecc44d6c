"""The Python interface: reducts and ID3 on any data frame of nominal columns."""

import warnings
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from appraisal.maths import id3 as algorithm
from appraisal.maths.reducts import BUDGET, find_reducts
from appraisal.maths.table import Flags, Vocabulary, encode
from appraisal.maths.tree import Tree


class ReductList(list[tuple[Any, ...]]):
    """Reducts, shortest first. `complete` is false where the work budget stopped the search."""

    complete: bool


def reducts(frame: pd.DataFrame, decision: Any, budget: int = BUDGET) -> ReductList:
    """The minimal sets of columns that keep the positive region of the column `decision`.

    `budget` bounds the work; the default takes a few seconds at most. Where it runs out, the list
    holds some verified reducts, and a warning says so.
    """
    table, words = encode(frame, decision)
    found = find_reducts(table, budget)
    listed = ReductList(name_sets(found.members, list(words.attributes)))
    listed.complete = found.complete
    if not found.complete:
        warnings.warn(
            f"The list of reducts is incomplete: {len(listed)} were verified before the work "
            "budget ran out. Raise `budget`, or pass fewer columns.",
            stacklevel=2,
        )
    return listed


def name_sets(members: Flags, names: list[Any]) -> list[tuple[Any, ...]]:
    """Each row of flags as a tuple of names, joined from the names of each byte of flags."""
    sets: list[tuple[Any, ...]] = [()] * len(members)
    for start, octets in enumerate(np.packbits(members, axis=1, bitorder="little").T):
        parts = {
            octet: tuple(compress(names[8 * start :], (octet >> bit & 1 for bit in range(8))))
            for octet in np.unique(octets).tolist()
        }
        sets = [each + parts[octet] for each, octet in zip(sets, octets.tolist(), strict=True)]
    return sets


@dataclass(frozen=True)
class DecisionTree:
    tree: Tree
    words: Vocabulary

    @property
    def root(self) -> Any:
        """The column that is tested first, or None where the tree is one leaf."""
        return self.words.attributes[self.tree.attribute[0]] if len(self.tree.edges) else None

    @property
    def leaves(self) -> int:
        return self.tree.leaves

    def predict(self, frame: pd.DataFrame) -> pd.Series[Any]:
        """Each row's decision. A value that a node has not seen takes that node's majority."""
        codes = np.zeros((len(self.words.attributes), len(frame)), np.int64)
        for a in np.unique(self.tree.attribute[self.tree.attribute >= 0]).tolist():
            name, values = self.words.attributes[a], list(self.words.values[a])
            if name not in frame.columns:
                raise ValueError(f"The tree tests the column {name!r}, which the frame lacks.")
            places = {value: place for place, value in enumerate(values)}
            found, distinct = pd.factorize(frame[name])
            codes[a] = np.array([places.get(value, -1) for value in [*distinct, None]])[found]
        decisions = pd.Series(self.words.decisions).take(self.tree.predict(codes))
        return decisions.set_axis(frame.index)


def id3(frame: pd.DataFrame, decision: Any) -> DecisionTree:
    """The unpruned ID3 tree for the column `decision`. Ties go to the first column."""
    table, words = encode(frame, decision)
    return DecisionTree(algorithm.id3(table), words)
