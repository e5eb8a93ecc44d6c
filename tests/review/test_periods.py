"""From one period to the next, and back."""

import re
import shutil

import pytest
from inbox import mail_server
from project import Project, hashes, pdf_text, staff

from appraisal.base.errors import InputError
from appraisal.base.periods import same_period, span

APPEAL = {"id": "E001", "grade": "C", "who": "Appeals", "when": "2027-03-01", "why": "Upheld"}
CALIBRATED = APPEAL | {"grade": "A", "who": "Panel", "when": "2027-01-08", "why": "Covered"}
DATES = {"issued": "2027-01-15", "appeal_by": "2027-02-12"}


def all_rated(grade, seed):
    return [row | {"rating": grade} for row in staff(seed=seed)]


@pytest.fixture(scope="module")
def first_closed(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("closed"))
    project.write_table([CALIBRATED], "decisions.csv")
    own = {"overrides": "decisions.csv", "exclude": {"E012": "on leave"}, "letter": DATES}
    project.start(all_rated("B", 0), **own).command("run")
    return project


@pytest.fixture
def closed(first_closed, tmp_path):
    """2026Q4 is approved. Everyone was rated B, and E001 calibrated to A."""
    project = first_closed.copy(tmp_path / "closed")
    project.command("approve", "--by", "Dana")
    return project


def compared(project):
    """What each letter says of last period."""
    found = {
        who: re.search(r"It is (.*) last period", html) for who, html in project.html().items()
    }
    return {who: each[1] for who, each in found.items() if each}


def test_next_needs_no_yaml_and_a_late_appeal_goes_back_with_one_flag(closed):
    config = closed / "config.yaml"
    with mail_server(closed) as inbox:
        assert "2026Q4: approved" in (said := closed.command("status")) and "appraisal send" in said
        closed.command("send")
        config.write_text(config.read_text() + "meanings: {B: 007}  # as the board has it\n")
        closed.close()
        closed.write_table(all_rated("B", 1), "new.csv")
        closed.command("next", "2027Q1", "--from", "new.csv")
        assert "meanings: {B: 007}  # as the board has it" in config.read_text()
        assert re.search("2026Q4: sent.*\n2027Q1: checked.*\n.*run", closed.command("status"))
        closed.close()
        assert len(inbox.messages) == 11 + 12
        assert "down from your rating of A" in (text := pdf_text(inbox.attachment(11)))
        assert "January" not in text and "calibration" not in text

        closed.write_table([CALIBRATED, APPEAL], "decisions.csv")
        assert "appraisal run --period 2026Q4" in closed.command("status")
        assert "grade A → C" in closed.command("diff", "--period", "2026-q4")
        assert "E012" not in closed.command("check", "--period", "2026Q4")
        assert "version 2" in closed.command("preview", "E001", "--period", "2026Q4")
        closed.close("--period", "2026Q4")
        closed.close()  # what they were told last period has changed
    subjects = [(address, message["Subject"][-6:]) for address, message in inbox.messages[23:]]
    assert subjects == [("e001@example.org", "2026Q4"), ("e001@example.org", "2027Q1")]
    assert "up from your rating of C" in pdf_text(inbox.attachment(24))
    assert "It replaced A, by Panel" in closed.command("explain", "E001", "--period", "2026Q4")
    assert "2026Q4/3 reproduces" in closed.command("verify", "--reproduce", "--period", "2026Q4")
    assert "This project has 2026Q4, 2027Q1" in closed.command("run", "--period", "2026", exits=2)

    for folder in ("archive/2026Q4", "reports", ".appraisal", "periods"):
        shutil.rmtree(closed / folder)
    assert "Nothing has changed" in closed.command("approve", "--by", "Dana")
    assert "No differences" in closed.command("diff")
    assert "2027Q1/2 reproduces" in closed.command("verify", "--reproduce")


@pytest.mark.parametrize("by_hand", [False, True])
def test_an_export_that_the_next_period_overwrote_is_never_read_as_the_earlier_ones(
    closed, by_hand
):
    sealed = hashes(closed.reports / "letters")
    closed.write_table(all_rated("C", 1))
    if by_hand:
        closed.configure(period="2027Q1", overrides=None, exclude=None, letter=None)
    else:
        closed.command("next", "2027Q1")
    closed.write_table([CALIBRATED, APPEAL], "decisions.csv")
    assert "belongs to a later period" in closed.command("run", "--period", "2026Q4")
    assert {name for name, _ in hashes(closed.reports / "letters").items() - sealed.items()} == {
        "E001.pdf"
    }
    assert "1 changed" in closed.command("approve", "--by", "Dana", "--period", "2026Q4")
    closed.write_table([APPEAL | {"why": "This quarter's"}], "decisions.csv")
    closed.configure(overrides="decisions.csv")
    assert "now belongs to 2027Q1" in closed.command("run", "--period", "2026Q4", exits=2)


def test_next_pairs_tables_by_their_names_and_refuses_what_would_lose_a_period(project):
    for folder, seed in (("q4", 0), ("q1", 1)):
        (project / folder).mkdir()
        for name, columns in (
            ("people", ("id", "name", "rating")),
            ("kpi", ("no", "sales", "care")),
        ):
            rows = [{k: row[k.replace("no", "id")] for k in columns} for row in staff(seed=seed)]
            project.write_table(rows, f"{folder}/{name}.csv")
    project.start(input=["q4/people.csv", {"path": "q4/kpi.csv", "id": "no"}])
    project.configure(columns={"id": "id", "name": "name", "rating": "rating"})
    assert "Approve it first" in project.command("next", "2027Q1", exits=1)
    project.close(send=False)
    before = hashes(project.folder)
    for arguments in (["2026-Q4"], ["2026Q2"], ["../x"], ["2027Q1", "--from", "absent.csv"]):
        project.command("next", *arguments, exits=2)
    assert hashes(project.folder) == before
    for given in (["--from", "q1/kpi.csv", "--from", "q1/people.csv"], ["--from", "q1"]):
        copy = project.copy(project.folder.with_name(str(len(given))))
        assert "Next: appraisal run" in copy.command("next", "2027Q1", *given)
        assert [(t.path, t.id) for t in copy.plan().config.input] == [
            ("q1/people.csv", None),
            ("q1/kpi.csv", "no"),
        ]


@pytest.mark.parametrize("period", ["2027Q1", "2026-Q4"])
def test_changing_only_the_period_is_refused_and_each_leftover_is_named(closed, period):
    closed.write_table([CALIBRATED | {"when": "1/8/2027"}], "decisions.csv")
    closed.write_table(closed.table()[::-1])
    said = closed.configure(period=period).command("run", exits=2)
    for name in ("`input`", "`letter.issued`", "`letter.appeal_by`", "E012", "decisions for E001"):
        assert name in said
    assert ("is approved already, as 2026Q4" in said) == (period == "2026-Q4")


def moved_on(project, **settings):
    project.write_table(all_rated("B", 1), "new.csv")
    cleared = {"overrides": None, "exclude": None, "letter": None}
    return project.configure(**{"period": "2027Q1", "input": "new.csv"} | cleared | settings)


def test_last_periods_grade_is_the_one_that_was_told(closed):
    raw = closed.table()
    for name in ("edited.csv", "staff-2026-q4.csv", "Q4 2026.csv", "2026.csv"):
        closed.write_table(raw[::-1], name)
    shutil.copy(closed / "staff.csv", closed / "same bytes.csv")
    stated = {"path": "edited.csv", "period": "2026-Q4"}
    for entry in (
        {"release": "2026Q4"},
        "same bytes.csv",
        "staff-2026-q4.csv",
        "Q4 2026.csv",
        stated,
    ):
        said = compared(moved_on(closed, history=[entry]))
        assert said["E001"] == "down from your rating of A" and "E012" not in said
        assert said["E002"] == "the same as your rating"
    for entry in ("edited.csv", "2026.csv"):
        assert not compared(closed.configure(history=[entry]))
        assert "final: true" in " ".join(closed.ingested().roster.notices)
    with pytest.raises(InputError, match="no release of 2026Q3"):
        closed.configure(history=[{"release": "2026Q3"}]).html()


def test_a_period_that_history_leaves_out_is_not_passed_over(closed):
    closed.write_table(all_rated("C", 2), "2026Q3.csv")
    assert not compared(moved_on(closed, history=[{"path": "2026Q3.csv", "final": True}]))
    assert "Add `{release: 2026Q4}`" in " ".join(closed.ingested().roster.notices)


def test_a_sealed_year_is_not_its_last_quarter(project):
    project.start(all_rated("A", 0), period="2026").close(send=False)
    project.write_table(all_rated("C", 2), "2026Q4.csv")
    said = compared(moved_on(project, history=[{"path": "2026Q4.csv", "final": True}]))
    assert set(said.values()) == {"up from your rating of C"}


@pytest.mark.parametrize(
    "names", [("Q4-2025", "Q1-2026"), ("Q1-2026", "Q4-2025"), ("winter", "spring")]
)
def test_history_is_ordered_by_the_calendar_or_else_as_listed(project, names):
    for name in names:
        project.write_table(
            all_rated("A" if name in ("Q1-2026", "spring") else "C", 1), f"{name}.csv"
        )
    project.start(all_rated("B", 0), history=[{"path": f"{n}.csv", "final": True} for n in names])
    assert set(compared(project).values()) == {"down from your rating of A"}


@pytest.mark.parametrize("entry", [{"release": "2026Q4"}, {"path": "old.csv", "final": True}])
def test_a_new_hire_with_a_leavers_id_is_not_told_the_leavers_grade(closed, entry):
    closed.write_table(closed.table()[::-1], "old.csv")
    rows = all_rated("B", 1)
    rows[1]["name"], rows[2]["name"] = "Someone New", "PERSON003"
    moved_on(closed, history=[entry]).write_table(rows, "new.csv")
    assert {"E002", "E003"} & compared(closed).keys() == {"E003"}


def test_the_archive_teaches_what_the_table_would_and_a_new_indicator_keeps_its_weight(project):
    project.start(staff(200)).close(send=False)
    project.write_table(staff(200), "old.csv")
    care = {"levels": ["bad", "poor", "fair", "good"], "weight": 1}
    moved_on(project, indicators={"sales": {"weight": 2}, "care": care, "calls": {"weight": 1}})
    project.write_table([row | {"calls": n} for n, row in enumerate(staff(200, 1))], "new.csv")
    from_table, from_archive = (
        project.configure(history=[entry]).outcome() for entry in ("old.csv", {"release": "2026Q4"})
    )
    assert from_table.model == from_archive.model
    weighting = from_archive.model["all"].weighting
    assert not weighting.distrust and weighting.fused[2] == pytest.approx(0.25)
    assert "History has no 'calls'" in " ".join(from_table.roster.notices)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("2026Q4", "q4 2026", True), ("2026Q4", "2026年第四季度", True),
        ("FY26 Q4", "2026-Q4", True), ("2026H2", "2026下半年", True),
        ("Oct 2026", "202610", True), ("Year end", "year-end", True),
        ("2026", "2026Q4", False), ("2026.1", "2026.10", False), ("Q4", "2026Q4", False),
        ("2026 spring", "2026 autumn", False), ("2026H1", "2026Q1", False), ("1.11", "11.1", False),
    ],
)  # fmt: skip
def test_periods_are_matched_whole(one, other, same):
    assert same_period(one, other) == same


def test_periods_sort_by_their_end():
    names = ["Q4-2025", "Feb 2026", "Q1-2026", "2026 H1", "2026.10", "2026Q4", "2026"]
    assert sorted(sorted(names), key=span) == names


def test_an_earlier_period_refuses_a_table_that_has_become_another_periods(closed):
    moved_on(closed).write_table(all_rated("C", 1))
    assert "may be a later period's table" in closed.command("run", "--period", "2026Q4", exits=2)
    (closed / "staff.csv").unlink()
    assert "No differences" in closed.command("diff", "--period", "2026Q4")
    settings = (closed.archive / "1/data/config.yaml").read_text().replace("E012", "E011")
    (closed / "periods").mkdir()
    (closed / "periods/2026Q4.yaml").write_text(settings)
    assert "no results for E012" in closed.command("run", "--period", "2026Q4", exits=2)


def test_last_periods_ratings_are_refused_beside_new_figures_and_an_old_list_of_staff_is_not(
    project,
):
    tables = {"names": ("name",), "ratings": ("rating",), "figures": ("sales", "care")}

    def export(name, seed):
        rows = [{key: row[key] for key in ("id", *tables[name])} for row in staff(seed=seed)]
        project.write_table(rows, f"{name}.csv")

    for name in tables:
        export(name, 0)
    columns = {role: role for role in ("id", "name", "rating")}
    project.start(input=[f"{name}.csv" for name in tables], columns=columns).close(send=False)
    export("figures", 1)
    assert "ratings.csv holds the very results" in project.command("next", "2027Q1")
    export("ratings", 1)
    assert len(project.html()) == 12


def test_next_clears_merged_dates_moves_a_filter_on_and_keeps_comments_and_line_ends(project):
    rows = [r | {"q": q} for n, q in enumerate(("2026Q4", "2027Q1")) for r in staff(seed=n)]
    project.start(rows, input={"path": "staff.csv", "where": {"q": "2026Q4"}})
    more = (
        "letter:\n  <<: {issued: 2027-01-15}\n  appeal_by: 2027-02-12\n# Ask IT\nsharing: owner\n"
    )
    config = project / "config.yaml"
    config.write_text(config.read_text() + more, newline="\r\n")
    project.close(send=False)
    assert "Next: appraisal run" in project.command("next", "2027Q1")
    following, text = project.plan().config, config.read_bytes()
    assert not any(following.letter.dates) and following.input[0].where == {"q": ["2027Q1"]}
    assert b"# Ask IT" in text and text.count(b"\n") == text.count(b"\r\n")
