"""Prints letters by stacking blocks that WeasyPrint has laid out before.

A letter is a column of blocks: headings, paragraphs, list items and table rows. A block's
*frame* is its markup without its text. WeasyPrint's line breaker sets each text in its frame's
slot, and where the lines go then depends only on their number and heights. So WeasyPrint lays out
and paints a block once for each frame and line heights, and that *shape* is kept with no text in
it. A page is shapes, with this letter's lines on them.

Anything that this cannot reproduce raises `Unstackable`, and is left to plain WeasyPrint.
"""

from appraisal.letters.pdf.stacking.pages import Stacker

__all__ = ["Stacker"]
