"""Puts pages of our own PDFs into one, byte for byte, with each distinct font stored once.

A general library takes half as long to copy a letter as we take to make it. Our files have a plain
table of objects, so a page is copied by renumbering the few objects that it refers to.
"""

import io
import re
from collections.abc import Iterable
from functools import cache

lazy import pikepdf

from appraisal.letters.pdf.objects import INFO, PAGES, STREAM, File, Object, renumbered, roots

_REFERENCE = re.compile(rb"(\d+) 0 R\b")
_PAGE = ("MediaBox", "Resources", "Contents")  # its links and its tags are left behind

Page = dict[str, bytes]


class Source:
    def __init__(self, pdf: bytes) -> None:
        start = int(pdf[pdf.rindex(b"startxref") :].split()[1])
        if not pdf.startswith(b"xref", start):  # its objects are packed into streams
            with pikepdf.open(io.BytesIO(pdf)) as packed:
                plain = pikepdf.ObjectStreamMode.disable
                packed.save(saved := io.BytesIO(), object_stream_mode=plain, deterministic_id=True)
            pdf = saved.getvalue()
            start = int(pdf[pdf.rindex(b"startxref") :].split()[1])
        self.pdf, self.table = pdf, pdf.index(b"0000000000 65535 f", start)
        trailer = pdf[pdf.rindex(b"trailer") :]
        pages = self.follow(self.follow(trailer, "Root"), "Pages")
        self.pages = [self[int(each)][0] for each in _REFERENCE.findall(_entry(pages, "Kids"))]

    def __getitem__(self, number: int) -> Object:
        entry = self.table + 20 * number
        start = self.pdf.index(b"obj", int(self.pdf[entry : entry + 10])) + len(b"obj\n")
        end = self.pdf.index(b"\nendobj", start)
        if not (stream := STREAM.search(self.pdf, start, end)):
            return self.pdf[start:end], b""
        head = self.pdf[start : stream.end()]  # the rest may hold any bytes
        end = self.pdf.index(b"\nendobj", stream.end() + 7 + int(_entry(head, "Length")))
        return head, self.pdf[stream.end() : end]

    def follow(self, dictionary: bytes, key: str) -> bytes:
        return self[int(_entry(dictionary, key).split()[0])][0]


@cache
def _pattern(key: str) -> re.Pattern[bytes]:
    return re.compile(rb"/%b\b\s*(\[[^]]*\]|\d+ 0 R|\d+)" % key.encode())


def _entry(dictionary: bytes, key: str) -> bytes:
    found = _pattern(key).search(dictionary)
    assert found, f"each of our files has {key} here"
    return found[1]


class Splice:
    def __init__(self, title: str) -> None:
        self.title, self.pages = title, list[int]()
        self.objects: list[Object] = [(b"", b"")] * INFO  # the first are filled in at the end
        self.known: dict[Object, int] = {}

    def take(self, pdf: bytes) -> list[Page]:
        """Stores what its pages need. They are then ready to add."""
        source = Source(pdf)

        @cache
        def copy(number: int) -> int:
            head, data = source[number]
            return self._stored((renumbered(head, copy), data))

        return [
            {key: renumbered(_entry(page, key), copy) for key in _PAGE} for page in source.pages
        ]

    def add(self, pages: Iterable[Page]) -> None:
        for page in pages:
            entries = b"".join(b"/%b %b" % (key.encode(), each) for key, each in page.items())
            self.objects.append((b"<</Type/Page/Parent %d 0 R%b>>" % (PAGES, entries), b""))
            self.pages.append(len(self.objects))

    def _stored(self, made: Object) -> int:
        if made not in self.known:
            self.objects.append(made)
            self.known[made] = len(self.objects)
        return self.known[made]

    def finished(self) -> bytes:
        self.objects[:INFO] = roots(self.title, self.pages)
        return File().plus(self.objects).finished(b"".join(data[-32:] for _, data in self.objects))


def on_new_sheets(title: str, pdfs: Iterable[bytes]) -> bytes:
    """Each starts a sheet, when both sides are printed on."""
    whole = Splice(title)
    for pages in map(whole.take, pdfs):
        blank = {"MediaBox": pages[-1]["MediaBox"], "Resources": b"<<>>"}
        whole.add([*pages, *[blank] * (len(pages) % 2)])
    return whole.finished()
