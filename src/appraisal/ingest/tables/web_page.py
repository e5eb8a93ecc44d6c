"""The tables of a web page, which many systems export under the name `.xls`.

They make one sheet, one table below another, as they do when a spreadsheet opens the page.
"""

import re
from collections.abc import Mapping

from lxml import etree

from appraisal.base import limits
from appraisal.base.errors import InputError
from appraisal.ingest.tables.grid import TEXT_STYLE, Canvas, Grid, Merge, check_size
from appraisal.ingest.tables.html_text import BLOCKS, HIDING, is_hidden, is_unread

# These keep a footnote's mark or a list of choices from passing for a number.
_STAND_INS = {"sup": "^", "input": "(a form field)", "select": "(a form field) "}


def read_web_page(text: str, path: str) -> Grid:
    rows, cells = (text.count(f"<{tag}") + text.count(f"<{tag.upper()}") for tag in ("tr", "td"))
    check_size(path, rows, 0, cells)
    painter = _Painter(Canvas(path, peek=False), _hiding_classes(text))
    parser = etree.HTMLParser(target=painter)  # type: ignore[arg-type]
    for start in range(0, len(text), 1 << 18):
        parser.feed(text[start : start + (1 << 18)])
    parser.close()
    return painter.canvas.grid()


def _hiding_classes(text: str) -> set[str]:
    rules = (rule.partition("{") for rule in text.partition("</style")[0].split("}"))
    hiding = (selectors for selectors, _, body in rules if HIDING.search(body))
    return {name for selectors in hiding for name in re.findall(r"\.([\w-]+)", selectors)}


class _Painter:
    """The parser closes every tag that it opens, as a browser would."""

    def __init__(self, canvas: Canvas, hiding_classes: set[str]) -> None:
        self.hiding_classes = hiding_classes
        self.canvas, self.row, self.column = canvas, -1, 0
        self.cells: list[tuple[int, list[str]]] = []
        self.text: list[str] | None = None  # of the open cell
        self.taken: dict[int, int] = {}  # the row down to which each column is spanned
        self.hiding = [False]  # for each open tag
        self.cell_hidden = False

    def start(self, tag: str, given: Mapping[str, str]) -> None:
        hidden = is_hidden(given) or not self.hiding_classes.isdisjoint(
            given.get("class", "").split()
        )
        in_a_cell = self.text is not None and tag not in ("table", "tr", "td", "th")
        self.hiding.append(self.hiding[-1] or hidden or (in_a_cell and is_unread(tag, given)))
        if tag == "tr":
            self.close()
            self.row, self.column = self.row + 1, 0
            self.canvas.hidden_rows.update([self.row] * self.hiding[-1])
        elif tag in ("td", "th"):
            self._start_cell(*(_span(given.get(name, "")) for name in ("rowspan", "colspan")))
            if hidden and self.row not in self.canvas.hidden_rows:
                self.canvas.hidden_columns.add(self.cells[-1][0])
        elif tag == "table" and self.text is not None and any(text for _, text in self.cells[:-1]):
            raise InputError(
                f"{self.canvas.name}, row {self.row + 1}: a cell holds a table of its own. Open "
                "the file in a spreadsheet, and save it as xlsx."
            )
        elif self.text is not None:
            self.text.append("\n" if tag in BLOCKS else _STAND_INS.get(tag, ""))

    def _start_cell(self, down: int, across: int) -> None:
        self.row = max(self.row, 0)
        while self.taken.get(self.column, 0) > self.row:
            self.column += 1
        left, self.column = self.column, self.column + min(across, limits.COLUMNS)
        check_size(self.canvas.name, 0, left)
        if down > 1 or across > 1:
            self.canvas.merges.append(Merge(self.row, left, self.row + down, self.column))
        if down > 1:
            self.taken |= dict.fromkeys(range(left, self.column), self.row + down)
        self.text, self.cell_hidden = [], self.hiding[-1]
        self.cells.append((left, self.text))

    def data(self, text: str) -> None:
        if self.text is not None and self.hiding[-1] <= self.cell_hidden:
            self.text.append(text.replace("\r", "").replace("\n", " "))

    def end(self, tag: str) -> None:
        self.hiding.pop()
        if tag in ("td", "th"):
            self.text = None
        elif tag == "table":
            self.taken = {}
        elif tag in BLOCKS and self.text is not None:
            self.text.append("\n")

    def close(self) -> None:
        texts = ((column, "".join(parts).strip()) for column, parts in self.cells)
        self.canvas.add_row(self.row, [(j, text, TEXT_STYLE) for j, text in texts if text])
        self.cells = []


def _span(text: str) -> int:
    digits = re.match(r"\s*([0-9]{1,6})", text)
    return max(int(digits[1]), 1) if digits else 1
