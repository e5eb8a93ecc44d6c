"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from appraisal.base import limits
from appraisal.base.errors import InputError, quoted
from appraisal.ingest.tables.grid import HEADER_ROWS, Grid, check_size, column_letters

_SEPARATORS = ",;\t|"
_STATED = re.compile(r'(?i)"?sep=(.)"?(?:\r\n?|\n)')  # Excel heeds this line, and does not show it
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')


def read_delimited(text: str, path: str) -> Grid:
    csv.field_size_limit(limits.CELL_LENGTH)
    text = _without_empty_end(text)
    if (stated := _STATED.match(text)) and stated[1] in _SEPARATORS:
        separator, text = stated[1], text[stated.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda each: _regularity(text, each))
    if len(text) > 2 * limits.CELLS:  # one endless line would fill the memory before it ends
        check_size(path, 0, 0, text.count(separator) // 2)
    rows = list(_rows(text, separator, path))
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    width = int(lengths.max(initial=0))
    for i in np.flatnonzero(lengths < width).tolist():
        rows[i] += [""] * (width - len(rows[i]))
    flat = np.fromiter(chain.from_iterable(rows), object, len(rows) * width)
    if '="' in text:
        flat[:] = [kept[1] if (kept := _KEPT_AS_TEXT.fullmatch(c)) else c for c in flat.tolist()]
    cells = flat.reshape(len(rows), width)
    styles, numbers = (np.broadcast_to(each, cells.shape) for each in (np.int32(0), np.nan))
    return Grid(path, cells, styles, numbers, lengths=lengths, separator=separator)


def _without_empty_end(text: str) -> str:
    """Excel writes every row that was ever formatted, and DOS ends a file with Ctrl-Z."""
    filled = len(text.rstrip(_SEPARATORS + " \r\n\x1a"))
    end = re.compile(r"[\r\n\x1a]|$").search(text, filled)
    return text[: end.start()] if end and len(text) - end.start() > 2 else text.rstrip("\x1a")


def _rows(text: str, separator: str, path: str) -> Iterator[list[str]]:
    # StringIO would hold four bytes for each character.
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    count = line = width = 0
    try:
        for count, row in enumerate(reader, 1):
            if len(row) > width or not count % 1000 or count > limits.ROWS:
                check_size(path, count, width := max(width, len(row)))
            if reader.line_num > line + 1:
                _refuse_swallowed_rows(row, separator, f"{path}, row {count}")
            line = reader.line_num
            yield row
    except csv.Error as error:
        cause = (
            f"a cell is over the limit of {limits.CELL_LENGTH:,} characters, or a quotation mark "
            "is never closed"
            if "limit" in str(error)
            else "a quotation mark is never closed, or has text straight after it"
        )
        raise InputError(
            f"{path}, row {count + 1}: {cause}. Mend the cell, or save the file again from "
            "a spreadsheet."
        ) from None


def _refuse_swallowed_rows(row: list[str], separator: str, place: str) -> None:
    """Two stray quotation marks make valid CSV, in which the rows between them are one cell.

    So a cell of several lines is split as if it had no quotes. If a later line then has the form
    of the first, it is a row.
    """
    for j, cell in enumerate(row):
        if separator not in cell or len(lines := cell.splitlines()) < 2:
            continue
        first, *later = (line.split(separator) for line in lines)
        first, later[-1] = [*row[:j], *first], [*later[-1], *row[j + 1 :]]
        for line, fields in zip(lines[1:], later, strict=True):
            whole = min(len(first), len(fields)) >= len(row)
            if whole and _alike(first, fields):
                raise InputError(
                    f"{place}, column {column_letters(j)}: a stray quotation mark takes in the "
                    f"rows below it, such as {quoted(line)}. Remove the mark. If the cell does "
                    "hold those lines, save the table as xlsx."
                )


def _alike(row: list[str], other: list[str]) -> bool:
    """Figures stand where the row has them. With none, the number of cells must do."""
    pairs = [(_form(a), _form(b)) for a, b in zip(row, other, strict=False) if a and b]
    same = [a for a, b in pairs if a == b]
    if any("9" in a and " " not in a for a, _ in pairs):
        return 2 * len(same) >= len(pairs) and any("9" in each for each in same)
    return len(row) > 3 and len(other) == len(row)


def _form(text: str) -> str:
    """`Mira Holt` is `a`, `E17` is `a9`, `-3.5` is `9` and `In Q1` is `a 9`."""
    text = re.sub(r"[-+]?\d[\d.,]*", "9", text.strip())
    return re.sub(r"[^9]+", lambda words: "a " if " " in words[0] and "9" in text else "a", text)


def _regularity(text: str, separator: str) -> tuple[int, int]:
    """How many of the first rows the separator splits alike, and into how many cells.

    csv.Sniffer is misled by title rows and by decimal commas.
    """
    start = io.StringIO(text[: limits.CELL_LENGTH], newline="")
    rows = islice(csv.reader(start, delimiter=separator), 2 * HEADER_ROWS)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))
