"""Excel 2003's XML spreadsheets, which many systems export under the name `.xls`."""

from contextlib import suppress
from functools import cache
from xml.etree.ElementTree import Element

from appraisal.ingest.tables import formats
from appraisal.ingest.tables.formats import Format
from appraisal.ingest.tables.grid import (
    TEXT_STYLE,
    UNSAVED_STYLE,
    Canvas,
    Enough,
    Grid,
    Merge,
    check_size,
    sheet_name,
)
from appraisal.ingest.tables.packages import elements, in_chunks

NAMESPACE = "urn:schemas-microsoft-com:office:spreadsheet"
_SS = f"{{{NAMESPACE}}}"
_PARTS = {_SS + name for name in ("Style", "Worksheet", "Column", "Row")}
_NAMED_CODES = {
    "General Number": formats.GENERAL, "Fixed": "0.00", "Standard": "#,##0.00", "Percent": "0.00%",
    "Currency": "#,##0.00", "Euro Currency": "[$€]#,##0.00", "Scientific": "0.00E+00",
    "Short Time": "h:mm", "Long Time": "h:mm:ss", "Medium Time": formats.DATE,
    "True/False": formats.BOOLEAN, "Yes/No": '"Yes";"Yes";"No"', "On/Off": '"On";"On";"Off"',
    **{f"{each} Date": formats.DATE for each in ("General", "Long", "Medium", "Short")},
}  # fmt: skip


class Xml2003Book:
    def __init__(self, data: bytes, path: str) -> None:
        check_size(path, data.count(b"</Row>"), 0, data.count(b"</Cell>"))
        self.data, self.path = data, path
        self.codes: dict[str, str] = {}
        self.sheets: dict[str, bool] = {}
        for element in elements(in_chunks(data), _PARTS):
            if element.tag == _SS + "Style":
                own = [_get(each, "Format") for each in element.iterfind(_SS + "NumberFormat")]
                code = own[0] if own else self.codes.get(_get(element, "Parent"), "")
                self.codes[_get(element, "ID")] = _NAMED_CODES.get(code, code)
            elif element.tag == _SS + "Worksheet":
                state = element.findtext("{*}WorksheetOptions/{*}Visible", "SheetVisible")
                name = _get(element, "Name") or f"Sheet{len(self.sheets) + 1}"
                self.sheets[name] = state == "SheetVisible"
            if element.tag in (_SS + "Row", _SS + "Worksheet"):
                element.clear()

    def read(self, sheet: str, peek: bool) -> Grid:
        painter = _Painter(Canvas(sheet_name(self.path, sheet), peek), self.codes)
        before = list(self.sheets).index(sheet)
        with suppress(Enough):
            for element in elements(in_chunks(self.data), _PARTS):
                if element.tag == _SS + "Worksheet":
                    if not before:
                        break
                    before -= 1
                elif element.tag == _SS + "Column" and not before:
                    painter.add_columns(element)
                elif element.tag == _SS + "Row":
                    if not before:
                        painter.add_row(element)
                    element.clear()
        return painter.canvas.grid()


class _Painter:
    def __init__(self, canvas: Canvas, codes: dict[str, str]) -> None:
        self.canvas, self.row, self.column = canvas, 0, 0
        self.column_styles: dict[int, str] = {}
        self.style = cache(
            lambda kind, name, default: canvas.palette[Format.of(kind, codes.get(name) or default)]
        )

    def add_columns(self, element: Element) -> None:
        start, self.column = _extent(element, self.column, "Span")
        if _get(element, "Hidden") == "1":
            self.canvas.hide_columns(start, self.column)
        styled = range(start, min(self.column, start + 256))
        self.column_styles |= dict.fromkeys(styled, _get(element, "StyleID"))

    def add_row(self, element: Element) -> None:
        row, self.row = _extent(element, self.row, "Span")
        self.canvas.hidden_rows.update([row] * (_get(element, "Hidden") == "1"))
        cells, end = [], 0
        for cell in element.iterfind(_SS + "Cell"):
            column, end = _extent(cell, end, "MergeAcross")
            if (down := int(_get(cell, "MergeDown") or 0)) or end > column + 1:
                self.canvas.merges.append(Merge(row, column, row + down + 1, end))
            name = _get(cell, "StyleID") or _get(element, "StyleID")
            if (data := cell.find(_SS + "Data")) is None:
                cells += [(column, "", UNSAVED_STYLE)] * bool(_get(cell, "Formula"))
            elif text := "".join(data.itertext()):
                style = name or self.column_styles.get(column, "")
                cells.append((column, *self._cell(_get(data, "Type"), text, style)))
        self.canvas.add_row(row, cells)

    def _cell(self, kind: str, text: str, style: str) -> tuple[str, int]:
        if kind == "Boolean":
            return "TRUE" if text == "1" else "FALSE", TEXT_STYLE
        if kind == "DateTime":
            # Excel takes 1900 for a leap year, so its first days, and durations, are one lower.
            days = float(formats.serial(text))
            return repr(days - (days < 61)), self.style("number", style, formats.DATE)
        return text, self.style("number" if kind == "Number" else "text", style, formats.GENERAL)


def _get(element: Element, name: str) -> str:
    return element.get(_SS + name) or element.get(name, "")


def _extent(element: Element, following: int, span: str) -> tuple[int, int]:
    """Where a row, column or cell starts, and where the next one does."""
    start = int(_get(element, "Index") or following + 1) - 1
    end = start + 1 + int(_get(element, span) or 0)
    if not following <= start < end < 1 << 30:
        raise ValueError("a cell is out of its place")
    return start, end
