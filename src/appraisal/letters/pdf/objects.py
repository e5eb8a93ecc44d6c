"""Writes a PDF from objects that are already bytes.

Letters share most of their objects, and a general writer would go through them all each time.
"""

import hashlib
import re
import zlib
from collections.abc import Callable, Iterable
from typing import NamedTuple

import pydyf

Object = tuple[bytes, bytes]  # the part that may refer to others, and a stream's data or b""
CATALOGUE, PAGES, INFO = 1, 2, 3

STREAM = re.compile(rb">>\s*(?=stream\r?\n)")
_HEADER = b"%PDF-1.7\n%\xf0\x9f\x96\xa4\n"


def parted(data: bytes) -> Object:
    end = found.end() if (found := STREAM.search(data)) else len(data)
    return data[:end], data[end:]


def stream(data: bytes, entries: bytes = b"") -> Object:
    return b"<<%b/Length %d>>" % (entries, len(data)), b"\nstream\n%b\nendstream" % data


def deflated(data: bytes, entries: bytes = b"") -> Object:
    return stream(zlib.compress(data, 1), entries + b"/Filter/FlateDecode")


def string(text: str) -> bytes:
    written: bytes = pydyf.String(text).data
    return written


def references(numbers: Iterable[int]) -> bytes:
    return b"[%b]" % b" ".join([b"%d 0 R" % each for each in numbers])


def roots(title: str, pages: list[int], catalogue: bytes = b"") -> list[Object]:
    """A file's first three objects."""
    return [
        (b"<</Type/Catalog/Pages %d 0 R%b>>" % (PAGES, catalogue), b""),
        (b"<</Type/Pages/Kids%b/Count %d>>" % (references(pages), len(pages)), b""),
        (b"<</Title %b>>" % string(title), b""),
    ]


def renumbered(data: bytes, number: Callable[[int], int]) -> bytes:
    """With each reference changed. A pattern would be slow on a font's long list of widths."""
    *pieces, end = data.split(b" 0 R")
    for n, piece in enumerate(pieces):
        if (start := piece.rstrip(b"0123456789")) != piece:
            pieces[n] = b"%b%d" % (start, number(int(piece[len(start) :])))
    return b" 0 R".join([*pieces, end])


class File(NamedTuple):
    """The start of one, which any number of files can go on from."""

    parts: tuple[bytes, ...] = (_HEADER,)
    size: int = len(_HEADER)
    table: bytes = b"0000000000 65535 f \n"
    next: int = 1  # the number that the next object gets

    def plus(self, objects: Iterable[Object]) -> File:
        parts, table, size, number = list[bytes](), [self.table], self.size, self.next
        for head, data in objects:
            table.append(b"%010d 00000 n \n" % size)
            parts += (head := b"%d 0 obj\n%b" % (number, head), data, b"\nendobj\n")
            size, number = size + len(head) + len(data) + 8, number + 1
        return File((*self.parts, *parts), size, b"".join(table), number)

    def finished(self, own: bytes) -> bytes:
        """`own` tells this file from any other."""
        name = hashlib.sha256(own + self.table).hexdigest()[:32].encode()
        end = (
            b"xref\n0 %d\n%btrailer\n<</Size %d/Root %d 0 R/Info %d 0 R/ID[<%b><%b>]>>\n"
            b"startxref\n%d\n%%%%EOF\n"
        ) % (self.next, self.table, self.next, CATALOGUE, INFO, name, name, self.size)
        return b"".join((*self.parts, end))
