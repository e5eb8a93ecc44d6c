import re
import shutil

import pytest
from PIL import Image
from project import SHARED, needs_shared, pdf_text, printed, staff

from appraisal.base.errors import InputError
from appraisal.letters.pdf.printer import Printer

HOSTILE = '<b>{id}</b> "{{ 7*7 }}" &amp; \\A'


def texts(project):
    markup, people = project.markup()
    printer = Printer(markup)
    return [pdf_text(printed(markup, person, printer)) for person in people.values()]


def test_merge_fields_work_in_every_setting_and_stay_text(project):
    project.start(
        [row | {"first": HOSTILE, "rating": "C"} for row in staff(1)],
        fields={"first": "first"},
        meanings={"C": "1 {first}"},
        wording={"Your results": "2 {first}"},
        letter={"footer": "3 {first}", "signatory": "4 {first}", "contact": "5 {first}, {period}"},
    )
    (letter,) = texts(project)
    assert all(f"{n} {HOSTILE}" in letter for n in range(1, 6)) and f"{HOSTILE}, 2026Q4" in letter


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"letter": {"footer": "For {nmae}"}}, "no field {nmae}. Did you mean 'name'"),
        ({"letter": {"footer": "x" * 601}}, "over the limit"),
        ({"letter": {"font": "No Such Font"}}, "No Such Font"),
        ({"letter": {"font": "staff.ttf"}}, "staff.ttf cannot be read as a font"),
        ({"letter": {"signature": "none.png"}}, "none.png"),
        ({"wording": {"Your reslts": "Figures"}}, "Did you mean 'Your results'"),
        ({"wording": {"Your results": "{gade}"}}, "no field {gade}"),
        ({"entities": {"Spain": {}}}, "go together"),
    ],
)
def test_a_setting_that_cannot_work_is_named(project, settings, message):
    (project / "staff.ttf").write_text("not a font")
    with pytest.raises(InputError, match=re.escape(message)):
        texts(project.start(staff(1), **settings))


def test_each_country_has_its_own_letterhead_and_never_anothers_signature(project):
    Image.new("RGB", (90, 30), "blue").save(project / "alex.png")
    countries = ["UK", "germany", "France"]
    rows = [row | {"country": each} for row, each in zip(staff(3), countries, strict=True)]
    project.start(
        rows,
        columns={"id": "id", "rating": "rating", "entity": "country"},
        letter={"signatory": "Alex", "signatory_title": "Head of People", "signature": "alex.png"},
        entities={"UK": {}, "Germany": {"organisation": "Beispiel GmbH", "signatory": "Jana"}},
    )
    assert re.search(r"staff\.csv.*'France'", project.command("run", exits=2))
    project.write_table(rows[:2])
    project.command("run")
    british, german = project.letter("E001"), project.letter("E002")
    assert "Example Ltd" in british and british.endswith("Alex Head of People")
    assert "Example Ltd" not in german and german.endswith("Jana Beispiel GmbH")
    letters = sorted((project.reports / "letters").iterdir())
    assert [b"/Image" in path.read_bytes() for path in letters] == [True, False]


def test_any_sentence_can_be_reworded_in_one_language_or_in_each(project):
    rows = [row | {"language": each} for row, each in zip(staff(2), ["en", "de"], strict=True)]
    project.start(
        [row | {"care": "good"} for row in rows],
        columns={"id": "id", "rating": "rating", "language": "language"},
        wording={
            "Next steps": "Looking ahead",
            "Your grade": {"en": "Your rating", "de": "Ihre Note"},
            "good": {"de": "gut"},
        },
    )
    english, german = texts(project)
    assert all(each in english for each in ("Looking ahead", "Your rating", "Care good"))
    assert "Ihre Note" in german and "Care gut" in german and "Looking" not in german
    assert '"Next steps"\n' in project.command("wording")


def test_a_box_to_sign_is_there_only_if_asked_for(project):
    assert "I have received" not in texts(project.start(staff(1)))[0]
    assert "I have received" in texts(project.configure(letter={"acknowledgement": True}))[0]


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ("score", ["Score out of 100", "Points", "score sums up"]),
        ("median", ["median", "ahead", "behind"]),
        ("statistics", ["in 10 colleagues", "typical of"]),
        ("trend", ["last period", "2026Q3", "up from"]),
    ],
)
def test_a_part_is_switched_off_with_every_sentence_about_it(example, tmp_path, part, words):
    project = example("company").copy(tmp_path / "company")
    before = " ".join(project.html().values())
    after = " ".join(
        project.configure(letter={"show": {"score": True, part: False}}).html().values()
    )
    assert [(each in before, each in after) for each in words] == [(True, False)] * len(words)


def test_the_score_is_shown_unasked_only_where_it_sets_the_grade(project):
    assert "Score" not in project.start().html()["E001"]
    project.configure(grading="computed")
    assert "Score out of 100" in project.html()["E001"]


@needs_shared
@pytest.mark.parametrize("case", ["slow-logo", "rtl-comment"])
def test_these_letters_are_stacked_like_any_other(project, case):
    shutil.copytree(SHARED / "cases" / case, project.folder, dirs_exist_ok=True)
    markup, people = project.markup()
    printer = Printer(markup)
    assert all(printer.stacker(markup.style(p)).start(markup.html(p)) for p in people.values())
