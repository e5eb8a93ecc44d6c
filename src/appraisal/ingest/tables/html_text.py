"""What a reader sees of HTML, in a web page's cell or in a rich-text comment."""

import re
from collections.abc import Mapping

BLOCKS = {"p", "div", "br", "ul", "ol", "li", "tr", "blockquote", *(f"h{n}" for n in range(1, 7))}
_NOT_WORDS = {"script", "style", "head", "s", "del", "strike"}  # struck words would seem to stand
HIDING = re.compile(r"(?i)display\s*:\s*none")


def is_hidden(given: Mapping[str, str]) -> bool:
    return "hidden" in given or bool(HIDING.search(given.get("style", "")))


def is_unread(tag: str, given: Mapping[str, str]) -> bool:
    return tag in _NOT_WORDS or is_hidden(given) or "line-through" in given.get("style", "").lower()
