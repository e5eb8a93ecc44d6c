"""A letter is its facts: what makes a new version, and what does not."""

import os
import shutil

import openpyxl
import pytest
from inbox import mail_server
from project import hashes, pdf_text, staff, upgraded

from appraisal.base.errors import InputError

JULY = {"issued": "2027-07-15", "appeal_by": "2027-07-30"}
EVERYONE = [row["email"] for row in staff()]


def letters(project):
    return hashes(project.reports / "letters")


def test_a_new_style_reaches_only_those_not_yet_delivered_until_it_is_reissued(approved):
    sealed = letters(approved)
    with mail_server(approved) as inbox:
        inbox.refusal = lambda: len(inbox.messages) >= 5 and "550 5.4.5 Daily limit"
        approved.command("send", exits=1)
        assert "Nothing to do" in approved.command("run")
        said = approved.configure(letter={"signatory": "Kim Novak"}).command("run")
        assert "5 letters are carried forward" in said and "--reissue" in said
        assert [letters(approved)[name] == sealed[name] for name in sorted(sealed)] == (
            [True] * 5 + [False] * 7
        )
        assert "0 new letters, 7 changed, 0 withdrawn" in approved.command("approve", "--by", "D")
        inbox.refusal = lambda: None
        approved.command("send")
        assert sorted(inbox.recipients) == EVERYONE
        last = pdf_text(inbox.attachment(-1))
        assert "Kim Novak" in last and "version" not in last
        assert "5 letters carried from release 1" in approved.command("verify", "--reproduce")
        approved.command("run", "--reissue")
        approved.command("approve", "--by", "Dana")
        assert "Nothing to do" in approved.command("run")
        approved.command("send")
    again = pdf_text(inbox.attachment(12))
    assert inbox.recipients[12:] == EVERYONE and "Kim Novak" in again and "version 2" in again


def test_a_restyled_letter_is_not_approved_once_its_old_self_has_gone(approved):
    approved.configure(letter={"signatory": "Kim Novak"}).command("run")
    with mail_server(approved) as inbox:
        approved.command("send")
        assert "stale" in approved.command("approve", "--by", "Dana", exits=1)
        approved.close()
    assert inbox.recipients == EVERYONE


def test_new_software_alters_no_approved_letter_and_can_run_the_old(approved, tmp_path):
    sealed, approved.environment = letters(approved), upgraded(tmp_path / "new", "Your marks")
    shutil.rmtree(approved / ".appraisal")
    assert "Nothing has changed" in approved.command("approve", "--by", "Dana")
    said = approved.command("verify", "--reproduce")
    assert "Not compared: the wording of 12 letters" in said and "--archived-software" in said
    said = approved.command("verify", "--reproduce", "--archived-software")
    assert "12 letters with the same bytes" in said and "Not compared" not in said
    approved.correct("E001", sales="999")
    approved.command("run")
    assert {name for name, _ in letters(approved).items() - sealed.items()} == {"E001.pdf"}
    assert "Your marks" in approved.letter("E001")


def test_a_correction_has_dates_of_its_own_or_none(project):
    project.start(staff(3), letter=JULY).close(send=False)
    project.write_table([staff(4)[0] | {"sales": 999}, *staff(4)[1:]])
    assert "2 letters leave out the dates" in project.command("run")
    assert "July" not in project.letter("E001") + project.letter("E004")
    assert "15 July" in project.letter("E002") and "version" not in project.letter("E004")
    project.configure(letter={"issued": "2027-08-20"}).close(send=False)
    assert "20 August" in project.letter("E001")
    project.correct("E001", sales="998")
    project.command("run")
    assert "version 3" in project.letter("E001") and "August" not in project.letter("E001")


def test_a_value_that_no_letter_gives_is_no_fact_and_a_withdrawn_letter_returns_whole(project):
    rows = [row | {"tenure": n} for n, row in enumerate(staff())]
    project.start(rows, indicators={"sales": {"weight": 1}, "tenure": {"weight": 0}})
    project.close(send=False)
    sealed = letters(project)
    project.correct("E001", tenure="40")
    project.configure(exclude={"E002": "a mistake"}).command("run")
    assert "0 changed, 1 withdrawn" in project.command("approve", "--by", "Dana")
    project.configure(exclude=None).command("run")
    assert letters(project) == sealed


def test_a_template_of_its_own_still_says_that_it_is_a_correction(project):
    project.template("<html><body><p>{{ letter.name }}: {{ letter.grade }}</p></body></html>")
    project.start(staff(2)).close(send=False)
    project.correct("E001", sales="999")
    project.command("run")
    assert "It replaces any earlier version" in project.letter("E001")


@pytest.mark.parametrize(
    "text",
    [
        "{% block signature %}Thank you{% endblock %}",
        '{# extends "letter.html" #}Dear you {% block grade %}{{ letter.grade }}{% endblock %}',
        "<html><body>{% block grade %}Thank you{% endblock %}</body></html>",
        "\n",
    ],
)
def test_a_template_that_is_a_fragment_is_refused(project, text):
    project.start().template(text)
    with pytest.raises(InputError, match="not a whole letter"):
        project.html()


def test_a_copy_of_the_built_in_template_is_a_whole_letter(project):
    plain = project.start().html()
    project.template(project.plan().read_design().text("default/letter.html"))
    assert project.html() == plain


@pytest.mark.parametrize("cache_is_kept", [True, False])
def test_notes_typed_into_the_results_move_to_a_copy(published, cache_is_kept):
    book = openpyxl.load_workbook(published.reports / "results.xlsx")
    book["Results"]["P2"] = "Ask Kim"
    book.save(published.reports / "results.xlsx")
    table = published.table("reports/2026Q4/results.csv")
    published.write_table([row | {"note": "Ask"} for row in table], "reports/2026Q4/results.csv")
    if not cache_is_kept:
        shutil.rmtree(published / ".appraisal")
    published.correct("E001", name="Changed")
    assert "is now reports/2026Q4 (edited)/results.xlsx" in published.command("run")
    copies = published / "reports/2026Q4 (edited)"
    assert openpyxl.load_workbook(copies / "results.xlsx")["Results"]["P2"].value == "Ask Kim"
    if not cache_is_kept:
        shutil.rmtree(published / ".appraisal")
    published.correct("E001", name="Changed again")
    assert "edited" not in published.command("run")
    assert sorted(os.listdir(copies)) == ["results.csv", "results.xlsx"]


def test_a_refit_that_changes_nothing_carries_delivered_letters_past_a_new_look(approved):
    sealed = letters(approved)
    approved.command("send", "--drafts", "out")
    approved.configure(letter={"signatory": "Kim Novak"}).command("run", "--refit")
    assert letters(approved) == sealed
    approved.command("approve", "--by", "Dana")
    assert "12 letters carried" in approved.command("verify", "--reproduce")


@pytest.mark.parametrize(
    ("table", "old", "new"),
    [
        ("goals", "G007,Cut", "G007,Trim"),
        ("peers", "g007@example.org,Agree", "g007@example.org,Neutral"),
    ],
)
def test_diff_before_a_run_finds_a_change_in_any_table(example, tmp_path, table, old, new):
    project = example("goals").copy(tmp_path / "copy")
    project.command("approve", "--by", "Dana Lee")
    path = project / f"data/goals/{table}.csv"
    path.write_text(path.read_text().replace(old, new))
    unrun = project.command("diff")
    assert "G007: " in unrun and "0 grades and 1 letter" in unrun
    assert "1 rendered" in project.command("run") and project.command("diff") == unrun


def test_a_correction_stores_only_its_own_letter_again_and_renews_the_card(approved):
    before = (approved.reports / "summary.html").read_bytes()
    approved.correct("E001", sales=399)
    approved.close(send=False)
    first, second = (approved / f"archive/2026Q4/{n}/data/letters" for n in (1, 2))
    copies = [each.name for each in second.iterdir() if not each.samefile(first / each.name)]
    assert copies == ["E001.pdf"] and "intact" in approved.command("verify")
    corrected = (approved.reports / "summary.html").read_bytes()
    cards = (approved / ".appraisal/periods/2026Q4/cards.json").read_bytes()
    shutil.rmtree(approved / ".appraisal")
    approved.command("run")
    assert (approved / ".appraisal/periods/2026Q4/cards.json").read_bytes() == cards
    assert corrected != before
