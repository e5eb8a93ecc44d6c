"""A page as WeasyPrint has laid it out, and what its boxes are like."""

import re
from collections.abc import Iterator
from typing import Any

from weasyprint import Document
from weasyprint.css.properties import INITIAL_VALUES
from weasyprint.formatting_structure import boxes

from appraisal.letters.pdf.stacking.blocks import Unstackable

# Properties that may differ from their initial values around a slot.
_PLAIN = re.compile(
    r"(font|margin|padding|border|background|break|list_style|bookmark|image|counter)(_|$)|"
    r"(min_|max_)?(width|height)$|__|(color|color_scheme|line_height|display|position|clear)$|"
    r"(content|box_sizing|"
    r"box_shadow|text_align_\w+|vertical_align|direction|unicode_bidi|overflow_wrap|orphans|widows|"
    r"table_layout|string_set|lang|anchor|size|caption_side|empty_cells)$"
)
_STEADY = (boxes.BlockBox, boxes.TableRowGroupBox, boxes.TableRowBox, boxes.TableCellBox)


Spot = int | str  # an element's number in the document, or a margin box's name


def walk(box: Any, above: tuple[Any, ...] = ()) -> Iterator[tuple[Any, tuple[Any, ...]]]:
    """Each box, with its ancestors."""
    yield (box := getattr(box, "_box", box)), above
    for child in getattr(box, "children", ()):
        yield from walk(child, (*above, box))


class Laid:
    """One page of a laid-out document: a block, or else the page's margins."""

    def __init__(self, document: Document, margins_of: int | None = None) -> None:
        self.is_block = margins_of is None
        if self.is_block and len(document.pages) > 1:
            raise Unstackable("a block is longer than a page")
        self.links = document.pages[margins_of or 0].links
        self.page = document.pages[margins_of or 0]._page_box
        self.html, *margins = self.page.children
        if not all(isinstance(each, boxes.MarginBox) for each in margins):
            raise Unstackable("it has a footnote")
        self.body = next(iter(self.html.children), None)
        self.elements = {each: n for n, each in enumerate(self.html.element.iter())}
        self.boxes = [e for root in ([self.html] if self.is_block else margins) for e in walk(root)]
        self.at = {self.spot(box): box for box, _ in self.boxes if is_own(box)}

    def spot(self, box: Any) -> Spot:
        return box.at_keyword if isinstance(box, boxes.MarginBox) else self.elements[box.element]

    def has_open(self, tag: str) -> bool:
        """Whether that element adds nothing to its parts but an indent."""
        named = ((box, above) for box, above in self.boxes if box.element_tag == tag)
        own = [(box, above) for box, above in named if is_own(box) or box.is_table_wrapper]
        return bool(own) and all(is_open(box) and is_plain(box, above) for box, above in own)


def is_own(box: Any) -> bool:
    """Whether it is an element's own box, and no line, pseudo-element or anonymous block."""
    if isinstance(box, boxes.MarginBox):
        return True
    is_named = box.element is not None and box.element_tag == box.element.tag
    return (
        is_named
        and hasattr(box.style, "cascaded")
        and not isinstance(box, boxes.LineBox | boxes.TextBox)
    )


def is_plain(box: Any, above: tuple[Any, ...]) -> bool:
    """Whether its width does not depend on what it holds, and that is painted as it stands."""
    for each in (*above, box):
        style = each.style
        if isinstance(each, boxes.TableBox):
            is_steady = style["table_layout"] == "fixed" and style["width"] != "auto"
        elif isinstance(each, boxes.MarginBox):
            is_steady = style["width"] != "auto" and style["height"] == "auto"
        else:
            is_steady = isinstance(each, _STEADY) and each.is_in_normal_flow()
        # Some of a table's properties are moved to the box around it.
        declared = each.get_wrapped_table().style if each.is_table_wrapper else style
        set_here = (key for key in getattr(declared, "cascaded", ()) if not _PLAIN.match(key))
        if not is_steady or any(style[key] != INITIAL_VALUES[key] for key in set_here):
            return False
    return True


def paints(box: Any) -> bool:
    sides = ("top", "right", "bottom", "left")
    return bool(box.background) or any(box.style[f"border_{each}_width"] for each in sides)


def is_open(box: Any) -> bool:
    style = box.style
    sizes = ("margin_top", "margin_bottom", "padding_top", "padding_bottom", "min_height")
    if any(style[key] != "auto" and getattr(style[key], "value", True) for key in sizes):
        return False
    if style["height"] != "auto":
        return False
    if isinstance(box, boxes.TableBox) and (
        style["border_collapse"] == "collapse" or style["border_spacing"][1]
    ):
        return False
    breaks = {style[f"break_{where}"] for where in ("before", "inside", "after")}
    return breaks == {"auto"} and not paints(box)
