"""Chooses how each letter is printed."""

import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from appraisal.errors import InputError, quoted
from appraisal.letters.design import STYLE
from appraisal.letters.markup import Markup
from appraisal.letters.plain import MissingGlyphs, PlainPrinter
from appraisal.letters.stacking import StackingPrinter
from appraisal.letters.stacking.blocks import Unstackable, keeps_blocks_apart
from appraisal.letters.stacking.document import assemble


class Printer:
    """Stacks a letter from reused blocks where that gives the same pages, or lays it out whole.

    The choice depends on the letter alone, so its bytes never depend on what was printed before.
    """

    def __init__(self, markup: Markup, language: str) -> None:
        self.plain = PlainPrinter(markup.css(language), markup.design.files)
        stackable = keeps_blocks_apart(markup.design.text(STYLE) or "")
        self.stacking = StackingPrinter(self.plain) if stackable else None

    def start(self, html: str, employee: str) -> Callable[[], bytes]:
        """Sets the text, and returns what finishes the PDF."""
        with suppress(Unstackable):
            if self.stacking:
                return partial(assemble, *self.stacking.pages(html))
        return partial(print_plainly, self.plain, html, employee)

    def pdf(self, html: str, employee: str) -> bytes:
        return self.start(html, employee)()


def print_plainly(printer: PlainPrinter, html: str, employee: str) -> bytes:
    try:
        return printer.pdf(html)
    except MissingGlyphs as error:
        holder = f"The letter for {quoted(employee)}"
        raise InputError(*(no_glyph(each, holder) for each in error.args[0])) from None


def no_glyph(character: str, holder: str) -> str:
    name = unicodedata.name(character, "unnamed")
    if unicodedata.category(character) == "Co":
        return (
            f"{holder} holds U+{ord(character):04X}, a private character that means something only "
            "in the font that it was pasted from. Delete it, or type it again."
        )
    if name.startswith("CJK"):
        font = "Noto Sans CJK (fonts-noto-cjk), or for rare characters HanaMin (fonts-hanazono)"
    elif unicodedata.category(character) in ("So", "Sk"):
        font = "Symbola (fonts-symbola)"
    else:
        font = "the Noto font for its script (fonts-noto-core, fonts-noto-extra)"
    return (
        f"{holder} holds {character!r} (U+{ord(character):04X}, {name}), "
        f"which no installed font can draw. Install {font}, or change the text."
    )
