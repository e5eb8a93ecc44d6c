"""Bytes as text. chardet ranks the encodings, and a close call is the user's to make."""

import codecs
import re
from contextlib import suppress

lazy import chardet

from appraisal.base.errors import InputError, quoted

_LIKELY = 0.5  # of the best reading's confidence
_MOST_SHOWN = 5
_RARE = 15  # one cell in so many may look misspelt, and be right
_CHINESE = ("gb", "big5", "cp950")
_WESTERN_MISREAD = r"ń[aeiou]|ă[eo]|ćo\b|ŕ\b|ř[dgjlmnrst]|Ĺ|[a-z][įų][a-z]"  # Núńez, Joăo
# Hardly a name is spelt like this, and one in the wrong encoding mostly is: £ukasz, Yýlmaz, J黵gen.
_MISSPELT = re.compile(
    r"[\x80-\x9f─-▟\ue000-\uf8ffƒ†‡ˆ‰‹]|[a-z][¹³¼¾¿¯‚‘¡¢¤]|[£¯¼][a-zœ]{2}"  # signs among letters
    r"|[a-zà-ÿ][À-ÖØ-ÞŸŽŠŒ]|[а-я][А-Я]|[a-z][^\W\x00-\u036f\u1e00-\u1eff][a-z]"  # cases or scripts
    r"|[가-힣][一-鿿]|[一-鿿][가-힣]"
    r"|[þðÞÝ]|ý[a-z]|ñ[b-df-hj-np-tv-z]|õ[^e]|œ(?!u)|i[æê]|[aeiou]è\b|È[a-z]|Ø[áí]"  # not Western
    f"|{_WESTERN_MISREAD}"
)
_SPELT_IN_UTF_8 = re.compile("[A-Za-z][À-ž’]|[À-ž][a-z]|[一-鿿]{2}|[а-я]{4}")
_CELL = re.compile(rb"(?<![^,;\t\r\n])[^,;\t\r\n\x80-\xff]*+[\x80-\xff][^,;\t\r\n]*")


class Undecided(InputError):
    """`readings` has one cell as each likely encoding would have it."""

    def __init__(self, place: str, readings: dict[str, str], sound: list[str]) -> None:
        self.situation = f"{place}: it is not clear how this text is encoded"
        self.usual = next((each for each in sound if each.startswith(("cp1252", *_CHINESE))), None)
        self.readings = {name: f"it reads {quoted(text)}" for name, text in readings.items()}
        listing = " or ".join(f"{quoted(text)} ({name})" for name, text in readings.items())
        super().__init__(f"{self.situation}: {listing}. Save the file as UTF-8.")


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    encoding = encoding or (
        "utf-8" if data.isascii() and b"\0" not in data else _chosen(data, name)
    )
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        raise InputError(
            f"{_place(data, name, getattr(error, 'start', 0))}: this is not {encoding} text. Save "
            "the file as UTF-8, or state its `encoding` in the config."
        ) from None


def decode_own(data: bytes, name: str) -> str:
    """For the config and the templates, which have nowhere to state an encoding.

    A close call goes to a Western or Chinese reading, as their authors see each word in a letter.
    """
    try:
        return decode(data, name)
    except Undecided as doubt:
        if not doubt.usual:
            raise
        return decode(data, name, doubt.usual)


def _chosen(data: bytes, name: str) -> str:
    # chardet weighs only the start of what it is given, which must not be all ASCII.
    first = _CELL.search(data)
    rest = data[first.start() :] if first and first.start() > 1000 and b"\0" not in data else data
    ranked = chardet.detect_all(
        rest, max_bytes=len(rest), ignore_threshold=True, prefer_superset=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
    )  # fmt: skip
    least = _LIKELY * ranked[0]["confidence"]
    likely = [
        codecs.lookup(each["encoding"]).name
        for each in ranked
        if each["encoding"] and each["confidence"] >= least
    ]
    if not likely:
        raise InputError(f"{name} is not a table or any other text. Save it as UTF-8, or as xlsx.")
    return likely[0] if likely[0].startswith("utf") or not first else _settled(data, name, likely)


def _settled(data: bytes, name: str, likely: list[str]) -> str:
    """The only likely reading; or a Western or Chinese one, as usual, if it is spelt like names."""
    cells = {cell[0]: cell.start() for cell in _CELL.finditer(data)}
    _refuse_mixture(data, name, cells)
    readings: dict[str, str] = {}  # each different text, and the encoding that gives it
    if re.search(_WESTERN_MISREAD, b"\n".join(cells).decode(likely[0], "replace")):
        likely = [*likely, "cp1252"]
    for encoding in likely:
        with suppress(UnicodeError):
            text = b"\n".join(cells).decode(encoding)
            if encoding == "cp1252" or (text not in readings and len(readings) < _MOST_SHOWN):
                readings[text] = encoding
    faults = {encoding: len(_MISSPELT.findall(text)) for text, encoding in readings.items()}
    fewest = min([len(cells) // _RARE, *faults.values()])
    sound = [encoding for encoding in faults if faults[encoding] == fewest]
    only = len(sound) == 1 and (len(readings) == 1 or sound[0].startswith(_CHINESE))
    if only or sound[:1] == ["cp1252"]:
        return sound[0]
    if not sound:  # perhaps it is from an old Mac or from DOS
        shown = [*readings.values(), "cp1252", "mac-roman", "cp850"]
    else:
        shown = list(readings.values())
    cell = max(cells, key=lambda each: len({each.decode(e, "replace") for e in shown}))
    raise Undecided(
        _place(data, name, cells[cell]),
        {each: cell.decode(each, "replace") for each in shown},
        sound,
    )


def _refuse_mixture(data: bytes, name: str, cells: dict[bytes, int]) -> None:
    """Rows that were pasted from two exports have no one encoding, so no setting reads them."""
    texts = {cell.decode(errors="replace"): start for cell, start in cells.items()}
    whole = [text for text in texts if "\ufffd" not in text and _SPELT_IN_UTF_8.search(text)]
    broken = [text for text in texts if "\ufffd" in text]
    if whole and broken:
        raise InputError(
            f"{_place(data, name, texts[broken[0]])}: the file mixes two encodings. As UTF-8, "
            f"{quoted(whole[0])} is right and {quoted(broken[0])} is not. Export it again in one "
            "go, or open it as UTF-8 and type such cells again."
        )


def _place(data: bytes, name: str, offset: int) -> str:
    return f"{name}, line {len((data[:offset] + b'.').splitlines())}"
