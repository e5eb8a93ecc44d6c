"""Prints letters by stacking blocks that WeasyPrint has laid out before.

A letter is a column of blocks: whatever its body holds, with plain lists and tables taken an item
or a row at a time. A block's *frame* is its markup without its *values*, which are its texts and
the widths of its bars. A value has a *slot* if it can be drawn apart from the rest: where a text's
lines go then depends only on their number and heights. Any other value is *fixed*.

WeasyPrint lays out and paints a block once for each frame, fixed values and line heights. That
*shape* is kept with its slots empty. A page is shapes, with this letter's lines and bars on them.

A letter whose blocks bear on each other raises `Unstackable`, and is laid out whole. This package
uses WeasyPrint's private names, and so its version is pinned.
"""

from appraisal.letters.pdf.stacking.blocks import Unstackable
from appraisal.letters.pdf.stacking.pages import Stacker

__all__ = ["Stacker", "Unstackable"]
