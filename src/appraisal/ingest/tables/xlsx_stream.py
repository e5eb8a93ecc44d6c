"""Streams an xlsx worksheet, or its shared strings, through expat (ECMA-376 part 1, 18.3, 18.4).

A large sheet has millions of cells, so the handler does almost nothing for each. It notes the
cell's attributes and lets the parser append its text. Rows with the same attributes then share
one layout, which is worked out once.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple
from xml.parsers import expat

import numpy as np

from appraisal.ingest.tables.grid import Canvas, Merge
from appraisal.maths.table import Ints

TRUE = ("1", "true")  # as XML Schema spells it
# XML can hold none of these.
_NEXT, _FORMULA, _SAVED = "\0", "\1", "\2"
_TRANSPARENT = {"worksheet", "sst", "sheetData", "cols", "mergeCells", "hyperlinks", "is", "t"}
_MOST_LAYOUTS = 5_000
_LONGEST_PART = 20 << 20
_LAST_ROW = 1 << 20


class Markup(NamedTuple):
    """What a cell's tags say of it."""

    type: str
    style: int
    formula: bool
    saved: bool  # a value follows the formula


class _Stream:
    """`texts` holds the text of each cell or string, with `_NEXT` before it."""

    def __init__(self, unit: str) -> None:
        """`unit` is the element that holds one text."""
        self.parser = expat.ParserCreate(intern=None)
        self.parser.ordered_attributes = True
        self.parser.StartDoctypeDeclHandler = _refuse_doctype
        self.texts: list[str] = []
        self.marks: list[list[str]] = []  # each cell's attributes, and then what follows them
        self.depth = self.unbroken = 0
        self.struck = False
        texts, marks, other = self.texts, self.marks, self._other

        def start(name: str, attributes: list[str]) -> None:
            if name == "v":
                return
            if name == unit:
                marks.append(attributes)
                texts.append(_NEXT)
            elif name not in _TRANSPARENT:
                other(name, attributes)

        self.start = start
        self._resume()

    def parse(self, chunks: Iterable[bytes]) -> None:
        for chunk in chunks:
            self.parser.Parse(chunk, False)
            self.unbroken += len(chunk)
            self.end_chunk()
            if self.unbroken > _LONGEST_PART:
                raise ValueError("no row or string is this long")
        self.parser.Parse(b"", True)

    def end_chunk(self) -> None:
        """A string's attributes say nothing."""
        if self.marks:
            self.marks.clear()
            self.unbroken = 0

    def element(self, name: str, attributes: list[str]) -> bool:
        """Takes an element that matters to the subclass, and says whether it was one."""
        return False

    def _other(self, name: str, attributes: list[str]) -> None:
        if self.element(name, attributes):
            self.unbroken = 0
            return
        if ":" in name:
            self.start(name.rpartition(":")[2], attributes)
        elif name == "f":
            self._mark(_FORMULA)
            self._handle(self._deeper, self._end_formula, None)
        elif name == "r":
            self.struck = False
            self._handle(self._start_in_run, self._end_in_run, None)
        else:
            self._handle(self._deeper, self._end_skipped, None)

    def _mark(self, mark: str) -> None:
        if self.marks:
            self.marks[-1].append(mark)

    def _handle(
        self,
        start: Callable[[str, list[str]], None],
        end: Callable[[str], None] | None,
        text: Callable[[str], None] | None,
    ) -> None:
        parser = self.parser
        parser.CharacterDataHandler = text
        parser.StartElementHandler, parser.EndElementHandler = start, end

    def _resume(self) -> None:
        self._handle(self.start, None, self.texts.append)

    def _deeper(self, name: str, attributes: list[str]) -> None:
        self.depth += 1

    def _end_skipped(self, name: str) -> None:
        if self.depth:
            self.depth -= 1
        else:
            self._resume()

    def _end_formula(self, name: str) -> None:
        self.depth = 0
        self._handle(self._after_formula, None, None)

    def _after_formula(self, name: str, attributes: list[str]) -> None:
        if name.rpartition(":")[2] in ("v", "is"):
            self._mark(_SAVED)
        self._resume()
        self.start(name, attributes)

    def _start_in_run(self, name: str, attributes: list[str]) -> None:
        """In rich text only `t` counts: the spaces between tags would split a word."""
        name, value = name.rpartition(":")[2], _named(attributes).get("val", "1")
        if name == "strike" and value in TRUE:
            self.struck = True
        elif name == "vertAlign" and value == "superscript":
            self.texts.append("^")  # so that a footnote's mark does not join the number
        elif name == "t" and not self.struck:
            self.parser.CharacterDataHandler = self.texts.append

    def _end_in_run(self, name: str) -> None:
        self.parser.CharacterDataHandler = None
        if name.rpartition(":")[2] == "r":
            self._handle(self._after_run, None, None)

    def _after_run(self, name: str, attributes: list[str]) -> None:
        self._resume()
        self.start(name, attributes)

    def take_texts(self) -> list[str]:
        texts, indent = self.texts[1::2], ""
        # Mostly each has come as one piece, and need not be put together.
        if len(self.texts) % 2 or self.texts[::2].count(_NEXT) < len(texts) or _NEXT in texts:
            indent, *texts = "".join(self.texts).split(_NEXT)
        self.texts.clear()
        if indent or (texts and texts[-1][-1:].isspace()):
            return [text.strip() for text in texts]
        return texts


def _refuse_doctype(*_: object) -> None:
    raise ValueError("no workbook declares entities")


def shared_strings(chunks: Iterable[bytes]) -> list[str]:
    stream = _Stream("si")
    stream.parse(chunks)
    return stream.take_texts()


class SheetStream(_Stream):
    """Paints the canvas with each cell's text, and its place in `markups` for a style."""

    def __init__(self, canvas: Canvas, styles: int) -> None:
        super().__init__("c")
        self.canvas, self.styles, self.row = canvas, styles, 0
        self.markups: dict[Markup, int] = {}
        self.layouts: dict[str, tuple[Ints, Ints, int]] = {}

    def parse(self, chunks: Iterable[bytes]) -> None:
        super().parse(chunks)
        self._end_row()

    def end_chunk(self) -> None:
        """A row may go on in the next."""

    def element(self, name: str, attributes: list[str]) -> bool:
        if name == "row":
            self._end_row()
            numbered = attributes[:1] == ["r"]
            number = attributes[1] if numbered else _named(attributes).get("r", self.row + 1)
            before, self.row = self.row, int(number)
            if not before < self.row <= _LAST_ROW:
                raise ValueError("a row is out of its place")
            if _is_hidden(attributes, "ht"):
                self.canvas.hidden_rows.add(self.row - 1)
        elif name == "col":
            if _is_hidden(attributes, "width"):
                given = _named(attributes)
                self.canvas.hide_columns(int(given["min"]) - 1, int(given["max"]))
        elif name == "mergeCell":
            corners = _named(attributes)["ref"].split(":")
            (top, left), (bottom, right) = place(corners[0]), place(corners[-1])
            self.canvas.merges.append(Merge(top - 1, left, bottom, right + 1))
        else:
            return name == "hyperlink"  # there may be one for each row
        return True

    def _end_row(self) -> None:
        texts, marks = self.take_texts(), " \0".join(map(" ".join, self.marks)) + " "
        if texts:
            # Past the last style's number, only references can end in the row's.
            key = marks.replace(f"{self.row} ", _SAVED) if self.row > self.styles else marks
            if not (layout := self.layouts.get(key)) or self.row <= self.styles:
                if len(self.layouts) > _MOST_LAYOUTS:
                    self.layouts.clear()
                layout = self.layouts[key] = self._layout()
            columns, markups, formulas = layout
            while len(texts) > formulas and not texts[-1]:  # only formatted, and maybe far away
                texts.pop()
            if filled := len(texts):
                if filled < len(columns):
                    columns, markups = columns[:filled], markups[:filled]
                self.canvas.add(self.row - 1, columns, texts, markups)
        self.marks.clear()

    def _layout(self) -> tuple[Ints, Ints, int]:
        """Each cell's column and markup, and how many cells there are up to the last formula."""
        columns, markups, column, formulas = [], [], -1, 0
        for count, cell in enumerate(self.marks, 1):
            given = _named(cell)
            row, at = place(given["r"]) if "r" in given else (self.row, column + 1)
            if not 0 < row == self.row or at <= column:
                raise ValueError("a cell is out of its place")
            markup = Markup(
                given.get("t", "n"), int(given.get("s", 0)), _FORMULA in cell, _SAVED in cell
            )
            columns.append(column := at)
            markups.append(self.markups.setdefault(markup, len(self.markups)))
            formulas = count if markup.formula else formulas
        return np.array(columns, np.int32), np.array(markups, np.int32), formulas


def _named(attributes: list[str]) -> dict[str, str]:
    each = iter(attributes)
    return {name: next(each, "") for name in each}


def _is_hidden(attributes: list[str], size: str) -> bool:
    if "hidden" not in attributes and size not in attributes:
        return False
    given = _named(attributes)
    return given.get("hidden") in TRUE or (size in given and not float(given[size]))


def place(reference: str) -> tuple[int, int]:
    """`B7` is row 7 of column 1."""
    letters, column = reference.rstrip("0123456789"), 0
    if not (letters.isascii() and letters.isalpha() and len(letters) <= 3):
        raise ValueError("not a reference")
    for letter in letters.upper():
        column = 26 * column + ord(letter) - 64
    return int(reference[len(letters) :]), column - 1
