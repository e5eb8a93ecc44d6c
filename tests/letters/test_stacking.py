"""Letters stacked from reused blocks, against the same letters laid out whole by WeasyPrint."""

import io
import random
import re
import shutil
import subprocess

import numpy as np
import pikepdf
import pypdfium2
import pytest
import uharfbuzz
from pages import SVG, Ways, assert_alike, font_file, pixels
from PIL import Image
from project import Project, needs, pdf_text, printed, staff
from weasyprint.text.line_break import split_first_line

from appraisal.base.errors import InputError
from appraisal.letters.pdf.printer import Printer
from appraisal.letters.pdf.stacking.typesetting import Fonts
from appraisal.letters.pdf.whole import WholeLayout
from appraisal.letters.proofs import Proofs

WORDS = "an office workflow difficult well-run, Q4 (really) 12.5% and/or “quoted” naïve <b> & a"
AWKWARD = [
    ("Wolfeschlegelsteinhausenbergerdorff" * 6, "x" * 400, "en"),
    ("Nguyễn Thị Minh Khai", "Closed ₹5,00,000 of business. %s %d 100%", "en"),
    ("محمد بن عبد الله", "أداء ممتاز هذا الربع, well done " * 9, "en"),
    ("สมชาย น้ำใจดี", "ทำงานได้ดีมากในไตรมาสนี้" * 9, "en"),
    ("שרה כהן (Sarah)", "One.\nTwo.\n" * 20, "en"),
    ("प्रिया शर्मा", "Good work. " * 273, "en"),
    ("𠮷田 太郎", "本季度表现良好，（客户）反馈积极。" * 40, "zh"),
    ("陳美玲", "本季度表現良好，well done。" * 8, "zh-Hant"),
    ("Jürgen Weiß", "עבודה מצוינת ברבעון (Q4), תודה.\nGute Arbeit.", "de_DE"),
    ("Hélène Noël", "Un bon trimestre : merci !", "fr"),
]
FOOTER = "Example Ltd, 1 High Street, registered in England. Prepared for {name}, in confidence. "


def varied(folder, indicators, count, logo, **letter):
    chance, rows = random.Random(indicators), staff(60)
    for n, row in enumerate(rows):
        comment = " ".join(chance.choices(WORDS.split(), k=chance.choice([0, 9, 40, 150, 260])))
        name, comment, language = AWKWARD[n] if n < len(AWKWARD) else (row["name"], comment, "en")
        row |= {"name": name, "comment": comment, "language": language}
        row |= {
            f"k{a}": chance.choice(["", *[round(chance.gauss(0, 900), 2)] * 9])
            for a in range(indicators)
        }
    project = Project(folder)
    (project / "logo.svg").write_text(SVG)
    Image.new("RGBA", (90, 30), (200, 30, 30, 160)).save(project / "logo.png")
    Image.new("CMYK", (90, 30), (200, 30, 30, 0)).save(project / "logo.jpg")
    shutil.copy(font_file("Noto Serif"), project / "house.ttf")
    labels = {
        f"k{a}": {"label": f"Measure {a} " + "of long standing " * (a % 3)}
        for a in range(indicators)
    }
    columns = {role: role for role in ("id", "name", "rating", "comment", "language")}
    project.start(
        rows, columns=columns, indicators={"sales": {}} | labels, letter={"logo": logo, **letter}
    )
    markup, people = project.markup()
    printer = Printer(markup)
    return [
        (Ways(printer, p), markup.html(p, 1 + n % 2), p) for n, p in enumerate(people.values())
    ][:count]


@pytest.fixture(scope="module")
def letters(tmp_path_factory):
    short = varied(tmp_path_factory.mktemp("short"), 4, 30, "logo.png")
    branded = varied(
        tmp_path_factory.mktemp("branded"), 4, 16, "logo.jpg", footer=FOOTER * 2, font="house.ttf",
        signature="logo.png", acknowledgement=True, show={"score": True},
    )  # fmt: skip
    long = varied(
        tmp_path_factory.mktemp("long"), 30, 11, "logo.svg", paper="Letter", colour="#ffcc00"
    )
    return short + branded + long


def test_pixels_text_and_page_count_are_those_of_plain_weasyprint(letters):
    for printer, html, person in letters:
        assert_alike(printer.stacked(html), printer.whole(html), person.name)


def test_nothing_runs_off_the_page(letters):
    for printer, html, person in letters:
        for page in pixels(printer.stacked(html)):
            assert page[:, -65:].min() == page[:, :65].min() == page[-20:].min() == 255, person.name


def test_no_last_page_holds_only_the_signature(letters):
    for printer, html, person in letters:
        *_, last = pypdfium2.PdfDocument(printer.stacked(html))
        closing = re.search('<h2 class="closing">(.*?)<', html)[1]
        assert closing in last.get_textpage().get_text_bounded(), person.name


def test_the_bytes_do_not_depend_on_what_was_printed_before(letters, tmp_path):
    forwards = [printer.stacked(html) for printer, html, person in letters[:30]]
    afresh = varied(tmp_path, 4, 30, "logo.png")[::-1]
    assert [printer.stacked(html) for printer, html, person in afresh][::-1] == forwards


def test_no_text_or_glyph_of_one_person_reaches_anothers_file(project):
    rows = staff(3)
    rows[0]["name"], rows[1]["name"], rows[2]["name"] = "Жанна 鑫 Secret", "Øystein 淼", "Ψ 焱"
    markup, people = project.start(rows).markup()
    printer = Ways(Printer(markup), people["E001"])
    for person in people.values():
        data = printer.stacked(markup.html(person))
    with pikepdf.open(io.BytesIO(data)) as pdf:
        pdf.save(opened := io.BytesIO(), qdf=True)
        programs = [
            each for each in pdf.objects if isinstance(each, pikepdf.Stream) and "/Length1" in each
        ]
        faces = [uharfbuzz.Face(each.read_bytes()) for each in programs]
        mapped = b"".join(
            font.ToUnicode.read_bytes() for font in pdf.pages[0].Resources.Font.values()
        )
    drawable = {chr(code) for face in faces for code in face.unicodes}
    assert "Ψ" in drawable and not drawable & set("ЖанØ")
    assert [each.encode("utf-16-be").hex().encode() in mapped for each in "鑫淼焱"] == [
        False,
        False,
        True,
    ]
    assert b"Secret" not in opened.getvalue() and "E001" not in pdf_text(data)
    assert data == printed(markup, person)


def test_a_screen_reader_gets_headings_a_table_and_every_text_once(letters):
    printer, html, _ = letters[-1]
    with pikepdf.open(io.BytesIO(printer.stacked(html))) as pdf:
        nodes = [
            o for o in pdf.objects if isinstance(o, pikepdf.Dictionary) and "/S" in o and "/P" in o
        ]
        assert {"/H1", "/H2", "/P", "/Table", "/TR", "/TH", "/TD"} <= {
            str(node.S) for node in nodes
        }
        assert pdf.Root.Lang == "en" and pdf.Root.MarkInfo.Marked
        for page in pdf.pages:
            marked = list(map(int, re.findall(rb"/MCID (\d+)", page.Contents.read_bytes())))
            own = (node for node in nodes if "/Pg" in node and node.Pg.objgen == page.obj.objgen)
            assert (
                marked and sorted(k for node in own for k in node.K if isinstance(k, int)) == marked
            )


@needs(shutil.which("verapdf"), "veraPDF is not installed")
@pytest.mark.parametrize("flavour", ["3a", "ua1"])
def test_letters_pass_verapdf(letters, project, tmp_path, flavour):
    for n, (printer, html, _) in enumerate([*letters[:10], *letters[39:41], *letters[-2:]]):
        (tmp_path / f"stacked-{n}.pdf").write_bytes(printer.stacked(html))
        (tmp_path / f"plain-{n}.pdf").write_bytes(printer.whole(html))
    (tmp_path / "emoji.pdf").write_bytes(with_comment(project, "Well done 🎉👍🏽"))
    checking = ["verapdf", "--flavour", flavour, "--format", "text", "-v", *tmp_path.glob("*.pdf")]
    said = subprocess.run(checking, capture_output=True, text=True).stdout
    assert len(re.findall("(?m)^PASS", said)) == 29, said


def with_comment(project, comment):
    rows = [row | {"comment": comment} for row in staff(1)]
    columns = {role: role for role in ("id", "rating", "comment")}
    markup, people = project.start(rows, columns=columns).markup()
    return printed(markup, people["E001"])


def test_an_emoji_is_drawn_and_on_no_square(project):
    plain, drawn = (pixels(with_comment(project, f"Well done {e}"))[0] for e in ("", "⭐"))
    ys, xs = np.nonzero((plain != drawn).any(axis=2))
    top = ys.min()
    xs = xs[ys < top + 12]
    star = drawn[top : top + 12, xs.min() : xs.max() + 1]
    assert 8 < star.shape[1] < 30 and star.min() < 200
    assert star[0, 0].min() > 240 and star[0, -1].min() > 240


def test_a_logo_with_a_palette_keeps_its_transparency(project):
    logo = Image.new("P", (90, 30))
    logo.putpalette([255, 0, 0, 0, 0, 0, 255, 128], "RGBA")
    logo.putpixel((0, 0), 1)
    logo.save(project / "logo.png")
    markup, people = project.start(staff(1), letter={"logo": "logo.png"}).markup()
    (page,) = pixels(printed(markup, people["E001"]))
    assert not (page == [255, 0, 0]).all(axis=2).any()


@pytest.mark.parametrize(("comment", "is_rtl"), [("עבודה מצוינת, Q4.", True), ("Q4 שלום.", False)])
def test_a_paragraph_is_set_in_its_own_direction(project, comment, is_rtl):
    text = pypdfium2.PdfDocument(with_comment(project, comment))[0].get_textpage()
    start = text.get_text_range().index("ע" if is_rtl else "ש")
    assert (text.get_charbox(start)[0] > 400) == is_rtl


def test_a_character_that_no_font_has_is_an_error_and_never_a_box(project):
    rows = staff(2)
    rows[0]["name"] = "Li \U00030001"
    markup, people = project.start(rows).markup()
    printer, proofs = Printer(markup), list(map(Proofs(markup).latest, people.values()))
    pdfs = printer.pdfs(proofs)
    with pytest.raises(InputError, match=r"'E001' holds .*U\+30001.*Install"):
        printer.remarks.stop_on_problems()
    assert list(pdfs) == ["E002"] and "Person002" in pdf_text(pdfs["E002"])


@pytest.mark.parametrize("font", ["13px Noto Sans", "bold 10.5px Noto Serif", "12px DejaVu Sans"])
def test_lines_of_known_words_break_where_weasyprint_breaks_them(font):
    chance = random.Random(font)
    words = (
        f"{WORDS} To Y. AV fit €1,200 3.5 l’an « oui » ! ? : ( ) – Größe a/b 'x' 5\xa0% ff".split(
            " "
        )
    )
    style = WholeLayout(f"p {{ font: {font}; overflow-wrap: break-word }}", {}).lay_out("<p>A")
    style = list(style.pages[0]._page_box.descendants())[-1].style
    ours = Fonts().type_of(style)
    for _ in range(300):
        text, room = " ".join(chance.choices(words, k=25)), chance.uniform(30, 600)
        rest, theirs = text, []
        while rest:
            line, _, resume, width, *_ = split_first_line(rest, style, None, room, 0)
            theirs.append((line.text, width))
            rest = rest.encode()[resume:].decode().lstrip(" ") if resume else ""
        assert [(line.text, line.width) for line in ours.lines(text, room)] == theirs, room
