"""How a stored cell is shown, and in which unit.

Every kind of workbook states its formats here as ECMA-376 codes (part 1, 18.8.31), so that one
sheet reads alike in all of them.
"""

import operator
import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from appraisal.base.quantities import (
    MINUTES_SECONDS,
    PERCENT,
    THREE_PARTS,
    TWO_PARTS,
    Affix,
    affix,
    write_duration,
)
from appraisal.maths.table import Floats

# The date is marked as the system's own, which each computer may show another way.
GENERAL, DATE, DURATION, BOOLEAN = (
    "General",
    "[$-F800]yyyy-mm-dd",
    "[h]:mm:ss",
    '"TRUE";"TRUE";"FALSE"',
)
EPOCH_1900, EPOCH_1904 = datetime(1899, 12, 30), datetime(1904, 1, 1)

# The codes that a workbook may use without defining them (18.8.30). The currency of 5 to 8 is that
# of whoever opens the file, so none is assumed.
BUILT_IN = {
    1: "0", 2: "0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 48: "##0.0E+0", 49: "@",
    20: "h:mm", 21: "h:mm:ss", 32: "h:mm", 33: "h:mm:ss", 45: "mm:ss", 46: DURATION, 47: "mm:ss.0",
    **dict.fromkeys((3, 5, 6, 37, 38, 41, 42), "#,##0"),
    **dict.fromkeys((4, 7, 8, 39, 40, 43, 44), "#,##0.00"),
    **dict.fromkeys((*range(14, 20), 22, *range(27, 32), 34, 35, 36, *range(50, 59)), DATE),
}  # fmt: skip

_TOKEN = re.compile(
    r'(?s)"(?P<text>[^"]*)"?|\\(?P<escaped>.)|(?P<space>_.)|(?P<fill>\*.)'
    r"|\[\$(?P<currency>[^]-]*)[^]]*\]|\[(?P<condition>[<>=]+ *[-+]?\d*\.?\d+(?:[Ee][-+]?\d+)?)\]"
    r"|\[(?P<elapsed>(?i:h+|m+|s+))\]|(?P<colour>\[[^]]*\])|(?P<general>(?i:general)|G/通用格式)"
    r"|(?P<exponent>[Ee][-+]0+)|(?P<time>(?i:am/pm|a/p|[ydhms]))|(?P<sign>[0#?.,%@;/])|(?P<other>.)"
)
_LITERALS = ("text", "escaped", "currency", "other", "time")
_TESTS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq,
    "<>": operator.ne,
}  # fmt: skip
_LONGEST_CODE = 255  # Excel's own limit
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)


class _Token(NamedTuple):
    kind: str  # a group of _TOKEN, or one of its signs
    text: str


@dataclass(frozen=True)
class Format:
    """`kind` says what is stored: text; a number; nothing, as a formula was never calculated;
    or nothing, as the cell is merged with one to its left."""

    kind: Literal["text", "number", "unsaved", "covered"] = "text"
    code: str = GENERAL
    epoch: datetime = EPOCH_1900

    @classmethod
    def of(cls, kind: Literal["text", "number"], code: str, epoch: datetime = EPOCH_1900) -> Format:
        """Most codes leave text as it is, and all such cells share one format."""
        shapes_it = kind == "number" or ("@" in code and code != "@")
        return cls(kind, code, epoch) if shapes_it else TEXT

    def as_json(self) -> list[str]:
        return [self.kind, self.code, self.epoch.isoformat()]

    @classmethod
    def parse(cls, stored: list[Any]) -> Format:
        return cls(stored[0], stored[1], datetime.fromisoformat(stored[2]))

    @cached_property
    def _sections(self) -> list[Section]:
        parts: list[list[_Token]] = [[]]
        for found in _TOKEN.finditer(self.code[:_LONGEST_CODE] or GENERAL):
            kind = found.lastgroup or ""
            if found[0] == ";":
                parts.append([])
            else:
                parts[-1].append(_Token(found[kind] if kind == "sign" else kind, found[kind]))
        return list(map(Section, parts))

    @cached_property
    def numeric(self) -> list[Section]:
        found = [each for each in self._sections[:3] if "@" not in each.kinds]
        return found or [Section([_Token("general", "")])]

    @cached_property
    def conditional(self) -> bool:
        return any(each.condition for each in self.numeric)

    def section(self, value: float) -> Section:
        """The part of the code that shows this number."""
        sections = self.numeric
        if self.conditional:
            return next((each for each in sections if each.applies(value)), sections[0])
        place = 0 if value > 0 else 1 if value < 0 else 2
        return sections[place if place < len(sections) else 0]

    def show(self, stored: str) -> str:
        if self.kind != "number":
            texts = (each.around(stored) for each in self._sections if "@" in each.kinds)
            return next(texts, stored) if stored else ""
        value = float(stored)
        section = self.section(value)
        if section.is_date or section.duration:
            return section.moment(value, self.epoch)
        figures = section.figures(abs(value))
        # A section that is only for negative numbers shows their sign in its own way.
        general = not re.match("<=? *-|< *0$", section.condition)
        signed = value < 0 and (general if self.conditional else section is self.numeric[0])
        return "-" + figures if signed and re.search("[1-9]", figures) else figures


TEXT, UNSAVED, COVERED = Format(), Format("unsaved"), Format("covered")


def serial(moment: str) -> str:
    """An ISO 8601 date or time as the count of days that a workbook stores."""
    day = moment if "-" in moment[:5] else f"1899-12-30T{moment.removeprefix('T')}"
    return repr((datetime.fromisoformat(day).replace(tzinfo=None) - EPOCH_1900) / timedelta(1))


class Section:
    """One of the parts of a code, between semicolons."""

    def __init__(self, tokens: list[_Token]) -> None:
        self.condition = next((each.text for each in tokens if each.kind == "condition"), "")
        self.tokens = [each for each in tokens if each.kind not in ("condition", "colour", "fill")]
        self.kinds = kinds = [each.kind for each in self.tokens]
        pattern = "".join(kind if len(kind) == 1 else " " for kind in kinds)
        times = "".join(text.lower() for kind, text in tokens if kind in ("time", "elapsed"))
        if re.search(r"#|(?<![.0])0", pattern):  # as in `0 CHF`, where the H is only a letter
            times = ""
        parts = "".join(dict.fromkeys(times))
        self.duration = parts if parts in ("hm", "ms", "hms") or "elapsed" in kinds else ""
        self.is_date = bool(times) and not self.duration
        self.places = [i for i, kind in enumerate(kinds) if kind in ("0", "#", "?")]
        self.has_figures = bool(self.places or "general" in kinds)
        self.point = kinds.index(".") if "." in kinds and self.places else len(kinds)
        self.grouped = bool(re.search("[0#?],+[0#?]", pattern))
        thousands = sum(map(len, re.findall("(?<=[0#?]),+(?![,0#?])", pattern)))
        self.shift = 2 * kinds.count("%") - 3 * thousands

    def applies(self, value: float) -> bool:
        limit = self.condition.lstrip("<>=")
        test = _TESTS.get(self.condition.removesuffix(limit))
        return not test or bool(test(value, float(limit)))

    @cached_property
    def meaning(self) -> tuple[Affix, int]:
        """The unit that is shown, and the power of ten from the stored number to that unit's."""
        marked = "".join(
            "\0" if i in self.places or kind == "general" else text * (kind in (*_LITERALS, "%"))
            for i, (kind, text) in enumerate(self.tokens)
        )
        words = re.findall(r"[^\0\s().+-]+", marked.replace(PERCENT, f" {PERCENT} "))
        known = [each for each in map(affix, words) if each]
        unit = next((each.unit for each in known if each.unit), "")
        power = max((each.power for each in known), default=0)
        if not power:  # thousands that the format only hides are still there
            other = "" if self.shift or self.condition else " ".join(words)
            return Affix(unit or other, 0), 2 * self.kinds.count("%")
        # `0\.0,"万"` and `0"万"0000` only draw between the digits of the whole number.
        drawn = re.search(r"\0[.万萬亿億](\0+)", marked)
        return Affix(unit, power), self.shift + power - (len(drawn[1]) if drawn else 0)

    def span(self, days: Floats) -> tuple[Floats, str]:
        """Durations, with NaN where the format hides whole days or hours of one, and their unit."""
        seconds, parts = (days.clip(-1e9, 1e9) * 86400).round(3), self.duration
        if "elapsed" not in self.kinds:
            most = 86400 if parts[0] == "h" else 3600
            seconds = np.where((seconds >= 0) & (seconds < most), seconds, np.nan)
        amounts = (seconds / 60).round(6) if parts == "hm" else seconds
        return amounts, {"hm": TWO_PARTS, "ms": MINUTES_SECONDS}.get(parts, THREE_PARTS)

    def moment(self, days: float, epoch: datetime) -> str:
        """Dates are in ISO form whatever the format, since 01/02 may mean either of two days."""
        if self.duration:
            wrapped = days % (1 if self.duration[0] == "h" else 1 / 24)
            (amount,), unit = self.span(np.array([days if "elapsed" in self.kinds else wrapped]))
            return write_duration(float(np.nan_to_num(amount)), unit)
        try:
            return str(epoch + timedelta(seconds=round(days * 86400))).removesuffix(" 00:00:00")
        except OverflowError:
            return "########"

    def around(self, text: str) -> str:
        return "".join(
            text if each.kind in ("@", "general") else _literal(each) for each in self.tokens
        )

    def figures(self, value: float) -> str:
        if not self.places:
            return self.around(f"{value:.15G}")
        if "/" in self.kinds and "?" in self.kinds:  # a fraction is given as its decimal
            return f"{value:.15G}"
        before = [i for i in self.places if i < self.point]
        after = self.places[len(before) :]
        if "exponent" in self.kinds:
            return f"{value:.{len(after)}E}"
        exact = Decimal(f"{value:.15g}").scaleb(self.shift)
        rounded = _EXACT.quantize(exact, Decimal(1).scaleb(-len(after)))
        whole, _, fraction = f"{rounded:f}".partition(".")
        least = len("".join(self.kinds[i] for i in before).lstrip("#?"))
        whole = whole.lstrip("0").zfill(least)
        fraction = fraction.rstrip("0").ljust(
            len("".join(self.kinds[i] for i in after).rstrip("#?")), "0"
        )
        shown = list(map(_literal, self.tokens))
        shown.append("")  # where the point would be, if there is none
        for n, digit in enumerate(reversed(whole)):
            i = before[max(len(before) - 1 - n, 0)] if before else self.point
            shown[i] = digit + "," * (self.grouped and n > 0 and not n % 3) + shown[i]
        for i, digit in zip(after, fraction, strict=False):
            shown[i] = digit
        return "".join(shown)


def _literal(token: _Token) -> str:
    if token.kind == "space":
        return " "
    return token.text if token.kind in (*_LITERALS, ".", "%", "/") else ""
