"""Places a tree's nodes for drawing, left to right. Of a large tree, the busiest branches."""

import heapq
from dataclasses import dataclass

from appraisal.assess.scoring import as_tree
from appraisal.i18n.phrases import phrasebook
from appraisal.records.model import Scale, TreeFit

_MOST_LEAVES = 24
_MOST_DEPTH = 5


@dataclass(frozen=True)
class Node:
    column: int
    row: float
    parent_row: float | None
    indicator: str
    values: str
    counts: list[int]
    grade: int
    folded: bool  # it has branches that are not drawn


def place_nodes(fit: TreeFit, scales: list[Scale]) -> list[Node]:
    tree, book = as_tree(fit), phrasebook("en")
    depth, opened, leaves, waiting = {0: 0}, set(), 1, [(0, 0)]
    while waiting:
        node = heapq.heappop(waiting)[1]
        children = tree.branches[node]
        fits = not node or leaves + len(children) - 1 <= _MOST_LEAVES
        if children and fits and depth[node] < _MOST_DEPTH:
            opened.add(node)
            leaves += len(children) - 1
            for child in children:
                depth[child] = depth[node] + 1
                heapq.heappush(waiting, (-sum(fit.counts[child]), child))
    paths = {node: dict(path) for node, path in tree.paths() if node in depth}
    rows: dict[int, float] = {n: i for i, n in enumerate(n for n in paths if n not in opened)}
    parents = {child: node for node in opened for child in tree.branches[node]}
    for node in sorted(opened, reverse=True):
        below = [rows[child] for child in tree.branches[node]]
        rows[node] = (min(below) + max(below)) / 2
    nodes = []
    for node, path in paths.items():
        parent_row, indicator, values = None, "Everyone rated", ""
        if node:
            parent_row, a = rows[parents[node]], fit.attribute[parents[node]]
            indicator, values = scales[a].indicator, book.branch(scales[a], path[a])
        folded = node not in opened and bool(tree.branches[node])
        counts, grade = fit.counts[node], int(tree.majority[node])
        nodes.append(
            Node(depth[node], rows[node], parent_row, indicator, values, counts, grade, folded)
        )
    return nodes
