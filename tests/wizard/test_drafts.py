"""What `init` makes of real layouts. Each draft must also pass its own check."""

import csv
import os
import random
import re
from collections import defaultdict

import openpyxl
import pytest
import yaml
from project import SHARED, interviewed, needs_shared

from appraisal.wizard.speech import CHINESE


def drafted(project, *tables):
    project.command("init", ".", "--from", *tables)
    text = (project / "config.yaml").read_text("utf-8")
    (project / "config.yaml").write_text(re.sub(r"unconfirmed:\n(  .*\n)+", "", text), "utf-8")
    assert project.html()
    return yaml.safe_load(text)


def directions(config):
    return {name: each.get("better") for name, each in config["indicators"].items()}


@needs_shared
@pytest.mark.parametrize(
    ("name", "columns", "indicators"),
    [
        ("whose-column", {"name": "Full name", "email": "Work email", "rating": "Rating"}, "Sales"),
        ("date", {"score": "Weighted Score", "rating": None}, "Quality"),
        ("final-score", {"score": "Final Score", "rating": None}, "Quality Communication"),
        ("total-only", {"score": "总分", "rating": None}, "业绩 能力"),
        ("words", {"id": "Agent ID"}, "Mistakes Quality"),
        ("thirds", {"score": "Overall rating"}, "Quality"),
        ("too-new", {"potential": "Potential", "rating": "Overall Rating"}, "Craft"),
        ("rater", {"manager": None}, "综合评分"),
    ],
)
def test_each_column_is_taken_for_what_it_is(project, name, columns, indicators):
    config = drafted(project, SHARED / f"cases/drafts/{name}.csv")
    assert {role: config["columns"].get(role) for role in columns} == columns
    assert list(config["indicators"]) == indicators.split()
    assert ("cuts" in config["unconfirmed"]) == ("score" in columns) == ("grading" in config)
    assert "Too New to Rate" not in config["grades"]


@needs_shared
def test_chinese_grades_weights_and_directions(project, tmp_path):
    def of(name):
        return drafted(type(project)(tmp_path / name), SHARED / f"cases/drafts/{name}.csv")

    assert of("grade-order")["grades"] == ["不合格", "合格", "中等", "良好", "优秀"]
    config = of("deductions")
    assert [each["weight"] for each in config["indicators"].values()] == [80, 20]
    assert (
        config["adjustments"] == {"扣分": "subtract"} and config["caps"]["一票否决"]["when"] == "是"
    )
    better = directions(of("directions"))
    assert (better["报废率"], better["成本控制得分"], better["考勤得分"]) == (
        "lower",
        "higher",
        "higher",
    )
    assert not better.keys() & {"绩效系数", "综合得分", "合计", "排名", "基本工资"}


@needs_shared
@pytest.mark.parametrize(
    ("table", "people"),
    [
        ("form-per-employee/t.xlsx", 3),
        ("row-per-indicator/t.xlsx", 6),
        ("row-per-indicator/noid.xlsx", 6),
        ("sheet-per-department/t.xlsx", 12),
        ("email-keyed-table", 12),
    ],
)
def test_the_shape_is_found_and_everyone_is_assessed_once(project, table, people):
    config = drafted(project, SHARED / "cases" / table)
    assert len(project.html()) == people and "rating" in config["columns"]


def marked(count=30):
    chance = random.Random(1)
    marks = [(chance.randint(50, 100), chance.randint(50, 100)) for _ in range(count)]
    return [
        {"ID": f"E{n}", "Craft": a, "Pace": b, "Total": round(0.7 * a + 0.3 * b, 1)}
        for n, (a, b) in enumerate(marks)
    ]


def test_a_sum_that_the_user_disowns_is_not_used(project):
    project.write_table(marked())
    assert "Total = 0.7 × Craft + 0.3 × Pace" in interviewed(
        project, "staff.csv", {"your scheme": "no"}
    )
    assert not project.plan().config.by_marks and len(project.html()) == 30


def test_an_earlier_years_rating_and_someone_elses_address_are_never_taken(project):
    rows = [
        {"ID": row["ID"], "Chef": f"chef{n % 4}@example.org", "Courriel": f"e{n}@example.org"}
        | {"Craft": row["Craft"], "2026 Rating": "ABC"[n % 3], "2025 Rating": "ABC"[n % 2]}
        for n, row in enumerate(marked())
    ]
    project.write_table(rows)
    config = drafted(project, "staff.csv")
    assert config["columns"] == {"id": "ID", "email": "Courriel", "rating": "2026 Rating"}
    assert list(config["indicators"]) == ["Craft"]


@pytest.mark.parametrize("quarters", [["2026Q4"], ["2026Q3", "2026Q4"]])
@pytest.mark.parametrize(
    ("other", "count", "mark"), [("Peer", 3, 3), ("Peer", 1, 0), ("Manager", 1, 2)]
)
def test_only_this_periods_marks_by_others_count(project, quarters, other, count, mark):
    """Each person gives themselves 5, and the raters of the first give 2, 3 and 4."""
    people = [
        {"ID": row["ID"], "Craft": row["Craft"], "Rating": "ABC"[n % 3]}
        for n, row in enumerate(marked())
    ]
    project.write_table(people)
    rows = [
        {"ID": f"E{n}", "Reviewer": f"E{(n + k) % 30}", "Type": other if k else "Self"}
        | {"Quarter": when, "Helps": 1 + k + n % 2 if k and when == "2026Q4" else 5}
        for when in quarters
        for n in range(30)
        for k in range(1 + (count if n < 10 or other == "Manager" else 3))
    ]
    project.write_table(rows, "reviews.csv")
    drafted(project, "staff.csv", "reviews.csv")
    assert project.ingested().roster.cohorts["all"].values["Helps"].fillna(0)[0] == mark


def test_a_table_of_raters_needs_no_roster(project):
    answers = ["Disagree", "Neutral", "Agree", "Strongly agree"]
    project.write_table([
        {"ID": f"E{n}", "Reviewer": f"E{(n + k) % 20}", "Helps": answers[(n * k + n // 4) % 4]}
        for n in range(20)
        for k in (1, 2, 3)
    ])  # fmt: skip
    assert drafted(project, "staff.csv")["input"]["raters"] == {"by": "Reviewer"}


def test_a_scheme_in_an_unknown_language_is_recovered_from_the_numbers(project):
    chance, rows = random.Random(0), []
    for n in range(80):
        marks, extra = [chance.randint(1, 5) for _ in range(3)], chance.choice([0, 0, 0.5])
        total = round(0.45 * marks[0] + 0.35 * marks[1] + 0.2 * marks[2] - extra, 2)
        grade = "Heikko" if total < 2.5 or n % 20 == 0 else "Hyvä" if total < 3.5 else "Erinomainen"
        rows.append(
            {"Tunnus": f"T{n:03}", "Tili": 4000123000 + chance.randint(0, 999999)}
            | dict(zip(("Laatu", "Nopeus", "Yhteistyö"), marks, strict=True))
            | {"Vähennys": extra or "", "Rike": "kyllä" * (n % 20 == 0), "Pisteet": total}
            | {"Luokka": grade, "Päivä": f"2026-12-{1 + n % 3:02}"}
        )
    project.write_table(rows)
    config = drafted(project, "staff.csv")
    assert config["columns"] == {"id": "Tunnus", "rating": "Luokka", "score": "Pisteet"}
    assert [each["weight"] for each in config["indicators"].values()] == [45, 35, 20]
    assert config["thresholds"] == {"Hyvä": 2.5, "Erinomainen": 3.5}
    assert config["adjustments"] == {"Vähennys": "subtract"} and list(config["caps"]) == ["Rike"]


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("ID,Name,Quality,Speed,Rating\n", "not filled in"),
        ("ID,Name,Quality,Speed,Rating\nE1,Ann Ash,,,\nE2,Bo Birch,,,\n", "blank form"),
        (
            "ID,Name,Base pay,Tax,Net pay\nE1,Ann Ash,900,90,810\nE2,Bo Birch,800,70,730\n",
            "payroll",
        ),
    ],
)
def test_it_says_what_it_sees_and_writes_nothing_where_there_is_no_appraisal(project, text, seen):
    (project / "t.csv").write_text(text)
    assert seen in project.command("init", "new", "--from", "t.csv", exits=2)
    assert not (project / "new").exists()


def test_with_no_rating_it_asks_for_the_grades_and_their_cuts(project):
    project.write_table([{"ID": f"E{n}", "Month": "May", "Craft": 60 + n} for n in range(30)])
    said = interviewed(project, "staff.csv", {"The grades": "Low, High", "At which": "75"})
    config = project.plan().config
    assert (config.thresholds, config.columns.rating) == ({"High": 75}, None)
    assert "Grade “High” is given for a score of at least 75" in said


@needs_shared
def test_the_chinese_company_needs_only_confirming_and_equals_its_sheet(project):
    (table,) = (SHARED / "companies/china").glob("*.xlsx")
    assert "其中一封结果函" in interviewed(project, table, {})
    project.command("run")
    rows = openpyxl.load_workbook(table, data_only=True).active.iter_rows(4, 403, values_only=True)
    found = project.table("reports/2026Q3/results.csv")
    assert [(r["id"], float(r["score"]), r["grade"], float(r["绩效系数"])) for r in found] == [
        (row[1], *row[13:16]) for row in rows
    ]
    assert len(os.listdir(project / "reports/2026Q3/letters")) == 400


def attainments(folder):
    sums = defaultdict(float)
    for row in csv.DictReader((folder / "goals.csv").read_text("utf-8-sig").splitlines()):
        ratio = float(row["Actual"]) / float(row["Target"])
        attained = 1 / ratio if row["Direction"] == "Decrease" else ratio
        sums[row["Employee ID"]] += float(row["Weight"][:-1]) * attained
    return sums


def raters(folder):
    found = defaultdict(set)
    for row in openpyxl.load_workbook(folder / "peer360.xlsx").active.iter_rows(
        2, values_only=True
    ):
        found[row[5]] |= {row[3]} - {row[5]}
    return found


@needs_shared
def test_the_european_company_goes_through_three_quarters_as_exported(project):
    company = SHARED / "companies/europe"
    said = interviewed(project, company / "2026Q2", {"weight of Goals": "6", "have left": "yes"})
    assert "Email - Primary Work has “felix.nowak0@" in said and "Your goals" in said
    for quarter in ("2026Q2", "2026Q3", "2026Q4"):
        if quarter != "2026Q2":
            project.command("next", quarter, "--from", company / quarter)
        project.close(send=False)
        outcome, expected, panels = (
            project.outcome(),
            attainments(company / quarter),
            raters(company / quarter),
        )
        names = list(outcome.config.indicators)
        people = list(outcome.assessments())
        assert len(people) > 550 and outcome.config.indicators["Goals"].weight == 6
        for person in people:
            values = dict(zip(names, person.values, strict=True))
            assert values["Goals"] == pytest.approx(expected[person.id])
            assert (values["Is reliable"] is not None) == (len(panels[person.email]) >= 3)
            assert "Flight risk" not in outcome.markup.html(person)
    assert sum(person.previous is not None for person in people) > 500


def test_the_chinese_questions_have_the_same_blanks():
    for english, chinese in CHINESE.items():
        assert set(re.findall(r"{\w+}", english)) == set(re.findall(r"{\w+}", chinese))
