import re

import pytest
from PIL import Image
from project import RELEASED, pdf_text, printed, staff

from appraisal.base.errors import InputError

EXTEND = '{%% extends "default/letter.html" %%}\n{%% block why %%}%s{%% endblock %%}'


def first_letter(project):
    markup, people = project.markup()
    return pdf_text(printed(markup, people["E001"]))


def test_preview_shows_an_overridden_block_in_one_self_contained_page(project):
    project.template(EXTEND % "<p>Well done, {{ letter.name }}.</p>")
    Image.new("RGB", (9, 9)).save(project / "logo.png")
    html = project.start(letter={"logo": "logo.png", "colour": "#800080"}).command(
        "preview", "E001"
    )
    assert "Well done, Person001." in html and 'class="why"' not in html and "Next steps" in html
    assert "#800080" in html and re.findall('src="(.{14})', html) == ["data:image/png"]
    assert "Nobody" in project.command("preview", "E999", exits=2)


def test_data_stays_text(project):
    name = '<img src="x"> {{ 7*7 }} &amp; %(id)s'
    assert name in first_letter(project.start([row | {"name": name} for row in staff()]))


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ("{{ letter.__class__.__mro__ }}", "line 2.*unsafe"),
        ("{{ _.__wrapped__ }}", "unsafe"),
        ("{{ letter.nmae }}", "templates/letter.html, line 2.*nmae"),
        ("{% if %}", "line 2"),
        ("{% endblock %}{% block signatur %}", "Did you mean 'signature'"),
        ('{% include "../staff.csv" %}', "there is no ../staff.csv"),
        ('<img src="../staff.csv">', "not in the templates folder"),
        ('<img src="file://FOLDER/staff.csv">', "not in the templates folder"),
        (
            '<a rel="attachment" href="file://FOLDER/staff.csv">all</a>',
            "not in the templates folder",
        ),
    ],
)
def test_a_template_reaches_nothing_outside_its_folder(project, block, message):
    project.template(EXTEND % block.replace("FOLDER", str(project.folder)))
    with pytest.raises(InputError, match=message):
        first_letter(project.start())


def test_a_link_out_of_the_templates_folder_is_refused(project):
    project.template("")
    (project / "templates" / "all.html").symlink_to(project.start() / "staff.csv")
    with pytest.raises(InputError, match="links to outside"):
        project.html()


def test_a_logo_that_cannot_be_read_is_not_left_out_silently(project):
    (project / "logo.png").write_text("not a picture")
    with pytest.raises(InputError, match="cannot be read"):
        first_letter(project.start(letter={"logo": "logo.png"}))


def test_in_a_family_of_four_nothing_shows_what_colleagues_got(project):
    rows = staff(4)
    letter = first_letter(project.start(rows))
    assert "median" not in letter and not any(str(row["sales"]) in letter for row in rows[1:])
    assert not re.search(r"at least|under \d|people with", letter)


def test_in_a_team_of_six_an_aim_is_a_round_number_and_no_colleagues_figure(project):
    figures = [51_234, 60_777, 70_111, 83_456, 91_919, 123_321]
    rows = [row | {"sales": n, "rating": "B"} for row, n in zip(staff(6), figures, strict=True)]
    letter = project.start(rows, indicators={"sales": {}}).html()["E002"]
    assert re.search(r"Sales: from 60,777 to \d\d,[05]00\.", letter)
    assert not any(f"{n:,}" in letter for n in figures if n != 60_777)


def test_a_whole_template_that_was_written_for_0_1_0_gives_the_score_again(project):
    sealed = RELEASED / "0.1.0/project/archive/2026Q3/1/data/templates/default/letter.html"
    project.template(sealed.read_text("utf-8"))
    markup, people = project.start(staff(60), letter={"show": {"score": True}}).markup()
    for person in list(people.values())[:3]:
        letter = pdf_text(printed(markup, person))
        assert f"Score out of 100 {person.score / 10}" in letter and "Why this grade" in letter
        assert f"Sales {person.values[0]:.0f} {person.levels[0] + 1} of " in letter


def test_a_preview_as_a_pdf_is_the_letter_itself(first_run, tmp_path):
    first_run.command("preview", "E003", "--pdf", tmp_path / "seen.pdf")
    letter = first_run.reports / "letters/E003.pdf"
    assert (tmp_path / "seen.pdf").read_bytes() == letter.read_bytes()
