"""Embeds each letter's fonts, holding its own glyphs and, for alphabets, the ASCII ones.

The ASCII glyphs belong to nobody, and with them most letters share one subset.
"""

from functools import cache, cached_property, lru_cache
from itertools import islice
from typing import Any, NamedTuple

import pydyf
import uharfbuzz as hb

from appraisal.letters.pdf.objects import Object, deflated, stream, string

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


class _Subset(NamedTuple):
    program: Object
    to_unicode: Object
    widths: bytes


class Face:
    def __init__(self, data: bytes, index: int, name: bytes, family: str, flags: int) -> None:
        self.name, self.family, self.flags = name, family, flags
        self.key = name[:7]  # what WeasyPrint's operators call it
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
            program = stream(outlines, b"/Subtype/CIDFontType0C")
        elif self.compact:
            program = deflated(subset.blob.data, b"/Subtype/OpenType")
        else:
            program = deflated(subset.blob.data, b"/Length1 %d" % len(subset.blob.data))
        pairs = list(map(_mapping, glyphs))
        parts = (pairs[start : start + 100] for start in range(0, len(pairs), 100))
        ranges = "".join(f"{len(part)} beginbfchar {''.join(part)} endbfchar\n" for part in parts)
        odd = [glyph for glyph, _ in glyphs if self.widths[glyph] != 1000]  # PDF's default width
        widths = b"[%b]" % b" ".join(map(self.width_entry, odd))
        return _Subset(program, deflated(_CMAP.format(ranges).encode()), widths)

    def embedded(self, glyphs: dict[int, str], first: int) -> list[Object]:
        """Numbered from `first`. The last is the font."""
        subset = self.subset(tuple(sorted(glyphs.items())))
        descriptor, descendant, font = self._dictionaries
        return [
            subset.program,
            subset.to_unicode,
            (descriptor % first, b""),
            (descendant % (subset.widths, first + 2), b""),
            (font % (first + 3, first + 1), b""),
        ]

    @cached_property
    def _dictionaries(self) -> tuple[bytes, bytes, bytes]:
        extents, name = self.font.get_font_extents("ltr"), self.name.replace(b"%", b"%%")
        ascent, descent = (round(1000 * each / self.face.upem) for each in extents[:2])
        descriptor = pydyf.Dictionary({
            "Type": "/FontDescriptor", "FontName": name, "Flags": self.flags, "ItalicAngle": 0,
            "FontFamily": string(self.family).replace(b"%", b"%%"),
            "FontBBox": pydyf.Array([0, descent, 1000, ascent]),
            "Ascent": ascent, "Descent": descent, "CapHeight": ascent, "StemV": 80,
            "FontFile3" if self.compact else "FontFile2": "%d 0 R",
        })  # fmt: skip
        descendant = pydyf.Dictionary({
            "Type": "/Font", "Subtype": "/CIDFontType0" if self.compact else "/CIDFontType2",
            "CIDSystemInfo": "<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>",
            "BaseFont": name, "W": "%b", "FontDescriptor": "%d 0 R",
            **({} if self.compact else {"CIDToGIDMap": "/Identity"}),
        })  # fmt: skip
        font = pydyf.Dictionary({
            "Type": "/Font", "Subtype": "/Type0", "BaseFont": name, "Encoding": "/Identity-H",
            "DescendantFonts": "[%d 0 R]", "ToUnicode": "%d 0 R",
        })  # fmt: skip
        return descriptor.data, descendant.data, font.data


@lru_cache(1 << 16)
def _mapping(pair: tuple[int, str]) -> str:
    return f"<{pair[0]:04x}><{pair[1].encode('utf-16-be').hex()}>"


_FACES: dict[bytes, Face] = {}


def face_of(font: Any) -> Face:
    """One Face for each of WeasyPrint's fonts, shared by every language's printer."""
    if font.name not in _FACES:
        _FACES[font.name] = Face(font.file_content, font.index, font.name, font.family, font.flags)
    return _FACES[font.name]
