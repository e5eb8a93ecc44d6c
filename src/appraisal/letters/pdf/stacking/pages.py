"""Fills shapes with a letter's lines, and breaks the column of blocks into pages."""

import re
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

import pydyf

from appraisal.letters.pdf.stacking import layout
from appraisal.letters.pdf.stacking.blocks import (
    Block,
    Frame,
    Unstackable,
    keeps_blocks_apart,
    plain_text,
    split,
)
from appraisal.letters.pdf.stacking.document import Page, Placed, assemble
from appraisal.letters.pdf.stacking.fonts import Glyphs
from appraisal.letters.pdf.stacking.layout import Laid, Line, Shape, Slot
from appraisal.letters.pdf.whole import WholeLayout, fitted

_MOST_SHAPES = 4096
_REFERENCE = ('<p class="id">', "</p>")  # the style repeats this text in each page's footer
_IN_FOOTER = re.compile(r'class="(?:[^"]* )?(?:id|footer)[ "]')
_HEAD = "<thead>"


class _Filled(NamedTuple):
    shape: Shape
    operators: bytes  # with %d for each slot's marked-content number
    glyphs: Glyphs


class _Set(NamedTuple):
    lines: list[Line]
    metrics: tuple[tuple[float, float], ...]
    glyphs: Glyphs


class Stacker:
    def __init__(self, whole: WholeLayout, own_style: str, has_footer: bool) -> None:
        self.stackable, self.has_footer = keeps_blocks_apart(own_style), has_footer
        self.whole, self.typesetter = whole, layout.Typesetter()
        self.slots: dict[Hashable, list[Slot]] = {}
        self.shapes: dict[Hashable, Shape] = {}
        self.baselines: dict[Hashable, list[list[float]]] = {}
        self.same_slot: dict[Hashable, Slot] = {}
        self.paper = lru_cache(16)(lambda head: layout.paper_of(whole.lay_out(head)))
        self.block = lru_cache(4096)(self._block)
        self.set = lru_cache(8192)(self._set)

    def start(self, html: str) -> Callable[[], bytes] | None:
        """Sets the text and returns what finishes the PDF, if this letter can be stacked."""
        with suppress(Unstackable):
            if self.stackable:
                return partial(assemble, *fitted(html, self._pages, lambda each: len(each[1])))
        return None

    def sections(self, html: str) -> tuple[bytes, list[int]] | None:
        """An untagged PDF, and the pages that a forced break starts."""
        with suppress(Unstackable):
            paper, pages = self._pages(html)
            starts = [n for n, page in enumerate(pages) if page.blocks[0].shape.starts_page]
            return assemble(paper, pages, is_tagged=False), starts
        return None

    def _pages(self, html: str) -> tuple[layout.Paper, list[Page]]:
        if len(self.shapes) + len(self.baselines) > _MOST_SHAPES:
            self.shapes, self.baselines = {}, {}
        head, footer, blocks = split(html)
        references = [block.texts[0] for block in blocks if block.frame.pieces == _REFERENCE]
        if len(references) > 1 or len(_IN_FOOTER.findall(html)) != len(references) + bool(footer):
            raise Unstackable("the footer's text is not given once")
        paper, filled, first = self.paper(head), [], layout.FIRST_IMAGE_OBJECT
        for block in blocks:
            filled.append(
                self.block(head, block.frame, block.texts, first * _is_pictured(block.frame))
            )
            first += len(filled[-1].shape.objects)
        breaks = _paginate(blocks, [each.shape for each in filled], paper.room)
        pages = []
        for number, on_page in enumerate(breaks):
            placed, top = [], 0.0
            for i in on_page:
                placed.append(Placed(*filled[i], top, blocks[i].frame.parents, blocks[i].group))
                top += filled[i].shape.height
            pages.append(
                Page(placed, *self._footer(head, footer, "".join(references), number, len(breaks)))
            )
        return paper, pages

    def _set(self, slot: Slot, html: str) -> _Set:
        lines = self.typesetter.lines(slot, plain_text(html))
        glyphs = tuple(each for line in lines for each in line.glyphs)
        return _Set(lines, tuple(line.metrics for line in lines), glyphs)

    def _set_all(
        self, frame: Hashable, texts: tuple[str, ...], laid: Callable[[], Laid]
    ) -> tuple[list[Slot], list[_Set], Hashable]:
        """Each text's lines, and the key that fixes the geometry of a frame with those lines."""
        if frame not in self.slots:
            found = laid().slots()
            if len(found) != len(texts):
                raise Unstackable("its texts and its boxes differ")
            self.slots[frame] = [self.same_slot.setdefault(each.identity, each) for each in found]
        slots = self.slots[frame]
        sets = list(map(self.set, slots, texts, strict=True))
        return slots, sets, (frame, *(each.metrics for each in sets))

    def _block(self, head: str, frame: Frame, texts: tuple[str, ...], first: int) -> _Filled:
        """`first` is the number of its first object, if it has images."""
        laid = _Once(
            lambda: Laid(self.whole.lay_out(head + frame.filled(texts)), len(frame.parents))
        )
        slots, sets, key = self._set_all((head, frame, first), texts, laid)
        if key not in self.shapes:
            self.shapes[key] = laid().shape(laid().baselines([each.lines for each in sets]), first)
        shape = self.shapes[key]
        text = map(partial(_marked, _CONTENT), slots, sets, shape.baselines, strict=True)
        operators = b"\n".join((_ARTIFACT, shape.operators.replace(b"%", b"%%"), _END, *text))
        return _Filled(shape, operators, tuple(each for one in sets for each in one.glyphs))

    def _footer(
        self, head: str, footer: str, reference: str, page: int, pages: int
    ) -> tuple[bytes, Glyphs]:
        if not self.has_footer:
            return b"", ()

        def lay_out() -> Laid:
            more = '<div style="break-before:page"></div>' * (pages - 1)
            own = f'<div class="footer" title="{footer}"></div>{reference.join(_REFERENCE)}'
            return Laid(self.whole.lay_out(head + own + more), 0, page)

        laid = _Once(lay_out)
        texts = tuple(filter(None, (footer + reference, f"{page + 1} / {pages}")))
        slots, sets, key = self._set_all((head, page, pages, len(texts)), texts, laid)
        if key not in self.baselines:
            self.baselines[key] = laid().baselines([each.lines for each in sets])
        operators = b"\n".join(
            map(partial(_marked, _ARTIFACT), slots, sets, self.baselines[key], strict=True)
        )
        return operators, tuple(each for one in sets for each in one.glyphs)


@lru_cache(4096)
def _is_pictured(frame: Frame) -> bool:
    return any("<img" in piece for piece in frame.pieces)


class _Once:
    """A layout that is made only if it is asked for."""

    def __init__(self, make: Callable[[], Laid]) -> None:
        self.make, self.made = make, list[Laid]()

    def __call__(self) -> Laid:
        self.made = self.made or [self.make()]
        return self.made[0]


def _operator(name: str, *operands: object) -> bytes:
    stream = pydyf.Stream()
    getattr(stream, name)(*operands)
    return layout.operators(stream)


_ARTIFACT = _operator("begin_marked_content", "Artifact")
_CONTENT = _operator("begin_marked_content", "Span", pydyf.Dictionary({"MCID": "%d"}))
_END = _operator("end_marked_content")


def _marked(opening: bytes, slot: Slot, text: _Set, baselines: list[float]) -> bytes:
    lines = (line.operators % y for line, y in zip(text.lines, baselines, strict=True))
    return b"\n".join((opening, slot.colour, *lines, _END))


def _paginate(blocks: list[Block], shapes: list[Shape], room: float) -> list[list[int]]:
    """Each page's blocks. A table that goes over a page repeats its head, as CSS has it."""
    heads: dict[int, list[int]] = {}
    columns: dict[int, tuple[float, ...]] = {}
    for i, (block, shape) in enumerate(zip(blocks, shapes, strict=True)):
        if block.frame.parents and columns.setdefault(block.group, shape.columns) != shape.columns:
            raise Unstackable("a table's rows have different columns")
        if _HEAD in block.frame.parents:
            if (
                i
                and blocks[i - 1].frame.parents[1:] == ("<tbody>",)
                and blocks[i - 1].group == block.group
            ):
                raise Unstackable("a table's head is not first")
            heads.setdefault(block.group, []).append(i)
    pages, start = [], 0
    while start < len(blocks):
        parents = blocks[start].frame.parents
        repeated = heads.get(blocks[start].group, []) if parents and _HEAD not in parents else []
        end, used = start, sum(shapes[i].height for i in repeated)
        while end < len(blocks) and used + shapes[end].height <= room + 1e-6:
            if end > start and shapes[end].starts_page:
                break
            end, used = end + 1, used + shapes[end].height
        while (
            start < end < len(blocks)
            and not shapes[end].starts_page
            and (
                shapes[end].keep_with_previous
                or shapes[end - 1].keep_with_next
                or _HEAD in blocks[end - 1].frame.parents
            )
        ):
            end -= 1
        if end == start:
            raise Unstackable("blocks that must stay together are taller than the page")
        pages.append([*repeated, *range(start, end)])
        start = end
    return pages
