import email
import email.policy
import re

import pytest
from babel.messages import extract, pofile
from project import pdf_text, staff

from appraisal.base.errors import InputError
from appraisal.base.languages import BUILT_IN, language_named
from appraisal.i18n.catalogues import CATALOGUES

COLUMNS = {role: role for role in ("id", "name", "email", "rating", "language")}
ENGLISH = r"\b(?:the|your|you|and|of|with|from|raters?|results?|letter|level|weight|not|dear)\b"


def speaking(*languages, count=None):
    rows = staff(count or len(languages))
    return [row | {"language": languages[n % len(languages)]} for n, row in enumerate(rows)]


def messages(catalogue):
    with (CATALOGUES / f"{catalogue}.po").open("rb") as file:
        read = pofile.read_po(file)
    return read, {each.id: each.string for each in read if each.id}


def test_the_english_catalogue_holds_every_sentence_of_the_code():
    sources = [("report/**", "ignore"), ("review/tracking.py", "ignore")]  # HR's own sheets
    sources += [("**.py", "python"), ("templates/*.html", "jinja2")]
    wanted = {found[2] for found in extract.extract_from_dir(CATALOGUES.parent, sources)}
    assert set(messages("en")[1]) - wanted == {"Why this grade", "Your strengths"}  # for templates
    assert wanted <= set(messages("en")[1])


@pytest.mark.parametrize("catalogue", [each.catalogue for each in BUILT_IN.values()])
def test_every_sentence_is_translated_with_the_same_blanks(catalogue):
    read, found = messages(catalogue)
    assert set(found) == set(messages("en")[1])
    for english, own in found.items():
        if isinstance(english, str):
            english, own = [english], [own]
        else:
            assert len(own) == read.num_plurals
        for form in own:
            assert form and set(re.findall(r"{\w+}", form)) == set(re.findall(r"{\w+}", english[0]))


@pytest.mark.parametrize(
    ("name", "tag"),
    [
        ("de_DE", "de"), ("de-AT", "de"), ("de_CH", "de-CH"), ("French", "fr"), ("es_MX", "es-MX"),
        ("en_US.UTF-8", "en"), ("zh_TW", "zh-Hant"), ("中文", "zh-Hans"), ("pl_PL", None),
    ],
)  # fmt: skip
def test_a_language_is_known_by_its_locale_or_its_name(name, tag):
    assert language_named(name) == tag


def test_each_person_gets_their_own_words_dates_and_numbers(project):
    rows = speaking("", "de_DE", "fr_FR", "es_ES", "中文", "zh-TW")
    label = {"en": "Sales", "de": "Umsatz", "fr": "Ventes", "es": "Ventas", "zh": "销售额"}
    project.start(
        [row | {"sales": 12345.5 + n} for n, row in enumerate(rows)], columns=COLUMNS,
        indicators={"sales": {"label": label | {"zh-Hant": "銷售額"}, "unit": "€"}},
        letter={"appeal_by": "2027-02-01"},
    )  # fmt: skip
    expected = [
        ("Sales", "1 February 2027", "€12,345.5"),
        ("Umsatz", "1. Februar 2027", "12.346,5\xa0€"),
        ("Ventes", "1 février 2027", "12\u202f347,5\xa0€"),
        ("Ventas", "1 de febrero de 2027", "12.348,5\xa0€"),
        ("销售额", "2027年2月1日", "考核等级"),
        ("銷售額", "等第", 'lang="zh-Hant"'),
    ]
    for letter, parts in zip(project.html().values(), expected, strict=True):
        assert [part for part in parts if part not in letter] == []


@pytest.mark.parametrize("language", ["de", "es", "fr", "zh", "zh-Hant"])
def test_no_english_reaches_a_letter_its_mail_or_its_explanation(project, tmp_path, language):
    rows = [row | {"care": row["sales"] % 5 or ""} for row in speaking(language, count=30)]
    indicators = {"sales": {"label": "X"}, "care": {"label": "Y", "better": "lower"}}
    project.start(rows, columns=COLUMNS, indicators=indicators, letter={"show": {"score": True}})
    project.close(send=False)
    project.command("send", "--drafts", tmp_path / "drafts")
    project.command("explain", "E001", "--pdf", tmp_path / "why.pdf")
    draft = next((tmp_path / "drafts").glob("*.eml")).read_bytes()
    mail = email.message_from_bytes(draft, policy=email.policy.default)
    texts = [mail["subject"], mail.get_body().get_content(), pdf_text(tmp_path / "why.pdf")]
    for text in [*texts, *(project.letter(row["id"]) for row in rows)]:
        assert not re.findall(ENGLISH, text, re.IGNORECASE), text


def test_a_language_that_we_lack_falls_back_to_the_projects_and_is_listed(project):
    project.start(speaking("pl_PL", "fr"), columns=COLUMNS, language="de")
    assert 'lang="de"' in project.html()["E001"]
    said = " ".join(project.command("check").split())
    assert "pl_PL" in said and "Letters in fr give these of your words as they stand: sales" in said


def test_a_project_adds_a_language_of_its_own(project):
    project.start(speaking("nl_NL", "Dutch", "en"), columns=COLUMNS)
    blank = project.command("wording", "nl", "--catalogue")
    (project / "nl.po").write_text(blank, "utf-8")
    languages = {"nl": {"catalogue": "nl.po", "names": ["Dutch"]}}
    project.configure(languages=languages, letter={"issued": "2027-03-01"})
    with pytest.raises(InputError, match=r"nl\.po lacks \d+ sentences"):
        project.html()
    german = (CATALOGUES / "de.po").read_text("utf-8")
    (project / "nl.po").write_text(german.replace("Ihre Ergebnisse", "Uw resultaten"), "utf-8")
    project.close(send=False)
    for dutch in map(project.letter, ("E001", "E002")):
        assert "Uw resultaten" in dutch and "1 maart 2027" in dutch
    assert "Your results" in project.letter("E003")
    assert "letters with the same bytes" in project.command("verify", "--reproduce")
