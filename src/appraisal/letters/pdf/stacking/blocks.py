"""Splits a letter's HTML into blocks, and each block into its frame and its values."""

import re
from collections.abc import Callable, Iterator, Sequence
from html import unescape
from typing import NamedTuple

VALUE = "\0"
HEAD = "<thead"

_BODY = re.compile(r"<body\b[^>]*>")
_END = re.compile(r"</body>\s*</html>\s*")
_COMMENT = re.compile(r"(?s)<!--.*?-->")
_VALUES = re.compile(
    r'(>|="width:(?<= style="width:)|="(?<= title="))'
    r'((?<=>)[ \t\n]*+[^<]+|(?<=:)\d+(?=%")|(?<=")[^"]+)'
)
_ATTRIBUTES = r"""(?:[^<>"']++|"[^"<>]*"|'[^'<>]*')*+"""
# A tag, with its text and its closing tag if that is all it holds; or else one character.
_TOKEN = re.compile(rf"[ \t\n]*+(?:(<(/)?([\w:-]+){_ATTRIBUTES}>)(?(2)|({VALUE}?</\3>)?)|(.))")
_VOID = frozenset({"br", "col", "hr", "img", "input", "wbr"})
_GLOBAL = frozenset({"style", "link", "script", "textarea", "base", "meta", "title"})
_PARTS = {"ul": {"li"}, "table": {"thead", "tbody"}, "thead": {"tr"}, "tbody": {"tr"}}
_SPACE = re.compile(r"[\t\n][ \t\n]*| [ \t\n]+")


class Unstackable(Exception):
    """Says why, to whoever wrote the template."""


class Frame(NamedTuple):
    parents: tuple[str, ...]  # the opening tags of the list or table that it is a part of
    markup: str

    def filled(self, values: Sequence[str]) -> str:
        pieces = zip(self.markup.split(VALUE), (*values, ""), strict=True)
        return "".join((*self.parents, *(piece + value for piece, value in pieces)))


class Place(NamedTuple):
    frame: Frame
    group: int  # shared by the parts of one list or table
    values: slice


def split(html: str) -> tuple[str, str, tuple[str, ...]]:
    """All before the body's content; that content without its values; and those, as HTML."""
    html = _COMMENT.sub("", html)
    body, end = _BODY.search(html), html.rfind("</body>")
    if not body or not _END.fullmatch(html, end) or VALUE in html:
        raise Unstackable("the template has no plain <body> and </body>")
    parts = _VALUES.split(html[body.end() - 1 : end])
    values = tuple(parts[2::3])
    parts[2::3] = VALUE * len(values)
    return html[: body.end()], "".join(parts)[1:], values


def plain_text(html: str) -> str:
    """The text as CSS's `white-space: normal` leaves it."""
    return _SPACE.sub(" ", unescape(html)).strip(" ")


class _Node(NamedTuple):
    name: str  # none for a text
    opening: str
    markup: str  # with the space before it
    children: list[_Node]


def places(skeleton: str, is_open: Callable[[tuple[str, ...]], bool]) -> list[Place]:
    """`is_open` says if the last of some nested tags has no effect but on each of its parts."""

    def parts(node: _Node, parents: tuple[str, ...]) -> list[Frame]:
        """Or none, if it must stay whole."""
        if node.name not in _PARTS:
            return [Frame(parents, node.markup)]
        names, inside = [each.name for each in node.children], (*parents, node.opening)
        is_regular = {*names} <= _PARTS[node.name] and "thead" not in names[1:]
        is_loose = VALUE not in node.opening and "rowspan" not in node.markup
        if not (names and is_regular and is_loose and is_open(inside)):
            return []
        found = [parts(each, inside) for each in node.children]
        return [frame for each in found for frame in each] if all(found) else []

    found, used = [], 0
    for group, node in enumerate(_nodes(_TOKEN.finditer(skeleton), skeleton, 0, "")[0]):
        for frame in parts(node, ()) or [Frame((), node.markup)]:
            found.append(Place(frame, group, slice(used, used := used + frame.markup.count(VALUE))))
    if not found:
        raise Unstackable("the letter is empty")
    return found


def _nodes(
    tokens: Iterator[re.Match[str]], skeleton: str, start: int, parent: str
) -> tuple[list[_Node], int]:
    """Those up to the parent's closing tag, and where that ends."""
    nodes: list[_Node] = []
    for token in tokens:
        tag, is_closing, name, rest, other = token.groups("")
        name, end = name.lower(), token.end()
        if is_closing and name == parent:
            return nodes, end
        if is_closing or (other and other != VALUE):
            break
        if name in _GLOBAL and not (name == "title" and parent == "svg"):
            raise Unstackable(f"the template has <{name}> in its body")
        inside: list[_Node] = []
        if not (other or rest or name in _VOID or tag.endswith("/>")):
            inside, end = _nodes(tokens, skeleton, end, name)
        nodes.append(_Node(name, tag, skeleton[start:end], inside))
        start = end
    else:
        if not parent:
            return nodes, start
    raise Unstackable(f"the template's tags do not pair up, in <{parent or 'body'}>")
