import csv
import io
import re
import shutil
import subprocess
from datetime import datetime

import openpyxl
import pytest
from babel.messages import extract, pofile
from project import needs, staff
from reports import COLUMNS, HOSTILE, found, rows_of, workbook

from appraisal.base.errors import InputError
from appraisal.i18n.catalogues import CATALOGUES
from appraisal.report.results import results_csv


def test_no_cell_can_run_as_a_formula(project):
    rows = [
        row | {"name": text, "manager": text} for row, text in zip(staff(), HOSTILE, strict=False)
    ]
    outcome = project.start(rows, columns=COLUMNS).outcome()
    text = results_csv(outcome.config, outcome.people).decode()
    for separator in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
        assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    book = workbook(project)
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    assert [cell.value.strip() for cell in book["Results"]["B"][1:]] == HOSTILE


def test_it_holds_the_results_and_the_reports_tables(example):
    project = example("company")
    book = openpyxl.load_workbook(project.reports / "results.xlsx")
    assert {"Review", "Managers", "Departments", "Fairness", "Weights"} < set(book.sheetnames)
    for row, expected in zip(rows_of(book["Results"]), project.results().values(), strict=True):
        shown = {k: f"{c:.1f}" if isinstance(c, int | float) else c or "" for k, c in row.items()}
        assert shown == expected
    earlier = {
        row["Employee no."]: row["Rating"] for row in project.table("data/company/2026Q3.csv")
    }
    for row in rows_of(book["By period"]):
        assert row["2026Q3"] == earlier.get(row["Id"])
        assert (row["2026Q4"] or "") == project.results()[row["Id"]]["grade"]


def test_sheets_add_up_though_some_have_no_department_or_manager(project):
    rows = [row | {"manager": "XY "[n % 3], "unit": "Z "[n % 2]} for n, row in enumerate(staff(30))]
    book = workbook(project.start(rows, columns=COLUMNS | {"department": "unit"}))
    assert [row["People"] for row in rows_of(book["Departments"])] == [15, 15]
    assert {r["Manager"]: r["People"] for r in rows_of(book["Managers"])} == {
        "(none)": 10,
        "X": 10,
        "Y": 10,
    }


def filled_in(project, who, grade):
    """Saves a copy in which one more decision is made."""
    book = workbook(project)
    sheet = book.worksheets[2] if book.worksheets[2].data_validations.count else book.worksheets[1]
    row = next(
        row for row in sheet.iter_rows(min_row=2) if row[0].value == who and not row[4].value
    )
    for cell, value in zip(row[3:], (grade, "Panel", datetime(2027, 1, 8), "Agreed"), strict=False):
        cell.value = value
    book.save(project / "decisions.xlsx")
    project.configure(overrides="decisions.xlsx")
    return book, sheet


@pytest.mark.parametrize("language", ["en", "zh", "zh-Hant"])
def test_decisions_go_round_through_a_saved_copy(project, language):
    rows = [
        row | {"id": f"{n:05}", "gender": "mf"[row["rating"] == "C"]}
        for n, row in enumerate(staff(60))
    ]
    rows[0]["rating"], rows[1]["rating"] = "B", ""
    indicators = {"care": {"levels": ["poor", "fair", "good"]}}
    project.start(rows, language=language, protected=["gender"], indicators=indicators)
    book, sheet = filled_in(project, "00000", "A")
    (rule,) = sheet.data_validations.dataValidation
    assert [row[0].value for row in book["Choices"][rule.formula1.split("!")[1]]] == ["C", "B", "A"]
    assert {row["care"] for row in rows_of(sheet)} == {"poor", "fair", "good", None}
    filled_in(project, "00001", "C")
    assert found(project, "fairness")["gender"].open
    filled_in(project, "fairness: gender", None)
    people = project.outcome().people.set_index("id")
    assert people["grade"][people["grade_source"] == "override"].to_dict() == {
        "00000": 2,
        "00001": 0,
    }
    assert not found(project, "fairness")["gender"].open


@needs(shutil.which("localc"), "LibreOffice is not installed")
def test_a_copy_that_libreoffice_saved_is_read(project, tmp_path):
    filled_in(project.start([row | {"rating": "B"} for row in staff()]), "E003", "A")
    profile = f"-env:UserInstallation={tmp_path.as_uri()}/profile"
    converting = ["localc", profile, "--headless", "--convert-to", "ods", "decisions.xlsx"]
    subprocess.run(converting, cwd=project.folder, check=True, capture_output=True)
    ((decision,),) = (
        project.configure(overrides="decisions.ods").outcome().roster.decisions.values()
    )
    assert (decision.grade, decision.was, decision.when[:10]) == (2, 1, "2027-01-08")


def test_the_workbook_that_a_run_replaces_is_refused_as_the_overrides(published):
    with pytest.raises(InputError, match="Save a copy outside"):
        published.configure(overrides="reports/2026Q4/results.xlsx").plan()


@pytest.mark.parametrize("catalogue", ["zh_Hans", "zh_Hant"])
def test_every_sentence_of_the_report_is_translated_with_the_same_blanks(catalogue):
    sources = [
        ("report/**.py", "python"),
        ("review/tracking.py", "python"),
        ("templates/report/*.html", "jinja2"),
        ("templates/report/**.js", "javascript"),
    ]
    options = {sources[-1][0]: {"parse_template_string": True}}
    wanted = {each[2] for each in extract.extract_from_dir(CATALOGUES.parent, sources, options)}
    with (CATALOGUES / "report" / f"{catalogue}.po").open("rb") as file:
        messages = {each.id: each.string for each in pofile.read_po(file) if each.id}
    assert set(messages) == wanted
    for english, chinese in messages.items():
        assert chinese and {*re.findall(r"{\w+}", str(english))} == {
            *re.findall(r"{\w+}", str(chinese))
        }
