"""LibreOffice's workbooks (ODF 1.3 part 3, 9.1). One part holds every sheet."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from appraisal.base import limits
from appraisal.ingest.tables import formats
from appraisal.ingest.tables.formats import Format
from appraisal.ingest.tables.grid import (
    TEXT_STYLE,
    UNSAVED_STYLE,
    Canvas,
    Enough,
    Grid,
    Merge,
    Palette,
    check_size,
    sheet_name,
)
from appraisal.ingest.tables.ods_styles import OFFICE, TABLE, TEXT, Styles
from appraisal.ingest.tables.packages import Package, counted_first, elements

_ROW, _COLUMN, _SHEET, _CELL = (
    TABLE + name for name in ("table-row", "table-column", "table", "table-cell")
)
_REPEATS, _STYLE, _DEFAULT, _DOWN, _ACROSS, _FORMULA = (
    TABLE + name
    for name in (
        "number-columns-repeated", "style-name", "default-cell-style-name",
        "number-rows-spanned", "number-columns-spanned", "formula",
    )
)  # fmt: skip
_TYPE, _VALUE, _STRING, _CURRENCY = (
    OFFICE + name for name in ("value-type", "value", "string-value", "currency")
)
_PARAGRAPH = TEXT + "p"
_UNSTYLED = {"percentage": "0.00%", "date": formats.DATE, "time": formats.DURATION}
_SPACES = {TEXT + "s": " ", TEXT + "tab": "\t", TEXT + "line-break": "\n"}
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")


class _Rows(NamedTuple):
    """Rows that are alike. They are spelt out only if their sheet is read."""

    start: int
    height: int
    hidden: bool
    cells: list[tuple[int, str, int]]


@dataclass
class _Sheet:
    rows: list[_Rows] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)
    hidden_columns: list[tuple[int, int]] = field(default_factory=list)
    column_styles: dict[int, str] = field(default_factory=dict)
    width: int = 0
    height: int = 0


class OdsBook:
    def __init__(self, package: Package) -> None:
        self.path, self.styles, self.palette = package.path, Styles(), Palette()
        self.sheets: dict[str, bool] = {}
        self.contents: dict[str, _Sheet] = {}
        self.filled = 0
        self.style = cache(self._style)
        if "styles.xml" in package:
            for part in package.tree("styles.xml").iterfind(OFFICE + "styles"):
                self.styles.add(part)
        chunks = package.chunks("content.xml")
        self._parse(counted_first(chunks, self.path, b"</table:table-row>", b"</table:table-cell>"))

    def _parse(self, chunks: Iterable[bytes]) -> None:
        sheet = _Sheet()
        for element in elements(chunks, {_ROW, _COLUMN, _SHEET, OFFICE + "automatic-styles"}):
            if element.tag == _ROW:
                self._add_rows(sheet, element)
                element.clear()
            elif element.tag == _COLUMN:
                start, sheet.width = sheet.width, sheet.width + _count(element, _REPEATS)
                styled = range(start, min(sheet.width, limits.COLUMNS))
                sheet.column_styles |= dict.fromkeys(styled, element.get(_DEFAULT, "Default"))
                sheet.hidden_columns += [(start, sheet.width)] * _is_hidden(element)
            elif element.tag == _SHEET:
                if name := element.get(TABLE + "name"):
                    self.sheets[name] = not self.styles.hides_table(element.get(_STYLE, ""))
                    self.contents[name] = sheet
                sheet = _Sheet()
                element.clear()
            else:
                self.styles.add(element)

    def _add_rows(self, sheet: _Sheet, row: Element) -> None:
        cells, column, top, default = [], 0, sheet.height, row.get(_DEFAULT)
        for cell in row:
            given = cell.attrib
            repeats = _count(cell, _REPEATS) if _REPEATS in given else 1
            if _DOWN in given or _ACROSS in given:
                down, across = _count(cell, _DOWN), _count(cell, _ACROSS)
                sheet.merges.append(Merge(top, column, top + down, column + across))
            if (_TYPE in given or len(cell) or _FORMULA in given) and cell.tag == _CELL:
                name = given.get(_STYLE) or default or sheet.column_styles.get(column, "Default")
                text, style = self._cell(cell, given, name)
                if text or style == UNSAVED_STYLE:
                    cells.append((column, text, style))
                    if repeats > 1:  # one cell past the limit has the sheet refused, if it is read
                        more = range(column + 1, min(column + repeats, limits.COLUMNS + 1))
                        cells += [(each, text, style) for each in more]
            column += repeats
        count = _count(row, TABLE + "number-rows-repeated")
        sheet.height += count
        if cells:
            self.filled += len(cells)
            check_size(self.path, 0, 0, self.filled)
            sheet.rows.append(_Rows(top, count, _is_hidden(row), cells))

    def _cell(self, cell: Element, given: dict[str, str], style: str) -> tuple[str, int]:
        kind = given.get(_TYPE)
        if kind is None and not len(cell):
            return "", UNSAVED_STYLE
        if kind in ("string", "void", None):
            return given.get(_STRING) or _shown(cell), self.style("string", style, "")
        if _FORMULA in given and re.fullmatch(r"#[A-Z/0]+[!?]?|Err:\d+", text := _shown(cell)):
            return text, TEXT_STYLE
        if kind == "boolean":
            return given[OFFICE + "boolean-value"].upper(), TEXT_STYLE
        if kind == "date":
            stored = formats.serial(given[OFFICE + "date-value"])
        else:
            stored = _days(given[OFFICE + "time-value"]) if kind == "time" else given[_VALUE]
        return stored, self.style(kind, style, given.get(_CURRENCY, ""))

    def _style(self, kind: str, name: str, currency: str) -> int:
        code = self.styles.code(name) or formats.GENERAL
        if code == formats.GENERAL:
            code = f"[${currency}]#,##0.00" if currency else _UNSTYLED.get(kind, code)
        return self.palette[Format.of("text" if kind == "string" else "number", code)]

    def read(self, sheet: str, peek: bool) -> Grid:
        source = self.contents[sheet]
        canvas = Canvas(sheet_name(self.path, sheet), peek, self.palette, source.merges)
        for start, end in source.hidden_columns:
            canvas.hide_columns(start, end)
        if source.rows and not peek:
            last, width = source.rows[-1], max(each.cells[-1][0] for each in source.rows) + 1
            check_size(canvas.name, last.start + last.height, width)
        with suppress(Enough):
            for start, count, hidden, cells in source.rows:
                for row in range(start, start + count):
                    canvas.add_row(row, cells)
                    canvas.hidden_rows.update([row] * hidden)
        return canvas.grid()


def _count(element: Element, name: str) -> int:
    return max(int(element.get(name, 1)), 1)


def _is_hidden(element: Element) -> bool:
    return element.get(TABLE + "visibility", "visible") != "visible"


def _shown(cell: Element) -> str:
    if len(cell) == 1 and cell[0].tag == _PARAGRAPH and not len(cell[0]):
        return cell[0].text or ""
    return "\n".join("".join(_text(each)) for each in cell if each.tag == _PARAGRAPH)


def _text(element: Element) -> Iterator[str]:
    yield element.text or _SPACES.get(element.tag, "")
    for child in element:
        if child.tag not in (OFFICE + "annotation", TEXT + "ruby-text"):
            yield from _text(child)
        yield child.tail or ""


def _days(duration: str) -> str:
    if not (parts := _DURATION.fullmatch(duration)):
        raise ValueError("not a duration")
    days, hours, minutes, seconds = (float(each or 0) for each in parts.groups()[1:])
    return parts[1] + repr(days + (3600 * hours + 60 * minutes + seconds) / 86400)
