"""A fitted decision tree, and how it classifies. `id3` grows one."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from appraisal.maths.table import Ints

LEAF = -1

Path = tuple[tuple[int, tuple[int, ...]], ...]  # each test passed: (attribute, accepted values)


@dataclass(frozen=True)
class Tree:
    """Nodes are numbered from the root, 0, with parents before their children.

    `edges` has a row (parent, value, child) for each value that leads on, sorted. Several values
    may share a child. A row whose value has no edge stops, and takes that node's majority.
    """

    attribute: Ints  # for each node, what it tests, or LEAF
    counts: Ints  # nodes × classes
    edges: Ints

    @cached_property
    def majority(self) -> Ints:
        majority: Ints = self.counts.argmax(axis=1)
        return majority

    @property
    def leaves(self) -> int:
        return int((self.attribute == LEAF).sum())

    def stops(self, codes: Ints) -> Ints:
        """The node where each row ends. `codes` is attributes × rows; negative means unseen."""
        nodes = np.zeros(codes.shape[1], np.int64)
        keys = self.edges[:, 0] << 32 | self.edges[:, 1]
        moving = np.arange(len(nodes))
        while len(moving := moving[self.attribute[nodes[moving]] != LEAF]):
            wanted = nodes[moving] << 32 | codes[self.attribute[nodes[moving]], moving]
            edge = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
            found = keys[edge] == wanted
            moving = moving[found]
            nodes[moving] = self.edges[edge[found], 2]
        return nodes

    def predict(self, codes: Ints) -> Ints:
        return self.majority[self.stops(codes)]

    @cached_property
    def branches(self) -> list[dict[int, list[int]]]:
        """For each node, its children and the values that lead to them."""
        branches: list[dict[int, list[int]]] = [{} for _ in self.attribute]
        for parent, value, child in self.edges.tolist():
            branches[parent].setdefault(child, []).append(value)
        return branches

    def paths(self) -> Iterator[tuple[int, Path]]:
        """Every node, depth first, with the values of each attribute that reach it."""
        stack: list[tuple[int, dict[int, tuple[int, ...]]]] = [(0, {})]
        while stack:
            node, tests = stack.pop()
            yield node, tuple(tests.items())
            a = int(self.attribute[node])
            for child, values in reversed(self.branches[node].items()):
                accepted = tuple(v for v in values if v in tests.get(a, values))
                stack.append((child, {**tests, a: accepted}))

    def cut(self, nodes: Ints) -> Tree:
        """The tree with `nodes` made leaves."""
        attribute = self.attribute.copy()
        attribute[nodes] = LEAF
        kept = np.arange(len(attribute)) == 0
        for parent, _, child in self.edges.tolist():
            kept[child] = kept[parent] and attribute[parent] != LEAF
        number = kept.cumsum() - 1
        edges = self.edges[kept[self.edges[:, 2]]]
        edges[:, [0, 2]] = number[edges[:, [0, 2]]]
        return Tree(attribute[kept], self.counts[kept], edges)
