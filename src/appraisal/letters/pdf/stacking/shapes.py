"""Fills a block or a page's margins with its values, laying it out only if its shape is new."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape, unescape
from typing import NamedTuple

from appraisal.letters.pdf.stacking.blocks import Frame, Unstackable, plain_text
from appraisal.letters.pdf.stacking.boxes import Laid
from appraisal.letters.pdf.stacking.extents import Extent, extent_of
from appraisal.letters.pdf.stacking.fonts import Glyphs
from appraisal.letters.pdf.stacking.painting import Painting, painting
from appraisal.letters.pdf.stacking.slots import Slots, baselines, slots_of, stand_ins, token
from appraisal.letters.pdf.stacking.typesetting import Fonts, Line, Pictorial, Slot, number
from appraisal.letters.pdf.whole import WholeLayout

NEW_PAGE = '<x-page style="display:block;break-before:page"></x-page>'
_MOST_SHAPES = 4096
_CONTENT, _ARTIFACT = b"/Span<</MCID %d>>BDC", b"/Artifact BMC"
_NO_EXTENT = Extent(0, 0, 0, "", "", 0, False, False, (False, False), False, ())


@dataclass(frozen=True, eq=False)
class Shape:
    painting: Painting
    extent: Extent
    baselines: list[tuple[bytes, ...]]  # for each slot, of each line


class Filled(NamedTuple):
    painting: Painting
    extent: Extent
    operators: bytes  # with %d for the number that marks each slot's text
    glyphs: Glyphs
    strings: list[tuple[str, str]]  # what it gives the page's margins


class _Set(NamedTuple):
    lines: list[Line]
    metrics: tuple[tuple[float, float], ...]
    operators: bytes  # with %b for the height of each line's baseline
    glyphs: Glyphs


class Shapes:
    """Those of the letters that have one head, and so one style."""

    def __init__(self, whole: WholeLayout, fonts: Fonts, head: str) -> None:
        self.whole, self.fonts, self.head = whole, fonts, head
        self.known: dict[Hashable, Shape] = {}
        self.block, self.set = lru_cache(4096)(self._block), lru_cache(8192)(_set)
        self.slots = lru_cache(4096)(self._slots)
        self.margin_slots = lru_cache(256)(self._margin_slots)
        self.least_height = lru_cache(4096)(self._least_height)
        self.is_open = lru_cache(256)(self._is_open)

    def _is_open(self, tags: tuple[str, ...]) -> bool:
        name = tags[-1][1:-1].split()[0].lower()
        inside = "<li>" if name == "ul" else "<tr><td>"
        return Laid(self.whole.lay_out(self.head + "".join(tags) + inside)).has_open(name)

    def _laid(self, frame: Frame, values: Sequence[str]) -> Laid:
        return Laid(self.whole.lay_out(self.head + frame.filled(values)))

    def _slots(self, frame: Frame) -> Slots | str:
        """Or why it cannot be stacked, so that this too is found out once."""
        try:
            return self._tried(frame, self._laid(frame, values := stand_ins(frame)), values)
        except Unstackable as why:
            return str(why)

    def _tried(self, frame: Hashable, laid: Laid, values: list[str]) -> Slots:
        """The layout with stand-ins also gives the shape for texts of one line."""
        slots = slots_of(laid, self.fonts, len(values))
        if not slots.fixed:
            self._filled(frame, slots, tuple(values), lambda: laid)
        return slots

    def _least_height(self, frame: Frame) -> float:
        """Or 0, if its values decide even that."""
        if isinstance(slots := self.slots(frame), str) or slots.fixed:
            return 0
        extent = self.block(frame, tuple(stand_ins(frame))).extent
        return extent.height * (not any(extent.inline_ends))

    def _block(self, frame: Frame, values: tuple[str, ...]) -> Filled:
        if isinstance(slots := self.slots(frame), str):
            raise Unstackable(slots)

        def lay_out() -> Laid:
            """A value that is not in the shape's key is kept out of it, seen or not."""
            own = (token(n) if n in slots.unseen else each for n, each in enumerate(values))
            return self._laid(frame, list(own))

        return self._filled(frame, slots, values, lay_out)

    def _laid_margins(
        self, names: Sequence[str], values: Sequence[str], page: int, pages: int
    ) -> Laid:
        strings = "".join(
            f'<x-set style="display:block;string-set:{name} attr(title)" '
            f'title="{escape(unescape(value))}"></x-set>'
            for name, value in zip(names, values, strict=True)
        )
        return Laid(self.whole.lay_out(self.head + strings + empty_pages(pages)), page)

    def _margin_slots(self, names: tuple[str, ...], page: int, pages: int) -> Slots:
        values = list(map(token, range(len(names))))
        laid = self._laid_margins(names, values, page, pages)
        return self._tried((names, page, pages), laid, values)

    def margins(self, strings: dict[str, str], page: int, pages: int) -> Filled:
        names, values = tuple(strings), tuple(strings.values())
        slots = self.margin_slots(names, page, pages)
        return self._filled(
            (names, page, pages),
            slots,
            values,
            lambda: self._laid_margins(names, values, page, pages),
        )

    def _filled(
        self, frame: Hashable, slots: Slots, values: tuple[str, ...], lay_out: Callable[[], Laid]
    ) -> Filled:
        try:
            sets = [self.set(slot, text.format(*values)) for _, slot, text in slots.texts]
        except Pictorial:
            slots, sets = Slots([], [], list(range(len(values))), set(), slots.strings), []
        key = frame, tuple([values[n] for n in slots.fixed]), *[each.metrics for each in sets]
        if not (shape := self.known.get(key)):
            if len(self.known) >= _MOST_SHAPES:
                self.known = {}
            laid = lay_out()
            extent = extent_of(laid, frame) if isinstance(frame, Frame) else _NO_EXTENT
            found = baselines(laid, slots, [each.lines for each in sets])
            shape = self.known[key] = Shape(
                painting(laid, slots, self.fonts, repr(key)),
                extent,
                [tuple(map(number, each)) for each in found],
            )
        painted, opening = shape.painting, _CONTENT if isinstance(frame, Frame) else _ARTIFACT
        parts, glyphs = [painted.operators], painted.glyphs
        parts += [bar(values[n]) for bar, (_, n) in zip(painted.bars, slots.bars, strict=True)]
        for each, heights in zip(sets, shape.baselines, strict=True):
            parts += (opening, each.operators % heights)
            glyphs += each.glyphs
        strings = [(name, text.format(*values)) for name, text in slots.strings]
        return Filled(painted, shape.extent, b"\n".join(parts), glyphs, strings)


def empty_pages(count: int) -> str:
    return '<x-page style="display:block"></x-page>' + NEW_PAGE * (count - 1)


def _set(slot: Slot, html: str) -> _Set:
    lines = slot.lines(plain_text(html))
    shown = [b"1 0 0 -1 %b %%b Tm\n%b" % (number(slot.start_of(e)), e.operators) for e in lines]
    operators = b"\n".join((slot.colour, b"BT", *shown, b"ET\nEMC"))
    glyphs = sum((line.glyphs for line in lines), ())
    return _Set(lines, tuple([line.metrics for line in lines]), operators, glyphs)
