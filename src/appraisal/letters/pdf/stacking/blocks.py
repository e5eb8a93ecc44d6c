"""Splits a letter's HTML into blocks, and refuses markup or style whose blocks could interact."""

import re
from functools import lru_cache
from html import unescape
from typing import NamedTuple

import tinycss2

_DOCUMENT = re.compile(
    r'\s*(<!DOCTYPE html>\s*<html lang="[\w-]+">\s*<head>\s*<meta charset="utf-8">\s*'
    r'<title>[^<]*</title>\s*</head>\s*<body(?: class="tight")?>)'
    r'(?:\s*<div class="footer" title="([^"]*)"></div>)?'
)
_END = re.compile(r"</body>\s*</html>\s*")
_TEXT = re.compile(r"(?<=>)(?=[^<])[ \t\n]*+([^<]+)")
_TAG = re.compile(
    r'<(?:/(\w+)|(div|p|h[123]|ul|li|table|thead|tbody|tr|th|td)(?: class="[\w -]*")?'
    r'(?: scope="(?:row|col)")?(?: style="width:\d+%")?(?: dir="rtl")?'
    r'|img class="\w+" src="[^"]*" alt="[^"]*")>'
)
_SPACE = re.compile(r"[ \t\n]+")
_SPLIT = {"": ("<ul>", '<table class="indicators">'), "table": ("<thead>", "<tbody>")}
_HOLDS = {
    "ul": ("li",),
    "thead": ("tr",),
    "tbody": ("tr",),
    "": ("div", "p", "h1", "h2", "h3", "table"),
}
_LOCAL_PROPERTIES = {
    "color",
    "font-family",
    "font-size",
    "font-weight",
    "font-style",
    "line-height",
}
_SLOT = "\0"


class Unstackable(Exception):
    pass


class Frame(NamedTuple):
    parents: tuple[str, ...]  # the opening tags of the list or table that it is a part of
    pieces: tuple[str, ...]  # the markup around its texts

    def filled(self, texts: tuple[str, ...]) -> str:
        closing = (f"</{_name(tag)}>" for tag in reversed(self.parents))
        inner = (piece + text for piece, text in zip(self.pieces, (*texts, ""), strict=True))
        return "".join((*self.parents, *inner, *closing))


class Block(NamedTuple):
    frame: Frame
    group: int  # shared by the parts of one list or table
    texts: tuple[str, ...]  # as HTML


def split(html: str) -> tuple[str, str, list[Block]]:
    """The document's head, its footer, and its blocks."""
    head, end = _DOCUMENT.match(html), html.rfind("</body>")
    if not head or not _END.fullmatch(html, end) or _SLOT in html:
        raise Unstackable("the head holds more than a title")
    parts = _TEXT.split(html[head.end() - 1 : end])
    texts, blocks, used = parts[1::2], [], 0
    for frame, group in _frames(_SLOT.join(parts[::2])[1:]):
        slots = len(frame.pieces) - 1
        blocks.append(Block(frame, group, tuple(texts[used : used + slots])))
        used += slots
    return head[1], head[2] or "", blocks


def plain_text(html: str) -> str:
    """The text as CSS's `white-space: normal` leaves it."""
    return _SPACE.sub(" ", unescape(html)).strip(" ")


@lru_cache(1024)
def _frames(skeleton: str) -> list[tuple[Frame, int]]:
    frames: list[tuple[Frame, int]] = []
    parents: tuple[str, ...] = ()
    group, depth, markup = 0, 0, ""
    # Runs of tags recur from letter to letter, though whole skeletons seldom do.
    for run in skeleton.split(_SLOT):
        if markup:
            markup += _SLOT
        elif frames or parents or not run:
            raise Unstackable("there is text outside any block")
        for tag, step in _tags(run):
            if not depth and step < 0:
                if not parents or tag != f"</{_name(parents[-1])}>":
                    raise Unstackable(f"{tag} closes nothing")
                parents = parents[:-1]
            elif not depth and tag in _SPLIT.get(_name(parents[-1]) if parents else "", ()):
                group += not parents
                parents = (*parents, tag)
            else:
                markup, depth = markup + tag, depth + step
                if not depth:
                    frames.append((_frame(parents, markup), group))
                    markup = ""
    if markup or parents or not frames:
        raise Unstackable("a tag is left open")
    return frames


@lru_cache(4096)
def _tags(run: str) -> list[tuple[str, int]]:
    """Each tag, and how it changes the depth."""
    if _TAG.sub("", run).strip(" \t\n"):
        raise Unstackable(f"markup that is not known to stack: {run}")
    return [(tag[0], -1 if tag[1] else 1 if tag[2] else 0) for tag in _TAG.finditer(run)]


@lru_cache(4096)
def _frame(parents: tuple[str, ...], markup: str) -> Frame:
    if _name(markup) not in _HOLDS.get(_name(parents[-1]) if parents else "", ()):
        raise Unstackable(f"{_name(markup)} is out of place")
    return Frame(parents, tuple(markup.split(_SLOT)))


@lru_cache(4096)
def _name(tag: str) -> str:
    return re.split("[ >]", tag[1:], maxsplit=1)[0]


def keeps_blocks_apart(css: str) -> bool:
    """Whether a project's own style only sets type and colour, by tag, class and ancestry."""
    for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
        if rule.type != "qualified-rule" or not re.fullmatch(
            r"[\w\s.,>-]+", tinycss2.serialize(rule.prelude)
        ):
            return False
        settings = tinycss2.parse_blocks_contents(
            rule.content, skip_comments=True, skip_whitespace=True
        )
        if any(
            each.type != "declaration" or each.lower_name not in _LOCAL_PROPERTIES
            for each in settings
        ):
            return False
    return True
