import re

import pytest
from babel.messages import extract, pofile
from PIL import Image
from project import pdf_text, printed, staff

from appraisal.base.errors import InputError
from appraisal.i18n.catalogues import CATALOGUES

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
    assert "Well done, Person001." in html and "Why this grade" not in html and "Next steps" in html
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


def test_each_person_gets_their_own_language(project):
    rows = [
        row | {"language": name} for row, name in zip(staff(3), ["", "中文", "zh-TW"], strict=True)
    ]
    columns = {"id": "id", "rating": "rating", "language": "language"}
    indicators = {"sales": {"label": {"en": "Sales", "zh": "销售额", "zh-Hant": "銷售額"}}}
    project.start(rows, columns=columns, indicators=indicators, letter={"appeal_by": "2027-02-01"})
    english, simplified, traditional = project.html().values()
    assert "Sales" in english and "by 1 February 2027" in english
    assert all(part in simplified for part in ("销售额", "您的等级", "2027年2月1日"))
    assert all(part in traditional for part in ("銷售額", "您的等級", 'lang="zh-Hant"'))


def test_in_a_family_of_four_nothing_shows_what_colleagues_got(project):
    rows = staff(4)
    letter = first_letter(project.start(rows))
    assert "median" not in letter and not any(str(row["sales"]) in letter for row in rows[1:])
    assert not re.search(r"at least|under \d|people with", letter)


def test_in_a_team_of_six_a_goal_is_a_round_number_and_no_colleagues_figure(project):
    figures = [51_234, 60_777, 70_111, 83_456, 91_919, 123_321]
    rows = [row | {"sales": n, "rating": "B"} for row, n in zip(staff(6), figures, strict=True)]
    assert "from 60,777 to at least 70,000" in project.start(rows).html()["E002"]


@pytest.mark.parametrize("catalogue", ["zh_Hans", "zh_Hant"])
def test_every_sentence_is_translated_with_the_same_blanks(catalogue):
    sources = [("**.py", "python"), ("templates/*.html", "jinja2")]
    wanted = {found[2] for found in extract.extract_from_dir(CATALOGUES.parent, sources)}
    with (CATALOGUES / f"{catalogue}.po").open("rb") as file:
        messages = {each.id: each.string for each in pofile.read_po(file) if each.id}
    assert set(messages) == wanted
    for english, chinese in messages.items():
        assert chinese and set(re.findall(r"%\(\w+\)s", english)) == set(
            re.findall(r"%\(\w+\)s", chinese)
        )
