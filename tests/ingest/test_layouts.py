"""One small table, saved in the ways that people save it."""

import csv
import io
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
import xlwt

from appraisal.base import limits
from appraisal.base.errors import InputError

HEADER = ["Id", "Name", "Sales", "Quota", "Care", "Rating"]
ROWS = [
    [1001, "Zoë Müller", 1200.5, 0.85, "good", "A"],
    [1002, "José Núñez", 980, 1.1, "fair", "B"],
    [1003, "Ann O'Neil, Jr", "", 0.6, "poor", "C"],
]


def read(project, data, name="t.csv", source=None, **settings):
    (project / name).write_bytes(data)
    defaults = {
        "input": {"path": name, **(source or {})},
        "columns": {"id": "Id", "name": "Name", "rating": "Rating"},
        "indicators": {"Sales": {}, "Quota": {}, "Care": {"levels": ["poor", "fair", "good"]}},
    }
    roster = project.start(**defaults | settings).ingested().roster
    values = roster.cohorts["all"].values.astype(object).fillna("")
    table = pd.concat([roster.people[["id", "name"]], values, roster.people["rating"]], axis=1)
    return table.to_numpy().tolist()


def expected(quota=(0.85, 1.1, 0.6), names=None):
    names = names or [row[1] for row in ROWS]
    return [[str(r[0]), names[i], r[2], quota[i], 2 - i, 2 - i] for i, r in enumerate(ROWS)]


def delimited(rows=(HEADER, *ROWS), encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(rows=(HEADER, *ROWS), edit=None):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([None if cell == "" else cell for cell in row])
    if edit:
        edit(book.active)
    book.save(file)
    return file.getvalue()


def with_column(name, cells):
    j = HEADER.index(name)
    return [
        HEADER,
        *([*row[:j], cell, *row[j + 1 :]] for row, cell in zip(ROWS, cells, strict=True)),
    ]


LAYOUTS = {
    "clean": [HEADER, *ROWS],
    "titles": [["Q4 appraisal"], ["Printed", "2027-01-04"], [], HEADER, *ROWS],
    "empty rows": [[], HEADER, ROWS[0], [""] * 6, *ROWS[1:], [], [""] * 6],
    "totals": [HEADER, *ROWS, ["Total", "", 2180.5, 2.55, "", ""]],
    "totals under the names": [HEADER, *ROWS, ["", "Total", 2180.5, "", "", ""]],
    "subtotals": [
        HEADER,
        ROWS[0],
        ["North Total", "", 9, 1, "", ""],
        *ROWS[1:],
        ["销售部小计", "", 9, 1, "", ""],
    ],
    "footnote": [HEADER, *ROWS, [], ["Source: payroll export"]],
    "margin": [["", *row] for row in [HEADER, *ROWS]],
    "padded": [
        [f" {str(c).upper()} " if j > 1 or r is HEADER else c for j, c in enumerate(r)]
        for r in [HEADER, *ROWS]
    ],
    "two header rows": [
        ["Id", "Name", "Results", "", "", "Rating"],
        ["", "", *HEADER[2:5], ""],
        *ROWS,
    ],
    "not applicable": with_column("Sales", [1200.5, 980, "N/A"]),
    "a lookup that found nothing": with_column("Sales", [1200.5, 980, "#N/A"]),
    "currency": with_column("Sales", ["$1,200.50", "$980", "-"]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("save", [delimited, workbook])
def test_any_usual_layout_gives_the_clean_result(project, layout, save):
    assert read(project, save(LAYOUTS[layout])) == expected()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_usual_dialect_gives_the_clean_result(project, encoding, separator, ending):
    data = delimited(encoding=encoding, delimiter=separator, lineterminator=ending)
    assert read(project, data) == expected()


def test_gbk_is_read(project):
    names = ["张伟", "王芳", "李秀英"]
    assert read(project, delimited(with_column("Name", names), "gbk")) == expected(names=names)


def test_semicolons_with_decimal_commas_are_read(project):
    data = delimited(delimiter=";").replace(b".", b",").replace(b"1200", b"1.200")
    assert read(project, data) == expected()


def test_a_mark_that_may_be_either_is_asked_about(project):
    rows = [[*row[:2], "1,200", 1, *row[4:]] for row in ROWS]
    data = delimited([HEADER, *rows], delimiter=";")
    with pytest.raises(InputError, match="decimals or thousands"):
        read(project, data)
    assert read(project, data, source={"decimal": ","})[0][2] == 1.2


def test_percentages_are_alike_as_text_and_as_a_format(project):
    def as_percent(sheet):
        for cell in sheet["D"][1:]:
            cell.number_format = "0%"

    text = delimited(with_column("Quota", ["85%", "110 %", "60%"]))
    assert (
        read(project, text) == read(project, workbook(edit=as_percent)) == expected((85, 110, 60))
    )


@pytest.mark.parametrize("formats", [("0%", "General", "0%"), ("[$€-407]0", '"$"0', "[$€-407]0")])
def test_a_cell_that_is_formatted_in_another_unit_is_named(project, formats):
    def restyle(sheet):
        for cell, code in zip(sheet["D"][1:], formats, strict=True):
            cell.number_format = code

    with pytest.raises(InputError, match=r"like others: '(1.1|\$1)' \(row 3\)"):
        read(project, workbook(edit=restyle))


def test_xls_and_ods_are_read(project):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Staff")
    for i, row in enumerate([HEADER, *ROWS]):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    book.save(file)
    assert read(project, file.getvalue(), "t.xls") == expected()
    pd.DataFrame(ROWS, columns=HEADER).to_excel(file := io.BytesIO(), engine="odf", index=False)
    assert read(project, file.getvalue(), "t.ods") == expected()


def test_merged_headers_tell_like_named_columns_apart(project):
    rows = [
        ["Id", "Name", "Self", "", "Boss", "", "Rating"],
        ["", "", "Care", "Pace", "Care", "Pace", ""],
    ]

    def merge(sheet):
        for cells in ("A1:A2", "B1:B2", "C1:D1", "E1:F1", "G1:G2"):
            sheet.merge_cells(cells)

    data = workbook([*rows, [7, "Ann", 1, 2, 3, 4, "A"]], merge)
    assert read(project, data, indicators={"Boss Care": {}, "Self Pace": {}}) == [
        ["7", "Ann", 3, 2, 2]
    ]


def test_a_cell_merged_down_several_rows_counts_for_each(project):
    found = read(project, workbook(edit=lambda sheet: sheet.merge_cells("E2:E3")))
    assert [row[4] for row in found] == [2, 2, 0]


def test_of_two_like_sheets_one_must_be_chosen(project):
    def add_copy(sheet):
        sheet.parent.copy_worksheet(sheet).title = "Q4"
        sheet["C2"] = 5

    with pytest.raises(InputError, match="not clear which sheet"):
        read(project, workbook(edit=add_copy))
    assert read(project, workbook(edit=add_copy), source={"sheet": "Q4"}) == expected()


def test_a_formula_with_no_saved_value_is_not_a_blank(project):
    with pytest.raises(InputError, match=r"sheet 'Sheet', column C 'Sales', row 3: 1 formula"):
        read(project, workbook(with_column("Sales", [1, "=2*490", 3])))


def test_a_formula_with_a_saved_value_is_that_value(project):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for i, row in enumerate([HEADER, *ROWS]):
            sheet.write_row(i, 0, row)
        sheet.write_formula("C3", "=2*490", value=980)
    assert read(project, file.getvalue()) == expected()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "no rows"),
        (delimited([HEADER]), "no rows"),
        (workbook()[:900], "damaged"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not a table"),
        (delimited() + b'1004,"Open,1,1,good,A\n', "row 5: a quotation mark"),
        (delimited() + b"1004,Lee,1,200,1,good,A\n", "row 5: more cells"),
        (delimited([[*HEADER, "Sales"], *([*row, 1] for row in ROWS)]), "both named 'Sales'"),
        (delimited(with_column("Quota", ["85%", 0.9, "60%"])), "not in %"),
        (delimited(with_column("Sales", [1, "inf", 3])), "row 3"),
        (workbook(with_column("Sales", [1, "#DIV/0!", 3])), r"'#DIV/0!' \(row 3"),
        (workbook(with_column("Name", ["A", "#REF!", "C"])), "a formula's error"),
        (delimited(with_column("Name", ["x" * 40_000, "", ""])), "32,767 characters"),
        (delimited([HEADER + [f"c{n}" for n in range(1000)], *ROWS]), "1,000 columns"),
        (workbook(edit=lambda sheet: sheet.cell(1_048_576, 16_000, "stray")), "the limit"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_file_that_cannot_be_read_rightly_is_refused_with_the_cause(project, data, message):
    with pytest.raises(InputError, match=message):
        read(project, data)


def test_a_workbook_that_unpacks_past_the_limit_is_refused(project, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1 << 20)
    with zipfile.ZipFile(file := io.BytesIO(workbook()), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * (2 << 20))
    with pytest.raises(InputError, match="unpacks to over"):
        read(project, file.getvalue())
