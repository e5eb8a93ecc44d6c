"""Which column holds the rating, which of its values are grades, and in what order."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from appraisal.base import limits
from appraisal.base.errors import InputError, Remarks
from appraisal.base.text import fold
from appraisal.ingest.values import NO, YES, positions
from appraisal.maths.table import Floats, Ints
from appraisal.wizard import vocabulary
from appraisal.wizard.looks import Look
from appraisal.wizard.vocabulary import usual_order

MOST_LEVELS = 11


@dataclass(frozen=True)
class Rating:
    look: Look
    grades: list[str]  # worst to best
    not_rated: list[str]
    is_sure: bool  # of their order

    @property
    def places(self) -> Ints:
        found = positions(self.look.column, self.grades, Remarks(), "grades")
        return np.nan_to_num(found, nan=-1).astype(np.int64)

    @property
    def merit(self) -> Floats:
        """The places, with NaN for those who have no grade."""
        places = self.places
        return np.where(places < 0, np.nan, places)


def is_grades(look: Look) -> bool:
    """A few words, or a few whole or half numbers. Any other number is a score."""
    if len(look.values) == 1 and re.fullmatch("[A-ES]", look.values[0]):
        return True  # so far, all have the same
    if not look.read:
        return look.is_text and not look.is_prose and 1 < len(look.values) <= limits.GRADES
    distinct = np.unique(look.known)
    return 1 < len(distinct) <= MOST_LEVELS and not (distinct % 0.5).any() and not look.read.unit


def find_rating(looks: list[Look], merit: Floats | None) -> Look | None:
    """By its header; or else by its values. `merit` is how well each person did, if known."""
    looks = [each for each in looks if is_grades(each) and not each.says(vocabulary.NOT_THE_RATING)]
    for pattern in vocabulary.RATINGS:
        if found := [each for each in looks if each.says(pattern)]:
            return found[-1]
    known = "|".join([vocabulary.PROTECTED, *vocabulary.LEFT_OUT.values()])
    worded = [each for each in looks if not each.read and not each.says(known)]
    worded = [each for each in worded if not set(map(fold, each.values)) <= YES | NO]
    for look in reversed(worded):
        letters = len(look.values) > 1 and all(
            re.fullmatch("[A-FS][+-]?", value) for value in look.values
        )
        is_last_of_its_kind = sum(each.values == look.values for each in worded) == 1
        if is_last_of_its_kind and (letters or _explained(look, merit) > 0.6 or _is_numbered(look)):
            return look
    return None


def _is_numbered(look: Look) -> bool:
    return look.mostly(lambda text: re.match(r"\d\W+[^\W\d]", text), 0.6)


def _explained(look: Look, merit: Floats | None) -> float:
    """The share of the merit's variance that the column accounts for."""
    if merit is None or look.filled < 4 * len(look.values):
        return 0.0
    known = pd.Series(merit).where(look.column.filled)
    means = known.groupby(look.column.distinct[0]).transform("mean")
    return float(means.where(known.notna()).var() / known.var()) if known.var() else 0.0


def read_rating(look: Look, merit: Floats | None) -> Rating:
    if not is_grades(look):
        raise InputError(
            f"{look.column.place} cannot be the rating: it has {len(look.values):,} different "
            f"values, and needs from 2 to {limits.GRADES} grades."
        )
    if look.read:
        stray = [each for each in look.values if not re.search(r"\d", each)]
        return Rating(look, [f"{number:.15g}" for number in np.unique(look.known)], stray, True)
    grades = [each for each in look.values if not re.search(vocabulary.NOT_RATED, each.lower())]
    if len(grades) == 1:
        return Rating(look, usual_order(list({*"CBA", *grades})) or grades, [], False)
    if _is_numbered(look):
        grades = sorted(
            (e for e in grades if e[0].isdigit()), key=lambda e: float(re.split(r"\D", e)[0])
        )
        worded = usual_order(bare := [re.sub(r"^\d+\W+", "", each) for each in grades])
        order, is_sure = grades[::-1] if worded == bare[::-1] else grades, True
    elif known := usual_order(grades):
        order, is_sure = known, True
    else:
        order, is_sure = grades, False
        if merit is not None:
            means = pd.Series(merit).groupby(look.column.map(fold)).mean()
            order = sorted(grades, key=lambda each: np.nan_to_num(means.get(fold(each), 0)))
    return Rating(look, order, [each for each in look.values if each not in order], is_sure)
