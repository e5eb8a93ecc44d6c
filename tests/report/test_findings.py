import json
import random
import shutil

import pytest
import yaml
from project import SHARED, needs_shared, staff
from reports import COLUMNS, findings, found

from appraisal.report.weights import adoption

WHO = {"who": "Panel", "when": "2027-01-08", "why": "Discussed"}


def decide(project, *rows):
    project.write_table([row | WHO for row in rows], "overrides.csv")
    return project.configure(overrides="overrides.csv")


def case(project, name):
    shutil.copytree(SHARED / "cases" / name, project.folder, dirs_exist_ok=True)
    return project


def test_deciding_on_everyone_listed_makes_the_grades_ready(example, tmp_path):
    project = example("company").copy(tmp_path / "company")
    before = json.loads((project.reports / "findings.json").read_bytes())
    listed = [each["subject"] for each in before["items"] if each["open"]]
    assert not before["ready"] and 2 < len(listed) <= 40
    assert {"lenient", "harsh"} < {each["kind"] for each in before["items"] if not each["open"]}
    changed, *confirmed = listed
    other = "C" if project.results()[changed]["grade"] == "B" else "B"
    rows = [{"id": who, "grade": project.results()[who]["grade"]} for who in confirmed]
    assert "1 rendered" in decide(project, {"id": changed, "grade": other}, *rows).command("run")
    after = json.loads((project.reports / "findings.json").read_bytes())
    assert after["ready"] and [e["subject"] for e in after["items"][: len(listed)]] == listed
    assert [project.results()[who]["grade_source"] for who in listed[:2]] == ["override", "manager"]
    assert "Confirmed by Panel" in project.command("explain", confirmed[0])


def test_a_confirmation_lapses_when_the_manager_changes_the_grade(project):
    rows = staff(30)
    rows[0]["rating"] = "B"
    decide(project.start(rows), {"id": "E001", "was": "B", "grade": "B"})
    project.correct("E001", rating="A")
    person = project.markup()[1]["E001"]
    assert (person.grade, person.grade_source) == (2, "manager")
    finding = found(project, "review")["E001"]
    assert (
        finding.open and finding.text == "Grade B was confirmed, but the grade has since become A."
    )


def test_the_panel_can_grade_someone_whose_manager_did_not(project):
    rows = staff()
    rows[0]["rating"] = ""
    assert found(project.start(rows), "unrated") and "E001" not in project.html()
    letter = decide(project, {"id": "E001", "grade": "A"}).html()["E001"]
    assert "set in calibration" in letter and str(rows[0]["sales"]) in letter
    assert not found(project, "unrated")


def test_the_review_list_opens_with_the_plainest_case_and_is_at_most_a_fifth(project):
    rows = [row | {"comment": "Noted."} for row in staff(200)]
    rows[50] |= {"sales": 399, "care": "good", "rating": "C"}
    columns = {role: role for role in ("id", "rating", "comment")}
    first = next(iter(found(project.start(rows, columns=columns), "review").values()))
    assert (first.subject, first.text) == ("E051", "Graded C, though these results usually get A.")
    project.write_table(rows, "2026Q3.csv")
    turned = [row | {"rating": {"A": "C", "C": "A"}.get(row["rating"], "B")} for row in rows]
    project.start(turned, columns=columns, history=["2026Q3.csv"])
    assert len(found(project, "review")) == 40


def test_a_low_grade_needs_results_or_a_comment_behind_it(project):
    rows = [row | {"comment": ""} for row in staff(100)]
    for row, comment in zip(rows, ["", "Missed every deadline."], strict=False):
        row |= {"sales": "", "care": "", "rating": "C", "comment": comment}
    listed = found(
        project.start(rows, columns={k: k for k in ("id", "rating", "comment")}), "review"
    )
    assert "neither weak results nor a comment" in listed["E001"].text and "E002" not in listed
    assert not any(row["id"] in listed for row in rows[2:] if row["rating"] == "C")


def test_a_lenient_manager_is_told_from_one_with_a_strong_team_and_from_an_erratic_one(project):
    rows, chance = sorted(staff(400), key=lambda row: -row["sales"]), random.Random(0)
    for n, row in enumerate(rows):
        row["manager"] = "Strong" if n < 30 else ["Kind", "Dice", *"abcdefghij"][n % 12]
        if row["manager"] == "Kind":
            row["rating"] = {"C": "B"}.get(row["rating"], "A")
        elif row["manager"] == "Dice":
            row["rating"] = chance.choice("ABC")
    leans = findings(project.start(rows, columns=COLUMNS)).report.leans
    assert leans["verdict"][leans["verdict"] != ""].to_dict() == {
        "Kind": "lenient",
        "Dice": "erratic",
    }
    lowered = [{"id": row["id"], "grade": "C"} for row in rows if row["manager"] == "Kind"]
    assert findings(decide(project, *lowered)).report.leans.equals(leans)


def test_two_periods_show_a_lean_that_one_cannot(project):
    def period(seed):
        chance, rows = random.Random(seed), staff(180, seed)
        for n, row in enumerate(rows):
            judged = row["sales"] + chance.gauss(0, 50) + 75 * (n < 6)
            row |= {"manager": f"M{n // 6}", "rating": "CBA"[(judged > 200) + (judged > 300)]}
        return rows

    def verdicts(**settings):
        return [
            "M0" in found(project.start(period(seed), columns=COLUMNS, **settings), "lenient")
            for seed in range(8)
            if not project.write_table(period(seed + 100), "2026Q3.csv")
        ]

    assert sum(verdicts(history=["2026Q3.csv"])) >= sum(verdicts()) + 2


@needs_shared
@pytest.mark.parametrize(("more", "names"), [({}, "D"), ({"manager_id": "Manager ID"}, "M")])
def test_two_managers_of_one_name_are_two(project, more, names):
    columns = case(project, "same-name-managers").plan().settings["columns"] | more
    project.configure(columns=columns)
    assert list(found(project, "lenient")) == [f"Michael Müller ({names}0)"]
    assert list(found(project, "harsh")) == [f"Michael Müller ({names}1)"]


@needs_shared
def test_a_department_that_is_far_over_the_guideline_is_named_with_head_counts(project):
    rows = [
        row
        for row in case(project, "forced-distribution").table("t.csv")
        if row["部门"] == "销售部"
    ]
    text = found(project, "guideline")["销售部"].text
    assert f"{len(rows)}人中有{len(rows)}人评为A，按指导比例应为{round(len(rows) / 5)}人" in text


@needs_shared
def test_an_approver_is_who(project):
    assert (
        case(project, "overrides-chinese").outcome().roster.decisions["E1"][0].who == "绩效委员会"
    )


@pytest.mark.parametrize("family", [{}, {"family": "team"}])
def test_the_fused_weights_can_be_pasted_in_and_nothing_else_changes(project, family):
    rows = [row | {"team": "XY"[n % 2]} for n, row in enumerate(staff(200))]
    indicators = {
        "sales": {"cuts": [200, 300], "unit": "€"},
        "care": {"levels": ["poor", "fair", "good"]},
    }
    project.start(rows, columns={"id": "id", "rating": "rating", **family}, indicators=indicators)
    before = project.outcome()
    after = project.configure(**yaml.safe_load(adoption(before.report))).outcome()
    for name, fitted in before.model.items():
        assert after.model[name].weighting.subjective == pytest.approx(
            fitted.weighting.fused, abs=0.01
        )
        assert after.model[name].scales == fitted.scales
        assert after.config.scheme(name).indicators["sales"].unit == "€"


def test_a_confirmed_grade_that_is_taken_away_is_not_said_to_be_the_highest(project):
    rows = staff(30)
    rows[0]["rating"] = "B"
    decide(project.start(rows), {"id": "E001", "was": "B", "grade": "B"})
    project.correct("E001", rating="")
    assert found(project, "review")["E001"].text.endswith("has since become (none).")
