"""Has WeasyPrint paint all of a laid-out block but its slots, and tags what it painted."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from importlib.resources import files
from typing import Any, NamedTuple

import pydyf
from weasyprint import DEFAULT_OPTIONS, Document
from weasyprint.draw import draw_background, draw_page, draw_stacking_context
from weasyprint.draw.border import draw_border
from weasyprint.formatting_structure import boxes
from weasyprint.layout.background import layout_box_backgrounds
from weasyprint.pdf import _use_references
from weasyprint.pdf.fonts import build_fonts_dictionary
from weasyprint.pdf.stream import Stream
from weasyprint.pdf.tags import _get_pdf_tag
from weasyprint.stacking import StackingContext

from appraisal.letters.pdf.objects import Object, deflated, parted, string
from appraisal.letters.pdf.stacking.blocks import Unstackable
from appraisal.letters.pdf.stacking.boxes import Laid, walk
from appraisal.letters.pdf.stacking.fonts import Glyphs
from appraisal.letters.pdf.stacking.slots import Slots
from appraisal.letters.pdf.stacking.typesetting import Fonts, Pictorial, operators

FONTS = 0  # in a form's objects, stands for the letter's dictionary of fonts
OWN_NUMBER = b"/OwnNumber"  # and this for the number that the object gets
Alphas = frozenset[str]  # the names of the opacities that it uses, such as `a1`


class Mark(NamedTuple):
    """A text or an image in a form."""

    stream: int
    number: int


class Link(NamedTuple):
    address: str
    areas: tuple[tuple[float, ...], ...]


class Tag(NamedTuple):
    """A node of the structure that screen readers follow. A number among `kids` is a slot."""

    name: bytes
    entries: bytes
    kids: tuple[Tag | Mark | Link | int, ...]


@dataclass(frozen=True, eq=False)
class Form:
    """A painting that has images or text, as objects that are numbered from 1. It is the last."""

    objects: list[Object]
    fonts: dict[str, int]  # those that it embeds itself


@dataclass(frozen=True, eq=False)
class Painting:
    operators: bytes  # none, if it is a form
    form: Form | None
    bars: list[Callable[[str], bytes]]  # each takes a percentage
    alphas: Alphas
    glyphs: Glyphs
    tags: tuple[Tag, ...]
    slots: int  # how many of them are tagged
    has_links: bool
    is_described: bool  # whether each image has words in its place


@dataclass(frozen=True, eq=False)
class Paper:
    width: float
    height: float
    areas: list[tuple[float, ...]]  # top, height, left and width, on the first three pages
    is_bare: bool
    language: str
    title: str
    metadata: Object
    colour_profile: Object

    @classmethod
    def of(cls, document: Document) -> Paper:
        pages, about = [each._page_box for each in document.pages], document.metadata
        sizes = {(each.width, each.height, *each.bleed.values()) for each in document.pages}
        width, height, *bleed = sizes.pop()
        if sizes or any(bleed) or about.attachments or not (about.lang and about.title):
            raise Unstackable("it has no language or title, or has a bleed or an attachment")
        about.include_in_pdf(scratch := pydyf.PDF(), "a", 3, "A", False)
        draw_page(
            pages[0], stream := Stream({}, (0, 0, width, height), _resources(), {}, None, {}, None)
        )
        return cls(
            width, height,
            [(e.content_box_y(), e.height, e.content_box_x(), e.width) for e in pages],
            not stream.stream and all(len(each.children) == 1 for each in pages),
            about.lang, about.title, parted(scratch.objects[-1].data), _colour_profile(),
        )  # fmt: skip


@cache
def _colour_profile() -> Object:
    return deflated((files("weasyprint.pdf") / "sRGB2014.icc").read_bytes(), b"/N 3")


def _resources() -> dict[str, Any]:
    kinds = ("ExtGState", "XObject", "Pattern", "Shading", "ColorSpace")
    return {kind: pydyf.Dictionary() for kind in kinds}


class _Canvas(Stream):  # type: ignore[misc]
    """Shares the letter's fonts, and notes where each text and image is marked."""

    easel: _Easel
    count = 0

    def clone(self, **settings: Any) -> _Canvas:
        made = super().clone(**settings)
        made.__class__, made.easel = _Canvas, self.easel
        return made  # type: ignore[no-any-return]

    def add_font(self, pango_font: Any) -> tuple[Any, float]:
        try:
            return self.easel.fonts.add(pango_font)
        except Pictorial:
            known = len(self._fonts)
            font, size = super().add_font(pango_font)
            if len(self._fonts) > known:  # another block's subset of it must have another name
                name = hashlib.sha256(f"{font.hash}{self.easel.source}".encode()).digest()
                font.hash = bytes(65 + each % 26 for each in name[:6]).decode()
                font.name = b"/" + font.hash.encode() + font.name[7:]
            return font, size

    @contextmanager
    def marked(self, box: Any, tag: str) -> Iterator[None]:
        if self._tags is not None:
            self._tags[box] = self, self.count
            self.begin_marked_content(tag, pydyf.Dictionary({"MCID": self.count}))
            self.count += 1
        yield
        if self._tags is not None:
            self.end_marked_content()


class _Easel:
    def __init__(self, laid: Laid, fonts: Fonts, source: str) -> None:
        self.laid, self.fonts, self.source = laid, fonts, source
        self.marks: dict[Any, tuple[_Canvas, int]] = {}
        self.slots: dict[Any, int] = {}
        self.links = {box: Link(to, tuple(at.values())) for _, to, at, box in laid.links}
        if any(kind != "external" for kind, *_ in laid.links):
            raise Unstackable("it links to a place in the letter, or to an attachment")

    def painting(self, slots: Slots) -> Painting:
        laid, page = self.laid, self.laid.page
        self._empty(slots)
        bars = [self._bar(laid.at[spot]) for spot, _ in slots.bars]
        left = [box for box, _ in walk(laid.html if laid.is_block else page)]
        is_marked = laid.is_block and any(
            isinstance(box, boxes.TextBox | boxes.ReplacedBox) for box in left
        )
        area = (0, 0, page.margin_width(), page.margin_height())
        canvas = _Canvas({}, area, _resources(), {}, self.marks if is_marked else None, {}, None)
        canvas.easel, self.fonts.used = self, []
        if laid.is_block:
            page.children = [laid.html]
            draw_stacking_context(canvas, StackingContext.from_page(page))
        else:
            laid.html.children = []
            draw_page(page, canvas)
        painted, used = operators(canvas), canvas._resources
        if painted and not is_marked:
            painted = b"/Artifact BMC\n%b\nEMC" % painted
        alphas = {name for name in used["ExtGState"] if name[0] in "aA"}
        is_form = is_marked or canvas._fonts or sum(map(len, used.values())) > len(alphas)
        form = self._form(canvas, painted) if is_form else None
        if any(b"/lab-" in data for _, data in (form.objects if form else [(b"", painted)])):
            raise Unstackable("it has a colour that is given as Lab")
        images = (box for box in left if isinstance(box, boxes.ReplacedBox))
        return Painting(
            b"" if form else painted, form, [each for each, _ in bars],
            frozenset(alphas.union(*(each for _, each in bars))), self.fonts.drawn(),
            tuple(e for e in self._kids(laid.body) if isinstance(e, Tag)) if laid.is_block else (),
            len(slots.texts) * laid.is_block, bool(self.links), all(map(_description, images)),
        )  # fmt: skip

    def _empty(self, slots: Slots) -> None:
        """No text of a slot may stay, since other letters will share this painting."""
        for n, (spot, *_) in enumerate(slots.texts):
            self.slots[holder := self.laid.at[spot]] = n
            for box, _ in list(walk(holder)):
                if isinstance(box, boxes.LineBox) and box.element_tag == holder.element_tag:
                    box.children = [e for e in box.children if not isinstance(e, boxes.TextBox)]

    def _bar(self, box: Any) -> tuple[Callable[[str], bytes], list[str]]:
        room = next(above[-1].width for each, above in self.laid.boxes if each is box)
        bar, used = box.copy(), _resources()
        box.style = box.style.copy()
        box.style["visibility"], box.background = "hidden", None
        paint = cache(partial(_bar, self.laid.page, bar, room, used))
        paint("50")
        return paint, list(used["ExtGState"])

    def _form(self, canvas: _Canvas, painted: bytes) -> Form:
        if any(font.missing for font in canvas._fonts.values()):
            raise Unstackable("no font has one of its characters")
        pdf = pydyf.PDF()
        del pdf.objects[1:]
        own = build_fonts_dictionary(pdf, canvas._fonts, True, True, DEFAULT_OPTIONS)
        _use_references(
            pdf, used := canvas._resources | {"Font": f"{FONTS} 0 R"}, canvas._images, {}
        )
        canvas.stream = [painted]
        canvas.extra = {
            "Type": "/XObject", "Subtype": "/Form", "BBox": pydyf.Array(canvas.page_rectangle),
            "Resources": pydyf.Dictionary(used),
        }  # fmt: skip
        pdf.add_object(canvas)
        for stream, _ in self.marks.values():
            stream.extra["StructParents"] = OWN_NUMBER
        objects = [parted(each.data) for each in pdf.objects[1:]]
        fonts = {name: int(reference.split()[0]) for name, reference in own.items()}
        return Form([(head, _shared(data)) for head, data in objects], fonts)

    def _kids(self, box: Any) -> Iterator[Tag | Mark | Link | int]:
        if box in self.links:
            yield self.links[box]
        if box in self.marks:
            stream, number = self.marks[box]
            yield Mark(stream.number, number)
        for child in getattr(box, "children", ()):
            child = getattr(child, "_box", child)
            is_part = child.element is box.element and box is not self.laid.body
            name = "NonStruct" if is_part else _get_pdf_tag(child.element_tag, "1.7")
            kids = tuple(self._kids(child))
            if child.element is box.element and not is_part:  # text that stands in the body
                name = "P"
            if name == "NonStruct" and box is self.laid.body:
                name = "Div"
            if name == "NonStruct" or not (kids or name in ("TD", "TH")):
                yield from kids
            else:
                inside = (Tag(b"LBody", b"", kids),) if name == "LI" else kids
                yield Tag(name.encode(), _entries(child, name), inside)
        if box in self.slots:
            yield self.slots[box]


def painting(laid: Laid, slots: Slots, fonts: Fonts, source: str) -> Painting:
    """It empties the layout. `source` tells this block from any other."""
    return _Easel(laid, fonts, source).painting(slots)


_shared = lru_cache(64)(lambda data: data)  # one copy of an image, however many forms have it


def _bar(page: Any, box: Any, room: float, resources: dict[str, Any], percent: str) -> bytes:
    box.width = max(min(room * float(percent) / 100, box.max_width), box.min_width)
    layout_box_backgrounds(page, box, None)
    stream = Stream({}, None, resources, {}, None, {}, None)
    with stream.stacked():
        draw_background(stream, box.background)
        draw_border(stream, box)
    return b"/Artifact BMC\n%b\nEMC" % operators(stream)


def _description(box: Any) -> str:
    return str(box.element.get("alt") or box.element.findtext("{*}title") or "")


def _entries(box: Any, name: str) -> bytes:
    if name == "Figure":
        return b"/Alt%b" % string(_description(box))
    if not isinstance(box, boxes.TableCellBox):
        return b""
    scope = b"/Scope/Row" if box.element.get("scope") == "row" else b"/Scope/Column"
    spans = b"/ColSpan %d/RowSpan %d" % (box.colspan, box.rowspan)
    own = scope * (name == "TH") + spans * (box.colspan * box.rowspan > 1)
    return own and b"/A<</O/Table%b>>" % own
