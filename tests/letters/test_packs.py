import io
import re

import pikepdf
import pytest
import teams
from project import printed, staff

from appraisal.assess.teams import teams as teams_of
from appraisal.letters.packing import Packer
from appraisal.letters.pdf.printer import Printer
from appraisal.letters.pdf.splicing import on_new_sheets


def packs(project):
    """By manager."""
    markup, people = project.markup()
    printer, found = Printer(markup), {}
    packer = Packer(printer, lambda who: printed(markup, people[who], printer))
    for team in teams_of(markup.config, project.outcome().people, dict.fromkeys(people, 0)):
        own = [people[who] for who in team.members]
        found[team.manager] = packer.pdf(team, own, packer.html(team, own, 1))
    return found


def test_a_brief_says_what_changed_and_where_the_results_do_not_bear_a_grade_out(project):
    rows = [row | {"boss": "M1" * (n < 3)} for n, row in enumerate(staff(200))]
    rows[0] |= {"sales": 150, "care": "good", "rating": "B"}
    project.write_table(rows, "2026Q3.csv")
    rows[0] |= {"sales": 399, "care": "poor", "rating": "C"}
    rows[1] |= {"sales": "", "care": ""}
    rows[2] |= {"sales": 250, "rating": "B"}
    columns = {"id": "id", "name": "name", "rating": "rating", "manager_id": "boss"}
    project.start(rows, columns=columns, history=[{"path": "2026Q3.csv", "final": True}])
    glance, belied, _, bare, _, plain, _ = teams.pages(packs(project)["M1"])
    assert glance.count("be ready to explain") == 2
    for words in (
        "Results like these usually get grade A", "The grade is down from B",
        "Sales improved from 150 to 399", "Care slipped from “good” to “poor”",
        "What to praise Sales (399) What to raise Care (poor)", "What got in the way on Care",
    ):  # fmt: skip
        assert words in belied
    assert "Too many results are missing" in bare and "be ready" not in plain


@pytest.mark.parametrize("name", ["Ada", "Ada 🎉"], ids=["stacked", "laid out whole"])
def test_a_long_team_keeps_each_letter_after_its_brief(project, name):
    rows = [row | {"boss": "M1"} for row in staff(45)]
    rows[0]["name"] = name
    columns = {"id": "id", "name": "name", "rating": "rating", "manager_id": "boss"}
    pdf = packs(project.start(rows, columns=columns))["M1"]
    ids = [set(re.findall(r"E\d{3}", page)) for page in teams.pages(pdf)]
    assert ids[2:] == [{row["id"]} for row in rows for _ in "12"] and len(ids[0] | ids[1]) == 45
    with pikepdf.open(io.BytesIO(pdf)) as read:
        assert read.check_pdf_syntax() == []
    assert len(pdf) < 45 * 10_000, "the fonts are stored once"


def test_a_stream_that_holds_the_words_of_pdf_itself_is_copied_whole():
    one, content = pikepdf.new(), b"% \nendobj 1 0 R >> stream\n0 0 9 9 re f"
    page = one.add_blank_page()
    page.Contents, page.Resources = (
        one.make_stream(content),
        one.make_indirect(pikepdf.Dictionary()),
    )
    one.save(
        file := io.BytesIO(),
        compress_streams=False,
        object_stream_mode=pikepdf.ObjectStreamMode.generate,
    )
    with pikepdf.open(io.BytesIO(on_new_sheets("Title", [file.getvalue()] * 2))) as whole:
        assert len(whole.pages) == 4 and whole.pages[2].Contents.read_bytes() == content
