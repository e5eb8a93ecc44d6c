"""One quarter, through every command that closes it."""

import re

import bagit
from inbox import mail_server
from project import hashes, pdf_text

TABLE = "data/company/2026Q4.csv"


def test_a_quarter_is_calibrated_approved_sent_corrected_and_proved(example, tmp_path):
    project = example("company").copy(tmp_path / "quarter")
    letters, employee = project.reports / "letters", project.table(TABLE)[0]
    decision = {
        "id": "E0001",
        "grade": "A",
        "who": "Panel",
        "when": "2027-01-08",
        "why": "Covered for Kim",
    }
    project.write_table([decision], "overrides.csv")
    project.configure(overrides="overrides.csv")
    assert "stale" in project.command("approve", "--by", "Dana Lee", exits=1)
    assert "1 rendered" in project.command("run")
    result = project.results()["E0001"]
    assert [result[key] for key in ("grade", "grade_source", "original_grade")] == [
        "A",
        "override",
        "B",
    ]
    assert "in calibration" in project.letter("E0001") and "Kim" not in project.letter("E0001")

    first = project.command("approve", "--by", "Dana Lee").split()[-1]
    reviewed = hashes(letters)
    assert hashes(project.archive / "1/data/letters") == reviewed
    bagit.Bag(str(project.archive / "1")).validate()
    assert "Nothing to do" in project.command("run")
    assert "No differences" in project.command("diff")

    with mail_server(project) as inbox:
        assert "E0001\te0001@example.org" in project.command("send", "--dry-run")
        assert not inbox.messages and not (project.archive / "sent.sqlite").exists()
        project.command("send")
        assert len(set(inbox.recipients)) == len(inbox.recipients) == 198

        rows = project.table(TABLE)
        rows[6] |= {"Sales": "990000", "Rating": "A"}
        project.write_table(rows, TABLE)
        unrun = project.command("diff")
        assert re.search(
            r"E0007: Sales 161955 → 990000; score .*; grade B → A; letter version 2", unrun
        )
        assert "1 person differs: 1 grade and 1 letter." in unrun
        assert "1 rendered, 197 unchanged" in project.command("run")
        assert project.command("diff") == unrun
        assert {name for name, _ in hashes(letters).items() - reviewed.items()} == {"E0007.pdf"}
        second = project.command("approve", "--by", "Dana Lee").split()[-1]
        project.command("send")
        assert inbox.recipients[198:] == ["e0007@example.org"]
        assert "replaces any earlier version" in pdf_text(inbox.attachment(198))

    said = project.command("explain", "E0001", "--pdf")
    assert re.search(rf"Sales +{employee['Sales']} +{TABLE}, G2\n", said)
    assert "Release 2, approved by Dana Lee" in said and "Covered for Kim" in said
    assert set(re.findall(r"E\d{4}", said)) == {"E0001"}
    explanation = pdf_text(project / "explanation-E0001.pdf")
    assert "Before calibration it was B" in explanation and "Kim" not in explanation

    sealed = hashes(project.archive)
    project.command("run", "--", "--delete-all-output")
    project.command("run", "--", "--forceall")
    assert hashes(project.archive) == sealed

    (project / TABLE).unlink()
    assert "161955" in project.command("explain", "E0007", "--release", 1)
    proof = project.command("verify", "--reproduce", "--expect", second)
    assert (
        first in proof and "2 reproduces: the same results, and 1 letter with the same b" in proof
    )
    assert "197 letters carried from release 1 with the same bytes" in proof


def test_a_changed_scheme_needs_the_flag_and_refits_only_with_it(approved):
    approved.configure(weights={"objective_share": 0.1}, indicators={"sales": {"cuts": [200]}})
    said = approved.command("run", exits=2)
    assert "`indicators.sales`" in said and "--refit" in said
    approved.command("run", "--refit")
    assert "fitted again" in approved.command("diff")
    approved.command("approve", "--by", "Dana Lee")
    assert approved.analysis()["cuts"] == {"sales": [200]}
    assert "2 reproduces" in approved.command("verify", "--reproduce")
    assert "Nothing to do" in approved.command("run")


def test_a_letter_changes_with_the_files_that_it_uses_and_no_others(published):
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="9"/>'
    block = '{% if letter.id == "E001" %}<img src="my%20star.svg" alt="A star">{% endif %}'
    published.template(
        '{% extends "default/letter.html" %}{% block why %}' + block + "{% endblock %}"
    )
    published.template(picture % 9, "my star.svg")
    published.command("run")
    published.command("approve", "--by", "Dana Lee")
    published.template("an old copy", "letter.html.bak")
    published.template(picture % 20, "my star.svg")
    assert "E001: letter restyled\n1 person differs" in published.command("diff")


def test_an_earlier_period_is_explained_from_its_own_release(approved):
    before = approved.table()[0]
    approved.correct("E001", sales="777", name="Renamed")
    approved.configure(period="2027Q1")
    said = approved.command("explain", "E001", "--period", "2026Q4")
    assert (
        re.search(rf"2026Q4\nPerson001 (?s:.*)sales +{before['sales']} ", said)
        and "777" not in said
    )
    assert "2026Q1 has no release" in approved.command(
        "explain", "E001", "--period", "2026Q1", exits=1
    )
