"""The article's advice: the fewest levels to gain for which the tree gives a higher grade.

Only known levels of scored, actionable indicators move, and only upwards.
"""

from collections.abc import Sequence

import numpy as np

from appraisal.assess.scoring import tree_codes
from appraisal.maths.table import Ints
from appraisal.maths.tree import LEAF, Tree
from appraisal.records.model import Scale

_NEVER = 10_000


def by_tree(scales: Sequence[Scale], tree: Tree, levels: Ints) -> Ints:
    """The improved levels, which equal the given ones where no leaf is better.

    Everyone is walked down every branch that they could reach, and keeps the cheapest better leaf.
    The cost of a path only grows, so a walk ends once it costs as much as the best found. Trying
    small limits first settles most people before the costly branches are opened.
    """
    codes = tree_codes(scales, levels)
    grades, improved = tree.predict(codes), levels.copy()
    best = np.full(len(grades), _NEVER)
    standing: list[Ints] = [np.zeros(scale.size + 1, np.int64) for scale in scales]
    for limit in (1, 2, 4, _NEVER - 1):
        people = np.flatnonzero((best == _NEVER) & (grades < tree.majority.max()))
        everything = [frozenset(range(scale.size + 1)) for scale in scales]
        stack = [(0, False, people, np.zeros(len(people), np.int64), everything, standing)]
        while stack:
            node, stopped, people, cost, allowed, steps = stack.pop()
            hopeful = (cost <= limit) & (cost < best[people])
            people, cost = people[hopeful], cost[hopeful]
            if not len(people):
                continue
            a = int(tree.attribute[node])
            if stopped or a == LEAF:
                better = grades[people] < tree.majority[node]
                people = people[better]
                best[people] = cost[better]
                gained = [each[column[people]] for each, column in zip(steps, codes, strict=True)]
                improved[:, people] = levels[:, people] + gained
                continue
            unseen = allowed[a].difference(*tree.branches[node].values())
            for child, values in reversed([*tree.branches[node].items(), (node, list(unseen))]):
                accepted = allowed[a].intersection(values)
                new, now = _steps_to(scales[a], accepted), codes[a, people]
                stack.append((
                    child, child == node, people, cost - steps[a][now] + new[now],
                    [*allowed[:a], accepted, *allowed[a + 1 :]], [*steps[:a], new, *steps[a + 1 :]],
                ))  # fmt: skip
    return improved


def _steps_to(scale: Scale, accepted: frozenset[int]) -> Ints:
    """For each value, with "missing" last, the levels to gain to be among those accepted."""
    steps = [0 if value in accepted else _NEVER for value in range(scale.size + 1)]
    if scale.scored and scale.actionable:
        for level in reversed(range(scale.size - 1)):
            steps[level] = min(steps[level], steps[level + 1] + 1)
    return np.array(steps)
