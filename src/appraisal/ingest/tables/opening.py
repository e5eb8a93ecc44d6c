"""Tells a file's format by its bytes, since its name may say anything, and chooses the sheet."""

import io
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase

lazy import olefile

from appraisal.base import limits
from appraisal.base.decoding import Undecided, decode
from appraisal.base.errors import InputError, did_you_mean, quoted, some
from appraisal.base.text import fold
from appraisal.config.tables import Source
from appraisal.ingest.tables.delimited import read_delimited
from appraisal.ingest.tables.grid import Book, Grid
from appraisal.ingest.tables.header import find_header
from appraisal.ingest.tables.ods import OdsBook
from appraisal.ingest.tables.packages import Package
from appraisal.ingest.tables.questions import Question
from appraisal.ingest.tables.xlsx import XlsxBook
from appraisal.ingest.tables.xml2003 import NAMESPACE, Xml2003Book
lazy from appraisal.ingest.tables.web_page import read_web_page
lazy from appraisal.ingest.tables.xls import XlsBook

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WEB_PAGE = re.compile(
    r"(?is)\s*<(?:[!?]|html|head|meta|style|body|table|div|h\d|p[ >]|br|center|font|span)"
)
_RESAVE = "Open it in a spreadsheet, and save it as xlsx."


def is_pattern(sheet: str | None) -> bool:
    """No sheet's own name can hold these."""
    return bool(sheet and re.search("[*?]", sheet))


def open_grids(
    data: bytes,
    source: Source,
    wanted: Collection[str],
    keys: Collection[str],
    usual: Collection[str] = (),
) -> Iterator[tuple[str, Grid]]:
    """The sheet that is meant, or each visible one that a pattern stands for, with its name."""
    with _as_damage(source.path):
        if book := _book(data, source.path):
            pattern, shown = (
                fold(source.sheet or ""),
                [k for k, each in book.sheets.items() if each],
            )
            names = [name for name in shown if fnmatchcase(fold(name), pattern)]
            if not (names and is_pattern(source.sheet)):
                names = [name for name in shown if name in usual and source.sheet is None]
                names = names or [_chosen_sheet(book, source, wanted, keys)]
            if len(names) > limits.PARTS:
                raise InputError(f"{source.path} has over {limits.PARTS:,} sheets, the limit.")
            yield from ((name, book.read(name, peek=False)) for name in names)
            return
    yield "", _text_grid(data, source)


def _text_grid(data: bytes, source: Source) -> Grid:
    try:
        text = decode(data, source.path, source.encoding)
    except Undecided as doubt:
        raise Question(source, "encoding", doubt.situation, doubt.readings) from None
    if "\0" in text:
        line = len((text[: text.index("\0")] + ".").splitlines())
        raise InputError(f"{source.path} is not a table: line {line} has a NUL byte. {_RESAVE}")
    if text.startswith("MIME-Version:"):
        raise InputError(f"{source.path} is a web archive, which cannot be read. {_RESAVE}")
    if _WEB_PAGE.match(text):
        return read_web_page(text, source.path)
    return read_delimited(text, source.path)


@contextmanager
def _as_damage(path: str) -> Iterator[None]:
    """Zip, XML and xls parsers meet damage with errors of any kind."""
    try:
        yield
    except InputError:
        raise
    except MemoryError:
        raise InputError(f"{path} is too large for the memory. Save the table as CSV.") from None
    except Exception as error:
        if "encrypted" in str(error):
            raise _locked(path) from None
        raise InputError(f"{path} is damaged, or is not a spreadsheet. {_RESAVE}") from error


def _locked(path: str) -> InputError:
    return InputError(f"{path} has a password, or is encrypted. Save a copy without that.")


def _book(data: bytes, path: str) -> Book | None:
    if data.startswith(_OLE):
        return _compound_book(data, path)
    if not data.startswith(_ZIP):
        is_xml = NAMESPACE.encode() in data[:2000] and re.search(rb"<(\w+:)?Workbook", data[:2000])
        return Xml2003Book(data, path) if is_xml and b"<html" not in data[:2000] else None
    package = Package(data, path)
    if "xl/workbook.bin" in package:
        raise InputError(f"{path} is a binary workbook (xlsb), which cannot be read. {_RESAVE}")
    manifest = "META-INF/manifest.xml"
    if manifest in package and package.tree(manifest).findall(".//{*}encryption-data"):
        raise _locked(path)
    return OdsBook(package) if "content.xml" in package else XlsxBook(package)


def _compound_book(data: bytes, path: str) -> Book:
    # xlrd's own reader of the container never leaves a damaged one.
    container = olefile.OleFileIO(io.BytesIO(data))
    if container.exists("EncryptedPackage"):
        raise _locked(path)
    if len(data) > limits.XLS_BYTES:
        raise InputError(
            f"{path} is over the limit of {limits.XLS_BYTES >> 20} MB for xls. {_RESAVE}"
        )
    name = next(filter(container.exists, ("Workbook", "Book")))
    return XlsBook(container.openstream(name).read(), path)


def _chosen_sheet(
    book: Book, source: Source, wanted: Collection[str], keys: Collection[str]
) -> str:
    """The named sheet, or else the only visible one that could be meant."""
    names = list(book.sheets)
    if source.sheet is not None:
        alike = [name for name in names if fold(name) == fold(source.sheet)]
        if source.sheet in names or len(alike) == 1:
            return source.sheet if source.sheet in names else alike[0]
        hint = did_you_mean(source.sheet, names) or f" It has {some(list(map(quoted, names)))}."
        raise InputError(f"{source.path} has no sheet {quoted(source.sheet)}.{hint}")
    visible = [name for name in names if book.sheets[name]] or names
    if len(visible) == 1:
        return visible[0]
    fits = {}
    for name in visible:
        grid = book.read(name, peek=True)
        header = find_header(grid, wanted)
        if sum(map(bool, header.names)) > 1:
            has_rows = len(grid.cells) > header.last_row + 1
            fits[name] = (has_rows, header.matches(wanted), header.matches(keys), header.names)
    has_rows, best = max((fit[:2] for fit in fits.values()), default=(False, 0))
    # A sheet with a column renamed, or with a few lacking, may well be the one that is meant.
    widths = {len(fit[3]) for fit in fits.values() if fit[1] == best}
    rivals = {}
    for name, (filled, found, keyed, headings) in fits.items():
        is_alike = keyed or len(headings) in widths
        is_close = found >= best - 1 or (2 * found >= best and is_alike)
        if filled == has_rows and (found == best or (found > 1 and is_close)):
            rivals[name] = some([each for each in headings if each], 6)
    if len(rivals) > 1:
        raise Question(
            source, "sheet", f"{source.path}: it is not clear which sheet to read", rivals
        )
    return next(iter(rivals), visible[0])
