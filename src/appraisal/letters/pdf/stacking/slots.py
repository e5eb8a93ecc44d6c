"""Finds which of a frame's values have slots, from a layout with stand-ins for them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pydyf
from weasyprint.formatting_structure import boxes

from appraisal.letters.pdf.stacking.blocks import VALUE, Frame, Unstackable
from appraisal.letters.pdf.stacking.boxes import Laid, Spot, is_own, is_plain, paints, walk
from appraisal.letters.pdf.stacking.typesetting import Fonts, Line, Slot, operators

_SHARES = {"start": 0.0, "left": 0.0, "center": 0.5, "end": 1.0, "right": 1.0}
_FROM_ELSEWHERE = re.compile(r"counters?\(|target|element\(|string\(")
_TOKEN = re.compile(r"Z(\d+)qZ")
_BAR = re.compile(r"width:1\.(\d+)%")


@dataclass(frozen=True, eq=False)
class Slots:
    """What becomes of each of a frame's values, which are known by their numbers."""

    texts: list[tuple[Spot, Slot, str]]  # with the template of the text
    bars: list[tuple[Spot, int]]
    fixed: list[int]
    unseen: set[int]
    strings: list[tuple[str, str]]  # the name and template of what it gives the page's margins


def stand_ins(frame: Frame) -> list[str]:
    """Values that are nobody's, each of which shows which it is."""
    pieces = frame.markup.split(VALUE)[:-1]
    return [f"1.{n}" if each.endswith("width:") else token(n) for n, each in enumerate(pieces)]


def token(n: int) -> str:
    return f"Z{n}qZ"


def _template(text: str) -> str:
    """What `str.format` makes that text of, given the real values."""
    return _TOKEN.sub(r"{\1}", text.replace("{", "{{").replace("}", "}}"))


def slots_of(laid: Laid, fonts: Fonts, count: int) -> Slots:
    """It was laid out with stand-ins for `count` values."""
    every = [box for box, _ in laid.boxes]
    for box in every:
        _require_local(laid, box)
    texts, free = [], set[int]()
    has_float = any(each.is_floated() for each in every)  # which lines have to go round
    for box, above in [] if has_float else laid.boxes:
        if (text := _sole_text(box)) and is_plain(box, above) and (slot := _slot(box, fonts)):
            texts.append((laid.spot(box), slot, _template(text)))
    slotted = {spot for spot, *_ in texts}
    others = [box for spot, box in laid.at.items() if spot not in slotted]
    if not laid.is_block:
        uses = any("string(" in str(box.style["content"]) for box in others)
        return Slots(texts, [], list(range(count if uses else 0)), set(), [])
    free.update(int(each[1:-1]) for *_, each in texts)
    free.update(unseen := set(_unseen(laid)))
    bars = list(_bars(laid)) if len(texts) == sum(map(_is_content, every)) else []
    free.update(n for _, n in bars)
    strings = [(k, _template(text)) for box in laid.at.values() for k, text in box.string_set or ()]
    return Slots(texts, bars, [n for n in range(count) if n not in free], unseen, strings)


def baselines(laid: Laid, slots: Slots, texts: list[list[Line]]) -> list[list[float]]:
    """Where the lines sit, once they are seen to be the lines that WeasyPrint itself made.

    Only a shape's first text is checked. So any kind of text that fails here must be refused in
    `Type.lines`, or its letter's bytes will depend on what was printed before.
    """
    found = []
    for (spot, slot, _), lines in zip(slots.texts, texts, strict=True):
        made = [box for box, _ in walk(laid.at[spot]) if _is_text_of(box, laid.at[spot])]
        ours = [(line.text, round(slot.start_of(line), 3)) for line in lines]
        if ours != [(text.text, round(text.position_x, 3)) for text in made]:
            raise Unstackable("a text breaks into lines in an unusual way")
        found.append([text.position_y + text.baseline for text in made])
    return found


def _require_local(laid: Laid, box: Any) -> None:
    style, content = box.style, box.style["content"]
    kinds = "" if isinstance(content, str) else " ".join(str(each[0]) for each in content)
    if (laid.is_block and _FROM_ELSEWHERE.search(kinds)) or "element(" in kinds:
        raise Unstackable("its style has counters or running elements")
    if style["position"] == "fixed" or style["page"] or "fixed" in style["background_attachment"]:
        raise Unstackable("its style fixes something to the page, or names a page")
    if getattr(box, "string_set", None) and style["text_transform"] != "none":
        raise Unstackable("text that the footer repeats has `text-transform`")


def _unseen(laid: Laid) -> Iterator[int]:
    """Titles that nothing shows, and the texts of hidden elements."""
    shown = {box.element: is_plain(box, above) for box, above in laid.boxes if is_own(box)}
    seen = {box.element for box, _ in laid.boxes}
    is_generated = any("::" in (box.element_tag or "") for box, _ in laid.boxes)
    for parent in laid.elements:
        for each in parent:
            texts = [] if is_generated else [each.get("title", "")]
            if shown.get(parent) and seen.isdisjoint(each.iter()):
                texts += each.itertext()
            yield from map(int, _TOKEN.findall(" ".join(texts)))


def _bars(laid: Laid) -> Iterator[tuple[Spot, int]]:
    """Empty boxes whose width bears on nothing else, and over which nothing is painted."""
    found, lowest = [], 0.0
    for box, above in laid.boxes:
        if type(box) is not boxes.BlockBox:
            continue
        if (bar := _BAR.fullmatch(box.element.get("style", ""))) and _is_bar(box, above):
            found.append((laid.spot(box), int(bar[1])))
            lowest = max(lowest, box.border_box_y() + box.border_height())
        elif paints(box) and box.border_box_y() < lowest:
            return
    yield from found


def _is_content(box: Any) -> bool:
    return isinstance(box, boxes.TextBox | boxes.ReplacedBox)


def _is_text_of(box: Any, holder: Any) -> bool:
    return isinstance(box, boxes.TextBox) and box.element_tag == holder.element_tag


def _sole_text(box: Any) -> str:
    """Its text, if it is an element or a margin that holds one run of text and nothing else."""
    if not is_own(box) or not hasattr(box, "children"):
        return ""
    inside = [each for each, _ in walk(box) if "::marker" not in (each.element_tag or "")]
    texts = [each for each in inside if _is_text_of(each, box)]
    if isinstance(box, boxes.MarginBox):
        return str(texts[0].text) if len(texts) == 1 and len(inside) == 3 else ""
    is_bare = all(each.element_tag == box.element_tag for each in inside) and not len(box.element)
    is_uniform = not (box.first_letter_style or box.first_line_style)
    text = box.element.text or ""
    return text if texts and is_bare and is_uniform and _TOKEN.fullmatch(text) else ""


def _slot(box: Any, fonts: Fonts) -> Slot | None:
    style = next(each for each, _ in walk(box) if _is_text_of(each, box)).style
    colour, side = style["color"], style["text_align_all"]
    is_even = side in _SHARES and style["text_align_last"] in ("auto", side)
    if colour.alpha != 1 or colour.space not in ("srgb", "hsl", "hwb") or not is_even:
        return None
    is_mirrored = style["direction"] == "rtl" and side in ("start", "end")
    (stream := pydyf.Stream()).set_color_rgb(*colour.to("srgb").coordinates)
    share = abs(is_mirrored - _SHARES[side])
    return fonts.slot(
        fonts.type_of(style), box.content_box_x(), box.width, share, operators(stream)
    )


def _is_bar(box: Any, above: tuple[Any, ...]) -> bool:
    style = box.style
    is_flat = (
        all(kind == "none" for kind, _ in style["background_image"]) and not style["box_shadow"]
    )
    is_anchored = style["margin_left"] != "auto" and above[-1].style["direction"] == "ltr"
    is_simple = style["box_sizing"] == "content-box" and not box.children
    return is_flat and is_anchored and is_simple and is_plain(box, above)
