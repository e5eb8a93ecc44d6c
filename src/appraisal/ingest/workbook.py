"""xlsx, xls and ods.

calamine gives the cells' values. It does not tell a blank from a formula that was never
calculated, nor 85 % from 0.85, so those two facts come from the workbook's XML.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from xml.etree import ElementTree

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from appraisal import limits
from appraisal.errors import InputError, did_you_mean, quoted, some
from appraisal.ingest.grid import HEADER_ROWS, Grid, check_size, column_index
from appraisal.text import fold

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_CELL = re.compile(rb'c r="([A-Z]+)(\d+)"([^>]*)>')
_FAR_VALUE = re.compile(rb'c r="([A-Z]{2,3})\d+"[^>/]*>')
_FORMULA = re.compile(rb"<(?:\w+:)?f(?: [^>]*)?(?:/>|>[^<]*<[^>]*>)\s*(?:<(?:\w+:)?v>([^<]*))?")
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"')
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}%s"

Cell = tuple[int, int]


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


def read_workbook(data: bytes, path: str, sheet: str | None, fit: Callable[[Grid], int]) -> Grid:
    """The named sheet, or else the one visible sheet that `fit` rates highest."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(_ZIP) else None
        if archive and sum(each.file_size for each in archive.infolist()) > limits.UNPACKED_BYTES:
            raise InputError(
                f"{path} unpacks to over {limits.UNPACKED_BYTES >> 30} GB, which is the limit. "
                "Copy the table to a workbook of its own."
            )
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        grids = [_read_sheet(book, archive, path, name) for name in _sheets(book, path, sheet)]
    except PasswordError:
        raise InputError(f"{path} has a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError, KeyError):
        raise InputError(
            f"{path} is damaged, or is not a spreadsheet. Open it and save it as xlsx."
        ) from None
    fits = [fit(grid) for grid in grids] if len(grids) > 1 else [0]
    best = [grid for grid, rated in zip(grids, fits, strict=False) if rated == max(fits)]
    if len(best) != 1:
        raise InputError(
            f"{path}: it is not clear which sheet to read, of "
            f"{some([quoted(grid.sheet) for grid in best])}. Choose one, with "
            f"`{{path: {path}, sheet: NAME}}` in the config or `--sheet` on the command line."
        )
    return best[0]


def _sheets(book: CalamineWorkbook, path: str, chosen: str | None) -> list[str]:
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    if chosen is None:
        return [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    names = [each.name for each in sheets]
    if found := [chosen] if chosen in names else [n for n in names if fold(n) == fold(chosen)]:
        return found
    hint = did_you_mean(chosen, names) or f" It has {some([quoted(name) for name in names])}."
    raise InputError(f"{path} has no sheet {quoted(chosen)}.{hint}")


def _read_sheet(
    book: CalamineWorkbook, archive: zipfile.ZipFile | None, path: str, name: str
) -> Grid:
    grid, parts = Grid(path, name, []), archive.namelist() if archive else []
    if archive and "xl/workbook.xml" in parts:
        grid = _inspect_xlsx(archive, grid)
    elif archive and "content.xml" in parts:
        grid = _inspect_ods(archive.read("content.xml"), grid)
    merges = archive is None  # for xlsx, calamine would read the whole sheet a second time
    sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
    check_size(grid.name, sheet.total_height + 1, sheet.total_width + 1)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    return replace(
        grid, rows=rows, merged=(sheet.merged_cell_ranges or []) if merges else grid.merged
    )


def _inspect_xlsx(archive: zipfile.ZipFile, grid: Grid) -> Grid:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    sheet = {each.get("name"): each for each in book.iterfind(".//{*}sheet")}[grid.sheet]
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    target = {each.get("Id"): each.get("Target", "") for each in links}[link]
    xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    # calamine allocates the whole rectangle, so one far cell must be caught before it reads.
    if last := _cell_before(xml, max(xml.rfind(b"v>"), xml.rfind(b"is>"))):
        far = set(_FAR_VALUE.findall(xml))
        check_size(grid.name, int(last[2]), max(map(column_index, far), default=0) + 1)
    # Libraries that cannot calculate write 0, and ask the spreadsheet to do it on opening.
    placeholders = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
    unsaved = []
    for formula in _FORMULA.finditer(xml) if re.search(rb"f[ >]", xml) else ():
        if formula[1] and not (placeholders and formula[1] == b"0"):
            continue
        cell = _cell_before(xml, formula.start())
        if cell and b't="str"' not in cell[3]:
            unsaved.append(_position(cell))
    merged = [
        ((int(top) - 1, column_index(left)), (int(bottom) - 1, column_index(right)))
        for left, top, right, bottom in _MERGED.findall(xml, xml.rfind(b"sheetData>"))
    ]
    grid, styles = replace(grid, merged=merged), _styles(archive)
    return replace(grid, unsaved=unsaved, formats=_formats(styles, xml), units=_units(styles, xml))


def _cell_before(xml: bytes, offset: int) -> re.Match[bytes] | None:
    start = xml.rfind(b'c r="', 0, max(offset, 0))
    return _CELL.match(xml, start) if start >= 0 else None


def _position(cell: re.Match[bytes]) -> Cell:
    return int(cell[2]) - 1, column_index(cell[1])


def _styles(archive: zipfile.ZipFile) -> list[str]:
    """Each cell style's number format."""
    if "xl/styles.xml" not in archive.namelist():
        return []
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = {"9": "0%", "10": "0.00%"}  # built in, by ECMA-376 part 1, 18.8.30
    for custom in styles.iterfind("{*}numFmts/*"):
        codes[custom.get("numFmtId", "")] = custom.get("formatCode", "")
    return [codes.get(each.get("numFmtId", ""), "") for each in styles.iterfind("{*}cellXfs/*")]


def _units(by_style: list[str], xml: bytes) -> dict[int, dict[int, str]]:
    """Which cells are shown as percentages, and, if the workbook has several, in which currency."""
    signs = {str(i).encode(): _unit(code) for i, code in enumerate(by_style)}
    mixed = len(set(signs.values()) - {"", "%"}) > 1
    units: dict[int, dict[int, str]] = {}
    if styles := b"|".join(i for i, sign in signs.items() if sign == "%" or (sign and mixed)):
        place = cache(column_index)
        for letters, row, style in re.findall(rb'c r="([A-Z]+)(\d+)"[^>]*? s="(%b)"' % styles, xml):
            units.setdefault(place(letters), {})[int(row) - 1] = signs[style]
    return units


def _unit(code: str) -> str:
    if "%" in re.sub(r'"[^"]*"|\\.', "", code):  # in quotes it is only a letter
        return "%"
    money = re.search("[$€£¥₹₩₽]", code.replace("[$", ""))
    return money[0] if money else ""


def _formats(by_style: list[str], xml: bytes) -> dict[Cell, str]:
    """The number formats of the first rows."""
    formats = {}
    for cell in _CELL.finditer(xml):
        if int(cell[2]) > 10 * HEADER_ROWS:
            break
        if (style := re.search(rb' s="(\d+)"', cell[3])) and int(style[1]) < len(by_style):
            formats[_position(cell)] = by_style[int(style[1])]
    return formats


def _inspect_ods(xml: bytes, grid: Grid) -> Grid:
    if b"formula=" not in xml and b'"percentage"' not in xml and b'"currency"' not in xml:
        return grid
    units: dict[int, dict[int, str]] = {}
    unsaved, row, reading = [], 0, False
    for event, element in ElementTree.iterparse(io.BytesIO(xml), ("start", "end")):
        if event == "start" and element.tag == _ODS % ("table", "table"):
            row, reading = 0, element.get(_ODS % ("table", "name")) == grid.sheet
        if event != "end" or element.tag != _ODS % ("table", "table-row"):
            continue
        column, height = 0, int(element.get(_ODS % ("table", "number-rows-repeated"), 1))
        for cell in element if reading else ():
            kind = cell.get(_ODS % ("office", "value-type"))
            repeats = int(cell.get(_ODS % ("table", "number-columns-repeated"), 1))
            if cell.get(_ODS % ("table", "formula")) and not kind and not len(cell):
                unsaved.append((row, column))
            if sign := "%" if kind == "percentage" else cell.get(_ODS % ("office", "currency")):
                check_size(grid.name, row + height, column + repeats)
                for j in range(column, column + repeats):
                    units.setdefault(j, {}).update(dict.fromkeys(range(row, row + height), sign))
            column += repeats
        row += height
        element.clear()
    return replace(grid, unsaved=unsaved, units=units)
