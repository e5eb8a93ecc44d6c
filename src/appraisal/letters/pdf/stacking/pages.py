"""Takes a letter through its blocks to its pages."""

import re
from collections.abc import Callable
from functools import lru_cache, partial

from appraisal.letters.pdf.stacking.blocks import Frame, Place, Unstackable, places, split
from appraisal.letters.pdf.stacking.breaking import Block, paginate
from appraisal.letters.pdf.stacking.document import Page, assemble
from appraisal.letters.pdf.stacking.painting import Paper
from appraisal.letters.pdf.stacking.selectors import counts_siblings
from appraisal.letters.pdf.stacking.shapes import Shapes, empty_pages
from appraisal.letters.pdf.stacking.typesetting import Fonts
from appraisal.letters.pdf.whole import WholeLayout, fitted

_TITLE = re.compile(r"(?<=<title>)[^<]*")
_STYLE = re.compile(r"(?is)<style\b[^>]*>(.*?)</style>")
_CLASSES = re.compile(r"""<(?:html|body)\b[^>]*\bclass=["']([\w -]*)""")


class Stacker:
    """Each method raises `Unstackable`, if this letter has to be laid out whole."""

    def __init__(self, whole: WholeLayout, own_style: str) -> None:
        self.whole, self.own_style, self.fonts = whole, own_style, Fonts()
        self.shapes = lru_cache(16)(partial(Shapes, whole, self.fonts))
        self.paper, self.places = lru_cache(16)(self._paper), lru_cache(1024)(self._places)
        self.counts_siblings = lru_cache(16)(self._counts_siblings)

    def start(self, html: str) -> Callable[[], bytes]:
        """Sets the text, and returns what finishes the PDF."""
        return partial(assemble, *fitted(html, self._pages, lambda each: len(each[1])))

    def sections(self, html: str) -> tuple[bytes, list[int]]:
        """An untagged PDF, and the pages that a forced break starts."""
        paper, pages = self._pages(html)
        firsts = (page.blocks[0][0].filled.extent for page in pages)
        starts = [n for n, first in enumerate(firsts) if first.before == "page"]
        return assemble(paper, pages, is_tagged=False), starts

    def _paper(self, head: str, is_described: bool) -> Paper:
        return Paper.of(self.whole.lay_out(head + empty_pages(3), is_described))

    def _counts_siblings(self, head: str) -> bool:
        css = "\n".join([self.own_style, *_STYLE.findall(head)])
        return counts_siblings(css, " ".join(_CLASSES.findall(head)).split())

    def _places(self, shapes: Shapes, skeleton: str, in_parts: bool) -> list[Place]:
        return places(skeleton, lambda tags: in_parts and shapes.is_open(tags))

    def _pages(self, html: str) -> tuple[Paper, list[Page]]:
        head, skeleton, values = split(html)
        shapes = self.shapes(style := _TITLE.sub("", head))
        if not self.counts_siblings(style):
            try:
                return self._stacked(head, shapes, self.places(shapes, skeleton, True), values)
            except Unstackable:
                pass  # which may be for a list or a table that was taken apart
        return self._stacked(head, shapes, self.places(shapes, skeleton, False), values)

    def _stacked(
        self, head: str, shapes: Shapes, found: list[Place], values: tuple[str, ...]
    ) -> tuple[Paper, list[Page]]:
        blocks = _blocks(shapes, found, values)
        paper = self.paper(head, all(each.filled.painting.is_described for each in blocks))
        pages = paginate(blocks, paper.areas)
        if paper.is_bare:
            return paper, [Page(each, None) for each in pages]
        given = [each for block in blocks for each in block.filled.strings]
        strings = dict([each for block, _ in pages[0] for each in block.filled.strings])
        if len(given) != len(strings):
            raise Unstackable("the footer's text changes along the letter")
        return paper, [
            Page(each, shapes.margins(strings, n, len(pages))) for n, each in enumerate(pages)
        ]


def _blocks(shapes: Shapes, found: list[Place], values: tuple[str, ...]) -> list[Block]:
    """One that bears on the next, as a float does, is laid out together with it."""
    blocks: list[Block] = []
    for place in found:
        filled = shapes.block(place.frame, values[place.values])
        while blocks and (
            (last := blocks[-1].filled.extent).overhangs
            or (last.inline_ends[1] and filled.extent.inline_ends[0])
        ):
            first = blocks.pop().place
            if first.frame.parents or place.frame.parents:
                raise Unstackable("something reaches into a list or a table")
            frame = Frame((), first.frame.markup + place.frame.markup)
            place = Place(frame, first.group, slice(first.values.start, place.values.stop))
            filled = shapes.block(frame, values[place.values])
        blocks.append(Block(place, filled))
    if blocks[-1].filled.extent.overhangs and len(blocks) > 1:
        raise Unstackable("something hangs below the end of the letter")
    return blocks
