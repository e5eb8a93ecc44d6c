"""results.xlsx. Text is written as text, so that no cell can run as a formula."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import IO, Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_range_abs

from appraisal.base.text import width
from appraisal.report.sheets import Sheet

_CHOICES = "Choices"  # a list in the rule itself could hold no comma, and only 255 characters
_SPARE_ROWS = 1_000


def write_workbook(sheets: Iterable[Sheet], file: IO[bytes], scratch: Path) -> None:
    book = Workbook(file, {"tmpdir": str(scratch)})
    book.set_properties({"created": datetime(2000, 1, 1)})  # a clock would change the bytes
    choices: list[str] = []
    for sheet in sheets:
        if len(sheet.table) or sheet.choices:
            _add_sheet(book, sheet, choices)
    hidden = book.add_worksheet(_CHOICES)
    _write_rows(hidden, 0, ([each] for each in choices))
    hidden.hide()
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None


def _add_sheet(book: Any, sheet: Sheet, choices: list[str]) -> None:
    page, table = book.add_worksheet(sheet.name), sheet.table
    heading = book.add_format({"bold": True, "font_color": "white", "bg_color": "#1f4e79"})
    columns = [column.tolist() for _, column in table.items()]
    for j, (title, values) in enumerate(zip(table.columns, columns, strict=True)):
        widest = max((width(value) for value in values[:500] if isinstance(value, str)), default=0)
        style = {"num_format": sheet.formats[title]} if title in sheet.formats else {}
        if title in sheet.choices:
            widest, style = max(widest, 16), style | {"bg_color": "#fff8e1"}
        if own := sheet.choices.get(title):
            cells = xl_range_abs(len(choices), 0, len(choices) + len(own) - 1, 0)
            rule = {"validate": "list", "source": f"={_CHOICES}!{cells}"}
            page.data_validation(1, j, len(table) + _SPARE_ROWS, j, rule)
            choices += own
        room = min(max(widest + 2, width(title) + 4), 120)
        page.set_column(j, j, room, book.add_format(style) if style else None)
        page.write_string(0, j, title, heading)
    page.freeze_panes(1, 2 * bool(sheet.choices))
    page.autofilter(0, 0, len(table), len(columns) - 1)
    _write_rows(page, 1, zip(*columns, strict=True))


def _write_rows(page: Any, first: int, rows: Iterable[Iterable[Any]]) -> None:
    for i, row in enumerate(rows, first):
        for j, value in enumerate(row):
            if isinstance(value, str):
                # XlsxWriter would take this for rich text, and write it unescaped.
                if value and not value.startswith("<r>"):
                    page.write_string(i, j, value)
                elif value:
                    page.write_string(i, j, f" {value}")
            elif value is not None and value == value:  # not NaN
                page.write_number(i, j, value)
