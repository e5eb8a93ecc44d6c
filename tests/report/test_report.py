import csv
import io
import shutil

import numpy as np
import openpyxl
import pytest
from playwright.sync_api import sync_playwright
from project import lacking, staff

from appraisal.report.fairness import check_trait
from appraisal.report.findings import Report
from appraisal.report.results import results_csv
from appraisal.report.summary import summary_html
from appraisal.report.workbook import write_workbook

COLUMNS = {role: role for role in ("id", "name", "rating", "manager")}
HOSTILE = [
    "=1+1",
    "+1",
    "-1",
    "@SUM(A1)",
    "x;=1",
    "{=1}",
    "<r>&</r>",
    "</script><img src=x onerror=alert(1)>",
]


def report_of(project):
    o = project.outcome()
    return Report.of(o.config, o.roster, o.model, o.people, project.ingested().protected)


def hostile(project):
    rows = [
        row | {"name": text, "manager": text} for row, text in zip(staff(), HOSTILE, strict=False)
    ]
    return report_of(project.start([*rows, rows[-1] | {"id": "X", "rating": ""}], columns=COLUMNS))


def test_no_cell_can_run_as_a_formula(project, tmp_path):
    report = hostile(project)
    text = results_csv(report.config, report.people).decode()
    for separator in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
        assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    write_workbook(report, file := io.BytesIO(), tmp_path)
    book = openpyxl.load_workbook(file)
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    assert [cell.value.strip() for cell in book["Results"]["B"][1:9]] == HOSTILE


def test_the_workbook_holds_the_results_and_the_reports_tables(example):
    project = example("company")
    book = openpyxl.load_workbook(project.reports / "results.xlsx")
    assert {"Review", "Managers", "Departments", "Fairness", "Weights"} < set(book.sheetnames)
    header, *rows = book["Results"].values
    for row, expected in zip(rows, project.results().values(), strict=True):
        assert (
            dict(
                zip(
                    header,
                    (f"{c:.1f}" if isinstance(c, int | float) else c or "" for c in row),
                    strict=True,
                )
            )
            == expected
        )


def test_a_lenient_manager_is_told_from_one_with_a_strong_team(project):
    rows = sorted(staff(400), key=lambda row: -row["sales"])
    for n, row in enumerate(rows):
        row["manager"] = "Strong" if n < 30 else "Lenient" if n % 12 == 0 else f"Usual {n % 12}"
        if row["manager"] == "Lenient":
            row["rating"] = {"C": "B"}.get(row["rating"], "A")
    raters = report_of(project.start(rows, columns=COLUMNS)).raters
    assert raters.loc[raters["verdict"] != "", "verdict"].to_dict() == {"Lenient": "lenient"}


def test_the_review_list_has_each_person_once_and_opens_with_the_plainest_case(project):
    rows = staff(200)
    rows[50] |= {"sales": 399, "care": "good", "rating": "C"}
    report = report_of(project.start(rows))
    first = report.review.iloc[0]
    assert (first["Id"], first["Graded below"]) == (
        "E051",
        sum(row["rating"] != "C" for row in rows),
    )
    assert report.review["Id"].is_unique and report.first_to_review == 10


def test_fairness_has_fishers_test_and_hides_small_groups():
    """Fisher's tea tasting, with ten cups: 5 of 5 against 0 of 5 has p = 2/252."""
    trait = check_trait("tea", [*"aaaaabbbbbcccc", ""], np.array([True] * 5 + [False] * 10))
    assert [group.name for group in trait.groups] == ["a", "b"] and trait.suppressed
    assert (trait.worst.ratio, trait.worst.p_value) == (0, pytest.approx(2 / 252))


def test_ages_are_compared_in_bands():
    ages = np.arange(20, 60).repeat(3)
    trait = check_trait("age", list(map(str, ages)), (ages < 50) & (ages % 2 == 0))
    assert (trait.worst.name, trait.worst.people, trait.worst.top) == ("50 and over", 30, 0)


@pytest.fixture
def browse():
    if not (chromium := shutil.which("chromium")):
        lacking("Chromium is not installed")
    with sync_playwright() as playwright:
        page, trouble = (
            playwright.chromium.launch(executable_path=chromium).new_page(offline=True),
            [],
        )
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.on(
            "request",
            lambda request: request.is_navigation_request() or trouble.append(request.url),
        )

        def opened(path):
            page.goto(path.as_uri())
            return page

        yield opened
        assert trouble == []


def test_the_report_opens_with_decisions_and_its_review_list_sorts_and_searches(example, browse):
    page = browse(example("company").reports / "summary.html")
    assert page.locator("h2").first.inner_text() == "What needs a decision"
    assert "lenient" in page.locator("#decide").inner_text()
    assert page.locator(".figures b").all_inner_texts() == ["200", "198", "2"]
    assert page.locator("svg.tree .box").count() > 5
    review = page.locator("#review-table")
    assert review.locator("tbody tr").count() == 10
    review.get_by_role("button", name="Score", exact=True).click()
    review.get_by_role("button", name="Show more").click()
    scores = list(map(float, review.locator("td:nth-child(6)").all_inner_texts()))
    assert len(scores) > 10 and scores == sorted(scores)
    someone = review.locator("td:nth-child(2)").last.inner_text()
    review.get_by_role("searchbox").fill(someone)
    assert review.locator("td:nth-child(2)").all_inner_texts() == [someone]
    page.set_viewport_size({"width": 800, "height": 600})
    assert page.evaluate("document.documentElement.scrollWidth") <= 800


def test_names_stay_text_in_the_report(project, browse):
    (project / "summary.html").write_text(summary_html(hostile(project)), "utf-8")
    page = browse(project / "summary.html")
    assert set(page.locator("#manager-table td:first-child").all_inner_texts()) == set(HOSTILE)
    assert page.locator("img").count() == 0


def test_the_report_of_100_000_staff_draws_only_a_part_of_its_tables(project, browse):
    rows = [row | {"manager": f"M{n // 10}"} for n, row in enumerate(staff(100_000))]
    (project / "summary.html").write_text(
        summary_html(report_of(project.start(rows, columns=COLUMNS))), "utf-8"
    )
    page = browse(project / "summary.html")
    page.locator("#review-table").get_by_role("button", name="Name").click()
    assert "opens with the worst 5,000" in page.locator("#review .help").inner_text()
    assert page.locator("*").count() < 5_000
