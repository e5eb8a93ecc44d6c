"""A project folder to test in, and ways to read what the product writes there."""

import contextlib
import csv
import hashlib
import json
import os
import pty
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pypdfium2
import pytest
import yaml

from appraisal.base.project import Project as Folder
from appraisal.letters.pdf.printer import Printer
from appraisal.letters.proofs import Proofs
from appraisal.pipeline.intake import take_in
from appraisal.pipeline.outcome import Outcome
from appraisal.pipeline.plan import Plan

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
RELEASED = ROOT / "tests" / "released"
BIN = Path(sys.executable).parent


def needs(present, reason):
    """Skips a test for want of something, except in CI, where it runs and fails."""
    return pytest.mark.skipif(not present and not os.environ.get("CI"), reason=reason)


def lacking(reason):
    """The same, for what a test finds out as it runs."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


needs_shared = needs(SHARED.is_dir(), "the public data is not beside the clone")


def staff(count=12, seed=0):
    """Fictional people whose rating mostly follows `sales`."""
    chance = random.Random(seed)
    return [
        {
            "id": f"E{n:03}",
            "name": f"Person{n:03}",
            "email": f"e{n:03}@example.org",
            "sales": (sales := chance.randint(100, 399)),
            "care": chance.choice(["poor", "fair", "good"]),
            "rating": "CBA"[sales // 100 - 1] if chance.random() < 0.9 else "B",
        }
        for n in range(1, count + 1)
    ]


def interviewed(project, tables, answers):
    """Accepts every guess, but for the questions that hold one of these words."""
    ours, theirs = pty.openpty()
    command = [BIN / "appraisal", "init", ".", "--from", tables]
    terminal, said = dict.fromkeys(("stdin", "stdout", "stderr"), theirs), b""
    with subprocess.Popen(command, cwd=project.folder, **terminal) as process:
        os.close(theirs)
        while b"appraisal run" not in said:
            said += os.read(ours, 10_000)
            if said.endswith(b"]: "):
                question = said.decode().splitlines()[-1]
                given = next((each for words, each in answers.items() if words in question), "")
                os.write(ours, f"{given}\n".encode())
    assert not process.returncode
    return said.decode()


def upgraded(folder, heading):
    """The variables that run a later version of the product, which words its letters otherwise."""
    for name in ("src", "workflow", "profiles"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "Snakefile", folder)
    path = folder / "src/appraisal/translations/en.po"
    reworded = re.sub(
        'msgstr "(Your results|People)', f'msgstr "{heading}', path.read_text("utf-8")
    )
    path.write_text(reworded, "utf-8")
    return {"PYTHONPATH": str(folder / "src")}


def pdf_text(pdf, password=None):
    pages = pypdfium2.PdfDocument(pdf, password)
    return " ".join(" ".join(page.get_textpage().get_text_bounded() for page in pages).split())


def printed(markup, person, printer=None):
    """One letter's PDF, as the workflow prints it."""
    printer = printer or Printer(markup)
    pdfs = printer.pdfs([Proofs(markup).latest(person)])
    printer.remarks.stop_on_problems()
    return pdfs[person.id]


def hashes(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(p.relative_to(folder)): hashlib.sha256(p.read_bytes()).hexdigest() for p in files}


class Project:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.reports = self.folder / "reports" / "2026Q4"
        self.archive = self.folder / "archive" / "2026Q4"
        self.environment = {}

    def __truediv__(self, name):
        return self.folder / name

    def start(self, rows=None, **settings):
        rows = rows or staff()
        self.write_table(rows)
        config = {
            "organisation": "Example Ltd",
            "period": "2026Q4",
            "input": "staff.csv",
            "columns": {
                role: role for role in ("id", "name", "email", "rating") if role in rows[0]
            },
            "grades": ["C", "B", "A"],
            "indicators": {"sales": {}, "care": {"levels": ["poor", "fair", "good"]}},
        }
        (self / "config.yaml").write_text("{}")
        return self.configure(**config | settings)

    def configure(self, **settings):
        config = yaml.safe_load((self / "config.yaml").read_text("utf-8")) | settings
        (self / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
        return self

    def write_table(self, rows, name="staff.csv"):
        with (self / name).open("w", newline="", encoding="utf-8") as file:
            table = csv.DictWriter(file, list(rows[0]))
            table.writeheader()
            table.writerows(rows)

    def table(self, name="staff.csv"):
        with (self / name).open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def correct(self, employee, **cells):
        self.write_table([row | cells if row["id"] == employee else row for row in self.table()])

    def template(self, text, name="letter.html"):
        (self / "templates").mkdir(exist_ok=True)
        (self / "templates" / name).write_text(text, "utf-8")

    def copy(self, folder):
        shutil.copytree(self.folder, folder, dirs_exist_ok=True)
        return Project(folder)

    def command(self, *arguments, exits=0, program="appraisal", **options):
        """Runs the real command, and returns all that it printed."""
        options.setdefault("env", os.environ | self.environment)
        done = subprocess.run(
            [BIN / program, *map(str, arguments)], cwd=self.folder, stdin=subprocess.DEVNULL,
            capture_output=True, text=True, timeout=300, **options,
        )  # fmt: skip
        said = done.stdout + done.stderr
        assert done.returncode in (exits if isinstance(exits, tuple) else [exits]), said
        assert "Traceback" not in said
        return said

    def close(self, *period, send=True):
        self.command("run", *period)
        self.command("approve", "--by", "Dana Lee", *period)
        if send:
            self.command("send", *period)

    def launch(self, *arguments):
        return subprocess.Popen(
            [BIN / "appraisal", *arguments], cwd=self.folder, start_new_session=True,
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
        )  # fmt: skip

    def kill_after(self, seconds, *arguments, with_jobs=True):
        process = self.launch(*arguments)
        time.sleep(seconds)
        with contextlib.suppress(ProcessLookupError):
            (os.killpg if with_jobs else os.kill)(process.pid, signal.SIGKILL)
        process.wait()

    def rules_run(self):
        log = (self / ".appraisal/snakemake.log").read_text()
        return set(re.findall(r"localrule (\w+):", log)) - {"all"}

    def results(self):
        return {row["id"]: row for row in self.table("reports/2026Q4/results.csv")}

    def analysis(self, family="all"):
        return json.loads((self.reports / "analysis.json").read_bytes())["families"][family]

    def letter(self, employee):
        return pdf_text(self.reports / "letters" / f"{employee}.pdf")

    # The rest compute in this process, which is quicker where the workflow is not under test.

    def plan(self):
        return Plan.of(Folder(self.folder))

    def ingested(self):
        return take_in(self.plan())

    def outcome(self):
        outcome = Outcome.planned(self.plan())
        assert len(outcome.people), "it is computed now, so that its errors are raised here"
        return outcome

    def markup(self):
        """The markup, and everyone's assessment by id."""
        outcome = self.outcome()
        return outcome.markup, {person.id: person for person in outcome.assessments()}

    def html(self):
        markup, people = self.markup()
        return {employee: markup.html(person) for employee, person in people.items()}
