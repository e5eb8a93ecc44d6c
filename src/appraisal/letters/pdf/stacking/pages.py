"""Takes a letter through its blocks to its pages."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache, partial
from typing import NamedTuple

from appraisal.letters.pdf.stacking.blocks import Frame, Place, Unstackable, places, split
from appraisal.letters.pdf.stacking.breaking import Block, Placed, paginate
from appraisal.letters.pdf.stacking.document import Page, assemble
from appraisal.letters.pdf.stacking.painting import Paper
from appraisal.letters.pdf.stacking.selectors import counts_siblings
from appraisal.letters.pdf.stacking.shapes import Shapes, empty_pages
from appraisal.letters.pdf.stacking.typesetting import Fonts
from appraisal.letters.pdf.whole import WholeLayout, fitted

_TITLE = re.compile(r"(?<=<title>)[^<]*")
_STYLE = re.compile(r"(?is)<style\b[^>]*>(.*?)</style>")
_CLASSES = re.compile(r"""<(?:html|body)\b[^>]*\bclass=["']([\w -]*)""")
_LONG = 60  # characters, which may take several lines


class _Column(NamedTuple):
    paper: Paper
    shapes: Shapes
    pages: list[list[Placed]]


class Stacker:
    """Each method raises `Unstackable`, if this letter has to be laid out whole."""

    def __init__(self, whole: WholeLayout, own_style: str) -> None:
        self.whole, self.own_style, self.fonts = whole, own_style, Fonts()
        untitled = lru_cache(16)(partial(Shapes, whole, self.fonts))
        self.shapes = lru_cache(16)(lambda head: untitled(_TITLE.sub("", head)))
        self.paper, self.places = lru_cache(16)(self._paper), lru_cache(1024)(self._places)
        self.counts_siblings = lru_cache(16)(self._counts_siblings)

    def start(self, html: str) -> Callable[[], bytes]:
        """Sets the text, and returns what finishes the PDF."""
        head, skeleton, values = split(html)
        column = cache(lambda head: self._column(head, skeleton, values))
        chosen = fitted(
            head,
            lambda each: self._runs_over(each, skeleton, values) or len(column(each).pages) > 1,
        )
        return partial(assemble, *_with_margins(column(chosen)))

    def sections(self, html: str) -> tuple[bytes, list[int]]:
        """An untagged PDF, and the pages that a forced break starts."""
        paper, pages = _with_margins(self._column(*split(html)))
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

    def _runs_over(self, head: str, skeleton: str, values: tuple[str, ...]) -> bool:
        """Whether it surely does, which takes the setting of its long texts alone."""
        shapes, height = self.shapes(head), 0.0
        for frame, _, own in self.places(shapes, skeleton, not self.counts_siblings(shapes.head)):
            least = shapes.least_height(frame)
            is_long = least and own.stop - own.start == 1 and len(values[own.start]) > _LONG
            height += shapes.block(frame, values[own]).extent.height if is_long else least
        return height > self.paper(head, True).areas[0][1] + 1

    def _column(self, head: str, skeleton: str, values: tuple[str, ...]) -> _Column:
        shapes = self.shapes(head)

        def stacked(in_parts: bool) -> _Column:
            blocks = _blocks(shapes, self.places(shapes, skeleton, in_parts), values)
            paper = self.paper(head, all(each.filled.painting.is_described for each in blocks))
            return _Column(paper, shapes, paginate(blocks, paper.areas))

        if not self.counts_siblings(shapes.head):
            with suppress(Unstackable):  # which may be for a list or a table that was taken apart
                return stacked(True)
        return stacked(False)


def _with_margins(column: _Column) -> tuple[Paper, list[Page]]:
    paper, shapes, pages = column
    if paper.is_bare:
        return paper, [Page(each, None) for each in pages]
    given = [[each for block, _ in page for each in block.filled.strings] for page in pages]
    if sum(map(len, given)) != len(strings := dict(given[0])):
        raise Unstackable("the footer's text changes along the letter")
    return paper, [Page(e, shapes.margins(strings, n, len(pages))) for n, e in enumerate(pages)]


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
