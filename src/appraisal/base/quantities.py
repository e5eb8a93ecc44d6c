"""The one grammar of numbers as people write them, and the one list of their units."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

lazy from babel import numbers

from appraisal.base.text import tidy

PERCENT = "%"
# A duration is counted in its last part, so 3:05 is 185 whether that is minutes or seconds.
TWO_PARTS, MINUTES_SECONDS, THREE_PARTS = DURATIONS = ("0:00", "mm:ss", "0:00:00")
SECONDS_IN = {"h": 3600, "min": 60, "分": 60, "s": 1}
TALLIES = (
    "次",
    "起",
    "件",
    "个",
    "笔",
    "单",
    "项",
    "户",
    "台",
    "家",
    "条",
    "篇",
    "人",
    "人次",
    "天",
)
LEADING_SIGNS = "$€£¥₹₩"  # letters put these before the amount, and other units after it

# Each unit, and then its other spellings. Every currency sign and ISO 4217 code is known as well.
_CURRENCIES = (
    "€ EUR euro euros 欧元 歐元", "£ GBP 英镑 英鎊", "$ USD US$ 美元", "HK$ HKD 港元 港币 港幣",
    "NT$ TWD 新台币 新臺幣", "元 CNY RMB CN¥ 人民币 圆 圓", "円 JPY 日元", "₩ KRW 원", "₹ INR Rs",
    "₽ RUB руб", "₺ TRY TL", "CHF Fr SFr", "zł PLN", "Kč CZK", "Ft HUF", "lei RON", "kr", "RM MYR",
    "Rp IDR",
)  # fmt: skip
_MEASURES = (
    PERCENT, "h hr hrs hour hours 小时 小時 时 時", "min mins minute minutes 分钟 分鐘",
    "s sec secs second seconds 秒", "天 d day days", "分", "个 個", "笔 筆", "单 單", "项 項",
    "户 戶", "条 條", *TALLIES,
)  # fmt: skip
_UNITS = {name: each.split()[0] for each in (*_CURRENCIES, *_MEASURES) for name in each.split()}
_MULTIPLES = {
    "百万": 6, "百萬": 6, "千万": 7, "千萬": 7, "万": 4, "萬": 4, "亿": 8, "億": 8, "千": 3,
    "Mio": 6, "M": 6, "k": 3, "K": 3,
}  # fmt: skip

_WORDS = r"[^\d.,() +-]+\.?(?: [^\d.,() +-]+\.?)?"
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?P<before>{_WORDS})?? ?(?P<late_sign>-)?"
    r"(?P<digits>[0-9.,][0-9.,' ’]*?)(?:[eE](?P<power>[-+]?[0-9]{1,3}))?"
    rf" ?(?P<after>{_WORDS})?(?(open)\))(?P<trailing>-)?"
)
_DIGITS = [
    re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?:[{group}' ’]\d{{2,3}})*[{group}' ’]\d{{3}})(?:[{mark}](\d*))?"
    )
    for mark, group in (".,", ",.")
]
_WHOLE_AMOUNT = re.compile(r"(?<=[0-9])([.,])[-–—]{1,2}")  # 980.- is no negative number
_CLOCK = re.compile(r"(-?)([0-9]{1,6}):([0-5][0-9])(?::([0-5][0-9]))?(?:[.,]([0-9]+))?")
_SPELT_OUT = re.compile(r"([0-9]+) ?([^\W\d]+) ?")


class Affix(NamedTuple):
    unit: str
    power: int  # of ten: 4 for 万


class Quantity(NamedTuple):
    """A text's value under each decimal mark, or NaN where it cannot be read so."""

    point: float
    comma: float
    unit: str = ""
    power: int = 0  # which the values include


NO_QUANTITY = Quantity(math.nan, math.nan)


def read_quantity(text: str) -> Quantity:
    written, text = text[:1000], tidy(unicodedata.normalize("NFKC", text[:1000]))
    text = _WHOLE_AMOUNT.sub(r"\g<1>00", text.replace("−", "-").removeprefix("'"))
    # A footnote's ¹ or ① would become a digit.
    if len(text) >= 50 or (not written.isascii() and "No" in map(unicodedata.category, written)):
        return NO_QUANTITY
    if not (parts := _NUMBER.fullmatch(text)):
        return _duration(text)
    # Without a currency, m may as well be minutes or metres.
    millions = parts["before"] and parts["after"] == "m"
    before, after = affix(parts["before"] or ""), affix("M" if millions else parts["after"] or "")
    if not before or not after or before.power or (before.unit and after.unit):
        return NO_QUANTITY
    if before.unit not in ("", PERCENT) and not is_currency(before.unit):
        return NO_QUANTITY
    signs = [parts[name] for name in ("open", "sign", "late_sign", "trailing") if parts[name]]
    if len(signs) > 1:
        return NO_QUANTITY
    sign, power = "-" * (signs not in ([], ["+"])), int(parts["power"] or 0) + after.power
    values = []
    for pattern in _DIGITS:
        digits = pattern.fullmatch(parts["digits"])
        if digits and (digits[1] or digits[2]):
            whole = "".join(filter(str.isdigit, digits[1]))
            values.append(float(f"{sign}{whole}.{digits[2] or 0}e{power}"))
        else:
            values.append(math.nan)
    return Quantity(values[0], values[1], before.unit or after.unit, after.power)


def is_quantity(text: str) -> bool:
    return not all(map(math.isnan, read_quantity(text)[:2]))


def _duration(text: str) -> Quantity:
    """Such as 3:05, 0:03:05, 3m 5s or 3分5秒."""
    if clock := _CLOCK.fullmatch(text):
        sign, first, second, third, fraction = clock.groups()
        whole = int(first) * 60 + int(second)
        whole = whole * 60 + int(third) if third else whole
        value = float(f"{sign}{whole}.{fraction or 0}")
        return Quantity(value, value, THREE_PARTS if third else TWO_PARTS)
    parts = _SPELT_OUT.findall(text)
    sizes = [SECONDS_IN.get("min" if word == "m" else _UNITS.get(word, ""), 0) for _, word in parts]
    if len(parts) < 2 or _SPELT_OUT.sub("", text) or sizes != sorted(set(sizes) - {0})[::-1]:
        return NO_QUANTITY
    value = float(sum(int(count) * size for (count, _), size in zip(parts, sizes, strict=True)))
    return Quantity(value, value, THREE_PARTS)


def write_duration(value: float, unit: str) -> str:
    whole, _, fraction = f"{abs(value):.9f}".rstrip("0").partition(".")
    rest, last = divmod(int(whole), 60)
    first = f"{rest}" if unit != THREE_PARTS else f"{rest // 60}:{rest % 60:02}"
    return f"{'-' * (value < 0)}{first}:{last:02}{'.' * bool(fraction)}{fraction}"


@lru_cache(1024)
def affix(text: str) -> Affix | None:
    """What the words beside a number mean, if they are known."""
    text = unicodedata.normalize("NFKC", text).replace(".", "").replace(" ", "")
    for multiple, power in {"": 0, **_MULTIPLES}.items():
        unit = text.removeprefix(multiple)
        if text.startswith(multiple) and (not unit or unit in _UNITS or is_currency(unit)):
            return Affix(_UNITS.get(unit, unit), power)
    return None


@lru_cache(1024)
def is_currency(unit: str) -> bool:
    if re.fullmatch(r"[A-Z]{0,3}\W", unit):
        return unicodedata.category(unit[-1]) == "Sc"
    if any(unit in each.split() for each in _CURRENCIES):
        return True
    return bool(re.fullmatch("[A-Z]{3}", unit)) and numbers.is_currency(unit)


def comparable(one: str, other: str) -> bool:
    """A figure may go without its currency or tally, but that would change a share or a time."""
    return one == other or not ((one and other) or {one, other} & {PERCENT, *DURATIONS})


def unit_words(unit: str) -> str:
    if unit in DURATIONS:
        return f"times like {unit}"
    return {"": "plain numbers", PERCENT: "percentages"}.get(unit, f"amounts in {unit}")


def level_numbers(levels: Sequence[str]) -> list[float]:
    """The numbers that the levels are, if they rise; or else their places, from 1."""
    own = [read_quantity(level).point for level in levels]
    return (
        own
        if all(low < high for low, high in pairwise(own))
        else [float(n) for n in range(1, len(levels) + 1)]
    )
