"""The worked examples, through the real workflow. The expected values come from the articles."""

import json
import runpy

import pandas as pd
import pytest
from project import ROOT, SHARED, hashes, needs_shared

from appraisal.base.errors import InputError
from appraisal.mining.tables import mine
from appraisal.report.analysis import analysis

SALES_TREE = {
    "customer_satisfaction": {
        "A": "A",
        "B": {
            "department_orders": {"A": {"personal_sales": {"A": "A", "C": "B"}}, "B": "B", "C": "C"}
        },
        "C": "B",
        "D": "C",
    }
}


def near(expected):
    return pytest.approx(expected, abs=1e-6)


def answers(name):
    return json.loads((SHARED / "examples" / "expected.json").read_text())[name]


def test_the_sales_team_has_the_articles_tree(example):
    project = example("sales-team")
    assert project.analysis()["tree"] == SALES_TREE
    assert project.analysis()["entropy"] == pytest.approx(1.53, abs=0.005)
    assert all(row["grade"] == row["tree_grade"] for row in project.results().values())


def test_the_hr_evaluation_fuses_to_the_articles_weights(example):
    found = example("hr-evaluation").analysis()
    assert (found["core"], len(found["reducts"])) == (["knowledge"], 5)
    assert found["reduct"] == ["knowledge", "communication"]
    fused = dict.fromkeys(found["gains"], 0.05) | {"knowledge": 0.326923, "communication": 0.373077}
    assert found["weights"]["fused"] == near(fused)


def test_mine_prints_the_same_shapes(example):
    project = example("sales-team")
    rows = project.table("data/sales-team/sales_team.csv")
    table = project.folder.parent / "no-ids.csv"
    pd.DataFrame(rows).drop(columns="id").to_csv(table, index=False)
    mined = json.loads(project.command("mine", table, "--decision", "grade", "--json"))
    for key in ("gamma", "core", "reducts", "tree"):
        assert mined[key] == project.analysis()[key]
    assert "customer_satisfaction = D → C" in project.command("mine", table, "--decision", "Grade")
    assert "Did you mean 'grade'" in project.command("mine", table, "--decision", "grad", exits=2)


@needs_shared
def test_the_sales_team_matches_every_computed_answer(example):
    expected, project = answers("sales_team"), example("sales-team")
    found = project.analysis()
    assert (found["entropy"], found["gains"]) == (
        near(expected["entropy"]),
        near(expected["root_gains"]),
    )
    assert found["tree"] == expected["tree"]
    rows = pd.DataFrame(project.table("data/sales-team/sales_team.csv")).drop(columns="id")
    gains = mine(rows[rows["customer_satisfaction"] == "B"], "grade")["gains"]
    assert gains == near(expected["gains_where_customer_satisfaction_is_B"])


@needs_shared
def test_the_hr_evaluation_matches_every_computed_answer(example, tmp_path):
    expected, project = answers("hr_evaluation"), example("hr-evaluation").copy(tmp_path)
    found = project.analysis()
    for key in ("gamma", "roughness", "core", "discernibility", "significance_all_indicators"):
        assert found[key] == expected[key]
    assert sorted(found["reducts"]) == sorted(each["attributes"] for each in expected["reducts"])
    for reduct in expected["reducts"]:
        settings = {"prune": False, "conflicts": "set_aside", "guards": False}
        outcome = project.configure(analysis=settings | {"reduct": reduct["attributes"]}).outcome()
        found = analysis(outcome.config, outcome.model)["families"]["all"]
        assert found["significance"] == near(reduct["significance"])
        assert {k: w for k, w in found["weights"]["objective"].items() if w} == near(
            reduct["objective_weights"]
        )
        assert found["value_cores"] == reduct["value_cores"]
        rules = [{"if": rule["if"], "then": rule["then"]} for rule in found["rules"]]
        assert sorted(rules, key=str) == sorted(reduct["minimal_rules"], key=str)


def test_a_choice_that_is_no_reduct_is_refused_with_some_that_are(example, tmp_path):
    project = example("hr-evaluation").copy(tmp_path).configure(analysis={"reduct": ["school"]})
    with pytest.raises(InputError, match=r"not a reduct.*\[knowledge, communication\]"):
        project.outcome()


def test_the_company_is_what_its_script_makes(tmp_path):
    runpy.run_path(ROOT / "scripts" / "make_company.py")["write"](tmp_path)
    shipped = hashes(ROOT / "data" / "company")
    assert hashes(tmp_path) == {name: shipped[name] for name in ("2026Q3.csv", "2026Q4.csv")}


def test_the_scorecards_scores_are_its_sheets(example):
    project = example("scorecard")
    for row in project.table("data/scorecard/scorecard.csv"):
        passed = sum(float(row["总分"]) >= cut for cut in (70, 78, 88, 95))
        result, grade = project.results()[row["工号"]], "DCBAS"[passed * (row["一票否决"] == "否")]
        assert (result["score"], result["grade"]) == (row["总分"], grade)
    assert "安全责任事故" in project.letter("SL017")


def test_the_goals_example_lists_each_persons_own(example):
    project = example("goals")
    own = [row for row in project.table("data/goals/goals.csv") if row["Employee no."] == "G008"]
    assert all(
        f"{row['Goal']} {row['Weight']} {row['Actual']} {row['Target']}" in project.letter("G008")
        for row in own
    )
    assert project.results()["G060"]["status"] == "not rated"
