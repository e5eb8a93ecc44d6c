"""The JSON shapes of trees and rules, shared by `analysis.json` and `appraisal mine`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from appraisal.base.text import plain
from appraisal.maths.tree import LEAF, Tree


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
