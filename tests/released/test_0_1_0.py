"""What users stored with 0.1.0 still verifies, explains, diffs and sends."""

import os
import re
import shutil
from functools import partial
from pathlib import Path

import pytest
from inbox import mail_server
from project import Project, hashes, pdf_text

STORED = Path(__file__).parent / "0.1.0"
LAST_HASH = "c079cc9f35371cae10d2f0aff98fbcb1e793358624c5f36ea248a7e6f63d5bc0"


@pytest.fixture
def old(tmp_path):
    shutil.copytree(STORED / "project", tmp_path / "project")
    shutil.copytree(STORED / "keys", tmp_path / "config" / "appraisal")
    project = Project(tmp_path / "project")
    environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path / "config")}
    project.command = partial(project.command, env=environment)
    return project


def test_it_verifies_and_says_what_it_could_not_compare_and_what_to_install(old):
    said = old.command("verify", "--expect", LAST_HASH, "--reproduce")
    assert said.count("is intact") == 3 and "2026Q4/2 reproduces: the same results" in said
    assert "Not compared: the letters' bytes" in said and "install appraisal 0.1.0" in said
    assert "2026Q3/1 reproduces" in old.command("verify", "archive/2026Q3", "--reproduce")


def facts(explanation):
    """All but the sentences that give no name, figure or grade. Those may be reworded."""
    explanation = re.sub(r"History\n(  .*\n)+", "", explanation)
    explanation = explanation.replace("2027-01-08", "8 January 2027")
    parts = re.split(r"\n|(?<=\.) ", explanation)
    return [each for each in parts if re.search(r"\d|\b[ABC]\b|:", each)]


@pytest.mark.parametrize("path", sorted(STORED.glob("explained/*")), ids=lambda path: path.stem)
def test_it_explains_as_it_did_from_the_archive_alone(old, path):
    period, release, employee = path.stem.split("-")
    for name in ("2026Q3.xlsx", "2026Q4.csv", "overrides.csv"):
        (old / name).unlink()
    said = old.command("explain", employee, "--period", period, "--release", release)
    assert "Version 1 was sent." in said and facts(said) == facts(path.read_text("utf-8"))


def test_nothing_differs_and_nothing_is_sent_twice(old):
    assert "No differences" in old.command("diff")
    assert "Nothing has changed" in old.command("approve", "--by", "Dana Lee")
    assert old.command("status").count(": sent.") == 2
    old.command("run")
    assert hashes(old.reports / "letters") == hashes(old.archive / "2/data/letters")
    with mail_server(old) as inbox:
        assert "Sent 0 letters of archive/2026Q4/2. 6 had gone before" in old.command("send")
        assert "Sent 0 letters of archive/2026Q3/1" in old.command("send", "--period", "2026Q3")
        assert hashes(STORED / "project/archive").items() <= hashes(old / "archive").items()
        old.command("send", "--resend", "E03")
    assert inbox.recipients == ["e03@example.org"]
    assert inbox.attachment(0) == (old.archive / "2/data/letters/E03.pdf").read_bytes()


def test_one_correction_changes_and_sends_one_letter_and_rewrites_no_release(old):
    sealed = hashes(old.archive / "2")
    rows = old.table("2026Q4.csv")
    rows[0]["sales"] = "345"
    old.write_table(rows, "2026Q4.csv")
    assert "E01: sales 310 → 345; letter version 2\n1 person differs" in old.command("diff")
    old.command("run")
    old.command("approve", "--by", "Dana Lee")
    with mail_server(old) as inbox:
        old.command("send")
    assert inbox.recipients == ["e01@example.org"]
    assert all(part in pdf_text(inbox.attachment(0)) for part in ("€345", "your work, Ada Quill"))
    assert old.command("verify").count("is intact") == 4 and hashes(old.archive / "2") == sealed


def test_its_letters_count_as_the_servers_that_is_first_used_and_are_never_sent_for_anothers(old):
    with mail_server(old) as real:
        old.command("send", "--resend", "E03")
    with mail_server(old) as other:
        assert "took 7 letters" in old.command("send", exits=1)
        old.command("send", "--arrived")
        old.command("send", "--not-arrived")
    assert real.recipients == ["e03@example.org"] and not other.messages
