"""What a column's values show it to be, whatever language its header is in."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from appraisal.base.dates import moments
from appraisal.base.errors import Remarks
from appraisal.base.periods import span
from appraisal.base.quantities import is_quantity
from appraisal.base.text import width
from appraisal.ingest.tables.column import Column, is_blank
from appraisal.ingest.tables.numbers import Numbers, numbers
from appraisal.ingest.values import labels
from appraisal.maths.table import Floats
from appraisal.wizard import vocabulary

_SAMPLE = 200
_A_NAME = re.compile(r"[一-鿿·]{2,5}|[^\W\d_a-z][^\W\d_]*([ ,.'’-]+[^\W\d_]+){1,4}\.?")


@dataclass(frozen=True)
class Look:
    name: str
    column: Column

    def says(self, pattern: str) -> bool:
        """Of its header."""
        return bool(re.search(pattern, vocabulary.words(self.name)))

    @cached_property
    def sample(self) -> list[str]:
        """Its first different values."""
        return [text.strip() for text in self.column.distinct[1][:_SAMPLE] if not is_blank(text)]

    def mostly(self, test: Callable[[str], object], share: float = 0.8) -> bool:
        return sum(bool(test(text)) for text in self.sample) > share * len(self.sample)

    @cached_property
    def values(self) -> list[str]:
        return sorted(value for value in set(labels(self.column)) if not is_blank(value))

    @cached_property
    def filled(self) -> int:
        return int(self.column.filled.sum())

    @cached_property
    def variety(self) -> float:
        """From near 0, where values recur, to 1, where each is there once."""
        return min(len(self.column.distinct[1]) / max(self.filled, 1), 1.0)

    @cached_property
    def read(self) -> Numbers | None:
        """Its numbers, if most cells are. `appraisal check` names those that are not."""
        if self.is_date or not any(map(is_quantity, self.sample)):
            return None
        read = numbers(self.column, Remarks())
        unrated = self.column.map(lambda t: bool(re.search(vocabulary.NOT_RATED, t.lower())), bool)
        return (
            read if (~np.isnan(read.values)).sum() > 0.8 * (self.filled - unrated.sum()) else None
        )

    @property
    def numbers(self) -> Floats:
        assert self.read
        return self.read.values

    @cached_property
    def known(self) -> Floats:
        return self.numbers[~np.isnan(self.numbers)].astype(np.float64)

    @cached_property
    def is_date(self) -> bool:
        """Or a month, or a period."""

        def is_one(text: str) -> bool:
            is_period = (found := span(text[:40])) and found.length < 12 and not is_quantity(text)
            is_month = re.fullmatch(vocabulary.MONTH, text.lower())
            return bool(
                is_period or is_month or (re.search(r"\d\D+\d+\D+\d", text) and moments(text[:40]))
            )

        first = self.sample[:12]
        return sum(map(is_one, first)) > 0.8 * len(first)

    @cached_property
    def is_email(self) -> bool:
        return self.mostly(lambda text: "@" in text and len(text) < 200)

    @cached_property
    def is_names(self) -> bool:
        return not self.is_prose and self.mostly(_A_NAME.fullmatch)

    @cached_property
    def is_prose(self) -> bool:
        return self.mostly(lambda text: width(text) > 35 or re.search("[.!?。！，]$", text), 0.5)

    @property
    def is_text(self) -> bool:
        return bool(self.sample) and not (self.read or self.is_date or self.is_email)

    @cached_property
    def is_counter(self) -> bool:
        """It numbers the rows, at the left of the table."""
        counts = bool(self.read) and len(self.known) > 3 and (np.diff(self.known) == 1).all()
        return bool(counts and self.known[0] <= 1 and self.column.letter in ("A", "B"))

    @cached_property
    def is_code(self) -> bool:
        """Such as an employee's, an account's or a telephone's number: nobody adds these up."""
        form = r"0\d{3,}|\+?\d{9,}|(\+?\d{2,4}[ -]){2,}\d{3,4}|[A-Za-z]{1,6}[-_/ ]?\d[\w/-]*"
        return (
            self.variety > 0.9 and not self.is_date and self.mostly(lambda t: re.fullmatch(form, t))
        )

    @cached_property
    def stated(self) -> tuple[float | None, float | None]:
        """The weight and the full marks that its header gives, as in 业绩(40%) or Quality /10."""
        header = vocabulary.plain(self.name)
        weight = re.search(r"(?<![\d.])(\d{1,3}(?:\.\d+)?) ?%", header)
        full = re.search(
            r"(?i)(?:/|out of |max\.? ?|[满滿]分)(\d{1,3})\b|(\d{1,3}) ?(?:分|pts|points)", header
        )
        return weight and float(weight[1]), full and float(full[1] or full[2])

    @property
    def full_marks(self) -> float | None:
        """As stated; or else the usual ceiling that its values are within."""
        if self.stated[1]:
            return self.stated[1]
        if not self.read or not len(self.known) or self.known.min() < 0:
            return None
        return next((top for top in (5, 10, 20, 100) if self.known.max() <= top), None)


def looks_of(columns: dict[str, Column]) -> list[Look]:
    """A hidden column is never taken for anything."""
    return [Look(name, column) for name, column in columns.items() if not column.hidden]
