"""Whatever the bytes, a reader gives a table or says what is wrong. FUZZ=50 tries 50 times more."""

import csv
import io
import os
import re
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sheets import by_openpyxl, by_xlsxwriter, by_xlwt, edited, table

from appraisal.base.errors import InputError, Remarks
from appraisal.base.project import Project
from appraisal.base.storage import as_json
from appraisal.config.file import load_config
from appraisal.ingest.comments import comments
from appraisal.ingest.tables.formats import Format
from appraisal.ingest.tables.numbers import numbers
from appraisal.ingest.values import identifiers, labels, positions

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
fuzz = settings(max_examples=60 * int(os.environ.get("FUZZ", "1")))

ROWS = [
    ["Id", "Name", "Share", "Time"],
    *([(n, "000"), f"Zoë {n}", (n / 9, "0%"), (n / 50, "[h]:mm")] for n in range(1, 5)),
    ["Total", "", 1, ""],
]
XLSX = by_xlsxwriter(ROWS, [(1, 1, 2, 1)], [3])
pd.DataFrame({"Id": [1, 2], "Name": ["a", "b"]}).to_excel(ODS := io.BytesIO(), engine="odf")
TEXTS = [
    'Title\nId;Name;Sales\n1;"Zoë\nAsh";1.200,5\n2;张伟;3%\nTotal;;4\n'.encode(),
    b"<table><tr><th>Id<th colspan=2>N<tr><td rowspan=2>1<td>2<td>3<tr hidden><td>4<td>5</table>",
    b'<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet><Table><Row><Cell>'
    b'<Data>Id</Data></Cell><Cell><Data>N</Data></Cell></Row><Row Index="3"><Cell MergeDown="1">'
    b'<Data Type="Number">1</Data></Cell></Row></Table></Worksheet></Workbook>',
]
PIECES = st.sampled_from(
    [
        b"",
        b'"',
        b"<",
        b">",
        b"\n",
        b",",
        b"-1",
        b"0",
        b"1e999",
        b"99999999999",
        b"\xff",
        b"\0",
        b"nan",
    ]
) | st.binary(max_size=3)
EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 4), PIECES), min_size=1, max_size=4)


def mutated(data, edits):
    for share, length, piece in edits:
        at = int(share * len(data))
        data = data[:at] + piece + data[at + length :]
    return data


def revalued(xml, edits):
    """Still XML, but with other values."""
    parts = re.split(rb'(?<=[">])([^"<>= ]+)(?=["<])', xml)
    for share, _, piece in edits:
        parts[1 + 2 * int(share * (len(parts) // 2 - 1))] = piece
    return b"".join(parts)


def use(data):
    with suppress(InputError):
        remarks = Remarks()
        for column in table(data, hidden_rows="include", short_rows="pad").columns.values():
            numbers(column, remarks)
            positions(column, ["1", "b"], remarks, "levels")
            texts = identifiers(column, remarks), labels(column), comments(column, True, remarks)
            assert as_json([each.tolist() for each in texts])


@fuzz
@given(st.sampled_from([*TEXTS, XLSX, by_xlwt(ROWS)]), EDITS)
def test_a_damaged_file(data, edits):
    use(mutated(data, edits))


@fuzz
@given(
    st.sampled_from([
        (XLSX, "xl/worksheets/sheet1.xml"), (XLSX, "xl/styles.xml"), (XLSX, "xl/sharedStrings.xml"),
        (XLSX, "xl/workbook.xml"), (ODS.getvalue(), "content.xml"),
    ]),
    st.sampled_from([mutated, revalued]),
    EDITS,
)  # fmt: skip
def test_a_damaged_part_of_a_workbook(workbook, change, edits):
    use(edited(workbook[0], lambda xml: change(xml, edits), workbook[1]))


CODES = st.lists(
    st.sampled_from(
        [*'0#?.,%;@"\\_*[]/Ehmsdy-万 ', "[h]", "[>1]", "[$€-1]", "General", "E+0", "000"]
    )
).map("".join)


@fuzz
@given(CODES, st.floats(allow_nan=False, allow_infinity=False))
def test_any_format_shows_any_number(code, value):
    assert isinstance(Format("number", code).show(repr(value)), str)
    use(by_openpyxl([["Id", "N"], ["E1", (value, code or "0")]]))


@fuzz
@given(st.lists(st.lists(st.text('aZ1 ,;"\n.é张', max_size=6), min_size=2, max_size=2), min_size=1))
def test_cells_come_back_as_written_or_the_file_is_refused(cells):
    rows = [[f"E{n}", *row] for n, row in enumerate(cells)]
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL).writerows([["Id", "A", "B"], *rows])
    for data in (text.getvalue(), by_xlsxwriter([["Id", "A", "B"], *rows])):
        with suppress(InputError):
            columns = table(data, ["Id", "A", "B"], "Id").columns.values()
            read = zip(*(column.cells for column in columns), strict=True)
            assert [[c.strip() for c in row] for row in read] == [
                [c.strip() for c in r] for r in rows
            ]


CONFIG = b"""organisation: X
period: Q4
input: &a {path: t.csv, encoding: gbk}
history: [{<<: *a, path: u.csv}]
columns: {id: id, rating: r}
grades: [C, B]
indicators: {s: {cuts: [1, 2%], target: 5}}
"""


@fuzz
@given(EDITS)
def test_a_damaged_config(tmp_path, edits):
    (tmp_path / "config.yaml").write_bytes(mutated(CONFIG, edits))
    try:
        assert load_config(Project(tmp_path)).grades
    except InputError as error:
        assert "config.yaml" in str(error)
