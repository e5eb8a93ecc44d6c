"""A manager's comment as paragraphs, whether it was typed, pasted from Word, or saved as HTML."""

import re
from collections.abc import Mapping

import numpy as np
lazy from lxml import etree

from appraisal.base import limits
from appraisal.base.errors import Remarks
from appraisal.base.text import paragraphs
from appraisal.ingest.tables.column import Column, is_blank
from appraisal.ingest.tables.grid import Objects
from appraisal.ingest.tables.html_text import BLOCKS, is_unread
from appraisal.maths.table import Flags

_RICH = re.compile(r"(?i)\s*<(p|div|ul|ol)(\s[^<>]*)?>")
_NOT_A_TAG = re.compile(r"<(?![/!?]?[\w\[-][^<>]*>)")
_WORD = re.compile(r"[^\s\u0e00-\u0eff\u3000-\u9fff]+")  # Thai and Chinese need no spaces
# Word draws these with the Symbol and Wingdings fonts, and pastes them as private characters.
_SYMBOLS = str.maketrans(
    {"\uf04a": "☺", "\uf04c": "☹", "\uf0e0": "→", "\uf0e8": "→", "\uf0df": "←", "\uf020": " "}
    | {"\uf0fc": "✓", "\uf0fb": "✗", "\uf0fe": "☑", "\uf0fd": "☒"}
    | dict.fromkeys("\uf0b7\uf0a7", "•")
)
_BULLET = re.compile("(?m)^(?:[ \t]*[\uf021-\uf049\uf04d-\uf0fa]|[ \t]*[o·§](?=\t))[ \t]*")


def comments(column: Column, assessed: Flags, remarks: Remarks) -> Objects:
    """Each paragraph is one line."""
    texts = column.map(comment_text)
    for fault, size, limit in (
        ("characters with no space", _longest_word, limits.WORD_LENGTH),
        ("characters", len, limits.COMMENT_LENGTH),
        ("paragraphs", lambda text: text.count("\n") + 1, limits.COMMENT_LINES),
    ):
        over = assessed & (np.fromiter(map(size, texts), np.int64, len(texts)) > limit)
        column.report(remarks, over, f"a comment has over {limit:,} {fault}", "Shorten it.")
    return texts


def _longest_word(text: str) -> int:
    """Breaking a word into lines takes time by the square of its length."""
    return max(map(len, _WORD.findall(text)), default=0) if len(text) > limits.WORD_LENGTH else 0


def comment_text(text: str) -> str:
    if is_blank(text):
        return ""
    if _RICH.match(text):
        parser = etree.HTMLParser(target=_RichText())  # type: ignore[arg-type]
        parser.feed(_NOT_A_TAG.sub("&lt;", text))
        text = str(parser.close())
    if not text.isascii() or "\t" in text:
        text = _BULLET.sub("• ", text).translate(_SYMBOLS)
    return "\n".join(paragraphs(text))


class _RichText:
    """Keeps the words, the paragraphs and the lists."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.unread = [False]  # for each open tag
        self.numbers: list[int | None] = []  # for each open list, its next item's, if it has any
        self.marker = ""  # of an item that has no text yet

    def start(self, tag: str, given: Mapping[str, str]) -> None:
        self.unread.append(self.unread[-1] or is_unread(tag, given))
        self.parts.append("\n" if tag in BLOCKS else " " * (tag in ("td", "th")))
        if tag in ("ul", "ol"):
            first = given.get("start", "")
            self.numbers.append(
                None if tag == "ul" else int(first) if re.fullmatch("[0-9]{1,6}", first) else 1
            )
        elif tag == "li":
            number = self.numbers[-1] if self.numbers else None
            self.marker = "• " if number is None else f"{number}. "
            if number is not None:
                self.numbers[-1] = number + 1

    def end(self, tag: str) -> None:
        self.unread.pop()
        self.parts.append("\n" * (tag in BLOCKS))
        if tag in ("ul", "ol"):
            self.numbers.pop()
        elif tag == "li":
            self.marker = ""

    def data(self, text: str) -> None:
        if not self.unread[-1]:
            if text.strip():
                text, self.marker = self.marker + text, ""
            self.parts.append(text.replace("\r", "").replace("\n", " "))

    def close(self) -> str:
        return "".join(self.parts)
