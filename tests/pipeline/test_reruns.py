"""Never stale, never partial: each of Snakemake's traps, through the real workflow."""

import os
import re
import shutil
import subprocess
import termios

from project import BIN, ROOT, Project, hashes, staff


def clone(folder):
    """A copy of the workflow and the code, to be run with plain `snakemake`."""
    for name in ("workflow", "profiles", "src"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "Snakefile", folder)
    return Project(folder), os.environ | {"PYTHONPATH": str(folder / "src")}


def test_with_nothing_to_do_nothing_is_written(published):
    times = {path: path.stat().st_mtime_ns for path in published.reports.rglob("*")}
    assert "Nothing to do" in published.command("run")
    assert times == {path: path.stat().st_mtime_ns for path in published.reports.rglob("*")}


def test_an_input_replaced_by_an_older_file_is_read_even_without_snakemakes_memory(published):
    published.correct("E001", name="Renamed01")
    os.utime(published / "staff.csv", (0, 0))
    shutil.rmtree(published / ".snakemake")
    assert "1 rendered, 11 unchanged" in published.command("run")
    assert "Renamed01" in published.letter("E001")


def test_two_settings_that_swap_values_are_noticed(published):
    for sales, care in ((3, 1), (1, 3)):
        levels = ["poor", "fair", "good"]
        published.configure(
            indicators={"sales": {"weight": sales}, "care": {"weight": care, "levels": levels}}
        )
        published.command("run", "--no-letters")
        assert published.analysis()["weights"]["fused"] == {"sales": sales / 4, "care": care / 4}
    assert not (published.reports / "letters").exists(), "those of the first run are stale"


def test_a_changed_template_reruns_the_letters_alone(published):
    published.template(
        '{% extends "default/letter.html" %}{% block why %}<p>New words</p>{% endblock %}'
    )
    published.command("run")
    assert "New words" in published.letter("E005") and published.rules_run() == {
        "letters",
        "publish",
    }


def test_a_deleted_or_edited_output_returns_and_a_stray_letter_goes(published):
    before = hashes(published.reports)
    (published.reports / "letters" / "E001.pdf").unlink()
    (published.reports / "letters" / "E002.pdf").write_text("edited")
    (published.reports / "letters" / "stray.pdf").write_text("stray")
    (published.reports / "results.csv").write_text("edited")
    (published.reports / "notes.txt").write_text("mine")
    published.command("run")
    (published.reports / "notes.txt").unlink()
    assert hashes(published.reports) == before


def test_a_leavers_letter_and_data_go_and_fewer_shards_lose_nobody(published):
    published.write_table(staff()[1:])
    published.command("run", "--", "--config", "shards=4")
    before = hashes(published.reports)
    assert sorted(hashes(published.reports / "letters")) == [
        f"{row['id']}.pdf" for row in staff()[1:]
    ]
    cached = [path for path in (published / ".appraisal").rglob("*") if path.is_file()]
    assert sum(path.suffix == ".pdf" for path in cached) == 11 + 1, "and the overview"
    assert not any(b"Person001" in path.read_bytes() for path in cached)
    shutil.rmtree(published.reports)
    shutil.rmtree(published / ".appraisal/periods/2026Q4/letters")
    published.command("run", "--", "--config", "shards=3")
    assert hashes(published.reports) == before


def test_when_the_last_letter_fails_nothing_is_published_and_the_fix_gives_each_one(published):
    before = hashes(published.reports)
    published.correct("E001", name="Changed")
    published.correct("E012", name="\U00030001")
    assert "'E012'" in published.command("run", exits=2)
    assert hashes(published.reports) == before
    assert "stale" in published.command("approve", "--by", "Dana", exits=1)
    published.correct("E012", name="Mended")
    published.command("run")
    assert hashes(published.reports).keys() == before.keys() and "Mended" in published.letter(
        "E012"
    )


def test_plain_snakemake_in_an_awkward_folder_gives_the_same_bytes_and_heeds_changed_code(
    first_run, tmp_path
):
    project, environment = clone(tmp_path / "q {4} 'x' $y")
    project.start(input="{staff} 1.csv")
    (project / "staff.csv").rename(project / "{staff} 1.csv")
    project.command("--cores", 2, program="snakemake", env=environment)
    assert hashes(project.reports) == hashes(first_run.reports)
    wording = project / "src/appraisal/letters/wording.py"
    wording.write_text(
        wording.read_text("utf-8").replace("Your manager gave", "Your boss gave"), "utf-8"
    )
    said = project.command("--cores", 2, program="snakemake", env=environment)
    assert "Your boss gave" in project.letter("E001")
    assert set(re.findall(r"localrule (\w+):", said)) == {
        "letters", "cards", "report", "summary", "overview", "publish", "all",
    }  # fmt: skip


def test_outputs_and_caches_are_private_and_hold_no_unnamed_column(project):
    rows = [row | {"salary": "987654", "sex": "Undisclosed"} for row in staff()]
    rows[0]["id"], rows[1]["id"], rows[2]["id"] = "../x", "e004", "a/b"
    project.start(rows, protected=["sex"]).command("run", umask=0)
    project.command("approve", "--by", "Dana", umask=0)
    made = {p for p in project.folder.rglob("*") if p.name not in ("staff.csv", "config.yaml")}
    assert [path for path in made if path.stat().st_mode & 0o077] == []
    assert not any(b"987654" in path.read_bytes() for path in made if path.is_file())
    assert not any(b"Undisclosed" in p.read_bytes() for p in project.archive.rglob("roster.json"))
    letters = {row["letter"]: row["name"] for row in project.results().values()}
    assert len(letters) == 12 and letters.keys() == hashes(project.reports / "letters").keys()
    assert all(name in project.letter(file[:-4]) for file, name in letters.items())


def test_in_a_terminal_there_is_a_progress_bar_and_no_chatter(project):
    ours, theirs = os.openpty()
    os.set_blocking(ours, False)
    termios.tcsetwinsize(theirs, (24, 100))
    subprocess.run(
        [BIN / "appraisal", "run"],
        cwd=project.start().folder,
        stdout=theirs,
        stderr=theirs,
        check=True,
    )
    with open(ours, "rb", 0) as screen:
        shown = b"".join(iter(screen.read, None)).decode()
    # The bar looks ten times a second, so any one quick step may go unseen.
    steps = set(re.findall(r"\r([a-z_]+)[…:] ", shown)) - {"starting"}
    assert steps and steps <= project.rules_run() and "jobid" not in shown
    assert "12 assessed, 0 not. In reports/2026Q4: 12 letters" in shown


def test_a_missing_library_is_named_with_the_line_that_installs_it(project, tmp_path):
    said = project.start().command("run", exits=1, env=os.environ | {"PATH": str(tmp_path)})
    assert re.search(r"apt-get install -y libpango\S+ .*fonts-noto-core", said)
