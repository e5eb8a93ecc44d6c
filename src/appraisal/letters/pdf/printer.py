"""Prints letters, in whichever languages they are in."""

import unicodedata
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

from appraisal.base import system
from appraisal.base.errors import InputError, Remarks, quoted
from appraisal.letters.markup import Markup
from appraisal.letters.proofs import Proof
from appraisal.letters.style import Style, all_own_css, installed_fonts
lazy from appraisal.letters.pdf.stacking import Stacker, Unstackable
lazy from appraisal.letters.pdf.whole import WholeLayout


class Printer:
    """Stacks a letter from reused blocks where that gives the same pages, or lays it out whole.

    The choice depends on the letter alone, so its bytes never depend on what was printed before.
    """

    def __init__(self, markup: Markup) -> None:
        self.markup, self.remarks, self.printed = markup, Remarks(), 0
        self.slow = Counter[str]()  # why letters were laid out whole
        self.whole, self.stacker = cache(self._whole), cache(self._stacker)

    def _whole(self, style: Style) -> WholeLayout:
        for name in installed_fonts(self.markup.config):
            system.require_font(name)
        return WholeLayout(self.markup.css(style), self.markup.design.files)

    def _stacker(self, style: Style) -> Stacker:
        return Stacker(self.whole(style), all_own_css(self.markup.design, style))

    def pdfs(self, proofs: list[Proof]) -> dict[str, bytes]:
        """By id. Why any is missing is in `remarks`."""
        started = {proof.person.id: self._start(proof) for proof in proofs}
        pdfs = {}
        for employee, finish in started.items():
            with self.remarks.collecting():
                pdfs[employee] = finish()
        self.printed += len(pdfs)
        return pdfs

    def all_of(self, proofs: list[Proof]) -> dict[str, bytes]:
        """Raises why any is missing."""
        pdfs = self.pdfs(proofs)
        self.remarks.stop_on_problems()
        return pdfs

    def _start(self, proof: Proof) -> Callable[[], bytes]:
        """Sets the text, and returns what finishes the PDF."""
        person, style = proof.person, self.markup.style(proof.person)
        try:
            return self.stacker(style).start(proof.html)
        except Unstackable as why:
            self.slow[str(why)] += 1
            return partial(self.document, proof.html, style, person.id)

    def sections(self, html: str, style: Style, manager: str) -> tuple[bytes, list[int]]:
        """An untagged PDF, and the pages that start with an `h1` of the class `brief`."""
        with suppress(Unstackable):
            return self.stacker(style).sections(html)
        pages = (
            self.whole(style)
            .lay_out(html.replace('class="brief"', 'class="brief" style="bookmark-level:1"'))
            .pages
        )
        return self.document(html, style, manager), [n for n, e in enumerate(pages) if e.bookmarks]

    def document(self, html: str, style: Style, employee: str) -> bytes:
        """Any page for this person, laid out whole in the letters' style."""
        pdf, missing = self.whole(style).pdf(html)
        if missing:
            holder = f"The {'pack' if style.is_pack else 'letter'} for {quoted(employee)}"
            raise InputError(*(no_glyph(each, holder) for each in missing))
        return pdf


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
        font = "Noto Color Emoji (fonts-noto-color-emoji) or Symbola (fonts-symbola)"
    else:
        font = "the Noto font for its script (fonts-noto-core, fonts-noto-extra)"
    return (
        f"{holder} holds {character!r} (U+{ord(character):04X}, {name}), "
        f"which no installed font can draw. Install {font}, or change the text."
    )
