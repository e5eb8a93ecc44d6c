"""A family's core, reducts and rules."""

from dataclasses import replace

import numpy as np

from appraisal.base.errors import InputError, some
from appraisal.fit.training import Training
from appraisal.maths.reducts import Reducts, find_reducts
from appraisal.maths.roughset import (
    dependency,
    discernibility_matrix,
    positive_region,
    significance,
    value_cores,
)
from appraisal.maths.rules import minimal_rules
from appraisal.maths.table import Flags, Table
from appraisal.records.model import RoughFit

READABLE_ROWS = 50
MOST_LISTED = 5_000  # reducts, and rules

# Letters need one reduct and no certain rule, so a run spends little on listing them all.
_REDUCT_BUDGET = 600_000_000
_RULE_BUDGET = 200_000_000


def fit_rough(training: Training) -> RoughFit | None:
    if not training.table.rows:
        return None
    certain = positive_region(training.table, training.table.attributes)
    table, kept = analysed_rows(training)
    reducts = find_reducts(table, _REDUCT_BUDGET)
    reduct = choose_reduct(training, table, reducts)
    rules, rules_complete = minimal_rules(table.project(reduct), _RULE_BUDGET)
    patterns = training.dominance_rules()
    top = len(training.grade_names) - 1
    matrix = cores = None
    if table.rows <= READABLE_ROWS:
        names = [training.row_names[i] for i in np.flatnonzero(kept)]
        entries = discernibility_matrix(table, table.rows)
        matrix = {f"{names[i]}-{names[j]}": each for (i, j), each in entries.items()}
        cores = dict(zip(names, _members(value_cores(table, reduct)), strict=True))
    return RoughFit(
        gamma=dependency(table, table.attributes),
        roughness=float((~certain).mean()),
        core=list(reducts.core),
        reducts=_members(reducts.members[:MOST_LISTED]),
        reducts_complete=reducts.complete and len(reducts.members) <= MOST_LISTED,
        reduct=reduct,
        significance=significance(table, reduct).tolist(),
        significance_overall=significance(table, table.attributes).tolist(),
        rules=[
            replace(r, conditions=tuple((reduct[a], v) for a, v in r.conditions))
            for r in rules[:MOST_LISTED]
        ],
        rules_complete=rules_complete and len(rules) <= MOST_LISTED,
        ordered_rules=patterns,
        reasons=training.reasons(
            (each.conditions, each.grade)
            for each in patterns
            if each.relation == "exactly" or each.grade in (0, top)
        ),
        discernibility=matrix,
        value_cores=cores,
    )


def analysed_rows(training: Training) -> tuple[Table, Flags]:
    table = training.table
    kept = positive_region(table, table.attributes) | (training.scheme.analysis.conflicts == "keep")
    return table.take(kept), kept


def choose_reduct(training: Training, table: Table, reducts: Reducts) -> list[int]:
    """The user's choice, once it is shown to be a reduct; else the shortest."""
    wanted = training.scheme.analysis.reduct
    if wanted is None:
        return list(reducts.best(np.array([s.actionable and s.scored for s in training.scales])))
    names = [scale.indicator for scale in training.scales]
    chosen = sorted({names.index(name) for name in wanted})
    keeps_region = dependency(table, chosen) == dependency(table, table.attributes)
    if keeps_region and significance(table, chosen)[chosen].all():
        return chosen
    options = [f"[{', '.join(names[a] for a in each)}]" for each in _members(reducts.members[:5])]
    raise InputError(
        f"config.yaml, `analysis.reduct`: [{', '.join(wanted)}] is not a reduct of the family "
        f"{training.family!r}. Remove the setting, or choose one such as {some(options)}."
    )


def _members(sets: Flags) -> list[list[int]]:
    return [np.flatnonzero(each).tolist() for each in sets]
