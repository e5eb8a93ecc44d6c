"""ID3, node by node, and windowing, round by round."""

from dataclasses import dataclass

import numpy as np

from appraisal.assess.scoring import as_tree
from appraisal.fit.training import Training
from appraisal.fit.trees import learner, least_leaf
from appraisal.maths import id3
from appraisal.maths.pruning import split_gains
from appraisal.maths.table import Ints
from appraisal.maths.tree import LEAF
from appraisal.records.model import TreeFit
from appraisal.report.words import Words

MOST_NODES, MOST_CANDIDATES, MOST_ROUNDS = 40, 12, 12
MOST_MEMBERS = 30
MOST_TRIED = 500  # rows that windowing is shown on, where it is not in use


@dataclass(frozen=True)
class Candidate:
    indicator: str
    parts: list[tuple[str, list[int]]]  # each value's grades
    conditional: float
    gain: float
    split_gain: float | None  # of the best split that a pruned tree allows
    is_chosen: bool


@dataclass(frozen=True)
class Node:
    number: int
    path: list[tuple[str, str]]
    members: str
    counts: list[int]
    entropy: float
    candidates: list[Candidate]
    grade: int
    children: list[int]


@dataclass(frozen=True)
class Round:
    size: int
    window: str
    leaves: int
    added: str


class TreeSteps:
    def __init__(self, training: Training, fit: TreeFit, words: Words) -> None:
        self.training, self.words, self.tree = training, words, as_tree(fit)
        self.settings, table = training.scheme.analysis, training.table
        self.names = np.array(training.row_names, object)
        self.tried = table.rows if self.settings.windowing else min(table.rows, MOST_TRIED)
        self._rounds = list(id3.rounds(table.take(np.arange(self.tried)), learner(training)))

    def _named(self, rows: Ints) -> str:
        return self.words.some(self.names[rows].tolist(), MOST_MEMBERS)

    @property
    def rounds(self) -> list[Round]:
        return [
            Round(
                int(window.sum()),
                self._named(window.nonzero()[0]),
                tree.leaves,
                self._named(wrong.nonzero()[0]),
            )
            for window, tree, wrong in self._rounds
        ]

    @property
    def nodes(self) -> list[Node]:
        """Those nearest the root."""
        tree, table, scales = self.tree, self.training.table, self.training.scales
        grown = self._rounds[-1].window if self.settings.windowing else np.ones(table.rows, bool)
        members, paths, found = {0: np.flatnonzero(grown)}, dict(tree.paths()), []
        for node in range(min(len(tree.attribute), MOST_NODES)):
            rows, a = members[node], int(tree.attribute[node])
            for child, values in tree.branches[node].items():
                members[child] = rows[np.isin(table.codes[a, rows], values)]
            counts = np.bincount(table.decisions[rows], minlength=table.classes)
            is_mixed = np.count_nonzero(counts) > 1
            found.append(Node(
                node + 1,
                [(scales[b].indicator, self.words.values(scales[b], v)) for b, v in paths[node]],
                self._named(rows),
                counts.tolist(),
                id3.entropy(table.take(rows)) if is_mixed else 0.0,
                self._candidates(rows, a) if is_mixed and (a != LEAF or not node) else [],
                int(tree.majority[node]),
                [child + 1 for child in tree.branches[node]],
            ))  # fmt: skip
        return found

    def _candidates(self, rows: Ints, chosen: int) -> list[Candidate]:
        training, table = self.training, self.training.table.take(rows)
        whole, gains, allowed = id3.entropy(table), id3.gains(table), None
        if self.settings.prune:
            allowed = split_gains(table, training.ranks, least_leaf(training))
        best = np.argsort(-(gains if allowed is None else allowed).round(9), kind="stable")
        found = []
        for a in sorted(best[:MOST_CANDIDATES].tolist()):
            scale, column = training.scales[a], table.codes[a]
            parts = [
                (
                    self.words.values(scale, [value]),
                    np.bincount(table.decisions[column == value], minlength=table.classes).tolist(),
                )
                for value in np.unique(column).tolist()
            ]
            split = None if allowed is None else float(allowed[a])
            left = max(whole - gains[a], 0)
            found.append(Candidate(scale.indicator, parts, left, gains[a], split, a == chosen))
        return found
