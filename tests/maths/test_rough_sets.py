import json

import numpy as np
import pandas as pd
import pytest
import twins
from hypothesis import given, settings
from project import SHARED, needs_shared

import appraisal
from appraisal.maths import reducts as algorithm
from appraisal.maths.discretise import mdl
from appraisal.maths.roughset import dependency, positive_region, significance
from appraisal.maths.rules import minimal_rules
from appraisal.maths.table import encode
from appraisal.mining.tables import mine

TABLES = SHARED / "data" / "tables"
EXPECTED = json.loads((TABLES / "expected.json").read_text()) if TABLES.is_dir() else {}


def public_table(name):
    frame = pd.read_csv(TABLES / f"{name}.csv", dtype=str, keep_default_na=False)
    return frame, frame.columns[-1]


def is_reduct(table, columns):
    whole = dependency(table, table.attributes)
    return dependency(table, columns) == whole and significance(table, columns)[columns].all()


@given(twins.tables())
@settings(max_examples=250)
def test_reducts_are_those_found_by_trying_every_subset(rows):
    assert appraisal.reducts(twins.frame(rows), "d") == twins.reducts(rows)


@given(twins.tables(most_rows=25, most_columns=8))
def test_the_search_for_wide_tables_agrees_too(rows):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(algorithm, "LATTICE_VERTICES", 0)
        assert appraisal.reducts(twins.frame(rows), "d") == twins.reducts(rows)


def test_sampled_pairs_are_refined_until_every_reduct_is_proven():
    data = np.random.default_rng(0).integers(4, size=(3000, 15))
    data[:, -1] = (data[:, 0] + data[:, 1] * data[:, 2]) % 3
    frame = twins.frame(data.tolist())
    frame[12], frame[13] = (frame[0] + frame[3]) % 4, frame[1]
    frame = frame[[0, 1, 2, 3, 4, 5, 12, 13, "d"]]
    columns = list(frame.columns[:-1])
    enough = [
        s for s in twins.subsets(columns)[1:] if frame.groupby(list(s))["d"].nunique().max() == 1
    ]
    assert appraisal.reducts(frame, "d") == twins.minimal(enough)


@given(twins.tables())
def test_the_positive_region_and_the_core_follow_their_definitions(rows):
    table, _ = encode(twins.frame(rows), "d")
    assert positive_region(table, [0]).tolist() == twins.positive_region(rows, [0])
    core = set.intersection(*map(set, twins.reducts(rows)))
    assert set(algorithm.find_reducts(table).core) == core


@given(twins.tables())
@settings(max_examples=200)
def test_minimal_rules_are_those_found_row_by_row(rows):
    table, words = encode(twins.frame(rows), "d")
    rules, complete = minimal_rules(table)
    found = {
        (
            tuple((a, words.values[a][v]) for a, v in rule.conditions),
            words.decisions[rule.grade],
        ): rule
        for rule in rules
    }
    assert complete and len(found) == len(rules) and set(found) == twins.minimal_rules(rows)
    for (conditions, decision), rule in found.items():
        assert rule.support == sum(all(row[a] == v for a, v in conditions) for row in rows)
        assert rule.coverage == rule.support / sum(row[-1] == decision for row in rows)


def test_where_every_row_conflicts_the_only_reduct_is_empty():
    assert appraisal.reducts(twins.frame([(0, 1, 0), (0, 1, 1)]), "d") == [()]


def test_a_spent_budget_gives_true_reducts_and_says_that_there_are_more():
    frame = twins.frame(np.random.default_rng(1).integers(3, size=(400, 41)).tolist())
    with pytest.warns(UserWarning, match="incomplete"):
        found, again = (appraisal.reducts(frame, "d", budget=10**7) for _ in range(2))
    table, _ = encode(frame, "d")
    assert found and found == again and not found.complete
    assert all(is_reduct(table, list(each)) for each in found)
    rules, complete = minimal_rules(table, budget=10**8)
    assert rules and not complete


@needs_shared
@pytest.mark.parametrize("name", [name for name, each in EXPECTED.items() if "gamma" in each])
def test_public_tables_match_the_published_answers(name):
    expected, (frame, decision) = EXPECTED[name], public_table(name)
    mined, tree = mine(frame, decision), appraisal.id3(frame, decision)
    assert mined["gamma"] == pytest.approx(expected["gamma"])
    assert mined["significance"] == pytest.approx(expected["significance"])
    assert mined["core"] == expected["core"]
    assert (tree.root, tree.leaves) == (expected["id3_root"], expected["id3_leaves"])
    assert mined["gains"][tree.root] == pytest.approx(expected["id3_root_gain"])
    assert mined["reducts_complete"] == ("n_reducts" in expected)
    if "n_reducts" in expected:
        assert len(mined["reducts"]) == expected["n_reducts"]
        assert set(map(frozenset, mined["reducts"])) == set(map(frozenset, expected["reducts"]))
    else:
        table, _ = encode(frame, decision)
        assert all(is_reduct(table, list(map(frame.columns.get_loc, r))) for r in mined["reducts"])
    if "n_minimal_rules" in expected:
        assert (len(mined["rules"]), mined["rules_complete"]) == (expected["n_minimal_rules"], True)


@needs_shared
@pytest.mark.parametrize("name", ["iris", "wine"])
def test_mdl_cuts_match_the_published_ones(name):
    frame, decision = public_table(name)
    for column, cuts in EXPECTED[name]["mdl_cuts"].items():
        found = mdl(frame[column].to_numpy(float), pd.factorize(frame[decision])[0])
        assert found == pytest.approx(cuts)
