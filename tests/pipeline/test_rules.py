"""The workflow as a Snakemake user meets it."""

import os
import re
import subprocess
import sys
import venv

import pytest
from project import ROOT, Project, hashes, staff

from appraisal.config import settings
from appraisal.pipeline import dispatcher

REPORTED = {"report", "summary", "overview", "publish"}
WORDED = {"cards", "letters", *REPORTED}
AFTER_THE_MODEL = {"assess", "working", *WORDED}
CARE = {"levels": ["poor", "fair", "good"]}


def snakemake(project, *arguments, **options):
    return project.command(
        "-s", ROOT / "Snakefile", "-c2", *arguments, program="snakemake", **options
    )


@pytest.mark.parametrize(
    ("change", "rules"),
    [
        ({"organisation": "Renamed plc"}, {"working", *WORDED}),
        ({"guideline": {"A": 20, "B": 60, "C": 20}}, REPORTED),
        ({"indicators": {"sales": {"label": "Turnover"}, "care": CARE}}, WORDED),
        (
            {"indicators": {"sales": {"weight": 3}, "care": CARE | {"weight": 1}}},
            {"fuse", *AFTER_THE_MODEL},
        ),
        ({"analysis": {"prune": False}}, {"id3", "guide", "fuse", *AFTER_THE_MODEL}),
    ],
    ids=["organisation", "guideline", "label", "weight", "prune"],
)
def test_a_setting_reruns_only_what_reads_it_and_gives_a_fresh_runs_bytes(
    published, tmp_path, change, rules
):
    published.configure(**change).command("run")
    assert published.rules_run() == rules
    fresh = Project(tmp_path / "fresh").start(**change)
    fresh.command("run")
    assert hashes(published.reports) == hashes(fresh.reports)


def test_every_setting_is_read_by_some_rule():
    rules = "".join(path.read_text() for path in (ROOT / "workflow/rules").glob("*.smk"))
    read = set(re.findall(r'"([\w.]+)"', "".join(re.findall(r"reads=\[[^]]*", rules))))
    parts = {"indicators": settings.Indicator, "analysis": settings.Analysis}
    wanted = {f"{name}.{key}" for name, kind in parts.items() for key in kind.model_fields}
    assert {*wanted, *settings.Config.model_fields} - {*parts, *read} == {
        "mail",
        "sharing",
        "unconfirmed",
    }


def test_a_forced_rule_reruns_those_after_it(published):
    published.command("run", "--", "--forcerun", "assess")
    assert published.rules_run() == {"assess", "cards", "letters", "summary", "publish"}


def test_looking_at_the_workflow_changes_nothing(published, tmp_path):
    def state():
        files = (p for p in published.folder.rglob("*") if ".snakemake" not in p.parts)
        return {path: path.stat().st_mtime_ns for path in files}

    before = state()
    snakemake(published, "--report", tmp_path / "report.html")
    assert (
        '"filename": "results.csv"' in (tmp_path / "report.html").read_text() and state() == before
    )
    (published.reports / "results.csv").unlink()
    published.correct("E001", name="Changed")
    before = state()
    said = published.command("run", "--", "--dry-run")
    assert re.search(r"rule ingest:\n +input: staff.csv", said)
    assert 'label = "rough_set"' in snakemake(published, "--dag") and state() == before


def test_snakemakes_report_shows_no_stale_result(published, tmp_path):
    published.correct("E001", name="Changed")
    snakemake(published, "--report", tmp_path / "report.html")
    assert '"filename": "results.csv"' not in (tmp_path / "report.html").read_text()


def test_asking_for_publish_mends_an_edited_letter(published):
    before = hashes(published.reports)
    (published.reports / "letters/E001.pdf").write_text("edited")
    snakemake(published, "publish")
    assert hashes(published.reports) == before


def test_a_dry_run_in_a_new_project_makes_no_cache(project):
    snakemake(project.start(), "--dry-run")
    assert {*os.listdir(project.folder)} <= {"config.yaml", "staff.csv", ".snakemake"}


@pytest.mark.parametrize("path", ["letters/E002.pdf", "results.csv", ""])
def test_asking_for_one_deliverable_publishes_the_whole_period_afresh(published, path):
    published.correct("E001", name="Changed")
    snakemake(published, f"reports/2026Q4/{path}")
    assert (
        "Changed" in published.letter("E001") and published.results()["E001"]["name"] == "Changed"
    )
    assert "Nothing to do" in published.command("run")


def test_a_failed_or_mistaken_request_leaves_the_last_good_files(published):
    before = hashes(published.reports)
    said = published.command("run", "--", "reports/2026Q4/letters/nobody.pdf", exits=2)
    assert "There is no reports/2026Q4/letters/nobody.pdf" in said
    published.correct("E001", sales="lots")
    assert "'lots'" in snakemake(published, "--forceall", "reports/2026Q4/results.csv", exits=1)
    assert hashes(published.reports) == before
    assert "ingest failed: staff.csv" in (published / ".appraisal/logs/ingest.log").read_text()


def test_a_project_that_was_copied_is_not_stale(published, tmp_path):
    subprocess.run(["cp", "-r", published.folder, tmp_path / "copy"], check=True)
    copy = Project(tmp_path / "copy")
    os.utime(copy / ".appraisal/periods/2026Q4/roster.json")
    assert "Nothing to be done" in snakemake(copy)
    assert "Sealed" in copy.command("approve", "--by", "Dana")
    assert "Nothing to be done" in snakemake(copy)


def test_an_input_that_is_dated_in_the_future_is_read(project):
    os.utime(project.start() / "staff.csv", (2**32, 2**32))
    assert "12 letters" in project.command("run")


def test_an_environment_whose_path_holds_a_space_works(project, tmp_path):
    venv.create(folder := tmp_path / "my env")
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "outer.pth").write_text("\n".join(sys.path))
    said = project.start().command("-m", "appraisal", "run", program=folder / "bin/python")
    assert "12 letters" in said


IN_WORKERS = f"""
import {dispatcher.__name__} as dispatcher
from appraisal.cli.main import main
dispatcher._IN_PROCESS_BYTES = 0
main(["run"])
"""


def test_steps_in_processes_of_their_own_give_the_same_bytes(first_run, project):
    project.start(staff()).command("-c", IN_WORKERS, program="python")
    assert hashes(project.reports) == hashes(first_run.reports)
