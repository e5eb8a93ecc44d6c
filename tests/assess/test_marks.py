"""The organisation's own arithmetic, and the bands that grades may rest on."""

import shutil

import openpyxl
import pytest
from project import SHARED, Project, needs_shared, staff

from appraisal.base.errors import InputError
from appraisal.report.results import results

MARKS = {"a": {"weight": 60, "out_of": 100}, "b": {"weight": 40, "out_of": 100}}


def computed(project, rows, indicators=MARKS, columns=None, **settings):
    rows = [{"id": f"E{n}"} | row for n, row in enumerate(rows, 1)]
    scheme = {"grading": "computed", "thresholds": {"B": 70, "A": 90}, "scoring": "marks"}
    columns = {"id": "id"} | (columns or {})
    return project.start(rows, columns=columns, indicators=indicators, **scheme | settings)


def graded(project):
    outcome = project.outcome()
    table = results(outcome.config, outcome.people)
    return list(zip(table["score"], table["grade"], strict=True))


def case(tmp_path, name):
    shutil.copytree(SHARED / "cases" / name, tmp_path / name)
    return Project(tmp_path / name)


def test_the_manuals_example_adds_up(project):
    indicators = {
        "Quality": {"weight": 60, "out_of": 5},
        "Quota": {"weight": 30, "actual": "Sold", "target": "Goal", "cap": "120%"},
        "Tickets": {"weight": 10, "actual": "Resolved", "target": 500, "per": "FTE", "blank": 0},
    }
    row = {"Quality": 4, "Sold": 110, "Goal": 100, "Resolved": 400, "Plus": "", "Minus": 2}
    rows = [row | {"FTE": share} for share in ("80", "80 %", "0.8")]
    rows.append(rows[0] | {"Quality": 5, "Sold": 300, "Resolved": "", "Plus": 8, "Minus": ""})
    computed(project, rows, indicators, adjustments={"Plus": "add", "Minus": "subtract"})
    assert graded(project) == [(89, "B")] * 3 + [(60 + 36 + 0 + 8, "A")]
    assert "is given for a score of at least 90" in project.html()["E4"]


def test_a_lower_is_better_target_is_divided_by_the_actual(project):
    indicators = {"a": {"target": 100, "better": "lower", "cap": 1.5}}
    computed(project, [{"a": each} for each in (125, 100, 0)], indicators)
    assert graded(project) == [(80, "B"), (100, "A"), (150, "A")]


def test_a_missing_or_impossible_mark_is_an_error_until_the_config_says_what_it_means(project):
    rows = [{"a": 80, "b": ""}, {"a": 850, "b": 50}]
    with pytest.raises(
        InputError, match=r"(?s)'850' \(row 3\).*column C 'b': no mark: blank \(row 2"
    ):
        computed(project, rows).ingested()
    for blank, score in ((0, 48), ("reweight", 80)):
        computed(project, rows[:1], MARKS | {"b": MARKS["b"] | {"blank": blank}})
        assert graded(project)[0][0] == score


def test_a_score_on_a_threshold_reaches_it_and_one_just_under_is_never_printed_as_it(project):
    thirds = {name: {"out_of": 100} for name in "abc"}
    computed(project, [{"a": 69.9, "b": 70, "c": 70.1}, {"a": 90, "b": 90, "c": 89.99}], thirds)
    assert graded(project) == [(70, "B"), (89.997, "B")]


def test_the_sheets_total_is_printed_as_it_is_shown_and_a_broken_one_is_named(project):
    def sheet(last):
        book = openpyxl.Workbook()
        for row in (["id", "a", "b", "sum"], ["E1", 80.1, 85, 82.06], ["E2", 90, 89.9, last]):
            book.active.append(row)
            book.active.cell(book.active.max_row, 4).number_format = "0.0"
        book.save(project / "t.xlsx")

    computed(project, [{"a": 1}], columns={"score": "sum"}, input="t.xlsx")
    sheet(89.96)
    assert graded(project) == [(82.1, "B"), (89.96, "B")]
    sheet(89.8)
    with pytest.raises(InputError, match=r"column D 'sum': not what .* \(row 3\).*89.96 for E2"):
        project.ingested()


def test_a_total_that_no_marks_explain_sets_the_grade_and_has_no_points(project):
    rows = [{"a": n, "sum": total} for n, total in enumerate(["2.50", "3.75"])]
    computed(
        project, rows, {"a": {}}, {"score": "sum"}, scoring=None, thresholds={"B": 2, "A": 3.5}
    )
    letter = project.html()["E1"]
    assert graded(project) == [(2.5, "B"), (3.75, "A")]
    assert "2.50" in letter and "Points" not in letter and "out of 100" not in letter


def test_a_cap_gives_its_reason_sets_the_factor_and_yields_to_an_override(project):
    rows = [{"a": 95, "b": 95, "veto": each} for each in ("是", "否", "Y", "是")]
    project.write_table([{"id": "E4", "grade": "B", "who": "P", "when": "x", "why": "w"}], "o.csv")
    caps = {"veto": {"when": "是", "grade": "C", "reason": "A <safety> breach"}}
    factor = {"factor": {"A": 1.5, "B": 1, "C": -0.5}}
    computed(project, rows, caps=caps, by_grade=factor, overrides="o.csv").command("run")
    found = [(row["grade"], row["factor"]) for row in project.results().values()]
    assert found == [("C", "-0.5"), ("A", "1.5"), ("C", "-0.5"), ("B", "1")]
    assert "A <safety> breach" in project.letter("E1") and "breach" not in project.letter("E4")
    assert "calculated from your score" not in project.letter("E1")
    project.correct("E2", veto="perhaps")
    assert "neither yes nor no: 'perhaps' (row 3)" in project.command("check", exits=2)


def test_a_new_reason_for_a_cap_is_a_new_letter_for_those_whom_it_caps(project):
    rows = [{"a": 95, "b": 95, "veto": each} for each in ("yes", "no")]
    cap = {"when": "yes", "grade": "C", "reason": "A breach"}
    computed(project, rows, caps={"veto": cap}).close(send=False)
    project.configure(caps={"veto": cap | {"reason": "An absence"}}).command("run")
    assert "An absence" in project.letter("E1") and "replaces" not in project.letter("E2")


def by_month(project, text, indicators, how, **settings):
    (project / "months.csv").write_text(text)
    tables = ["staff.csv", {"path": "months.csv", "combine": how}]
    return computed(project, [{"team": "x"}], indicators, input=tables, **settings)


@pytest.mark.parametrize(
    ("how", "blank", "score"), [("sum", "reweight", 80), ("sum", 0, 20), ("last", 0, 80)]
)
def test_an_actual_is_set_against_the_targets_of_its_own_rows(project, how, blank, score):
    quota = {"quota": {"actual": "sold", "target": "goal", "blank": blank}}
    by_month(project, "id,sold,goal\nE1,80,100\nE1,,300\n", quota, how)
    assert graded(project)[0][0] == score


def test_a_cap_in_any_month_applies_and_a_mean_hides_no_impossible_mark(project):
    marks, cap = {"a": {"out_of": 100}}, {"veto": {"when": "yes", "grade": "C", "reason": "R"}}
    by_month(project, "id,a,veto\nE1,95,yes\nE1,95,no\n", marks, "last", caps=cap)
    assert graded(project) == [(95, "C")]
    with pytest.raises(InputError, match=r"not from 0 to 100: '150' \(row 3\)"):
        by_month(project, "id,a\nE1,15\nE1,150\n", marks, "mean").ingested()


def test_someone_with_nothing_on_the_sheet_is_not_rated(project):
    rows = [{"a": 80, "b": 80, "total": 80}, {"a": "", "b": "", "total": ""}]
    people = computed(project, rows, columns={"score": "total"}).outcome().people
    assert people["status"].tolist() == ["assessed", "not rated"]


def test_the_analysis_runs_with_no_rating_and_advice_earns_the_grade_that_it_names(project):
    rows = [{"a": 50 + n * 7 % 50, "b": 50 + n * 11 % 50} for n in range(200)]
    outcome = computed(project, rows).outcome()
    model = outcome.model["all"]
    assert model.tree.trusted and model.rough.reduct == [0, 1]
    assert model.weighting.subjective == [0.6, 0.4] != model.weighting.fused
    advised = [person for person in outcome.assessments() if person.reaches]
    assert len(advised) > 50
    for person in advised:
        a, b = (dict(person.steps).get(i, value) for i, value in enumerate(person.values))
        assert 0.6 * a + 0.4 * b >= [70, 90][person.reaches - 1] - 1e-9


@needs_shared
def test_stated_thresholds_over_learned_bands_are_refused_until_the_scoring_is_said(tmp_path):
    project = case(tmp_path, "weighted-total")
    assert "`scoring: marks`" in project.command("check", exits=2)
    assert len(project.configure(scoring="levels").html()) == 8
    marks = {"业绩": MARKS["a"], "能力": MARKS["b"]}
    project.configure(scoring="marks", indicators=marks)
    assert [score for score, _ in graded(project)] == [
        float(r["总分"]) for r in project.table("t.csv")
    ]


@pytest.mark.parametrize(
    ("now", "before"),
    [([5] * 12, None), ([1, 2, 3, 4], None), (range(1000, 1012), range(12))],
    ids=["all alike", "four people", "another unit"],
)
def test_computed_grades_never_rest_on_bands_that_mean_nothing(project, now, before):
    def rows(values):
        return [row | {"sales": each} for row, each in zip(staff(), values, strict=False)]

    project.write_table(rows(before or now), "old.csv")
    project.start(rows(now), grading="computed", history=["old.csv"] if before else [])
    with pytest.raises(InputError, match="state its `cuts` or `levels`"):
        project.ingested()


@needs_shared
def test_attainment_is_judged_against_its_target(tmp_path):
    markup, people = case(tmp_path, "over-target-zero-points").markup()
    assert people["E0"].points[0] >= 750 and "on target" in markup.html(people["E0"])
    markup, people = case(tmp_path, "on-target-lower").markup()
    assert people["E2"].levels > people["E5"].levels and "on target" in markup.html(people["E2"])
    assert (
        "over the limit" in markup.html(people["E5"])
        and people["E5"].steps[0][1] < people["E5"].values[0]
    )


@needs_shared
def test_no_deduction_is_the_best(tmp_path):
    _, people = case(tmp_path, "blank-deduction").markup()
    assert people["E1"].score > people["E2"].score > people["E3"].score


def test_points_rise_smoothly_between_learned_cuts_and_in_steps_between_stated_ones(project):
    rows = [row | {"sales": 1000 + n} for n, row in enumerate(staff(300))]
    for settings, largest in (({}, 10), ({"cuts": [1100, 1200]}, 500)):
        scores = project.start(rows, indicators={"sales": settings}).outcome().people["score"]
        steps = scores.diff().dropna()
        assert steps.min() >= 0 and largest / 4 <= steps.max() <= largest
        assert (scores.iloc[0], scores.iloc[-1]) == (0, 1000)
    rows = [row | {"sales": n % 11} for n, row in enumerate(rows)]
    assert project.start(rows).outcome().model["all"].scales[0].kept == list(range(11))


def test_every_broken_total_is_counted(project):
    computed(project, [{"a": 80, "b": 80, "sum": 70}] * 30, columns={"score": "sum"})
    with pytest.raises(InputError, match="for E10 and 20 more"):
        project.ingested()
