"""Embeds each letter's fonts, holding its own glyphs and, for alphabets, the ASCII ones.

The ASCII glyphs belong to nobody, and with them most letters share one subset.
"""

import zlib
from functools import cache, cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

import pydyf
import uharfbuzz as hb

# For each font in use, the glyphs beyond its basic ones, and the text that each stands for.
Glyphs = tuple[tuple["Face", dict[int, str]], ...]

_BASIC = "".join(map(chr, range(32, 127))) + "’·–"
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
_UNUSED_TABLES = [
    int.from_bytes(tag)
    for tag in (b"BASE", b"DSIG", b"GDEF", b"GPOS", b"GSUB", b"JSTF", b"VORG", b"vhea", b"vmtx")
]
_CMAP = (
    "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
    "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n"
    "/CMapName /Adobe-Identity-UCS def /CMapType 2 def\n"
    "1 begincodespacerange <0000> <ffff> endcodespacerange\n{}"
    "endcmap CMapName currentdict /CMap defineresource pop end end"
)


class Written(pydyf.Object):  # type: ignore[misc]
    """An object that pydyf has already serialised."""

    data = b""

    def __init__(self, data: bytes, number: int | None = None) -> None:
        super().__init__()
        self.data, self.number = data, number

    @cached_property
    def indirect(self) -> bytes:
        written: bytes = super().indirect
        return written


def deflated(data: bytes, level: int = 1, **entries: object) -> bytes:
    """A compressed stream. pydyf's own compression is fixed at zlib's slowest level."""
    written: bytes = pydyf.Stream(
        [zlib.compress(data, level)], {"Filter": "/FlateDecode", **entries}
    ).data
    return written


class _Subset(NamedTuple):
    program: bytes
    to_unicode: bytes
    widths: bytes


class Face:
    def __init__(self, data: bytes, index: int, name: bytes, family: str, flags: int) -> None:
        self.name, self.family, self.flags = name, family, flags
        self.key = name[1:7].decode()  # what WeasyPrint's operators call it
        self.face = hb.Face(data, index)
        self.font = hb.Font(self.face)
        advances = map(self.font.get_glyph_h_advance, range(self.face.glyph_count))
        scale = 1000 / self.face.upem
        self.widths = {glyph: round(advance * scale) for glyph, advance in enumerate(advances)}
        self.width_entry = cache(lambda glyph: f"{glyph} {glyph} {self.widths[glyph]}".encode())
        self.compact = "CFF " in self.face.table_tags
        # A CID-keyed font carries its own map of glyph numbers, so its subset needs no gaps.
        self.cid_keyed = self.compact and self.font.get_glyph_name(1) is None
        spelt = {} if self.cid_keyed else dict(zip(_BASIC, _BASIC, strict=True)) | _LIGATURES
        self.basic = {
            g: text for c, text in spelt.items() if (g := self.font.get_nominal_glyph(ord(c)))
        }
        self.subset = lru_cache(256)(self._subset)

    def beyond_basic(self, drawn: dict[int, str]) -> dict[int, str]:
        """`drawn` began as a copy of the basic glyphs."""
        return dict(islice(drawn.items(), len(self.basic), None))

    @cached_property
    def _prepared(self) -> hb.Face:
        return hb.subset_preprocess(self.face)

    def _subset(self, own: tuple[tuple[int, str], ...]) -> _Subset:
        glyphs = sorted([*self.basic.items(), *own]) if self.basic else own
        request = hb.SubsetInput()
        request.glyph_set.update([glyph for glyph, _ in glyphs])
        request.drop_table_tag_set.update(_UNUSED_TABLES)
        flags = hb.SubsetFlags.NO_HINTING
        request.flags = flags if self.cid_keyed else flags | hb.SubsetFlags.RETAIN_GIDS
        subset = hb.subset(self._prepared, request)
        if self.cid_keyed:  # too dense to be worth compressing
            outlines = subset.reference_table("CFF ").data
            program = pydyf.Stream([outlines], {"Subtype": "/CIDFontType0C"}).data
        elif self.compact:
            program = deflated(subset.blob.data, Subtype="/OpenType")
        else:
            program = deflated(subset.blob.data, Length1=len(subset.blob.data))
        pairs = list(map(_mapping, glyphs))
        parts = (pairs[start : start + 100] for start in range(0, len(pairs), 100))
        ranges = "".join(f"{len(part)} beginbfchar {''.join(part)} endbfchar\n" for part in parts)
        odd = [glyph for glyph, _ in glyphs if self.widths[glyph] != 1000]  # PDF's default width
        widths = pydyf.Array(map(self.width_entry, odd))
        return _Subset(program, deflated(_CMAP.format(ranges).encode()), widths.data)

    def embed(self, pdf: pydyf.PDF, glyphs: dict[int, str]) -> bytes:
        """Add the font to `pdf`, and return the reference to it."""
        for data in _objects(self, tuple(sorted(glyphs.items())), len(pdf.objects)):
            pdf.add_object(Written(data))
        reference: bytes = pdf.objects[-1].reference
        return reference


@lru_cache(1 << 16)
def _mapping(pair: tuple[int, str]) -> str:
    return f"<{pair[0]:04x}><{pair[1].encode('utf-16-be').hex()}>"


@lru_cache(256)
def _objects(face: Face, glyphs: tuple[tuple[int, str], ...], first: int) -> list[bytes]:
    subset, extents = face.subset(glyphs), face.font.get_font_extents("ltr")
    ascent, descent = (round(1000 * each / face.face.upem) for each in extents[:2])
    descriptor = pydyf.Dictionary({
        "Type": "/FontDescriptor", "FontName": face.name, "FontFamily": pydyf.String(face.family),
        "Flags": face.flags, "FontBBox": pydyf.Array([0, descent, 1000, ascent]), "ItalicAngle": 0,
        "Ascent": ascent, "Descent": descent, "CapHeight": ascent, "StemV": 80,
        "FontFile3" if face.compact else "FontFile2": f"{first} 0 R",
    })  # fmt: skip
    collection = {
        "Registry": pydyf.String("Adobe"),
        "Ordering": pydyf.String("Identity"),
        "Supplement": 0,
    }
    descendant = pydyf.Dictionary({
        "Type": "/Font", "Subtype": "/CIDFontType0" if face.compact else "/CIDFontType2",
        "BaseFont": face.name, "CIDSystemInfo": pydyf.Dictionary(collection), "W": subset.widths,
        "FontDescriptor": f"{first + 2} 0 R",
        **({} if face.compact else {"CIDToGIDMap": "/Identity"}),
    })  # fmt: skip
    font = pydyf.Dictionary({
        "Type": "/Font", "Subtype": "/Type0", "BaseFont": face.name, "Encoding": "/Identity-H",
        "DescendantFonts": pydyf.Array([f"{first + 3} 0 R"]), "ToUnicode": f"{first + 1} 0 R",
    })  # fmt: skip
    return [subset.program, subset.to_unicode, descriptor.data, descendant.data, font.data]


_FACES: dict[bytes, Face] = {}


def face_of(data: bytes, index: int, name: bytes, family: str, flags: int) -> Face:
    """One Face for each font, shared by every language's printer."""
    if name not in _FACES:
        _FACES[name] = Face(data, index, name, family, flags)
    return _FACES[name]
