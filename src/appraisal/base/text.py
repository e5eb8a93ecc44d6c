"""Text as people save and type it."""

import re
import unicodedata
from functools import lru_cache

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_LINE_BREAK = re.compile("\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
_NEEDLESS_SPACE = re.compile(r"(?<![a-z\xdf-\u2000]) | (?![a-z\xdf-\u2000])")
_LOOKALIKES = {
    "\xa0": ("a no-break space", "a space"),
    "\u3000": ("a full-width space", "a space"),
    "\u202f": ("a narrow no-break space", "a space"),
    "\u200b": ("an invisible zero-width space", "a space"),
    "，": ("a full-width comma (，)", "a comma"),
    "、": ("a full-width list comma (、)", "a comma"),
    "：": ("a full-width colon (：)", "a colon"),
    **{each: (f"a full-width bracket ({each})", "a bracket") for each in "［］【】｛｝"},
    **{each: (f"a curly quotation mark ({each})", "a quotation mark") for each in "“”‘"},
    **{each: (f"a long dash ({each})", "a hyphen") for each in "–—－"},
}


def tidy(text: str) -> str:
    """One line, composed, with single spaces and no control characters."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", _LINE_BREAK.sub(" ", text))
    elif text.isascii() and "  " not in text:
        return text.strip()
    return " ".join(unicodedata.normalize("NFC", text).split())


def paragraphs(text: str) -> list[str]:
    return [line for line in map(tidy, _LINE_BREAK.sub("\n", text).split("\n")) if line]


def width(text: str) -> int:
    """In letters, of which a Chinese character takes two."""
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def fold(text: str) -> str:
    """What is left of a header or a value when case, width and spacing are ignored."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold().replace(" ", "").replace("_", "")


@lru_cache(4096)
def name_key(text: str) -> str:
    """What is left of a name when case and width are ignored. Lin An and Li Nan stay apart."""
    spaced = " ".join(unicodedata.normalize("NFKC", text).replace("_", " ").split())
    return _NEEDLESS_SPACE.sub("", tidy(spaced).casefold())


@lru_cache(4096)
def plain(value: str) -> str | int:
    """Whole numbers become JSON numbers, where that loses nothing."""
    return int(value) if re.fullmatch(r"0|-?[1-9][0-9]{0,8}", value) else value


def direction(text: str) -> str:
    """As HTML names it. A paragraph goes the way of its first letter."""
    kinds = () if text.isascii() else map(unicodedata.bidirectional, text)
    return "ltr" if next((k for k in kinds if k in ("L", "R", "AL")), "L") == "L" else "rtl"


def lookalikes(text: str) -> str:
    """A sentence on a character that only looks like YAML's own, or nothing."""
    for character, (name, meant) in _LOOKALIKES.items():
        if character in text:
            return f" It holds {name}. If that is meant as {meant}, type the plain one."
    return ""
