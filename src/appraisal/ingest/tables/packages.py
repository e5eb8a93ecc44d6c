"""The zip files that xlsx and ods workbooks are, and the XML inside them."""

import io
import zipfile
from collections.abc import Container, Iterable, Iterator
from typing import Any
from xml.etree import ElementTree

from appraisal.base import limits
from appraisal.base.errors import InputError
from appraisal.ingest.tables.grid import check_size

_CHUNK = 1 << 18
_LARGEST_TREE = 30 << 20  # a part that is parsed whole takes some twenty times its size


class Package:
    def __init__(self, data: bytes, path: str) -> None:
        self.path, self.archive = path, zipfile.ZipFile(io.BytesIO(data))
        members = self.archive.infolist()
        # Part names ignore case, and some writers use Windows' separator.
        self.parts = {each.filename.replace("\\", "/").lower(): each for each in members}
        if sum(each.file_size for each in members) > limits.UNPACKED_BYTES:
            raise InputError(
                f"{path} unpacks to over {limits.UNPACKED_BYTES >> 20} MB, which is the limit. "
                "Copy the table to a workbook of its own, or save it as CSV."
            )
        if any(each.compress_type > zipfile.ZIP_DEFLATED for each in members):
            raise ValueError("workbooks are deflated, and other methods unpack without bound")

    def __contains__(self, part: str) -> bool:
        return part.lower() in self.parts

    def chunks(self, part: str) -> Iterator[bytes]:
        with self.archive.open(self.parts[part.lower()]) as file:
            yield from iter(lambda: file.read(_CHUNK), b"")

    def tree(self, part: str) -> ElementTree.Element:
        if self.parts[part.lower()].file_size > _LARGEST_TREE:
            raise InputError(
                f"{self.path} has over {_LARGEST_TREE >> 20} MB of styles or names, which is the "
                "limit. Copy the table to a new workbook."
            )
        return ElementTree.fromstring(b"".join(self.chunks(part)))


def counted_first(chunks: Iterator[bytes], name: str, row: bytes, cell: bytes) -> Iterator[bytes]:
    """The chunks, once the ends of rows and cells in them are seen to be within the limits.

    The parser checks the limits exactly. This only refuses sooner, as counting is much quicker.
    """
    held, rows, cells = [], 0, 0
    for chunk in chunks:
        rows += chunk.count(row)
        cells += chunk.count(cell)
        check_size(name, rows, 0, cells)
        held.append(chunk)
    held.reverse()
    while held:
        yield held.pop()


def elements(chunks: Iterable[bytes], tags: Container[str]) -> Iterator[ElementTree.Element]:
    """A document's elements of these kinds, each as it ends."""
    parser: Any = ElementTree.XMLPullParser()
    for chunk in chunks:
        parser.feed(chunk)
        yield from [element for _, element in parser.read_events() if element.tag in tags]
    parser.close()


def in_chunks(data: bytes) -> Iterator[bytes]:
    return (data[start : start + _CHUNK] for start in range(0, len(data), _CHUNK))
