"""HR's outputs for a project, made in this process, and a browser to open them in."""

import io
import shutil
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import openpyxl
from playwright.sync_api import sync_playwright
from project import ROOT, lacking

from appraisal.base.storage import as_json
from appraisal.letters.cards import decks
from appraisal.report.findings import Findings
from appraisal.report.pages.decks import with_decks
from appraisal.report.pages.people import unrated_deck
from appraisal.report.pages.summary import summary_html
from appraisal.report.sheets import Sheets
from appraisal.report.workbook import write_workbook

AXE = ROOT / ".venv/node_modules/axe-core/axe.min.js"
COLUMNS = {role: role for role in ("id", "name", "rating", "manager")}
HOSTILE = [
    "=1+1", "+1", "-1", "@SUM(A1)", "x;=1", "{=1}", "<r>&</r>", "__proto__",
    "</script><img src=x onerror=alert(1)>",
]  # fmt: skip


def findings(project):
    return Findings(project.outcome().report)


def found(project, kind):
    """By subject."""
    return {each.subject: each for each in findings(project).items if each.kind == kind}


def workbook(project):
    write_workbook(Sheets(findings(project)), file := io.BytesIO(), project.folder)
    return openpyxl.load_workbook(file)


def rows_of(sheet):
    headings, *rows = sheet.values
    return [dict(zip(headings, row, strict=True)) for row in rows]


def summary(project):
    outcome = project.outcome()
    report = outcome.report
    lines = map(as_json, outcome.assessments())
    with TemporaryDirectory() as cache:
        cards = decks(outcome.markup, lines, report.words.language, Path(cache), "")
    page = with_decks(
        summary_html(Findings(report)), [*cards, *unrated_deck(report, outcome.cells)]
    )
    (project / "summary.html").write_text(page, "utf-8")
    return project / "summary.html"


@contextmanager
def browser():
    """Gives a function that opens a file in Chromium. Any error, or any request, fails the test."""
    if not (program := shutil.which("chromium")):
        lacking("Chromium is not installed")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page(offline=True)
        trouble = []
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.on(
            "request", lambda asked: asked.url[:5] in "file: blob:" or trouble.append(asked.url)
        )

        def opened(path):
            page.goto(path.as_uri())
            return page

        yield opened
        assert trouble == []


def violations(page):
    if not AXE.exists():
        lacking("axe is not installed")
    page.evaluate(AXE.read_text("utf-8"))
    broken = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    return {each["id"]: each["nodes"][0]["html"] for each in broken}
