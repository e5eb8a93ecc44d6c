from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from project import SHARED, needs_shared, staff

from appraisal.assess import climbing, scoring
from appraisal.base.errors import InputError
from appraisal.maths.id3 import id3
from appraisal.maths.pruning import pruned_tree
from appraisal.maths.table import MISSING, Table
from appraisal.records.model import Scale

THREE = {name: {"levels": [1, 2, 3]} for name in "xyz"}


def rows_of(*values):
    return [
        {"id": f"E{n}", **dict(zip("xyz", row, strict=True)), "rating": "B"}
        for n, row in enumerate(values)
    ]


def test_a_missing_value_is_left_out_and_is_not_a_zero(project):
    project.start(rows_of((3, 3, "N/A"), (3, 3, 1), (3, "", "")), indicators=THREE)
    project.configure(letter={"show": {"score": True}})
    assert project.outcome().people["score"].tolist() == [1000, 667, scoring.NO_SCORE]
    assert "Left out, as there is no result: Z." in project.html()["E0"]
    assert "There is no score" in project.html()["E2"]


@pytest.mark.parametrize("weights", [(98.5, 0.75, 0.75), (33.33, 33.33, 33.33)])
def test_weights_are_relative(project, weights):
    indicators = {name: THREE[name] | {"weight": w} for name, w in zip("xyz", weights, strict=True)}
    model = project.start(rows_of((1, 2, 3)), indicators=indicators).outcome().model["all"]
    assert model.weighting.fused == pytest.approx([w / sum(weights) for w in weights])


def test_a_printed_score_never_contradicts_its_grade(project):
    weights = {"x": 89.996, "y": 10.004, "z": 0}
    indicators = {name: THREE[name] | {"weight": weight} for name, weight in weights.items()}
    project.start(
        rows_of((3, 1, 1)), indicators=indicators, grading="computed", thresholds={"B": 50, "A": 90}
    )
    letter = project.html()["E0"]
    assert "Your score is 90.0. Grade A is given for a score of at least 90." in letter
    assert "calculated from your results" in letter and ">Z<" not in letter


def test_mostly_zero_accidents_make_zero_the_best_level(project):
    rows = [row | {"accidents": max(n - 40, 0)} for n, row in enumerate(staff(50))]
    _, people = project.start(rows, indicators={"accidents": {"better": "lower"}}).markup()
    assert (people["E001"].values, people["E001"].score) == ([0], 1000)
    assert 750 < people["E042"].score < 950 and people["E050"].score == 0


def test_someone_who_is_not_rated_has_no_part_in_the_model(project):
    before = project.start(staff(60)).outcome()
    joiner = staff(1)[0] | {"id": "NEW", "sales": 99999, "rating": ""}
    after = project.start([*staff(60), joiner]).outcome()
    assert after.model == before.model
    assert after.people.iloc[-1][["status", "letter"]].tolist() == ["not rated", ""]


def test_computed_grades_are_learned_from_history(project):
    project.write_table(staff(300, seed=1), "2026Q3.csv")
    rows = [{key: value for key, value in row.items() if key != "rating"} for row in staff(100)]
    settings = {"columns": {"id": "id", "rating": "rating"}, "history": ["2026Q3.csv"]}
    people = project.start(rows, grading="computed", **settings).outcome().people
    assert set(people["grade_source"]) == {"computed"}
    assert people.sort_values("score")["grade"].is_monotonic_increasing
    assert np.corrcoef(people["grade"], [row["sales"] for row in rows])[0, 1] > 0.7


def test_an_indicator_that_never_varied_in_history_is_scored_when_it_does(project):
    project.write_table([row | {"accidents": 0} for row in staff()], "2026Q3.csv")
    rows = [row | {"accidents": 9 * (row["id"] == "E006")} for row in staff()]
    project.start(rows, history=["2026Q3.csv"], indicators={"accidents": {"better": "lower"}})
    assert [person.score for person in project.markup()[1].values()][4:6] == [1000, 0]


def test_an_indicator_that_cannot_be_scored_is_not_dropped_silently(project):
    rows = [row | {"same": 3, "lost": ""} for row in staff()]
    project.start(rows, indicators={"sales": {}, "same": {}, "lost": {}})
    same, lost = project.outcome().roster.notices
    assert "'same' is the same for everyone" in same and "'lost' is blank" in lost
    with pytest.raises(InputError, match="'lost' is blank"):
        project.configure(grading="computed").outcome()


def test_grades_are_not_learned_from_ratings_that_are_all_alike(project):
    project.start([row | {"rating": "B"} for row in staff()], grading="computed")
    with pytest.raises(InputError, match="State `thresholds`"):
        project.html()


def test_a_best_level_that_nobody_can_reach_is_refused(project):
    rows = [row | {"late": n % 4} for n, row in enumerate(staff())]
    with pytest.raises(InputError, match="under 0"):
        project.start(rows, indicators={"late": {"better": "lower", "cuts": [0, 2]}}).outcome()


@pytest.mark.parametrize(("conflicts", "gamma"), [("keep", 0.5), ("set_aside", 1)])
def test_conflicting_rows_are_kept_or_set_aside(project, conflicts, gamma):
    rows = rows_of((1, 1, 1), (1, 1, 1), (2, 1, 1), (3, 1, 1))
    rows[0]["rating"] = rows[3]["rating"] = "A"
    rough = (
        project.start(rows, indicators=THREE, analysis={"conflicts": conflicts})
        .outcome()
        .model["all"]
        .rough
    )
    assert (rough.gamma, rough.roughness) == (gamma, 0.5)


def test_data_weights_need_fifty_rated_rows(project):
    few, enough = (project.start(staff(n)).outcome().model["all"].weighting for n in (49, 50))
    assert few.fused == [0.5, 0.5] and enough.fused[0] > 0.7


@needs_shared
def test_without_its_leak_the_attrition_table_is_not_trusted(project):
    table = SHARED / "data" / "hr" / "emp_attrition.csv"
    names = [
        "JobInvolvement",
        "JobSatisfaction",
        "TrainingTimesLastYear",
        "WorkLifeBalance",
        "JobLevel",
    ]
    columns = {"id": "EmployeeNumber", "rating": "PerformanceRating"}
    project.start(
        input=str(table), columns=columns, grades=[3, 4], indicators={n: {} for n in names}
    )
    model = project.outcome().model["all"]
    assert model.weighting.fused == model.weighting.subjective
    assert not model.tree.trusted and not model.banding.leaks
    assert not any(person.reason or person.reaches for person in project.markup()[1].values())
    project.configure(indicators={name: {} for name in [*names, "PercentSalaryHike"]})
    assert project.outcome().model["all"].banding.leaks == ["PercentSalaryHike"]


@st.composite
def models(draw):
    """Random scales, people with some values missing, grades and weights."""
    kinds = draw(st.lists(st.tuples(st.integers(2, 4), st.booleans()), min_size=1, max_size=4))
    scales = [
        Scale(
            "x",
            "levels",
            "higher",
            ["level"] * size,
            [],
            [],
            False,
            0,
            False,
            False,
            True,
            movable,
            None,
        )
        for size, movable in kinds
    ]
    chance = np.random.default_rng(draw(st.integers(0, 999)))
    levels = np.array([chance.integers(scale.size, size=40) for scale in scales])
    grades = np.digitize(levels.mean(axis=0) + chance.normal(0, 0.5, 40), [0.6, 1.3])
    levels[chance.random(levels.shape) < 0.08] = MISSING
    return scales, levels, grades, chance.dirichlet(np.ones(len(scales)))


def parts_of(scales, levels):
    return np.where(levels < 0, np.nan, levels / scoring.tops(scales))


def check_advice(scales, levels, improved, grade):
    """Against every improvement that each person could make."""
    for now, then in zip(levels.T, improved.T, strict=True):
        ranges = [
            range(level, s.size if s.actionable and level != MISSING else level + 1)
            for level, s in zip(now, scales, strict=True)
        ]
        options = np.array(list(product(*ranges))).T
        better = options[:, grade(options) > grade(now[:, None])].T
        if len(better):
            assert then.tolist() in better.tolist()
            assert then.sum() == better.sum(axis=1).min()
        else:
            assert (then == now).all()


@given(models(), st.booleans())
@settings(max_examples=60)
def test_advice_from_the_tree_is_true_and_minimal(model, pruned):
    scales, levels, grades, _ = model
    table = Table(scoring.tree_codes(scales, levels), tuple(s.size + 1 for s in scales), grades, 3)
    tree = pruned_tree(table, [scale.size for scale in scales], 2) if pruned else id3(table)
    improved = climbing.by_tree(scales, tree, levels)
    check_advice(scales, levels, improved, lambda of: tree.predict(scoring.tree_codes(scales, of)))


@given(models())
def test_improving_never_lowers_a_score_and_points_add_up_to_it(model):
    scales, levels, _, weights = model
    score = scoring.score_tenths(weights, parts_of(scales, levels))
    better = levels + ((levels != MISSING) & (levels < scoring.tops(scales)))
    assert (scoring.score_tenths(weights, parts_of(scales, better)) >= score).all()
    exact = scoring.earned(weights, parts_of(scales, levels))
    points = pd.DataFrame(scoring.apportion(exact, score.clip(min=0)))
    assert (points.sum() == score.clip(min=0)).all() and np.abs(points - exact).max(axis=None) < 1
