"""Excel's workbooks since 2007."""

import posixpath
import re
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, Literal
from xml.etree import ElementTree

import numpy as np

from appraisal.base import limits
from appraisal.ingest.tables import formats
from appraisal.ingest.tables.formats import Format
from appraisal.ingest.tables.grid import (
    TEXT_STYLE,
    UNSAVED_STYLE,
    Canvas,
    Enough,
    Grid,
    Objects,
    sheet_name,
)
from appraisal.ingest.tables.packages import Package, counted_first
from appraisal.ingest.tables.xlsx_stream import TRUE, Markup, SheetStream, place, shared_strings
from appraisal.maths.table import Flags, Ints

_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")


class XlsxBook:
    def __init__(self, package: Package) -> None:
        self.package = package
        main = next(part for kind, part in self._links("").values() if kind == "officeDocument")
        book, links = package.tree(main), self._links(main)
        self.linked = dict(links.values())
        self.parts: dict[str, str] = {}
        self.sheets: dict[str, bool] = {}
        for sheet in book.iterfind("{*}sheets/*"):
            kind, part = links.get(next(v for k, v in sheet.items() if k[-3:] == "}id"), ("", ""))
            if kind == "worksheet":
                name = _unescaped(sheet.attrib["name"])
                self.parts[name] = part
                self.sheets[name] = sheet.get("state", "visible") == "visible"

        def says(tag: str, flag: str) -> bool:
            return any(each.get(flag) in TRUE for each in book.iterfind("{*}" + tag))

        self.epoch = formats.EPOCH_1904 if says("workbookPr", "date1904") else formats.EPOCH_1900
        self.uncalculated = says("calcPr", "fullCalcOnLoad")

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """By id, the kind and the name of each part that this one refers to."""
        folder, name = posixpath.split(part)
        return {
            link.attrib["Id"]: (
                link.attrib["Type"].rpartition("/")[2],
                posixpath.normpath(posixpath.join("/", folder, link.attrib["Target"]))[1:],
            )
            for link in self.package.tree(posixpath.join(folder, "_rels", f"{name}.rels"))
        }

    @cached_property
    def codes(self) -> list[str]:
        """Each cell style's number format."""
        if (part := self.linked.get("styles", "")) not in self.package:
            return []
        styles = self.package.tree(part)
        codes = formats.BUILT_IN | {
            int(each.attrib["numFmtId"]): each.get("formatCode", "")
            for each in styles.iterfind("{*}numFmts/{*}numFmt")
        }
        return [
            codes.get(int(each.get("numFmtId", 0)), formats.GENERAL)
            for each in styles.iterfind("{*}cellXfs/{*}xf")
        ]

    @cached_property
    def strings(self) -> Objects:
        texts = shared_strings(self.package.chunks(self.linked["sharedStrings"]))
        return np.array(list(map(_unescaped, texts)) if "_x" in "".join(texts) else texts, object)

    def read(self, sheet: str, peek: bool) -> Grid:
        canvas = Canvas(sheet_name(self.package.path, sheet), peek)
        stream, part = SheetStream(canvas, len(self.codes)), self.parts[sheet]
        chunks = self.package.chunks(part)
        if not peek and not self._claims_to_fit(part):
            chunks = counted_first(chunks, canvas.name, b"</c></row>", b"</c>")
        with suppress(Enough):
            stream.parse(chunks)
        return canvas.grid(partial(self._resolve, canvas, list(stream.markups)))

    def _claims_to_fit(self, part: str) -> bool:
        """Whether the size that a sheet declares is within the limits. Reading checks that."""
        parser: Any = ElementTree.XMLPullParser()
        parser.feed(next(self.package.chunks(part), b"")[:4096])
        for _, element in parser.read_events():
            if element.tag.endswith("}dimension") and ":" in (span := element.get("ref", "")):
                with suppress(ValueError):
                    rows, last = place(span.partition(":")[2])
                    return rows <= limits.ROWS and rows * (last + 1) <= limits.CELLS
        return False

    def _resolve(
        self, canvas: Canvas, markups: list[Markup], texts: Objects, marked: Ints, columns: Ints
    ) -> Ints:
        """Turns what each cell's type stores into text or a number."""

        def where(flags: list[bool]) -> Flags:
            return np.array(flags, np.bool_).take(marked)

        filled, types = texts.astype(np.bool_), {each.type for each in markups}
        for kind in types - {"n", "e"}:
            cells = np.flatnonzero(where([each.type == kind for each in markups]) & filled)
            texts[cells] = self._converted(kind, texts[cells])
        styles = np.array([canvas.palette[self._format(each)] for each in markups], np.int32)[
            marked
        ]
        styles[~filled] = TEXT_STYLE
        if any(each.formula for each in markups):
            formula = where([each.formula for each in markups])
            is_text = where([each.saved and each.type in ("str", "inlineStr") for each in markups])
            styles[formula & ~filled & ~is_text] = UNSAVED_STYLE
            if self.uncalculated:
                # A library that cannot calculate writes 0 for every formula.
                calculated = np.unique(columns[formula & (texts != "0")])
                standing_in = formula & ~np.isin(columns, calculated)
                styles[standing_in], texts[standing_in] = UNSAVED_STYLE, ""
        return styles

    def _converted(self, kind: str, texts: Objects) -> Objects | list[str]:
        if kind == "s":
            return (
                self.strings[np.fromiter(map(int, texts.tolist()), np.uint32)]
                if len(texts)
                else texts
            )
        if kind == "b":
            return ["TRUE" if text in TRUE else "FALSE" for text in texts]
        if kind == "d":
            return list(map(formats.serial, texts))
        return [_unescaped(text) if "_x" in text else text for text in texts]

    def _format(self, markup: Markup) -> Format:
        known = 0 <= markup.style < len(self.codes)
        code = self.codes[markup.style] if known else formats.GENERAL
        if markup.type == "d":
            return Format("number", formats.DATE if code == formats.GENERAL else code)
        kind: Literal["number", "text"] = "number" if markup.type == "n" else "text"
        return Format.of(kind, formats.GENERAL if markup.type in ("b", "e") else code, self.epoch)


def _unescaped(text: str) -> str:
    """Excel writes a carriage return as `_x000D_`, and some writers an emoji as two of those."""
    units = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
