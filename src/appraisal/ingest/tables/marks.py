"""Whether `1,200` is over a thousand or under two. No single cell ever decides that."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from appraisal.base.quantities import Quantity, read_quantity
from appraisal.config.tables import Source

SAMPLE = 200  # cells of a column that are asked first
_MONTH = re.compile(r"(0[1-9]|1[0-2])\.(19|20)\d\d")
_RARE = 20  # of numbers rounded to three places, one in ten shows fewer


@dataclass(frozen=True)
class Evidence:
    """What the written numbers of one column say of its decimal mark."""

    votes: Counter[str]  # the cells that can be read with only this mark
    doubts: Counter[str]  # those that differ with the mark, by the one that they hold
    hundreds: bool  # there are whole numbers like 950
    others: int  # the cells that are not numbers
    padded: bool = False  # a doubtful one ends in 0
    uneven: bool = False  # and a sure one has other than three decimals

    @classmethod
    def of(cls, cells: list[str]) -> Evidence:
        counts = Counter(cells)
        return cls.read(counts, counts.values(), map(read_quantity, counts))

    @classmethod
    def read(
        cls, texts: Iterable[str], counts: Iterable[int], quantities: Iterable[Quantity]
    ) -> Evidence:
        votes, doubts, hundreds, others = Counter[str](), Counter[str](), False, 0
        padded = uneven = False
        for text, count, (point, comma, _, _) in zip(texts, counts, quantities, strict=True):
            if (math.isnan(point) and math.isnan(comma)) or _MONTH.fullmatch(text):
                others += count * bool(text)
            elif math.isnan(point) or math.isnan(comma):
                votes["," if math.isnan(point) else "."] += count
                uneven = uneven or not re.search(r"[.,]\d{3}\D*$", text)
            elif point != comma:
                doubts["," if re.search(r"[,，]\d", text) else "."] += count
                padded = padded or bool(re.search(r"0\D*$", text))
            else:
                hundreds = hundreds or 100 <= abs(point) < 1000
        return cls(votes, doubts, hundreds, others, padded, uneven)

    def mark(self, usual: str) -> str | None:
        """The mark that is beyond doubt. The `usual` one needs fewer cells to show it."""
        (mark, votes), (_, against), *_ = [*self.votes.most_common(), ("", 0), ("", 0)]
        needed = self.doubts.total() / (_RARE if mark == usual else 1)
        return mark if votes > max(against, 1) and votes >= needed else None


@dataclass(frozen=True)
class Marks:
    """What a table as a whole says of its decimal mark."""

    source: Source
    separator: str | None
    samples: list[list[str]]  # the first written cells of each column

    @property
    def usual(self) -> str:
        """Spreadsheets separate with semicolons where the comma is the decimal mark."""
        return "," if self.separator == ";" else "."

    @cached_property
    def shown(self) -> str | None:
        """The one mark that the columns of numbers show."""
        found = map(Evidence.of, self.samples)
        numeric = [each for each in found if each.others < each.votes.total()]
        pooled = Evidence(
            sum((each.votes for each in numeric), Counter[str]()),
            sum((each.doubts for each in numeric), Counter[str]()),
            False,
            0,
        )
        own = {each.mark(self.usual) for each in numeric} - {None}
        return None if len(own) > 1 else own.pop() if own else pooled.mark(self.usual)

    def choose(self, column: Evidence) -> str | None:
        """The mark to read a column with, or None where the user must say."""
        if self.source.decimal:
            return self.source.decimal
        if mark := column.mark(self.usual):
            # Whatever writes 12,5 does not write 9,800 for 9,8.
            return None if column.doubts[mark] and column.padded and column.uneven else mark
        if not column.doubts:
            # Each cell can be read in only one way, so a mark can only single out the odd ones.
            lone = next(iter(column.votes), self.usual) if len(column.votes) < 2 else self.usual
            return self.shown or ("." if self.separator == "," else lone)
        mark = self.shown or (
            "." if self.separator in (None, ",") and not column.doubts["."] else None
        )
        # 1.200 looks like thousands beside 950, or between semicolons, whatever other columns do.
        suspect = column.hundreds or mark != self.usual
        return None if mark and column.doubts[mark] and suspect else mark
