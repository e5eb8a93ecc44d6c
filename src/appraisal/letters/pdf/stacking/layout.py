"""Everything that stacking takes from WeasyPrint. Its private names are used here alone."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import repeat
from types import SimpleNamespace
from typing import Any, NamedTuple

import pydyf
from weasyprint import DEFAULT_OPTIONS, Document
from weasyprint.draw import draw_page
from weasyprint.draw.text import draw_first_line
from weasyprint.formatting_structure import boxes
from weasyprint.pdf import _use_references
from weasyprint.pdf.fonts import build_fonts_dictionary
from weasyprint.pdf.stream import Stream
from weasyprint.pdf.tags import _get_pdf_tag
from weasyprint.text.ffi import FROM_UNITS, ffi, pango
from weasyprint.text.line_break import Layout, _font_style_cache_key, line_size, split_first_line

from appraisal.letters.pdf.stacking.blocks import Unstackable
from appraisal.letters.pdf.stacking.fonts import Face, Glyphs, face_of

POINTS = 0.75  # in a CSS pixel
FIRST_IMAGE_OBJECT = len(pydyf.PDF().objects)


class Line(NamedTuple):
    text: str
    left: float
    metrics: tuple[float, float]  # height and baseline: all that layout sees of it
    operators: bytes  # with %f for the height of its baseline
    glyphs: Glyphs


@dataclass(frozen=True, eq=False)
class Slot:
    """A place for text in a frame."""

    style: Any
    left: float
    width: float
    alignment: float
    colour: bytes

    @property
    def identity(self) -> Hashable:
        """Equal for slots that set any text alike, so that frames can share their lines."""
        return (
            self.left,
            self.width,
            self.alignment,
            self.colour,
            self.style["direction"],
            _font_style_cache_key(self.style, True),
        )


class Tag(NamedTuple):
    """A node of the structure that screen readers follow. A number among `kids` is a slot."""

    name: str
    scope: str
    kids: tuple[Tag | int, ...]


@dataclass(frozen=True, eq=False)
class Shape:
    """A painted block without its text, at the top of a page."""

    operators: bytes
    height: float
    baselines: list[list[float]]  # for each slot, of each line
    tag: Tag
    columns: tuple[float, ...]  # where a table row's cells start
    starts_page: bool
    keep_with_previous: bool
    keep_with_next: bool
    states: dict[str, Any]
    forms: dict[str, bytes]  # the reference to the block's painting, where that holds images
    objects: list[bytes]  # which that painting needs, already numbered


@dataclass(frozen=True, eq=False)
class Paper:
    width: float
    height: float
    room: float  # the height inside the margins
    language: str
    title: str
    metadata: bytes
    colour_profile: bytes


def paper_of(document: Document) -> Paper:
    page, scratch, about = document.pages[0], pydyf.PDF(), document.metadata
    about.include_in_pdf(scratch, "a", 3, "A", False)
    profile = (files("weasyprint.pdf") / "sRGB2014.icc").read_bytes()
    return Paper(
        page.width, page.height, page._page_box.height, about.lang, about.title,
        scratch.objects[-1].data, pydyf.Stream([profile], {"N": 3}, compress=True).data,
    )  # fmt: skip


class Laid:
    """One page of a laid-out document: its block, or else its footer."""

    def __init__(self, document: Document, depth: int, footer_of: int | None = None) -> None:
        self.page = document.pages[footer_of or 0]._page_box
        if footer_of is None:
            if len(document.pages) > 1:
                raise Unstackable("a block is taller than the page")
            self.body = self.root = self.page.children[0].children[0]
            for _ in range(depth + 1):
                if len(self.root.children) != 1:
                    raise Unstackable("the browser's parser splits this block")
                self.root = self.root.children[0]
                if self.root.is_table_wrapper and depth:
                    self.root = self.root.children[0]
        roots = [self.root] if footer_of is None else self.page.children[1:]
        self.holders = [box for root in roots for box in _text_holders(root)]

    def slots(self) -> list[Slot]:
        slots = []
        for box in self.holders:
            style = box.children[0].children[0].style
            slots.append(
                Slot(
                    style,
                    box.content_box_x(),
                    box.width,
                    _alignment(style),
                    _fill_colour(style),
                )
            )
        return slots

    def baselines(self, texts: list[list[Line]]) -> list[list[float]]:
        """Where the lines sit, once they are seen to be the lines that WeasyPrint itself made."""
        made = [[line.children[0] for line in box.children] for box in self.holders]
        ours = [(line.text, round(line.left, 4)) for lines in texts for line in lines]
        if ours != [(t.text, round(t.position_x, 4)) for lines in made for t in lines]:
            raise Unstackable("its lines differ from WeasyPrint's")
        return [[text.position_y + text.baseline for text in lines] for lines in made]

    def shape(self, baselines: list[list[float]], first: int) -> Shape:
        tag, style = self._tag(self.root), self.root.style
        for box in self.holders:
            box.children = []
        self.page.children = self.page.children[:1]
        resources = {
            kind: pydyf.Dictionary()
            for kind in ("ExtGState", "XObject", "Pattern", "Shading", "ColorSpace")
        }
        fonts: dict[Any, Any] = {}
        images: dict[str, Any] = {}
        area = (0, 0, self.page.margin_width(), self.page.margin_height())
        stream = Stream(fonts, area, resources, images, None, {}, None)
        draw_page(self.page, stream)
        painted, forms, objects = operators(stream), {}, []
        states = {name: state.data for name, state in resources["ExtGState"].items()}
        if first:  # as a form, so that its resources cannot clash with another block's
            scratch = pydyf.PDF()
            scratch.objects += [None] * (first - len(scratch.objects))
            scratch.add_object(
                used := build_fonts_dictionary(scratch, fonts, True, True, DEFAULT_OPTIONS)
            )
            _use_references(scratch, named := {**resources, "Font": used.reference}, images, {})
            form = {"Type": "/XObject", "Subtype": "/Form", "BBox": pydyf.Array(area)}
            scratch.add_object(
                pydyf.Stream([painted], form | {"Resources": pydyf.Dictionary(named)})
            )
            forms = {f"B{first}": scratch.objects[-1].reference}
            objects, states = [each.data for each in scratch.objects[first:]], {}
            painted = b"/B%d Do" % first
        if any(font.missing for font in fonts.values()) or any(
            b"/lab-" in e for e in (painted, *objects)
        ):
            raise Unstackable("an image holds Lab colours, or a character that no font has")
        is_row = isinstance(self.root, boxes.TableRowBox)
        return Shape(
            painted,
            self.body.height,
            baselines,
            tag,
            tuple(round(cell.position_x, 4) for cell in self.root.children) if is_row else (),
            style["break_before"] == "page",
            style["break_before"] == "avoid",
            style["break_after"] == "avoid",
            states,
            forms,
            objects,
        )

    def _tag(self, box: Any) -> Tag:
        if box.is_table_wrapper:
            return self._tag(box.get_wrapped_table())
        kids: list[Tag | int] = []
        if box in self.holders:
            kids.append(self.holders.index(box))
        else:
            for child in getattr(box, "children", ()):
                tag = self._tag(child)
                anonymous = tag.name == "NonStruct" or child.element is box.element
                kids += tag.kids if anonymous else [tag]
        name = _get_pdf_tag(box.element_tag, "1.7")
        if not kids and name not in ("TD", "TH"):
            name = "NonStruct"
        scope = (
            {"col": "Column", "row": "Row"}.get(box.element.get("scope"), "")
            if name == "TH"
            else ""
        )
        return Tag(name, scope, (Tag("LBody", "", tuple(kids)),) if name == "LI" else tuple(kids))


def _text_holders(box: Any) -> Iterator[Any]:
    """The boxes whose children are lines, in reading order. Each line must be one run of text."""
    children = getattr(box, "children", ())
    if not any(isinstance(child, boxes.LineBox) for child in children):
        for child in children:
            yield from _text_holders(child)
    elif all(
        len(line.children) == 1 and isinstance(line.children[0], boxes.TextBox) for line in children
    ):
        yield box
    elif any(isinstance(each, boxes.TextBox) for each in box.descendants()):
        raise Unstackable("a line holds more than text")


class Typesetter:
    """Breaks and draws text with the calls that WeasyPrint's own layout and painting make."""

    def __init__(self) -> None:
        self.fonts: dict[Any, Any] = {}
        self.faces: dict[Any, Face] = {}
        self.stream = Stream(self.fonts, None, {"ExtGState": {}}, {}, None, {}, None)
        self.used: list[Any] = []
        self.stream.add_font = self._add_font
        self.layout = cache(lambda slot: Layout(slot.style))

    def _add_font(self, pango_font: Any) -> tuple[Any, float]:
        font, size = Stream.add_font(self.stream, pango_font)
        if font not in self.faces:
            if font.png or font.svg or font.colr or font.bitmap or "fvar" in font.tables:
                raise Unstackable("a colour, bitmap or variable font")
            face = face_of(font.file_content, font.index, font.name, font.family, font.flags)
            # WeasyPrint would round each width at whichever size came first.
            self.faces[font], font.widths, font.file_content = face, face.widths, None
        if font not in self.used:
            font.to_unicode, font.missing = self.faces[font].basic.copy(), {}
            self.used.append(font)
        return font, size

    def lines(self, slot: Slot, text: str) -> list[Line]:
        lines: list[Line] = []
        room = (slot.left + slot.width) * (1 + 1e-9) - slot.left
        while text:
            # Most texts fit with room to spare, and are then shaped once instead of twice.
            if len(text) * slot.style["font_size"] < 2.2 * room:
                line = self._shape(slot, text)
                if (size := line_size(line, slot.style))[0] < room - 1:
                    return [*lines, self._draw(slot, line, *size)]
            first, _, resume, width, height, _ = split_first_line(text, slot.style, None, room, 0)
            lines.append(self._draw(slot, self._shape(slot, first.text), width, height))
            text = text.encode()[resume:].decode().lstrip(" ") if resume else ""
        return lines

    def _shape(self, slot: Slot, text: str) -> Any:
        """Stackable styles set no spacing, so `Layout.set_text` would add nothing to this."""
        layout = self.layout(slot)
        layout.text = text
        pango.pango_layout_set_text(layout.layout, text.encode(), -1)
        return pango.pango_layout_get_line_readonly(layout.layout, 0)

    def _draw(self, slot: Slot, line: Any, width: float, height: float) -> Line:
        stream, layout = self.stream, self.layout(slot)
        left = slot.left + slot.alignment * max(slot.width - width, 0)
        baseline = pango.pango_layout_get_baseline(layout.layout) * FROM_UNITS
        stream.stream, stream._current_font, self.used = [], None, []
        stream.begin_text()
        place = SimpleNamespace(values=(1, 0, 0, -1, left, "%f"))
        if runs := _simple_runs(line, layout.text):
            stream.set_text_matrix(*place.values)
            for run in runs:
                self._draw_simple(*run)
        else:
            box = SimpleNamespace(text=layout.text, style=slot.style, pango_layout=layout)
            draw_first_line(stream, box, "clip", "none", place)
        stream.end_text()
        if any(font.missing for font in self.used):
            raise Unstackable("a glyph is missing")
        faces = ((self.faces[font], font.to_unicode) for font in self.used)
        glyphs = tuple((face, face.beyond_basic(drawn)) for face, drawn in faces)
        return Line(layout.text, left, (height, baseline), operators(stream), glyphs)

    def _draw_simple(
        self, pango_font: Any, text: str, glyphs: list[int], widths: list[int]
    ) -> None:
        """What `draw_first_line` draws, without its slow look at each glyph."""
        font, size = self._add_font(pango_font)
        if not all(map(font.to_unicode.__contains__, glyphs)):
            for glyph, character in zip(glyphs, text, strict=True):
                font.to_unicode.setdefault(glyph, character)
        self.stream.set_font_size(font.hash, size)
        shown = "".join(map(_shown, repeat(self.faces[font]), repeat(size), glyphs, widths))
        self.stream.show_text(shown.replace("><", ""))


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


def _alignment(style: Any) -> float:
    start = float(style["direction"] == "rtl")
    shares = {"start": start, "left": 0.0, "center": 0.5, "end": 1 - start, "right": 1.0}
    return shares[style["text_align_all"]]


def _fill_colour(style: Any) -> bytes:
    colour = style["color"]
    if colour.alpha != 1 or colour.space not in ("srgb", "hsl", "hwb"):
        raise Unstackable("text is not in a plain colour")
    stream = pydyf.Stream()
    stream.set_color_rgb(*colour.to("srgb").coordinates)
    return operators(stream)


def operators(stream: pydyf.Stream) -> bytes:
    return b"\n".join(map(pydyf._to_bytes, stream.stream))
