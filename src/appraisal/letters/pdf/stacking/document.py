"""Assembles stacked pages into a tagged PDF/A-3a file."""

from collections import defaultdict
from typing import NamedTuple

from appraisal.letters.pdf.objects import Object, deflated
from appraisal.letters.pdf.stacking.breaking import Placed
from appraisal.letters.pdf.stacking.fonts import Face
from appraisal.letters.pdf.stacking.painting import Paper
from appraisal.letters.pdf.stacking.shapes import Filled
from appraisal.letters.pdf.stacking.structure import POINTS, start_of
from appraisal.letters.pdf.stacking.typesetting import number


class Page(NamedTuple):
    blocks: list[Placed]
    margins: Filled | None


def assemble(paper: Paper, pages: list[Page], is_tagged: bool = True) -> bytes:
    outline, contents, drawn = [], list[Object](), list[tuple[Face, dict[int, str]]]()
    used = defaultdict[Face, dict[int, str]](dict)
    for page in pages:
        blocks = [(page.margins, -1, 0.0)] if page.margins else []
        blocks += [(block.filled, block.place.group, shift) for block, shift in page.blocks]
        outline.append(tuple([(e.painting, k, y * e.painting.has_links) for e, k, y in blocks]))
        contents.append(deflated(_content(paper, blocks, len(contents))))
        for block, _ in page.blocks:
            drawn += block.filled.glyphs
        drawn += page.margins.glyphs if page.margins else ()
    for face, own in reversed(drawn):  # as in WeasyPrint, a glyph's first text holds
        used[face].update(own)
    start, own_fonts = start_of(paper, tuple(outline), is_tagged)
    fonts, names, first = list[Object](), [own_fonts], start.next + 1 + len(pages)
    for face, own in used.items():
        fonts += face.embedded(own, first + len(fonts))
        names.append(b"%b %d 0 R" % (face.key, first + len(fonts) - 1))
    whole = start.plus([(b"<<%b>>" % b"".join(names), b""), *contents, *fonts])
    return whole.finished(b"".join([data for _, data in contents]))


def _content(paper: Paper, blocks: list[tuple[Filled, int, float]], page: int) -> bytes:
    parts, marked = [b"0.75 0 0 -0.75 0 %b cm" % number(POINTS * paper.height)], 0
    for n, (filled, _, shift) in enumerate(blocks):
        numbers = tuple(range(marked, marked := marked + filled.painting.slots))
        form = b"/B%d-%d Do\n" % (page, n) if filled.painting.form else b""
        parts.append(
            b"q 1 0 0 1 0 %b cm\n%b%b\nQ" % (number(shift), form, filled.operators % numbers)
        )
    return b"\n".join(parts)
