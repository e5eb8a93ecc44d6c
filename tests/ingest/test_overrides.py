import pytest
from project import staff

from appraisal.base.errors import InputError

BY_ROW = {"id": "(row number)", "name": "name", "rating": "rating"}


def decide(project, *decisions, key="id", person="E001"):
    rows = [
        {key: person, "grade": g, "who": "P", "when": when, "why": "w"} for g, when in decisions
    ]
    project.write_table(rows, "o.csv")
    return project.configure(overrides="o.csv")


def overridden(project):
    people = project.ingested().roster.people
    return {n: "CBA"[g] for n, g in zip(people["name"], people["override"], strict=True) if g >= 0}


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("2027-03-01", "2027-01-08"),
        ("10 Feb 2027", "9 Jan 2027"),
        ("02/03/2027", "25/02/2027"),
        ("3/2/27", "2/25/27"),
        ("01/03/2027", "01/02/2027"),
        ("2027年10月1日", "2027年9月1日"),
        ("2027-01-08 14:00", "2027-01-08 9:30"),
    ],
)
def test_the_latest_decision_counts_wherever_it_stands(project, later, earlier):
    for rows in ([("A", later), ("C", earlier)], [("C", earlier), ("A", later)]):
        assert overridden(decide(project.start(), *rows)) == {"Person001": "A"}


@pytest.mark.parametrize(
    ("one", "other", "fault"),
    [
        ("2027-01-08", "8 Jan 2027", "a tie"),
        ("2027-01-08 14:00", "2027-01-08", "a tie"),
        ("01/02/2027", "02/01/2027", "two orders"),
        ("today", "2027-01-08", "not a date"),
    ],
)
def test_decisions_that_cannot_be_put_in_order_are_refused(project, one, other, fault):
    with pytest.raises(InputError, match=f"o.csv, column D 'when': .*{fault}.*row 2"):
        decide(project.start(), ("A", one), ("C", other)).ingested()


def test_with_row_numbers_a_decision_follows_the_person_and_no_number_is_invented(project):
    project.start(columns=BY_ROW, exclude={"Person005": "left"})
    with pytest.raises(InputError, match="write the person's name"):
        decide(project, ("A", "today"), person="2").ingested()
    decide(project, ("A", "today"), key="name", person="person002")
    for rows in (staff(), staff()[::-1]):
        project.write_table(rows)
        assert overridden(project) == {"Person002": "A"}
        letters = "".join(project.html().values())
        assert "Employee no" not in letters and "Person005" not in letters
    project.correct("E003", name="Person002")
    with pytest.raises(InputError, match="add a column that numbers the rows"):
        project.ingested()


def test_approval_fixes_the_order_of_numbered_rows(project):
    project.start(columns=BY_ROW).close(send=False)
    assert overridden(decide(project, ("A", "today"), person="2")) == {"Person002": "A"}
    project.write_table(staff()[::-1])
    with pytest.raises(InputError, match="put the rows back in their order"):
        project.ingested()
