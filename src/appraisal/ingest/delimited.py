"""CSV and TSV."""

import csv
import io
from collections import Counter
from itertools import islice

from appraisal import limits
from appraisal.errors import InputError
from appraisal.ingest.grid import HEADER_ROWS, Grid, check_size
from appraisal.text import decode


def read_delimited(data: bytes, path: str, encoding: str | None) -> Grid:
    text = decode(data, path, encoding)
    if "\0" in text:
        raise InputError(
            f"{path} is not a table, or is UTF-16 with no byte-order mark. Save it as CSV UTF-8 "
            "or xlsx, or state its `encoding` in the config."
        )
    csv.field_size_limit(limits.CELL_LENGTH)
    rows: list[list[str]] = []
    try:
        separator = max(",;\t|", key=lambda each: _regularity(text, each))
        lines = io.StringIO(text, newline="")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        rows.extend(islice(reader, limits.ROWS + 1))
    except csv.Error as error:
        cause = (
            f"a cell is over the limit of {limits.CELL_LENGTH:,} characters, or a quotation mark "
            "is never closed"
            if "limit" in str(error)
            else "a quotation mark is never closed, or has text straight after it"
        )
        raise InputError(
            f"{path}, row {len(rows) + 1}: {cause}. Mend the cell, or save the file again from "
            "a spreadsheet."
        ) from None
    check_size(path, len(rows), max(map(len, rows), default=0))
    return Grid(path, None, rows, separator)


def _regularity(text: str, separator: str) -> tuple[int, int]:
    """How many of the first rows the separator splits alike, and into how many cells.

    csv.Sniffer is misled by title rows and by decimal commas.
    """
    start = io.StringIO(text[: limits.CELL_LENGTH], newline="")
    rows = islice(csv.reader(start, delimiter=separator), 2 * HEADER_ROWS)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))
