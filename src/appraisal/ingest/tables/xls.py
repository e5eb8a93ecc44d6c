"""Excel's workbooks until 2003, through xlrd."""

import io
from contextlib import suppress
from functools import cache
from typing import Any

import xlrd

from appraisal.ingest.tables import formats
from appraisal.ingest.tables.formats import Format
from appraisal.ingest.tables.grid import TEXT_STYLE, Canvas, Enough, Grid, Merge, sheet_name


class XlsBook:
    def __init__(self, stream: bytes, path: str) -> None:
        self.path = path
        self.book = xlrd.open_workbook(
            file_contents=stream,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        )
        # xlrd gives a sheet's visibility only with all of its cells.
        visible = [not each for each in self.book._sheet_visibility]
        self.sheets = dict(zip(self.book.sheet_names(), visible, strict=True))

    def read(self, sheet: str, peek: bool) -> Grid:
        source = self.book.sheet_by_name(sheet)
        canvas = Canvas(sheet_name(self.path, sheet), peek)
        canvas.merges = [Merge(r, c, past, beyond) for r, past, c, beyond in source.merged_cells]
        canvas.hidden_rows = {i for i, row in source.rowinfo_map.items() if row.hidden}
        canvas.hidden_columns = {j for j, each in source.colinfo_map.items() if each.hidden}
        style = cache(lambda kind, xf: canvas.palette[self._format(kind, xf)])
        with suppress(Enough):
            for i in range(source.nrows):
                cells = []
                for j, (kind, value) in enumerate(
                    zip(source.row_types(i), source.row_values(i), strict=True)
                ):
                    if kind == xlrd.XL_CELL_BOOLEAN:
                        cells.append((j, "TRUE" if value else "FALSE", TEXT_STYLE))
                    elif kind == xlrd.XL_CELL_ERROR:
                        cells.append((j, xlrd.error_text_from_code[value], TEXT_STYLE))
                    elif value != "":
                        cells.append((j, str(value), style(kind, source.cell_xf_index(i, j))))
                canvas.add_row(i, cells)
        return canvas.grid()

    def _format(self, kind: int, xf: int) -> Format:
        key = self.book.xf_list[xf].format_key
        defined: Any = self.book.format_map.get(key)
        code = (defined and defined.format_str) or formats.BUILT_IN.get(key, formats.GENERAL)
        epoch = formats.EPOCH_1904 if self.book.datemode else formats.EPOCH_1900
        return Format.of("text" if kind == xlrd.XL_CELL_TEXT else "number", code, epoch)
