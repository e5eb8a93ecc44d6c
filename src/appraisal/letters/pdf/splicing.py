"""Puts pages of our own PDFs into one, byte for byte, with each distinct font stored once.

A general library takes half as long to copy a letter as we take to make it. Our files have a plain
table of objects, so a page is copied by renumbering the few objects that it refers to.
"""

import io
import re
from collections.abc import Iterable

import pydyf
lazy import pikepdf

from appraisal.letters.pdf.stacking.fonts import Written

_REFERENCE = re.compile(rb"(\d+) 0 R\b")
_STREAM = re.compile(rb">>\s*stream\r?\n")
_PAGE = ("MediaBox", "Resources", "Contents")  # its links and its tags are left behind


class Source:
    def __init__(self, pdf: bytes) -> None:
        start = int(pdf[pdf.rindex(b"startxref") :].split()[1])
        if not pdf.startswith(b"xref", start):  # its objects are packed into streams
            with pikepdf.open(io.BytesIO(pdf)) as packed:
                plain = pikepdf.ObjectStreamMode.disable
                packed.save(saved := io.BytesIO(), object_stream_mode=plain, deterministic_id=True)
            pdf = saved.getvalue()
            start = int(pdf[pdf.rindex(b"startxref") :].split()[1])
        table, _, trailer = pdf[start:].partition(b"trailer")
        self.pdf, self.starts = pdf, table.split()[3::3]
        pages = self.follow(self.follow(trailer, "Root"), "Pages")
        self.pages = [self[int(each)] for each in _REFERENCE.findall(_entry(pages, "Kids"))]

    def __getitem__(self, number: int) -> bytes:
        """An object, without its number."""
        start = self.pdf.index(b"obj", int(self.starts[number])) + len(b"obj\n")
        end = self.pdf.index(b"\nendobj", start)
        if stream := _STREAM.search(self.pdf, start, end):  # which may hold any bytes
            length = int(_entry(self.pdf[start : stream.start()], "Length"))
            end = self.pdf.index(b"\nendobj", stream.end() + length)
        return self.pdf[start:end]

    def follow(self, dictionary: bytes, key: str) -> bytes:
        return self[int(_entry(dictionary, key).split()[0])]


def _entry(dictionary: bytes, key: str) -> bytes:
    found = re.search(rb"/%b\b\s*(\[[^]]*\]|\d+ 0 R|\d+)" % key.encode(), dictionary)
    assert found, f"each of our files has {key} here"
    return found[1]


class Splice:
    def __init__(self, title: str) -> None:
        self.pdf = pydyf.PDF()
        self.pdf.info["Title"] = pydyf.String(title)
        self.known: dict[bytes, bytes] = {}  # each object's reference, by its bytes

    def add(self, source: Source, pages: Iterable[bytes]) -> None:
        copied: dict[int, bytes] = {}

        def copy(reference: re.Match[bytes]) -> bytes:
            if (number := int(reference[1])) not in copied:
                data = source[number]
                end = stream.end() if (stream := _STREAM.search(data)) else len(data)
                copied[number] = self._stored(_REFERENCE.sub(copy, data[:end]) + data[end:])
            return copied[number]

        for page in pages:
            self._add_page({key: _REFERENCE.sub(copy, _entry(page, key)) for key in _PAGE})

    def end_sheet(self, source: Source) -> None:
        """So that what follows starts a new one, when both sides are printed on."""
        if self.pdf.pages["Count"] % 2:
            self._add_page({"MediaBox": _entry(source.pages[-1], "MediaBox"), "Resources": b"<<>>"})

    def _add_page(self, entries: dict[str, bytes]) -> None:
        page = {"Type": "/Page", "Parent": self.pdf.pages.reference, **entries}
        self.pdf.add_page(pydyf.Dictionary(page))

    def _stored(self, data: bytes) -> bytes:
        if data not in self.known:
            self.pdf.add_object(made := Written(data))
            self.known[data] = made.reference
        return self.known[data]

    def finished(self) -> bytes:
        self.pdf.write(output := io.BytesIO(), "1.7", identifier=True)
        return output.getvalue()


def on_new_sheets(title: str, pdfs: Iterable[bytes]) -> bytes:
    whole = Splice(title)
    for source in map(Source, pdfs):
        whole.add(source, source.pages)
        whole.end_sheet(source)
    return whole.finished()
