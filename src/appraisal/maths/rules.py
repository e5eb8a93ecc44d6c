"""Minimal certain rules.

A rule for a decision must exclude every row with another decision, so its conditions hit, for each
such row, the conditions that the row fails. The minimal rules are the minimal hitting sets that
some row of the decision meets in full.
"""

from contextlib import suppress

import numpy as np

from appraisal.maths.bits import count, pack, unpack
from appraisal.maths.hitting_sets import Budget, OutOfBudget, search
from appraisal.maths.patterns import Rule
from appraisal.maths.roughset import positive_region
from appraisal.maths.table import Flags, Table

BUDGET = 2_000_000_000
_RULE_COST = 6_000
_MOST_CELLS = 200_000_000


def minimal_rules(table: Table, budget: int = BUDGET) -> tuple[list[Rule], bool]:
    """The minimal rules, best supported first, and whether `budget` sufficed to find them all."""
    certain = positive_region(table, table.attributes)
    decisions = np.unique(table.decisions[certain]).tolist()
    rules: list[Rule] = []
    finished = 0
    for done, decision in enumerate(decisions):
        share = Budget(budget // (len(decisions) - done))
        budget -= share.left
        with suppress(OutOfBudget):
            _add_rules(rules, table, decision, certain, share)
            finished += 1
        budget += max(share.left, 0)
    rules.sort(key=lambda r: (-r.support, len(r.conditions), r.grade, r.conditions))
    return rules, finished == len(decisions)


def _add_rules(
    rules: list[Rule], table: Table, decision: int, certain: Flags, budget: Budget
) -> None:
    own = table.decisions == decision
    examples, others = table.codes[:, own & certain], table.codes[:, ~own]
    conditions = [(a, v) for a in table.attributes for v in np.unique(examples[a]).tolist()]
    cells = len(conditions) * (table.rows + len(conditions))
    if cells > _MOST_CELLS:
        raise OutOfBudget
    budget.spend(cells // 8)
    attributes, values = np.array(conditions, np.int32).reshape(-1, 2).T
    covers = pack(examples[attributes] == values[:, None])
    fails = (others[attributes] != values[:, None]).T
    if not len(fails):
        rules.append(Rule((), decision, table.rows, 1.0))
        return
    size = int(own.sum())
    for sets, met in search(fails, budget, covers):
        members = np.nonzero(unpack(sets, len(conditions)))[1].reshape(len(sets), -1)
        for chosen, support in zip(members.tolist(), count(met).tolist(), strict=True):
            found = tuple(conditions[c] for c in chosen)
            rules.append(Rule(found, decision, support, support / size))
        budget.spend(_RULE_COST * len(sets))
