"""Measures how a laid-out block bears on its neighbours."""

from typing import Any, NamedTuple

from weasyprint.formatting_structure import boxes

from appraisal.letters.pdf.stacking.blocks import Frame, Unstackable
from appraisal.letters.pdf.stacking.boxes import Laid

_BULLETS = ("none", "disc", "circle", "square")
_AVOID = ("avoid", "avoid-page")
_NEAR = 1e-6


class Extent(NamedTuple):
    """How a block sits among others."""

    above: float  # its margins
    height: float
    below: float
    before: str  # whether a page must start there, "page"; or must not, "avoid"
    after: str
    spare: float  # what must be left below it on the page
    is_breakable: bool
    overhangs: bool  # so that the next block has to be laid out with it
    inline_ends: tuple[bool, bool]  # whether its start and its end may share a line
    needs_top: bool  # it reaches upwards, or is placed by the page
    columns: tuple[float, ...]  # where a table row's cells start


def extent_of(laid: Laid, frame: Frame) -> Extent:
    body, top = laid.body, laid.html.content_box_y()
    if not (body and laid.has_open("body") and laid.has_open("html")):
        raise Unstackable("the style of `body` or `html` spaces or frames the whole letter")
    roots = [each for each in body.children if each.is_in_normal_flow()]
    start, end = body.content_box_y(), body.content_box_y() + body.height
    below = top + laid.html.height - end
    inner = [(box, above) for box, above in laid.boxes[2:] if _takes_room(box)]
    is_floating = any(box.is_floated() and _bottom(box) > end + _NEAR for box, _ in inner)
    part = next((b for b, _ in inner if b.element_tag in ("tr", "li") and frame.parents), None)
    if part and part.style["list_style_type"] not in _BULLETS:
        raise Unstackable("a list is numbered")
    return Extent(
        start - top,
        body.height,
        below,
        _page_break(body, 0, "break_before"),
        _page_break(body, -1, "break_after"),
        _spare(part or roots[-1]) if roots else 0,
        len(roots) > 1 or not all(map(_is_unbroken, [part] if part else roots)),
        is_floating
        or below < -_NEAR
        or (not body.height and abs(laid.html.height) > _NEAR)
        or any(box.border_box_y() + box.border_height() > end + _NEAR for box, _ in inner),
        (
            bool(roots) and _holds_line(roots[0], body),
            bool(roots) and _holds_line(roots[-1], body),
        ),
        start < top - _NEAR
        or any(box.border_box_y() < start - _NEAR or _is_by_page(box, a) for box, a in inner),
        tuple(round(cell.position_x, 4) for cell in part.children)
        if isinstance(part, boxes.TableRowBox)
        else (),
    )


def _takes_room(box: Any) -> bool:
    """Text may stick out of its line, which moves nothing."""
    is_text = isinstance(box, boxes.TextBox | boxes.InlineBox) or "::marker" in box.element_tag
    return not is_text and box.margin_height() > 0 and (box.border_height() > 0 or box.is_floated())


def _is_unbroken(box: Any) -> bool:
    own = box.get_wrapped_table() if box.is_table_wrapper else box
    return own.style["break_inside"] in _AVOID or own.is_monolithic()


def _spare(box: Any) -> float:
    """WeasyPrint counts the padding and the border below a last line twice."""
    has_lines = any(isinstance(each, boxes.LineBox) for each in box.children)
    return float(box.padding_bottom + box.border_bottom_width) if has_lines else 0


def _holds_line(root: Any, body: Any) -> bool:
    return root.element is body.element


def _bottom(box: Any) -> float:
    return float(box.position_y + box.margin_height())


def _is_by_page(box: Any, above: tuple[Any, ...]) -> bool:
    style = box.style
    is_placed = style["position"] == "absolute" and {style["top"], style["bottom"]} != {"auto"}
    return is_placed and all(each.style["position"] == "static" for each in above)


def _page_break(box: Any, end: int, side: str) -> str:
    """A first or last child's wish counts as its parent's."""
    wishes = set()
    while isinstance(box, boxes.BlockLevelBox | boxes.TableRowGroupBox | boxes.TableRowBox):
        wishes.add(box.style[side])
        box = next(iter(getattr(box, "children", ())[end:][:1]), None)
    if wishes - {"auto", "page", "column", "avoid-column", *_AVOID}:
        raise Unstackable("its style asks for a left or a right page")
    return "page" if "page" in wishes else "avoid" * (not wishes.isdisjoint(_AVOID))
