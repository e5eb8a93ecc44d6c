"""A tree as nested branches. Of a large one, the busiest."""

import heapq
from dataclasses import dataclass

from appraisal.assess.scoring import as_tree
from appraisal.records.model import Nodes, Scale
from appraisal.report.words import Words

_MOST_LEAVES = 24
_MOST_DEPTH = 6


@dataclass(frozen=True)
class Branch:
    indicator: str
    values: str
    counts: list[int]
    grade: int
    branches: list[Branch]
    is_folded: bool  # it has branches that are not given


def outline(nodes: Nodes, scales: list[Scale], words: Words) -> Branch:
    tree = as_tree(nodes)
    opened, leaves, waiting = set(), 1, [(0, 0, 0)]
    while waiting:
        _, node, depth = heapq.heappop(waiting)
        children = tree.branches[node]
        if (
            children
            and (not node or leaves + len(children) <= _MOST_LEAVES)
            and depth < _MOST_DEPTH
        ):
            opened.add(node)
            leaves += len(children) - 1
            for child in children:
                heapq.heappush(waiting, (-sum(nodes.counts[child]), child, depth + 1))
    paths = dict(tree.paths())

    def branch(node: int, a: int | None) -> Branch:
        condition = ("", "") if a is None else (
            scales[a].indicator, words.values(scales[a], dict(paths[node])[a])
        )  # fmt: skip
        below = [branch(n, nodes.attribute[node]) for n in tree.branches[node] if node in opened]
        is_folded = bool(tree.branches[node]) and not below
        return Branch(*condition, nodes.counts[node], int(tree.majority[node]), below, is_folded)

    return branch(0, None)
