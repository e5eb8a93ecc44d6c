"""The last checks before outputs are swapped into place."""

from dataclasses import replace

import pytest
from project import hashes

from appraisal.base.errors import Failure
from appraisal.base.storage import load
from appraisal.pipeline.publishing import publish
from appraisal.records.tally import Tally


def refused(project, plan, message, **changes):
    before, tally = hashes(project.reports), load(plan.work / "tally.json", Tally)
    with pytest.raises(Failure, match=message):
        publish(plan, replace(tally, **changes), list(plan.shards.glob("*/*.json")))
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
        plan.ingest()


def test_an_edited_file_in_the_cache_is_not_sealed_and_is_made_again(published):
    roster = published.plan().work / "roster.json"
    good = roster.read_bytes()
    roster.write_bytes(good.replace(b"Person001", b"Impostor"))
    assert "stale" in published.command("approve", "--by", "Dana", exits=1)
    published.command("run")
    assert roster.read_bytes() == good
