import re

import pytest
from project import hashes, staff

from appraisal.assess.filenames import letter_names
from appraisal.base.errors import InputError


def with_ids(*ids):
    return [row | {"id": each} for row, each in zip(staff(len(ids)), ids, strict=True)]


def split(project, roster, figures):
    """Names and ratings in one table, and indicators in another."""
    project.write_table(
        [{k: r[k] for k in ("id", "sales", "care")} for r in figures], "figures.csv"
    )
    rows = [{k: r[k] for k in ("id", "name", "rating")} for r in roster]
    return project.start(rows, input=["staff.csv", "figures.csv"])


def test_ids_that_look_like_numbers_stay_as_written(project):
    ids = ["00123", "123", "66534e07", "NA"]
    assert project.start(with_ids(*ids)).ingested().roster.people["id"].tolist() == ids


def test_ids_that_differ_in_leading_zeros_are_reported_and_never_matched(project):
    with pytest.raises(InputError, match="'123' for '00123'"):
        split(project, with_ids("00123", "7"), with_ids("123", "7")).ingested()


def test_one_id_on_two_rows_stops_the_run_and_cites_both(project):
    with pytest.raises(InputError, match=r"'E1' \(rows 2, 4\)"):
        project.start(with_ids("E1", "E2", "E1")).ingested()


def test_one_name_on_two_ids_is_two_letters(project):
    assert len(project.start([row | {"name": "Li Wei"} for row in staff(2)]).html()) == 2


def test_tables_in_different_orders_give_each_person_their_own_figures(project):
    _, people = split(project, staff(), staff()[::-1]).markup()
    assert {p.id: (p.name, p.values[0]) for p in people.values()} == {
        row["id"]: (row["name"], row["sales"]) for row in staff()
    }


def test_everyone_is_accounted_for_with_a_reason(project):
    rows = staff(6)
    rows[1]["rating"] = ""
    project = split(project, rows[:5], rows[:3] + rows[4:]).configure(exclude={"E003": "on leave"})
    roster = project.ingested().roster
    assert roster.people["status"].tolist() == [
        "assessed", "not rated", "excluded: on leave", "assessed",
        "assessed", "not in staff.csv",
    ]  # fmt: skip
    assert sorted(re.findall(r"E\d+", " ".join(roster.notices))) == ["E004", "E006"]


def test_each_family_has_its_own_indicators_over_shared_defaults(project):
    rows = [
        r | {"job": ["Sales", "support "][n % 2], "calls": n if n % 2 else ""}
        for n, r in enumerate(staff())
    ]
    families = {
        "Sales": {"indicators": {"sales": {"weight": 3}, "care": {"weight": 1}}},
        "Support": {"indicators": {"calls": {}, "care": {}}},
    }
    columns = {"id": "id", "rating": "rating", "family": "job"}
    model = project.start(rows, columns=columns, families=families).outcome().model
    assert model["Sales"].weighting.fused == [0.75, 0.25]
    assert [(s.indicator, s.names) for s in model["Support"].scales] == [
        ("calls", []),
        ("care", ["poor", "fair", "good"]),
    ]


def test_raters_are_combined_by_their_shares_and_actuals_are_set_against_targets(project):
    rows = [
        {"id": 1, "self": 5, "boss": 3, "peers": 4, "sold": 90, "goal": 120, "rating": "A"},
        {"id": 2, "self": 5, "boss": 2, "peers": "", "sold": 50, "goal": "", "rating": "B"},
        {"id": 3, "self": 5, "boss": "", "peers": "", "sold": 50, "goal": 50, "rating": "B"},
    ]
    indicators = {
        "review": {"raters": {"self": 20, "boss": 60, "peers": 20}},
        "quota": {"actual": "sold", "target": "goal"},
    }
    _, people = project.start(rows, indicators=indicators).markup()
    assert [each.values for each in people.values()] == [[3.6, 75], [2.75, None], [None, 100]]


@pytest.mark.parametrize(("cuts", "grades"), [([2, 4], [0, 1, 1, 2]), ([4, 2], [2, 1, 1, 0])])
def test_a_numeric_rating_is_banded_and_row_numbers_serve_as_ids(project, cuts, grades):
    rows = [row | {"rating": mark} for row, mark in zip(staff(4), [1.9, 2, 3.5, 4], strict=True)]
    project.start(rows, rating_cuts=cuts, columns={"id": "(row number)", "rating": "rating"})
    people = project.ingested().roster.people
    assert (people["id"].tolist(), people["rating"].tolist()) == (["1", "2", "3", "4"], grades)


def test_unsafe_and_colliding_ids_get_safe_names_of_their_own():
    names = letter_names(["../x", "a/b", "a_b", "E1", "e1", "CON", ".", "é" * 100, "x~1", "007"])
    assert len({name.lower() for name in names}) == 10 and names[-1] == "007.pdf"
    assert all(re.fullmatch(r"[\w~]+\.pdf", name) and len(name.encode()) < 255 for name in names)
    assert "CON.pdf" not in names


def test_check_and_run_list_every_problem_at_once_and_leave_the_outputs(published):
    rows = published.table()
    rows[0]["sales"] = rows[4]["sales"] = "lots"
    rows[1]["care"], rows[2]["rating"], rows[3]["id"] = "grate", "Z", ""
    published.write_table(rows)
    everything, outputs = hashes(published.folder), hashes(published.reports)
    said = published.command("check", exits=2)
    assert hashes(published.folder) == everything
    assert "4 problems" in said
    assert "staff.csv, column D 'sales': not a number: 'lots' (rows 2, 6). Write a number" in said
    assert all(part in said for part in ("'grate' (row 3)", "'Z' (row 4)", "no id: blank (row 5)"))
    assert published.command("run", exits=2) == said
    assert hashes(published.reports) == outputs


@pytest.mark.parametrize(("no", "yes"), [("Nein", "Ja"), ("non", "oui"), ("无", "离职")])
def test_a_no_in_any_language_excludes_nobody(project, no, yes):
    rows = [row | {"left": no if n else yes} for n, row in enumerate(staff(3))]
    project.start(rows, columns={"id": "id", "rating": "rating", "exclude": "left"})
    assert list(project.html()) == ["E002", "E003"]
