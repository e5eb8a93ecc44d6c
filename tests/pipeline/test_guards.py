"""The last checks before outputs are swapped into place."""

from dataclasses import replace

import pytest
from project import hashes

from appraisal.base.errors import Failure
from appraisal.base.storage import load
from appraisal.pipeline.intake import take_in
from appraisal.pipeline.publishing import publish
from appraisal.records.tally import Tally


def refused(project, plan, message, **changes):
    before, tally = hashes(project.reports), load(plan.work / "tally.json", Tally)
    with pytest.raises(Failure, match=message):
        publish(plan, replace(tally, **changes), list(plan.shards.glob("*/*.json")), [], False)
    assert hashes(project.reports) == before and len(list(plan.project.reports.iterdir())) == 1


@pytest.mark.parametrize("owed", [{"E999": "E999.pdf"}, {"E001": "E002.pdf"}])
def test_letters_that_do_not_match_the_roster_are_not_published(published, owed):
    letters = {row["id"]: row["letter"] for row in published.results().values()} | owed
    refused(published, published.plan(), "do not match the roster", letters=letters)


def test_a_damaged_letter_in_the_cache_is_never_published_and_is_made_again(published):
    plan, before = published.plan(), hashes(published.reports / "letters")
    cached = next(plan.letter_cache.iterdir())
    cached.unlink()  # it may be the very file that is published
    cached.write_bytes(b"damaged")
    refused(published, plan, "The cached letter E0...pdf is damaged")
    assert "1 rendered" in published.configure(guideline={"A": 1}).command("run")
    assert hashes(published.reports / "letters") == before


def test_an_input_that_changes_during_a_run_stops_it(published):
    plan = published.plan()
    published.correct("E001", name="Changed")
    refused(published, plan, "staff.csv changed while the command was running")
    with pytest.raises(Failure, match="changed while"):
        take_in(plan)


def test_an_edited_file_in_the_cache_is_not_sealed_and_is_made_again(published):
    roster = published.plan().work / "roster.json"
    good = roster.read_bytes()
    roster.write_bytes(good.replace(b"Person001", b"Impostor"))
    assert "stale" in published.command("approve", "--by", "Dana", exits=1)
    published.command("run")
    assert roster.read_bytes() == good


def test_a_backup_that_is_restored_over_the_project_hides_no_later_change(published, tmp_path):
    backup = published.copy(tmp_path / "backup")
    for _ in range(2):
        published.correct("E001", name="Changed")
        published.command("run")
        assert "Changed" in published.letter("E001")
        backup.copy(published.folder)


@pytest.mark.parametrize(
    "edit", [lambda p: p.configure(letter={"signatory": "Kim"}), lambda p: p.template("New")]
)
def test_a_setting_or_template_that_changes_during_a_run_stops_it(published, edit):
    plan = published.plan()
    edit(published)
    refused(published, plan, "changed while the command was running")


def test_a_decision_that_another_period_has_since_sealed_is_refused(published):
    decision = {"id": "E001", "grade": "A", "who": "P", "when": "today", "why": "w"}
    published.write_table([decision], "o.csv")
    for period in ("2027Q1", "2026Q4"):
        published.configure(period=period, overrides="o.csv").command("run")
    published.command("approve", "--by", "Dana")
    assert "were made for 2026Q4" in published.configure(period="2027Q1").command("run", exits=2)


def test_a_letter_that_the_cache_has_lost_is_drawn_again_at_once(published):
    next(published.plan().letter_cache.iterdir()).unlink()
    assert "1 rendered" in published.configure(guideline={"A": 1}).command("run")


def test_a_withdrawn_letter_never_returns_from_snakemakes_backup(published):
    letter = "reports/2026Q4/letters/E001.pdf"
    (backup := published / f".snakemake/backups/{letter}").parent.mkdir(parents=True)
    backup.write_bytes((published / letter).read_bytes())
    published.write_table(published.table()[1:])
    published.command("run", "--", letter, exits=2)
    assert not (published / letter).exists()
