"""Text as people save and type it."""

import re
import unicodedata
from itertools import islice

from appraisal.errors import InputError

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "cp950", "cp1252")
_FOREIGN_WORD = re.compile(rb"[\x80-\xff][\x40-\xff]*")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]"
)
_LINE_BREAK = re.compile("\r\n|[\r\x0b\x0c\x85\u2028\u2029]")


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """A file's text. The detector sees only the non-ASCII words, which the rest would drown out."""
    if encoding is None and not data.isascii():
        import chardet

        words = b" ".join(word[0] for word in islice(_FOREIGN_WORD.finditer(data), 5000))
        encoding = chardet.detect(words, include_encodings=_ENCODINGS)["encoding"]
    try:
        return data.decode(encoding or "utf-8").removeprefix("\ufeff")
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{name}, line {line}: this is not {encoding or 'UTF-8'} text. Save the file as UTF-8, "
            "or state its `encoding` in the config."
        ) from None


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
