"""Tables of every shape come to one row for each person."""

import shutil

import openpyxl
import pytest
from project import SHARED, Project, needs_shared, staff

from appraisal.base.errors import InputError
from appraisal.ingest.goals import falls
from appraisal.review.explanation import Explanation

GOALS = {k: k for k in ("title", "weight", "actual", "target", "direction", "start")}


def values(project, name):
    roster = project.ingested().roster
    found = roster.cohorts["all"].values[name].dropna()
    return dict(zip(roster.people["id"][found.index], found, strict=True))


def explained(project, who):
    outcome = project.outcome()
    return Explanation(outcome, outcome.row_of(who), None, "en", True).text()


def with_table(project, text, indicators, count=6, **settings):
    (project / "more.csv").write_text(text, "utf-8")
    more = {"path": "more.csv", **settings}
    return project.start(staff(count), input=["staff.csv", more], indicators=indicators)


def book(path, sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    path.parent.mkdir(exist_ok=True)
    workbook.save(path)


@needs_shared
@pytest.mark.parametrize(
    "case", ["family-only-table", "no-peer-row", "email-keyed-table", "sheet-per-department"]
)
def test_everyone_is_assessed_once(tmp_path, case):
    shutil.copytree(SHARED / "cases" / case, tmp_path / case)
    assert Project(tmp_path / case).outcome().people["status"].tolist() == ["assessed"] * 12


def test_files_that_are_written_differently_stack_and_keep_their_own_cells(project):
    (project / "teams").mkdir()
    (project / "teams/north.csv").write_text("id,sales,rating\nE1,1.5,A\nE2,2.25,B\n")
    (project / "teams/south.csv").write_text("Title\nrating;id;sales\nC;E3;3,5\nB;E4;4,25\n")
    (project / "teams/~$north.csv").write_text("lock")
    columns = {"id": "id", "rating": "rating", "department": "(file name)"}
    project.start(input="teams/*.csv", columns=columns, indicators={"sales": {}})
    assert values(project, "sales") == {"E1": 1.5, "E2": 2.25, "E3": 3.5, "E4": 4.25}
    assert project.outcome().people["department"].tolist() == ["north"] * 2 + ["south"] * 2
    assert "teams/south.csv, C3" in explained(project, "E3")
    project.close(send=False)
    (project / "teams/west.csv").write_text("id,sales,rating\nE5,lots,A\nE1,1,A\n")
    said = project.command("run", exits=2)
    assert "west.csv, column B 'sales': not a number: 'lots' (row 2)" in said
    assert said.count("one id on several rows") == 2


def test_a_sheet_of_notes_is_left_out_and_a_renamed_column_is_not_lost(project):
    def sheets(heading):
        north, south = [["id", "sales", "rating"], ["E1", 1, "A"]], [["id", "sales", heading]]
        return {"Notes": [["Read me", "first"]], "North": north, "South": [*south, ["E2", 2, "B"]]}

    book(project / "t.xlsx", sheets("Rating"))
    columns = {"id": "id", "rating": "rating"}
    project.start(input={"path": "t.xlsx", "sheet": "*"}, columns=columns, indicators={"sales": {}})
    assert values(project, "sales") == {"E1": 1, "E2": 2}
    book(project / "t.xlsx", sheets("Ratings"))
    with pytest.raises(InputError, match=r"'South' has no column 'rating'.*Did you mean"):
        project.ingested()


def test_forms_are_read_by_their_cells(project):
    for n, mark in enumerate([80, "90", "?"], 1):
        book(project / f"forms/{n}.xlsx", {"Form": [["No.", f"E{n}"], ["Mark", mark], ["A"]]})
    form = {"path": "forms/*.xlsx", "form": {"id": "B1", "mark": "b2", "rating": "$A$3"}}
    project.start(input=form, columns={"id": "id", "rating": "rating"}, indicators={"mark": {}})
    with pytest.raises(InputError, match=r"3.xlsx, sheet 'Form', column B 'mark'.*\(row 2\)"):
        project.ingested()
    assert values(project.configure(not_rated="?"), "mark") == {"E1": 80, "E2": 90}


def test_a_form_with_a_row_put_in_is_named_and_not_misread(project):
    for n in range(1, 6):
        more = [["Phone", 41]] * (n == 4)
        book(project / f"forms/{n}.xlsx", {"Form": [["No.", f"E{n}", "A"], *more, ["Mark", 80]]})
    form = {"path": "forms/*.xlsx", "form": {"id": "B1", "mark": "B2", "rating": "C1"}}
    project.start(input=form, columns={"id": "id", "rating": "rating"}, indicators={"mark": {}})
    with pytest.raises(InputError, match=r"4.xlsx.*beside 'Phone', where other forms have 'Mark'"):
        project.ingested()


MONTHS = (
    "id,quarter,calls,mood\nE001,Q3 2026,99,x\nE001,Q4 2026,1,y\nE001,Q4 2026,,\nE001,2026-Q4,5,z\n"
)


@pytest.mark.parametrize(("how", "value"), [("mean", 3), ("sum", 6), ({"Calls": "last"}, 5)])
def test_the_periods_rows_are_combined(project, how, value):
    with_table(project, MONTHS, {"calls": {}}, combine=how, where={"quarter": "2026Q4"})
    assert values(project, "calls") == {"E001": value}
    assert (
        "more.csv, C5" in explained(project, "E001")
        and "99" not in explained(project, "E001")[:600]
    )


def test_rows_that_differ_and_are_not_combined_are_named(project):
    with_table(project, MONTHS, {"calls": {}}, combine="sum").configure(fields={"mood": "mood"})
    with pytest.raises(InputError, match=r"several values for one person: 'x' \(row 2\)"):
        project.ingested()
    with pytest.raises(InputError, match=r"no row has '2027Q1'.*It has 'Q3 2026'"):
        with_table(project, MONTHS, {"calls": {}}, where={"quarter": "2027Q1"}).ingested()


def test_a_row_for_each_indicator_becomes_a_column_with_its_own_unit(project):
    text = "id,what,mark\nE001,Speed,80%\nE001,Calls,7\nE002, calls ,9\n"
    pivot = {"name": "what", "value": "mark"}
    with_table(project, text, {"Speed": {}, "Calls": {}}, pivot=pivot)
    assert (values(project, "Speed"), values(project, "Calls")) == (
        {"E001": 80},
        {"E001": 7, "E002": 9},
    )
    with pytest.raises(InputError, match=r"'7' \(row 3\), '8' \(row 5\)"):
        with_table(project, text + "E001,Calls,8\n", {"Calls": {}}, pivot=pivot).ingested()


def test_a_misspelt_indicator_among_the_rows_is_named_and_not_lost(project):
    text = "id,what,mark\nE001,Teamwork,7\nE002,Team work,9\nE003,Teamwrk,8\n"
    with_table(project, text, {"Teamwork": {}}, pivot={"name": "what", "value": "mark"})
    with pytest.raises(InputError, match=r"'Teamwrk' \(row 4\)"):
        project.ingested()


@pytest.mark.parametrize(
    ("said", "direction"),
    [
        ("Decrease; Lower is better; no more than; Upper limit; ≤; 不高于; 越低越好; senken", True),
        ("Increase; up; No less than; Lower limit; at least; 不低于; 越高越好; ", False),
        ("min; max; do not increase; raise or lower; sideways", None),
    ],
)
def test_a_direction_is_read_whole_and_a_doubtful_one_is_not_read(said, direction):
    assert {each: falls(each) for each in said.split("; ")} == dict.fromkeys(
        said.split("; "), direction
    )


def with_goals(project, *rows, **settings):
    text = "\n".join(["id,title,weight,actual,target,direction,start", *rows])
    return with_table(project, text, {"Goals": {}}, goals=GOALS | settings)


def test_goals_are_a_weighted_attainment_and_are_listed_in_their_owners_letter(project):
    with_goals(
        project,
        "E001,Sell,50%,€140,€100,Increase,",
        "E001,Reply <fast>,0.3,8,6,Decrease,",
        "E001,Cover,20%,85%,90%,,80%",
        "E002,Zero harm,,0,0,lower is better,",
        "E003,Open,60,,10,up,",
        "E003,Done,40,10,10,up,",
    )
    assert values(project, "Goals") == {"E001": 70 + 22.5 + 10, "E002": 100}
    letters = project.html()
    assert all(
        part in letters["E001"] for part in ("Reply &lt;fast&gt;", "€140", "75%", "on target")
    )
    assert "Zero harm" not in letters["E001"] and "Your goals" not in letters["E004"]
    assert "more.csv, G4" in explained(project, "E001")


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("E001,A,,1,2,sideways,", "column F 'direction': not a direction"),
        ("E001,A,,7,9,down,5", "not the way from its start to its target"),
        ("E001,A,,1,0,up,", "column E 'target': not a usable target"),
        ("E001,A,,0,2,down,", "column D 'actual': the target cannot be divided"),
        ("E001,A,,$1,€2,,", "column E 'target': not in the unit"),
        ("E001,A,50,1,2,,\nE001,B,,1,2,,", "column C 'weight': no weight"),
        ("E001,A,,1,2,,\nE001,A,,1,2,,", "goal twice"),
    ],
)
def test_a_goal_that_cannot_be_measured_is_named(project, row, fault):
    with pytest.raises(InputError, match=fault):
        with_goals(project, row).ingested()


def with_raters(project, answers, **raters):
    """Each answer is a rater's number, their role, and their word on E001."""
    rows = (f"e{n:03}@example.org,Person{n:03},E001@example.org,{r},{a}" for n, r, a in answers)
    text = "\n".join(["email,name,about,role,helps", *rows])
    settings = {"id": "about", "match": "email", "raters": raters}
    return with_table(project, text, {"helps": {}}, 12, **settings)


def test_a_mean_needs_three_others_and_no_answer_is_shown_or_stored(project):
    answers = [(1, "Peer", "Strongly agree"), (2, "Peer", "Agree"), (2, "Peer", "Disagree")]
    answers.append((3, "Peer", "Strongly disagree"))
    assert not values(with_raters(project, answers), "helps")
    with_raters(project, [*answers, (4, "Peer", "neutral")])
    assert values(project, "helps") == {"E001": pytest.approx((3 + 1 + 3) / 3)}
    assert "Helps (3 raters)" in project.html()["E001"]
    assert "The mean of 3 raters" in (said := explained(project, "E001")) and "gree" not in said
    project.close(send=False)
    assert not any(b"disagree" in each.read_bytes() for each in project.archive.rglob("*.json*"))


def test_no_setting_shows_one_raters_answer(project):
    with pytest.raises(InputError, match="least"):
        with_raters(project, [(2, "Peer", 5)], least=1).ingested()


@pytest.mark.parametrize("own", ["Person001,Peer", "Me,Self assessment", "Me,自评"])
def test_a_persons_own_answer_does_not_make_up_the_three(project, own):
    rows = [f"{each},E001,5" for each in (own, "Person002,Peer", "Person003,Peer")]
    text = "\n".join(["reviewer,role,id,helps", *rows])
    assert not values(with_table(project, text, {"helps": {}}, raters={"role": "role"}), "helps")


@pytest.mark.parametrize(
    ("roles", "mean"),
    [("PPPRRR", (60 * 2 + 30 * 5) / 90), ("PPPRRC", 0.6 * 2 + 0.4 * 5), ("PPPR", 2.5)],
)
def test_roles_are_weighted_and_those_with_too_few_are_pooled(project, roles, mean):
    answers = [(n + 1, role, n) for n, role in enumerate(roles, 1)]
    with_raters(project, answers, role="role", shares={"P": 60, "R": 30, "C": 10})
    assert values(project, "helps") == {"E001": pytest.approx(mean)}


def test_a_table_that_matches_nobody_or_a_shared_address_is_refused(project):
    with pytest.raises(InputError, match="no rows below a header"):
        with_goals(project).ingested()
    with pytest.raises(InputError, match="none of the first table's people"):
        with_table(project, "id,calls\nX1,1\n", {"calls": {}}).ingested()
    with_table(project, "email,calls\ne001@example.org,1\n", {"calls": {}}, match="email")
    project.correct("E002", email="E001@example.org")
    with pytest.raises(InputError, match="the address of several people"):
        project.ingested()


def test_further_roles_reach_the_letter_and_the_results_and_potential_only_the_results(project):
    more = {
        "boss": "E002",
        "by": "Kim Novak",
        "pot": "Stellar",
        "good": "Well done",
        "next": "Go on",
    }
    rows = [row | more | {"first": "=Ann"} for row in staff()]
    rows[2] |= {"rating": "too new", "by": ""}
    rows[3] |= {"by": "Person002", "next": ""}
    roles = {"manager_id": "boss", "rater": "by", "potential": "pot", "comment": ["good", "next"]}
    columns = {role: role for role in ("id", "name", "rating")} | roles
    project.start(rows, columns=columns, fields={"first": "first"}, not_rated=["Too New"])
    project.template(
        '{% extends "default/letter.html" %}{% block why %}Hi {{ fields.first }}{% endblock %}'
    )
    project.close(send=False)
    letter = project.letter("E001")
    assert all(
        part in letter for part in ("Kim Novak gave", "Hi =Ann", "good Well done next Go on")
    )
    assert "Your manager, Person002, gave" in project.letter("E004") and "Stellar" not in letter
    first, third = project.results()["E001"], project.results()["E003"]
    assert (first["potential"], first["first"], third["status"]) == (
        "Stellar",
        "'=Ann",
        "not rated",
    )
    project.correct("E001", first="Anne")
    project.correct("E002", pot="Low")
    assert "0 grades and 1 letter" in project.command("diff")
