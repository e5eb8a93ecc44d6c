"""One sheet reads the same whichever program wrote it, and as LibreOffice shows it."""

import csv
import datetime
import io
import re

import openpyxl
import pytest
import xlsxwriter
from sheets import (
    by_libreoffice,
    by_openpyxl,
    by_xlsxwriter,
    by_xlwt,
    edited,
    figures,
    needs_libreoffice,
    shown,
    table,
)

from appraisal.base.errors import InputError

# For each column: its format, what is stored, what is shown, and the numbers and unit, if any.
COLUMNS = {
    "Id": ('"EMP-"0000', [7, 8, 12345], ["EMP-0007", "EMP-0008", "EMP-12345"], None),
    "Padded": ("000000;@", [121, 5, 0], ["000121", "000005", "000000"], None),
    "Split": ("00\\-000", [12345, 7, 99001], ["12-345", "00-007", "99-001"], None),
    "Prefixed": ('"X"@', ["a", "b", "c"], ["Xa", "Xb", "Xc"], None),
    "Plain": ("General", [1.5, 0, -20], ["1.5", "0", "-20"], ([1.5, 0, -20], "")),
    "Share": ("0%", [0.85, 1.1, 0.074], ["85%", "110%", "7%"], ([85, 110, 7.4], "%")),
    "Padded share": ("0.0_%", [85, 90, 7], ["85.0", "90.0", "7.0"], ([85, 90, 7], "")),
    "Signed share": ('0"%"', [85, 90, 7], ["85%", "90%", "7%"], ([85, 90, 7], "%")),
    "Euros": (
        "#,##0.00 [$€-407]", [1200.5, 9, -3], ["1,200.50 €", "9.00 €", "-3.00 €"],
        ([1200.5, 9, -3], "€"),
    ),
    "Accounts": (
        '"$"#,##0_);\\("$"#,##0\\);"-"', [1500, -20, 0], ["$1,500", "($20)", "-"],
        ([1500, -20, 0], "$"),
    ),
    "Francs": ("[$CHF] #,##0", [1, 2, 30], ["CHF 1", "CHF 2", "CHF 30"], ([1, 2, 30], "CHF")),
    "Myriads": (
        '0.0"万元"', [12.5, 3, 0.4], ["12.5万元", "3.0万元", "0.4万元"],
        ([125000, 30000, 4000], "元"),
    ),
    "Thousands": (
        '#,##0,"k"', [125000, 3000, 9499], ["125k", "3k", "9k"], ([125000, 3000, 9499], ""),
    ),
    "Hours": ("[h]:mm", [0.5, 1.25, 2], ["12:00", "30:00", "48:00"], ([720, 1800, 2880], "0:00")),
    "Calls": (
        "h:mm:ss", [185 / 86400, 0.5, 0], ["0:03:05", "12:00:00", "0:00:00"],
        ([185, 43200, 0], "0:00:00"),
    ),
    "Day": ("dd/mm/yyyy", [46388, 46389, 36526], ["2027-01-01", "2027-01-02", "2000-01-01"], None),
    "Flag": ('"TRUE";"TRUE";"FALSE"', [True, False, True], ["TRUE", "FALSE", "TRUE"], None),
    "Words": ('[=1]"Poor";[=2]"Fair";"Good"', [1, 2, 3], ["Poor", "Fair", "Good"], None),
    "Text": ("General", ["Zoë <b> &", "张伟", "a\nb"], ["Zoë <b> &", "张伟", "a b"], None),
    "Team": ("General", [9, "", 4], ["9", "9", "4"], ([9, 9, 4], "")),
}  # fmt: skip
ROWS = [
    ["A title"],
    list(COLUMNS),
    *([(stored[i], code) for code, stored, *_ in COLUMNS.values()] for i in range(3)),
]
SHEET = {
    "merges": [(2, len(COLUMNS) - 1, 3, len(COLUMNS) - 1)],
    "hidden_rows": [3],
    "hidden_columns": [1],
}
WRITERS = {"openpyxl": by_openpyxl, "XlsxWriter": by_xlsxwriter, "xlwt": by_xlwt}
CONVERTED = ["xlsx", "xls", "ods"]


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    folder = tmp_path_factory.mktemp("office")
    return lambda xlsx, kind: by_libreoffice(xlsx, folder, kind)


@pytest.mark.parametrize(
    "writer", [*WRITERS, *(pytest.param(kind, marks=needs_libreoffice) for kind in CONVERTED)]
)
def test_one_sheet_reads_the_same_from_every_writer(writer, office):
    data = WRITERS.get(writer, by_xlsxwriter)(ROWS, **SHEET)
    data = data if writer in WRITERS else office(data, writer)
    sheet = table(data, hidden_rows="include")
    assert (sheet.header_rows, sheet.rows.tolist()) == ([2], [3, 4, 5])
    assert [name for name, column in sheet.columns.items() if column.hidden] == ["Padded"]
    for name, (_, _, texts, amounts) in COLUMNS.items():
        assert sheet.columns[name].tidied().tolist() == texts
        assert amounts is None or figures(sheet.columns[name]) == amounts
    for name in ("Day", "Flag", "Words"):
        with pytest.raises(InputError, match="not a number"):
            figures(sheet.columns[name])
    assert table(data, hidden_rows="skip").rows.tolist() == [3, 5]
    with pytest.raises(InputError, match=r"row 4: hidden or filtered out(?s:.*)hidden_rows: skip"):
        table(data)


@needs_libreoffice
def test_numbers_are_shown_as_libreoffice_shows_them(office):
    codes = [
        "0", "0.00", "#,##0", "#,##0.0#", "#.##", "00000", "0.0%", "#,##0;(#,##0)", '0;-0;"nil"',
        '"No. "0', '000"/"00', "0.0,", "#,##0.00 [$zł-415]", "[Red]0.0;[Blue]-0.0", "+0;-0;0",
        '[>=1000]0.0,"k";[<0]-0;0', '_-* #,##0.00_-;\\-* #,##0.00_-;_-* "-"_-;_-@_-',
        '0.0"分"', "0.00E+00",
    ]  # fmt: skip
    values = [0, 1, 2.5, 12.345, 999.995, 1234567.891, -7.25, -1500]
    rows = [[f"c{j}" for j in range(len(codes))], *([(v, c) for c in codes] for v in values)]
    data = by_xlsxwriter(rows)
    theirs = office(data, "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true").decode()
    expected = [
        [cell.strip().rstrip(".") for cell in row] for row in csv.reader(io.StringIO(theirs))
    ]
    for each in (data, office(data, "ods")):
        ours = zip(*(column.tidied() for column in table(each).columns.values()), strict=True)
        assert [[cell.rstrip(".") for cell in row] for row in ours] == expected[1:]


@needs_libreoffice
@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_calculated_formulas_are_their_values_and_errors_are_named(office, kind):
    rows = [
        ["Id", "Twice", "Bad", "Empty"],
        *([n, f"=2*(A{n + 1}-1)", "=1/0", '=""'] for n in (1, 2)),
    ]
    columns = table(office(by_openpyxl(rows), kind)).columns
    assert figures(columns["Twice"])[0] == [0, 2] and figures(columns["Empty"])[0] == [None, None]
    with pytest.raises(InputError, match=r"'#DIV/0!' \(rows 2, 3\)"):
        figures(columns["Bad"])


def with_rows(xml):
    """A workbook whose sheet is a header and then this markup. Style 1 is a percentage."""
    start = by_xlsxwriter([["Id", "Score"], ["E1", (1, "0%")]])
    return edited(start, lambda sheet: re.sub(rb'<row r="2".*</row>', xml.encode(), sheet))


def inline(text):
    return f'<c t="inlineStr"><is>{text}</is></c>'


def test_a_formula_that_was_filled_down_is_its_saved_values():
    first, later = '<f t="shared" ref="B2:B4" si="0">C2/D2</f>', '<f t="shared" si="0"/>'
    rows = zip((first, later, later), (1.2, 0.95, 0), strict=True)
    data = with_rows("".join(f"<row><c><v>{v}</v></c><c>{f}<v>{v}</v></c></row>" for f, v in rows))
    assert figures(table(data).columns["Score"])[0] == [1.2, 0.95, 0]


@pytest.mark.parametrize(
    "cell",
    [
        "<c><f>1+1</f></c>",
        "<c><f>1+1</f><v/></c>",
        '<c t="str"><f>A1</f></c>',
        "<c><f>1</f><v>0</v></c>",
    ],
)
def test_a_formula_that_was_never_calculated_is_named(cell):
    with pytest.raises(InputError, match="column B 'Score', row 2: 1 formula with no saved value"):
        table(with_rows(f"<row><c><v>1</v></c>{cell}</row>"))


@pytest.mark.parametrize(
    "respell",
    [
        lambda xml: re.sub(rb' r="[A-Z]*\d+"', b"", xml),
        lambda xml: re.sub(rb'<c (r="\w+") (s="\d+")', rb"<c \2 \1", xml),
        lambda xml: xml.replace(b'"', b"'"),
        lambda xml: xml.replace(b"><", b">\n  <"),
        lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x="),
        lambda xml: xml.replace(
            b"</c>", b"<extLst><ext><row>9</row></ext></extLst></c><!-- <c> -->"
        ),
        lambda xml: xml.decode().replace("UTF-8", "UTF-16").encode("utf-16"),
    ],
    ids=["no references", "order", "quotes", "indented", "prefixed", "extensions", "UTF-16"],
)
@pytest.mark.parametrize("write", [by_openpyxl, by_xlsxwriter])
def test_any_spelling_of_the_xml_reads_the_same(write, respell):
    rows = [
        ["Id", "Score", "Name"],
        *([(n, "000"), (n / 100, "0%"), f"P {n}"] for n in range(1, 40)),
    ]
    columns = table(edited(write(rows), respell)).columns
    assert columns["Id"].tidied().tolist() == [f"{n:03}" for n in range(1, 40)]
    assert columns["Name"].tidied().tolist() == [f"P {n}" for n in range(1, 40)]
    assert figures(columns["Score"]) == (list(range(1, 40)), "%")


def test_rich_text_is_its_runs_without_phonetic_guides_or_escapes():
    runs = "<r><rPr><b/></rPr><t>Zo</t></r>\n <r><t>ë</t></r><rPh><t>ゾエ</t></rPh>"
    data = with_rows(
        f"<row>{inline(runs)}{inline('<t>a_x000D_b _x005F_x000D_ _xD83D__xDC4D_</t>')}</row>"
    )
    assert (shown(data, "Id"), shown(data, "Score")) == (["Zoë"], ["a b _x000D_ 👍"])


@pytest.mark.parametrize(
    "code", ['[>=1000000]£0.0,,"m";£0,"k"', "#,##0,", '0"万"0000', '[>=10000]0\\.0,"万";0']
)
def test_a_format_that_only_shortens_a_number_leaves_its_value(code):
    data = by_openpyxl([["Id", "N"], *([f"E{n}", (n, code)] for n in (1_200_000, 800_000, 5))])
    assert figures(table(data).columns["N"])[0] == [1_200_000, 800_000, 5]


def test_struck_digits_and_footnote_marks_do_not_join_a_number():
    struck = "<r><rPr><strike/></rPr><t>80</t></r><r><t>95</t></r>"
    noted = '<r><t>85</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>1</t></r>'
    book = with_rows(f"<row>{inline(struck)}{inline(noted)}</row>")
    for data in (book, "<table><tr><td>Id<td>Score<tr><td><s>80</s>95<td>85<sup>1</sup>"):
        assert (shown(data, "Id"), shown(data, "Score")) == (["95"], ["85^1"])


def test_a_group_over_two_columns_is_not_taken_for_the_first_and_a_banner_is_nobody():
    rows = [["Id", "Sales", ""], ["", "Target", "Actual"], ["North"], ["E1", 100, 80], ["E2", 9, 7]]
    data = by_openpyxl(rows, [(0, 0, 1, 0), (0, 1, 0, 2), (2, 0, 2, 2)])
    sheet = table(data, ["Id", "Sales"], "Id")
    assert (list(sheet.columns), sheet.rows.tolist()) == (["Id"], [4, 5])
    assert sheet.headings == ["Id", "Sales Target", "Sales Actual"]


def test_dates_from_1904_are_the_same_days():
    with xlsxwriter.Workbook(file := io.BytesIO(), {"date_1904": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Id", "When"])
        sheet.write_row(1, 0, [1, datetime.date(2027, 1, 4)], book.add_format({"num_format": 14}))
    assert shown(file.getvalue(), "When") == ["2027-01-04"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([(1, "[$$-409]0"), (2, "[$HK$-C04]0"), (3, "[$$-409]0")], r"not in \$ .*'HK\$2' \(row 3"),
        ([(1, "[$CHF] 0"), (2, "[$EUR] 0"), (3, "[$CHF] 0")], r"not in CHF .*'EUR 2' \(row 3"),
        ([(1, '0" kg"'), (2, '0" lb"'), (3, '0" kg"')], r"'2 lb' \(row 3"),
        ([(0.5, "h:mm"), (1.25, "h:mm"), (0.1, "h:mm")], r"longer than its format shows: '6:00'"),
        ([(1 / 16, "h:mm"), (1 / 960, "mm:ss"), (0.1, "h:mm")], r"'1:30' \(row 3"),
        ([950, "1.200", "12.400"], "decimals or thousands"),
        ([(0.5, "h:mm"), 45, (0.1, "h:mm")], r"'45' \(row 3"),
        ([5, (46388, "d-mmm"), 3], r"not a number: '2027-01-01' \(row 3"),
        ([5, (4, ";;;"), 3], r"not a number: blank \(row 3"),
    ],
)
def test_a_cell_that_shows_something_else_than_its_neighbours_is_named(cells, message):
    data = by_openpyxl([["Id", "Score"], *([f"E{n}", c] for n, c in enumerate(cells))])
    with pytest.raises(InputError, match=message):
        figures(table(data).columns["Score"])


def test_what_lies_under_a_merged_cell_is_not_read():
    data = by_xlsxwriter([["Id", "Team"], ["E1", 9], ["E2", 1]], [(1, 1, 2, 1)])
    assert shown(data, "Team") == ["9", "9"]


def two_sheets(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, header in sheets.items():
        sheet = book.create_sheet(name)
        sheet.append(header.split())
        sheet.append([name, *range(len(header.split()) - 1)])
        sheet.sheet_state = "hidden" if name == "Old" else "visible"
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "final", ["Id Name Revenue Rating", "No Name Sales Rating", "Id Rating", "No Name Sales Grade"]
)
def test_where_two_sheets_could_be_meant_it_asks(final):
    data, wanted = (
        two_sheets(Draft="Id Name Sales Rating", Final=final),
        ["Id", "Name", "Sales", "Rating"],
    )
    with pytest.raises(InputError, match=r"not clear which sheet(?s:.*)Draft(?s:.*)Final"):
        table(data, wanted, "Id")
    assert "sheet 'Final': header in row 1" in table(data, wanted, "Id", sheet="final").summary


def test_a_key_to_the_grades_or_a_hidden_copy_is_no_rival():
    data = two_sheets(
        Key="Rating Meaning", Old="Id Name Sales Rating", Staff="Id Name Sales Rating"
    )
    assert shown(data, "Id", wanted=["Id", "Name", "Sales", "Rating"], key="Id") == ["Staff"]


def test_a_web_page_is_read_as_a_spreadsheet_opens_it():
    page = """<html><head><style>td { color: red } tr.gone { display: none }</style></head>
        <body><h1>Q4</h1><TABLE>
        <tr><th>Id<th>Team<th>Note<th style="DISPLAY: none">Pay
        <tr><td>007<td rowspan=2>1,200.50<td>Tom &amp; <b>Ann</b><br>agree<td style="display:none">9
        <tr><td>008</td><td>&nbsp;<script>x</script></td><td hidden>8</td></tr>
        <tr class="a gone"><td>009<td>7.5<td><td>1</TABLE>"""
    columns = table(page, hidden_rows="skip").columns
    assert columns["Id"].tidied().tolist() == ["007", "008"] and columns["Pay"].hidden
    assert columns["Note"].tidied().tolist() == ["Tom & Ann agree", ""]
    assert figures(columns["Team"])[0] == [1200.5, 1200.5]


def test_excels_xml_is_read_with_its_formats_gaps_and_merges():
    def cell(kind, value, more=""):
        return f'<Cell {more}><Data ss:Type="{kind}">{value}</Data></Cell>'

    space = "urn:schemas-microsoft-com:office:spreadsheet"
    book = f"""<?xml version="1.0"?><Workbook xmlns="{space}" xmlns:ss="{space}"><Styles>
        <Style ss:ID="p"><NumberFormat ss:Format="Percent"/></Style>
        <Style ss:ID="t"><NumberFormat ss:Format="[h]:mm"/></Style></Styles>
        <Worksheet ss:Name="Notes"><Table><Row>{cell("String", "Read me")}</Row></Table></Worksheet>
        <Worksheet ss:Name="Staff"><Table><Column ss:Index="2" ss:StyleID="p"/>
        <Row>{cell("String", "Id")}{cell("String", "Share")}{cell("String", "Hours")}</Row>
        <Row ss:Index="3">{cell("Number", 7)}{cell("Number", 0.85, 'ss:MergeDown="1"')}</Row>
        <Row>{cell("Number", 8)}
        {cell("DateTime", "1900-01-01T06:00:00", 'ss:Index="3" ss:StyleID="t"')}</Row>
        </Table></Worksheet></Workbook>"""
    sheet = table(book)
    assert sheet.rows.tolist() == [3, 4] and figures(sheet.columns["Share"]) == ([85, 85], "%")
    assert sheet.columns["Hours"].tidied().tolist() == ["", "30:00"]


def locked_xlsx():
    """An encrypted workbook is a compound file, with a stream of this name in place of its own."""
    name, data = "EncryptedPackage\0".encode("utf-16-le"), by_xlwt([["a"]])
    at = data.index("Workbook".encode("utf-16-le"))
    return data[:at] + name.ljust(64, b"\0") + bytes([len(name), 0]) + data[at + 66 :]


def locked_xls():
    """The record after the first becomes FILEPASS."""
    data = by_xlwt([["a"]])
    return data[:532] + b"\x2f\x00" + data[534:]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (locked_xlsx(), "has a password"),
        (locked_xls(), "has a password"),
        (by_xlwt([["a"]])[:700], "damaged"),
        (edited(by_openpyxl([["a"]]), lambda xml: xml[:-30]), "damaged"),
        (
            edited(by_openpyxl([["a"]]), lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml),
            "damaged",
        ),
        (with_rows('<row r="2"><c t="s"><v>99</v></c></row>'), "damaged"),
        (with_rows('<row r="2"><c r="A7"><v>1</v></c></row>'), "damaged"),
        (b"MIME-Version: 1.0\r\nContent-Type: multipart/related", "save it as xlsx"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_workbook_that_cannot_be_opened_has_its_cause_named(data, message):
    with pytest.raises(InputError, match=message):
        table(data)
