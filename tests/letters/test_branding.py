"""A project's own template and style: stacked where that is right, and never otherwise."""

import io
import re
import shutil
import subprocess

import pikepdf
import pytest
from pages import SVG, Ways, assert_alike, font_file
from PIL import Image
from project import Project, needs, pdf_text, printed, staff

from appraisal.letters.pdf.printer import Printer
from appraisal.letters.pdf.whole import WholeLayout

LETTERHEAD = """
<header class="banner"><img src="logo.svg" alt="Example"><div><b>Example Ltd</b><br>
1 High Street<br><a href="https://example.org/hr?a=1&amp;b=(2)">example.org</a></div></header>"""
SIGNATURE = """Yours <i>sincerely</i>,<br><img src="sign.png" alt="Signed"> <br>
<b>Alex</b> <i>Morgan</i><br><span class="faint">Head of People</span><!-- <p> -->"""
BRAND = """
@font-face { font-family: Own; src: url(house.ttf) }
@page { background: #fffdf7; @top-center { content: "Confidential"; font-size: 9px } }
@page :first { margin-top: 60px }
body { font-family: Own, "Noto Sans CJK SC" }
.banner { display: flex; justify-content: space-between; padding: 12px; border-radius: 8px;
          background: linear-gradient(90deg, #cde, #fff) }
.banner img { height: 48px }
h2 { text-transform: uppercase; letter-spacing: 1px; margin: 10px 0 4px; padding: 0 }
p { margin: 3px 0 } .faint { opacity: .6 }
.summary { padding: 12px; background: #eef } .track, .bar { border-radius: 4px }
"""
STACKED = {
    "a whole brand": ({"letterhead": LETTERHEAD, "signature": SIGNATURE}, BRAND),
    "a name in bold": ({"why": "<p>Thank you, <b>{{ letter.name }}</b> <u>indeed</u>.</p>"}, ""),
    "bare text": ({"why": "Dear {{ letter.name }},<br>a > b"}, ""),
    "a float": ({"why": '<div style="float:right;height:30px">Aside</div><p>A</p><p>B</p>'}, ""),
    "side by side": ({"why": "<p class=h>A</p> <p class=h>B</p>"}, ".h { display: inline-block }"),
    "margins": (
        {"why": "<p></p><h2>Small</h2><hr>"},
        "p, li { margin: 9px 0 } ul { margin: 20px 0 }",
    ),
    "no kerning": ({"why": "<p class=k>AVA To</p><p>AVA To</p>"}, ".k { font-kerning: none }"),
    "a faint table": ({}, "table { opacity: .6 }"),
    "stripes": ({}, "tr:nth-child(2n) { background: #eee } .signature p + p { color: red }"),
    "ruled tables": ({}, "table { border-collapse: collapse; border: 1px solid red }"),
    "loose tables": ({}, ".indicators { table-layout: auto }"),
    "clipped bars": ({}, ".track { overflow: hidden; border-radius: 4px }"),
    "bullets": ({}, "ul { list-style: disc; padding-left: 20px } .bullet { display: none }"),
    "numbers": ({}, "li { list-style: decimal; margin-left: 20px } .note, .id { display: none }"),
    "justified": ({}, "p { text-align: justify } .name::before { content: 'To: ' }"),
    "a drop cap": (
        {},
        ".comment::first-letter { font-size: 20px } .why::first-line { color: red }",
    ),
    "a full-width banner": ({}, ".letterhead { margin: -42px -68px 0; background: teal }"),
    "a placed logo": (
        {"letterhead": '<div><img class="at" src="sign.png" alt="A">Example</div>'},
        ".at { position: absolute; top: -20px; right: 0 }",
    ),
    "a style in the head": (
        {"head": "<style>h1 { color: teal } body { background: #eee }</style>"},
        "",
    ),
    "a page break": ({}, ".indicators { break-after: page } h2 { margin-top: 30px }"),
    "a drawing": (
        {"why": SVG.replace("<svg", '<svg width="40"').replace("<c", "<title>A</title><c")},
        "",
    ),
    "a title shown": (
        {"why": '<p title="{{ letter.name }}">For </p>'},
        "p::after { content: attr(title) }",
    ),
    "an own footer": ({}, "@page { @bottom-center { content: 'For ' string(reference) } }"),
}
WHOLE = {
    "picks a block": ({}, "h2 + p { color: red }"),
    "counters": ({}, "h2 { counter-increment: part } h2::before { content: counter(part) }"),
    "do not pair up": ({"why": "<p>One<p>Two"}, ""),
    "whole letter": ({}, "body { padding: 20px; border: 1px solid }"),
    "fixes something": ({"why": '<p style="position:fixed;top:0">Draft</p>'}, ""),
    "placed by the page": ({"why": '<div><p style="position:absolute;top:0">To</p>A</div>'}, ""),
    "running": ({}, ".name { position: running(n) } @page { @top-left { content: element(n) } }"),
    "changes along": ({}, "h2 { string-set: reference content() }"),
}


def branded(folder, blocks, style):
    project, rows = Project(folder), staff(40)
    for n, row in enumerate(rows):
        row |= {
            "comment": "Good work, all in all. " * 9 + "\nMore.\n" * (n == 1) * 45,
            "lang": "en",
        }
    rows[0]["name"], rows[2]["name"], rows[2]["lang"] = "Жанна Secret", "陈美玲", "zh"
    own = "".join(f"{{% block {k} %}}{html}{{% endblock %}}" for k, html in blocks.items())
    project.template('{% extends "default/letter.html" %}' + own)
    project.template(style, "letter.css")
    project.template(SVG, "logo.svg")
    Image.new("RGBA", (90, 30), (200, 30, 30, 160)).save(project / "templates/sign.png")
    shutil.copy(font_file("Noto Serif"), project / "templates/house.ttf")
    columns = {role: role for role in ("id", "name", "rating", "comment")} | {"language": "lang"}
    markup, people = project.start(rows, columns=columns).markup()
    return Printer(markup), list(people.values())


@pytest.mark.parametrize("name", STACKED)
def test_it_is_stacked_and_has_the_pixels_of_plain_weasyprint(tmp_path, name):
    printer, people = branded(tmp_path, *STACKED[name])
    for person in people[:4]:
        ways, html = Ways(printer, person), printer.markup.html(person)
        assert_alike(ways.stacked(html), ways.whole(html), person.id)


@pytest.mark.parametrize("why", WHOLE)
def test_it_is_laid_out_whole_for_a_reason_that_is_given(tmp_path, why):
    printer, (person, *_) = branded(tmp_path, *WHOLE[why])
    html = printer.markup.html(person)
    assert printed(printer.markup, person, printer) == Ways(printer, person).whole(html)
    assert [why in each for each in printer.slow.elements()] == [True]


def test_the_run_says_how_many_letters_were_slow_and_why(project):
    project.template("h2 + p { color: red }", "letter.css")
    said = project.start(staff(6)).command("run")
    assert "6 letters took the slow way" in said and "`h2 + p` picks a block" in said


@pytest.mark.parametrize("name", ["a whole brand", "margins", "bullets", "numbers"])
def test_a_letter_like_an_earlier_one_needs_no_layout(tmp_path, monkeypatch, name):
    printer, (_, _, _, person, *_) = branded(tmp_path, *STACKED[name])
    laid, lay_out = [], WholeLayout.lay_out
    monkeypatch.setattr(WholeLayout, "lay_out", lambda *a: laid.append(a[1]) or lay_out(*a))
    stacker, html = Ways(printer, person).stacker, printer.markup.html(person)
    stacker.start(html)
    assert laid
    laid.clear()
    other = re.sub(r"width:\d+%", "width:37%", html).replace("004", "987").replace("Sales", "Deals")
    assert "Person987" in pdf_text(stacker.start(other.replace("Good", "Fine"))()) and not laid


@pytest.mark.parametrize("name", ["a whole brand", "a name in bold", "a title shown", "numbers"])
def test_nothing_of_an_earlier_letter_reaches_a_later_one(tmp_path, name):
    printer, people = branded(tmp_path, *STACKED[name])
    *_, last = (printed(printer.markup, person, printer) for person in people[:5])
    assert last == printed(printer.markup, people[4])
    assert "Person005" in pdf_text(last) and not re.search(r"Secret|E001|Z\dqZ", pdf_text(last))


def test_a_link_is_where_weasyprint_puts_it(tmp_path):
    link = '<p>See <a href="https://example.org/ü">' + "the long rules " * 12 + "</a></p>"
    printer, (person, *_) = branded(tmp_path, {"appeal": link}, "")
    ways, html, found = Ways(printer, person), printer.markup.html(person), []
    for data in (ways.stacked(html), ways.whole(html)):
        with pikepdf.open(io.BytesIO(data)) as pdf:
            found.append([(str(e.A.URI), [round(v) for v in e.Rect]) for e in pdf.pages[0].Annots])
    assert found[0] == found[1] and len(found[0]) == 2


@needs(shutil.which("verapdf"), "veraPDF is not installed")
def test_branded_letters_pass_verapdf(tmp_path):
    for name, design in STACKED.items():
        printer, people = branded(tmp_path / name, *design)
        (tmp_path / f"{name}.pdf").write_bytes(printed(printer.markup, people[1], printer))
    for flavour in ("3a", "ua1"):
        checking = ["verapdf", "-f", flavour, "--format", "text", "-v", *tmp_path.glob("*.pdf")]
        said = subprocess.run(checking, capture_output=True, text=True).stdout
        assert len(re.findall("(?m)^PASS", said)) == len(STACKED), said
