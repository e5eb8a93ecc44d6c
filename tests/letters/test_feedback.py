"""What chooses and orders the facts of a letter."""

import random
import re
import shutil

import pytest
from project import SHARED, needs_shared, staff

THREE = {"levels": [1, 2, 3]}


def under(heading, html):
    found = re.search(rf"<h2>{heading}</h2>(.*?)<h2", html, re.DOTALL)
    return " ".join(re.sub("<.*?>", "", found[1]).split()) if found else ""


def twins():
    """Five indicators that are alike, so that each is a reduct."""
    return [
        {"id": f"E{n}", **dict.fromkeys("vwxyz", 1 + n % 3), "rating": "CBA"[n % 3]}
        for n in range(30)
    ]


def test_the_reduct_chooses_what_a_letter_speaks_of(project):
    project.start(twins(), indicators=dict.fromkeys("vwxyz", THREE))
    for kept, other in ("yz", "zy"):
        letters = project.configure(analysis={"reduct": [kept]}).html()
        for said in (under("What went well", letters["E2"]), under(".* is room", letters["E0"])):
            assert kept.upper() in re.findall(r"\w+", said)
            assert other.upper() not in re.findall(r"\w+", said)


@pytest.mark.parametrize("order", ["XYZ", "ZXY"])
def test_the_weights_order_it(project, order):
    weights = {name: THREE | {"weight": 9 - 3 * order.index(name.upper())} for name in "xyz"}
    letter = project.start(twins(), indicators=weights, weights={"objective_share": 0}).html()["E2"]
    assert "".join(re.findall(r"(\w) \(3 of 3\)", under("What went well", letter))) == order


def test_a_weak_result_is_not_praised_though_it_goes_with_high_grades(project):
    rows = [row | {"rating": "ABC"[row["sales"] // 100 - 1]} for row in staff(90)]
    letters = project.start(rows, indicators={"sales": {}}).html()
    for row in rows:
        assert row["sales"] > 200 or not under("What went well", letters[row["id"]])
        assert row["sales"] < 300 or not under("Where there is room", letters[row["id"]])


def test_a_result_that_fell_to_the_median_is_not_praised(project):
    rows = sorted(staff(41), key=lambda row: row["sales"])
    rows[20]["sales"] = rows[21]["sales"]
    project.write_table([*rows[:20], rows[20] | {"sales": 399}, *rows[21:]], "2026Q3.csv")
    letters = project.start(rows, history=["2026Q3.csv"], indicators={"sales": {}}).html()
    assert [bool(under("What went well", letters[r["id"]])) for r in rows[20:22]] == [False, True]


def test_a_grade_that_the_results_belie_gets_no_reason_and_no_promise(project):
    rows = staff(200)
    rows[0] |= {"sales": 399, "rating": "C"}
    letter = project.start(rows).html()["E001"]
    assert "go through your results and your grade with your manager" in letter
    assert "Sales (399)" in letter and not re.search("like yours|work towards", letter)
    assert re.search(r"unusual for the results: E001\b", project.command("run"))


def test_an_aim_is_never_petty(project):
    chance = random.Random(1)
    rows = [row | {"sales": chance.randint(100, 900)} for row in staff(200)]
    rows = [row | {"rating": "BA"[row["sales"] >= 500]} for row in rows]
    rows[0] |= {"sales": 498, "rating": "B"}
    ((_, aim),) = project.start(rows, indicators={"sales": {}}).markup()[1]["E001"].steps
    assert aim >= 530 and aim % 10 == 0


def test_meeting_the_aims_gives_the_computed_grade(project):
    indicators = {
        "sales": {"cuts": [150, 200, 250, 300]},
        "care": {"levels": ["poor", "fair", "good"]},
    }
    rows = staff(80)
    project.start(rows, indicators=indicators, grading="computed", thresholds={"B": 40, "A": 75})
    project.configure(weights={"objective_share": 0})  # which the new results would else move
    aimed = [person for person in project.markup()[1].values() if person.reaches]
    for person in aimed:
        for a, aim in person.steps:
            cell = {"care": ["poor", "fair", "good"][int(aim)]} if a else {"sales": aim}
            project.correct(person.id, **cell)
    after = project.markup()[1]
    assert len(aimed) > 40 and all(after[each.id].grade == each.reaches for each in aimed)


@needs_shared
@pytest.mark.parametrize("case", ["no-clear-pattern", "top-grade-unexplained"])
def test_those_whom_the_results_set_apart_are_told_their_own_results(project, case):
    shutil.copytree(SHARED / "cases" / case, project.folder, dirs_exist_ok=True)
    markup, people = project.markup()
    lowest, highest = (f(each.grade for each in people.values()) for f in (min, max))
    for person in people.values():
        assert not re.search("No clear pattern|规律", markup.html(person))
        assert person.strengths or person.grade < highest
        assert person.room or person.grade > lowest
