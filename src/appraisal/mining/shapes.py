"""The JSON shapes of trees and rules, shared by `analysis.json` and `appraisal mine`."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from appraisal.maths.tree import LEAF, Tree


@lru_cache(4096)
def plain(value: str) -> str | int:
    """Whole numbers become JSON numbers, where that loses nothing."""
    return int(value) if re.fullmatch(r"0|-?[1-9][0-9]{0,8}", value) else value


def rule_shape(
    conditions: Mapping[str, str], decision: str, support: int, coverage: float
) -> dict[str, Any]:
    return {
        "if": {name: plain(value) for name, value in conditions.items()},
        "then": plain(decision),
        "support": support,
        "coverage": coverage,
        "confidence": 1.0,
    }


def nested_tree(
    tree: Tree,
    names: Sequence[str],
    branch: Callable[[int, Sequence[int]], str],
    decisions: Sequence[str],
) -> Any:
    """A leaf is its decision, and a test is {attribute: {value: subtree}}."""
    nodes: list[Any] = [plain(decisions[majority]) for majority in tree.majority.tolist()]
    paths = dict(tree.paths())
    for node, a in reversed(list(enumerate(tree.attribute.tolist()))):
        if a != LEAF:
            children = {
                branch(a, dict(paths[child])[a]): nodes[child] for child in tree.branches[node]
            }
            nodes[node] = {names[a]: children}
    return nodes[0]
