"""A tree that does not punish improvement: ID3 grown on the grades that a rising model gives.

Each row is copied with each level moved by one, so that the tree also meets the neighbours that an
improvement leads to.
"""

from collections.abc import Callable, Sequence

import numpy as np

from appraisal.maths.pruning import pruned_tree
from appraisal.maths.table import Flags, Ints, Table
from appraisal.maths.tree import LEAF, Tree

_MOST_CELLS = 150_000  # of the rows and their copies
_MOST_LEAVES = 2_000


def smoothed_tree(table: Table, ranks: Sequence[int], grade: Callable[[Ints], Ints]) -> Tree:
    """`ranks` are as for `pruned_tree`, and `grade` labels codes."""
    random, most = np.random.default_rng(0), _MOST_CELLS // len(ranks)
    rows = table.codes[:, random.permutation(table.rows)[: most // (1 + len(ranks))]]
    copies = [rows]
    for a in (a for a, rank in enumerate(ranks) if rank > 1):
        for move in (-1, 1):
            moved = rows[:, (rows[a] < ranks[a]) & np.isin(rows[a] + move, range(ranks[a]))]
            moved[a] += move
            copies.append(moved)
    codes = np.hstack(copies)
    relabelled = Table(codes, table.sizes, grade(codes), table.classes)
    return pruned_tree(relabelled, ranks, 1 + relabelled.rows // _MOST_LEAVES)


def punished(tree: Tree, codes: Ints, ranks: Sequence[int]) -> Flags:
    """Whether any improvement at all would lower each row's grade.

    A row is walked down every branch that its levels, or better ones, lead to.
    """
    grades, found = tree.predict(codes), np.zeros(codes.shape[1], np.bool_)
    paths, stack = dict(tree.paths()), [(0, np.arange(codes.shape[1]))]
    while stack:
        node, rows = stack.pop()
        if (a := int(tree.attribute[node])) == LEAF:
            found[rows] |= tree.majority[node] < grades[rows]
        for child in tree.branches[node]:
            values, own = dict(paths[child])[a], codes[a, rows]
            best = max((each for each in values if each < ranks[a]), default=-1)
            stack.append((child, rows[(own <= best) | np.isin(own, values)]))
    return found
