"""Breaks text into lines and draws them, as WeasyPrint's own layout and painting would."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import repeat
from types import SimpleNamespace
from typing import Any, NamedTuple

import pydyf
from weasyprint.draw.text import draw_first_line
from weasyprint.pdf.stream import Stream
from weasyprint.text.ffi import FROM_UNITS, ffi, pango
from weasyprint.text.line_break import Layout, _font_style_cache_key, line_size, split_first_line

from appraisal.letters.pdf.stacking.blocks import Unstackable
from appraisal.letters.pdf.stacking.fonts import Face, Glyphs, face_of

_LATIN = re.compile(r"[ -~\xa0-\xac\xae-\u017f‘’“”„–€]+")
# A line surely may break between two such words, and surely not inside the second.
_BEFORE_BREAK = re.compile(r"[\w.,:;)%]")
_AFTER_BREAK = re.compile(r"[“(]?(?:€?\d[\d.,]*%?|[^\W\d]+(?:’[^\W\d]+)?)[”)]?[.,:;]?")
_NUMBER = re.compile(r"[A-Z]?[\d.,%()€$£“”]{3,}")  # most new words are, and they have no ligatures
_SEPARATOR = re.compile("[\r\x0b\x0c\x85\u2028\u2029]")
_ONE_RUN = re.compile(rb"(/\w+ [\d.]+ Tf)\n\[([^]]*)\] ?TJ")


class Pictorial(Exception):
    """The text has glyphs that are pictures, such as emoji. Only WeasyPrint paints those."""


class Line(NamedTuple):
    text: str
    width: float
    metrics: tuple[float, float]  # height and baseline: all that layout sees of it
    operators: bytes  # which show it at the current place
    glyphs: Glyphs


@dataclass(frozen=True, eq=False)
class Slot:
    """A place for text in a frame."""

    type: Type
    left: float
    width: float
    alignment: float
    colour: bytes

    def start_of(self, line: Line) -> float:
        return self.left + self.alignment * max(self.width - line.width, 0)

    def lines(self, text: str) -> list[Line]:
        return self.type.lines(text, (self.left + self.width) * (1 + 1e-9) - self.left)


class Fonts:
    """Stands in for a stream's `add_font`, and notes the glyphs that are drawn."""

    def __init__(self) -> None:
        self.stream = Stream({}, None, {"ExtGState": {}}, {}, None, {}, None)
        self.faces: dict[Any, Face] = {}
        self.used: list[Any] = []
        self.stream.add_font = self.add
        self.types: dict[Hashable, Type] = {}
        self.slot = cache(Slot)  # so that frames share the lines of slots that are alike

    def type_of(self, style: Any) -> Type:
        own = style["direction"], style["overflow_wrap"], style["font_kerning"]
        key = own, _font_style_cache_key(style, True)
        if key not in self.types:
            self.types[key] = Type(self, style)
        return self.types[key]

    def add(self, pango_font: Any) -> tuple[Any, float]:
        font, size = Stream.add_font(self.stream, pango_font)
        if font not in self.faces:
            if font.png or font.svg or font.colr or font.bitmap:
                raise Pictorial
            if "fvar" in font.tables:
                raise Unstackable(f"{font.family} is a variable font")
            # WeasyPrint would round each width at whichever size came first.
            face = self.faces[font] = face_of(font)
            font.widths, font.file_content = face.widths, None
        if font not in self.used:
            font.to_unicode, font.missing = self.faces[font].basic.copy(), {}
            self.used.append(font)
        return font, size

    def drawn(self) -> Glyphs:
        """Since `used` was emptied."""
        if any(font.missing for font in self.used):
            raise Unstackable("no font has one of its characters")
        faces = ((self.faces[font], font.to_unicode) for font in self.used)
        return tuple((face, face.beyond_basic(drawn)) for face, drawn in faces)


class _Word(NamedTuple):
    width: float
    shown: bytes
    glyphs: Glyphs  # none, if it has only the basic ones


class Type:
    """One font at one size. Latin text is put together from words that were shaped before."""

    def __init__(self, fonts: Fonts, style: Any) -> None:
        self.fonts, self.style, self.layout = fonts, style, Layout(style)
        self.word, self.stands_apart = lru_cache(1 << 14)(self._word), cache(self._stands_apart)
        self.is_unkerned = cache(self._is_unkerned)
        self.space = self._drawn(" ", self._shaped(" "))
        self.font, _, self.gap = self.space.operators.removesuffix(b"] TJ").partition(b"\n[")
        self.has_words = style["direction"] == "ltr" and self.stands_apart("n")

    def lines(self, text: str, room: float) -> list[Line]:
        if _SEPARATOR.search(text):  # what Pango makes of one depends on what it drew before
            raise Unstackable("a text holds a line separator")
        lines: list[Line] = []
        while text:
            line, text = self._of_words(text, room) or self._first_line(text, room)
            lines.append(line)
        return lines

    def _of_words(self, text: str, room: float) -> tuple[Line, str] | None:
        """The first line and the rest, unless it is a close call where that line ends."""
        if not (self.has_words and _LATIN.fullmatch(text)):
            return None
        if " " not in text and (word := self.word(text)) and word.width < room - 0.1:
            return self._line(text, word.width, word.shown, word.glyphs), ""
        words, gap, taken = text.split(" "), self.space.width, list[_Word]()
        width = -gap
        for each in words:
            if not (word := self.word(each)):
                return None
            if (wider := width + gap + word.width) > room - 0.1:
                is_clear = taken and wider > room + 0.1
                if not (is_clear and _may_break(words[len(taken) - 1], each)):
                    return None
                break
            taken.append(word)
            width = wider
        _, shown, glyphs = zip(*taken, strict=True)
        own, whole = " ".join(words[: len(taken)]), self.gap.join(shown).replace(b"><", b"")
        return self._line(own, width, whole, sum(filter(None, glyphs), ())), text[len(own) + 1 :]

    def _line(self, text: str, width: float, shown: bytes, glyphs: Glyphs) -> Line:
        operators = b"%b\n[%b] TJ" % (self.font, shown)
        return Line(text, width, self.space.metrics, operators, self.space.glyphs + glyphs)

    def _word(self, text: str) -> _Word | None:
        """None, if a space beside it would change it, or it needs another font."""
        if _NUMBER.fullmatch(text) and all(map(self.is_unkerned, text, text[1:], strict=False)):
            widths, shown, glyphs = zip(*filter(None, map(self.word, text)), strict=True)
            return _Word(sum(widths), b"".join(shown), sum(glyphs, ()))
        line = self._drawn(text, self._shaped(text))
        run = _ONE_RUN.fullmatch(line.operators)
        if (
            run
            and run[1] == self.font
            and self.stands_apart(text[0])
            and self.stands_apart(text[-1])
        ):
            return _Word(line.width, run[2], line.glyphs if line.glyphs[0][1] else ())
        return None

    def _is_unkerned(self, first: str, second: str) -> bool:
        one, other, both = map(self.word, (first, second, first + second))
        return bool(
            one and other and both and both.shown == (one.shown + other.shown).replace(b"><", b"")
        )

    def _stands_apart(self, character: str) -> bool:
        texts = (f"n {character} n", "n", character)
        among, letter, alone = (line_size(self._shaped(each), self.style)[0] for each in texts)
        return bool(among == 2 * (letter + self.space.width) + alone)

    def _first_line(self, text: str, room: float) -> tuple[Line, str]:
        # Most texts fit with room to spare, and are then shaped once instead of twice.
        if len(text) * self.style["font_size"] < 2.2 * room:
            shaped = self._shaped(text)
            if line_size(shaped, self.style)[0] < room - 1:
                return self._drawn(text, shaped), ""
        first, _, resume, width, *_ = split_first_line(text, self.style, None, room, 0)
        line = self._drawn(first.text, self._shaped(first.text))._replace(width=width)
        return line, text.encode()[resume:].decode().lstrip(" ") if resume else ""

    def _shaped(self, text: str) -> Any:
        """A slot's style sets no spacing, so `Layout.set_text` would add nothing to this."""
        self.layout.text = text
        pango.pango_layout_set_text(self.layout.layout, text.encode(), -1)
        return pango.pango_layout_get_line_readonly(self.layout.layout, 0)

    def _drawn(self, text: str, shaped: Any) -> Line:
        width, height = line_size(shaped, self.style)
        baseline = pango.pango_layout_get_baseline(self.layout.layout) * FROM_UNITS
        self.fonts.used = []
        if runs := _simple_runs(shaped, text):
            shown = "\n".join([self._simple(*run) for run in runs]).encode()
        else:
            stream = self.fonts.stream
            stream.stream, stream._current_font = [], None
            box = SimpleNamespace(text=text, style=self.style, pango_layout=self.layout)
            draw_first_line(stream, box, "clip", "none", SimpleNamespace(values=[0] * 6))
            del stream.stream[:1]  # which would place it
            shown = operators(stream)
        return Line(text, width, (height, baseline), shown, self.fonts.drawn())

    def _simple(self, pango_font: Any, text: str, glyphs: list[int], widths: list[int]) -> str:
        """What `draw_first_line` draws, without its slow look at each glyph."""
        font, size = self.fonts.add(pango_font)
        if not all(map(font.to_unicode.__contains__, glyphs)):
            for glyph, character in zip(glyphs, text, strict=True):
                font.to_unicode.setdefault(glyph, character)
        shown = "".join(map(_shown, repeat(self.fonts.faces[font]), repeat(size), glyphs, widths))
        return f"/{font.hash} {number(size).decode()} Tf\n[{shown.replace('><', '')}] TJ"


def _may_break(before: str, after: str) -> bool:
    is_after_quote = before[-1] == "”" and after[0].isalnum()
    return bool(
        (is_after_quote or _BEFORE_BREAK.match(before[-1])) and _AFTER_BREAK.fullmatch(after)
    )


def _simple_runs(line: Any, text: str) -> list[tuple[Any, str, list[int], list[int]]]:
    """The line's runs, if each is left to right with one unshifted glyph for each character."""
    runs, run = [], line.runs
    while run != ffi.NULL:
        item, shaped, run = run.data.item, run.data.glyphs, run.next
        count = shaped.num_glyphs
        # A PangoGlyphInfo is five integers: glyph, width, two offsets and flags.
        fields = ffi.unpack(ffi.cast("int *", shaped.glyphs), 5 * count)
        clusters = set(ffi.unpack(shaped.log_clusters, count))
        if item.analysis.level % 2 or not 0 < count == item.num_chars == len(clusters):
            return []
        if any(fields[2::5]) or any(fields[3::5]) or max(fields[::5]) > 0xFFFF:
            return []
        runs.append((item.analysis.font, text[:count], fields[::5], fields[1::5]))
        text = text[count:]
    return runs


@lru_cache(1 << 16)
def _shown(face: Face, size: float, glyph: int, width: int) -> str:
    kerning = int(face.widths[glyph] - width * 1000 * FROM_UNITS / size)
    return f"<{glyph:04x}>{kerning or ''}"


@lru_cache(1 << 12)
def number(value: float) -> bytes:
    written: bytes = pydyf._to_bytes(float(value))
    return written


def operators(stream: pydyf.Stream) -> bytes:
    return b"\n".join(map(pydyf._to_bytes, stream.stream))
