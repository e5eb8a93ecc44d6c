"""A first guess at a config, from a table's headers and values."""

import re
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import PurePath

import numpy as np

from appraisal.base import limits
from appraisal.base.errors import InputError, Remarks, some
from appraisal.config.settings import ROW_NUMBER, Source
from appraisal.ingest.tables.column import Column, is_blank
from appraisal.ingest.tables.numbers import numbers
from appraisal.ingest.tables.questions import Question
from appraisal.ingest.tables.sheet import Sheet
from appraisal.ingest.values import labels
from appraisal.maths.discretise import equal_frequency
from appraisal.maths.table import Floats
from appraisal.wizard import vocabulary
from appraisal.wizard.vocabulary import usual_order, words

_MOST_LEVELS = 10
_SAMPLE = 2_000  # rows that suffice to tell numbers from words


@dataclass
class Candidate:
    """A possible indicator: numbers, or else `levels` from worst to best."""

    lower_is_better: bool = False
    levels: list[str] | None = None


@dataclass
class Draft:
    source: Source
    organisation: str
    period: str
    language: str
    columns: dict[str, str] = field(default_factory=dict)
    grades: list[str] = field(default_factory=list)
    rating_cuts: list[float] | None = None
    indicators: dict[str, Candidate] = field(default_factory=dict)
    protected: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # with the reason
    confirmed: bool = False
    questions: list[Question] = field(default_factory=list)  # on the table, and still open

    @property
    def order_unknown(self) -> bool:
        return not usual_order(self.grades) and bool(re.search(r"[^\d.-]", "".join(self.grades)))


def guess(sheet: Sheet, source: Source, organisation: str, rating: str | None = None) -> Draft:
    rating = rating or guess_rating(sheet)
    headers = " ".join(sheet.columns)
    chinese = "zh-Hant" if re.search(vocabulary.TRADITIONAL, headers) else "zh"
    language = chinese if re.search("[一-鿿]", headers) else "en"
    draft = Draft(source, organisation, _period(source), language, {"id": ROW_NUMBER})
    free = {name: each for name, each in sheet.columns.items() if not each.hidden or name == rating}
    draft.left_out = {name: "hidden in the sheet" for name in sheet.columns if name not in free}
    if rating is None:
        raise InputError(
            f"{sheet.name}: no column looks like a rating, among {some(sheet.headings, 20)}. Name "
            "the column of managers' grades `Rating`, and try again."
        )
    draft.grades, draft.rating_cuts = _grades(free.pop(rating))
    for role, pattern in vocabulary.ROLES.items():
        if name := next((name for name in free if re.search(pattern, words(name))), None):
            draft.columns[role] = name
            del free[name]
    draft.columns["rating"] = rating
    _find_split_name(draft, free)
    for name, column in free.items():
        _place(draft, name, column)
    return draft


def _find_split_name(draft: Draft, free: dict[str, Column]) -> None:
    parts = [
        [name for name in free if re.search(each, words(name))] for each in vocabulary.NAME_PARTS
    ]
    if "name" not in draft.columns and all(parts):
        for role, (name, *_) in zip(("name", "surname"), parts, strict=True):
            draft.columns[role] = name
            del free[name]


def guess_rating(sheet: Sheet) -> str | None:
    """By its header; else the last column, if it has few values and is nothing else known."""
    shown = {name: each for name, each in sheet.columns.items() if not each.hidden}
    for pattern in vocabulary.RATINGS:
        if found := [name for name in shown if re.search(pattern, words(name))]:
            return found[-1]
    known = "|".join(
        [vocabulary.PROTECTED, *vocabulary.ROLES.values(), *vocabulary.LEFT_OUT.values()]
    )
    for name, column in reversed(shown.items()):
        if not re.search(known, words(name)) and 2 <= len(_values(column)) <= _MOST_LEVELS:
            return name
    return None


def _grades(column: Column) -> tuple[list[str], list[float] | None]:
    values, read = _values(column), _numbers(column)
    if read is not None and len(distinct := np.unique(read).tolist()) > 1:
        if len(distinct) <= _MOST_LEVELS and "%" not in "".join(values):
            return [f"{number:g}" for number in distinct], None
        cuts = equal_frequency(read, 3)
        return list("CBA"[-len(cuts) - 1 :]), cuts
    if not 2 <= len(values) <= limits.LEVELS:
        raise InputError(
            f"{column.place} is taken for the rating, "
            f"but has {len(values):,} different values. "
            f"It needs from 2 to {limits.LEVELS}, or numbers. Rate more people first."
        )
    return usual_order(values) or values, None


def _place(draft: Draft, name: str, column: Column) -> None:
    said = words(name)
    lower = bool(
        re.search(vocabulary.LOWER_IS_BETTER, said) and not re.search(vocabulary.AVOIDED, said)
    )
    reason = next((why for why, each in vocabulary.LEFT_OUT.items() if re.search(each, said)), None)
    if re.search(vocabulary.PROTECTED, said):
        draft.protected.append(name)
    elif reason:
        draft.left_out[name] = reason
    elif sum(not is_blank(text) for text in column.distinct[1][:50]) < 2:
        draft.left_out[name] = "the same for everyone"
    elif len(draft.indicators) == limits.INDICATORS:
        draft.left_out[name] = f"past the limit of {limits.INDICATORS} indicators"
    elif _numbers(column.take(np.arange(len(column.cells))[:_SAMPLE])) is not None:
        draft.indicators[name] = Candidate(lower)
    elif len(values := _values(column)) > _MOST_LEVELS:
        draft.left_out[name] = "free text"
    elif len(values) > 1 and (order := usual_order(values)):
        # `Complaints: low` is good, but `Cost control: poor` is not.
        amounts = not any(
            re.search("poor|good|excellent|差|良|[优優]|^[a-f][+-]?$", v.lower()) for v in order
        )
        draft.indicators[name] = Candidate(levels=order[::-1] if lower and amounts else order)
    else:
        draft.left_out[name] = f"words in no known order: {', '.join(values)}"


def _values(column: Column) -> list[str]:
    return sorted(value for value in set(labels(column)) if not is_blank(value))


def _numbers(column: Column) -> Floats | None:
    """The column's numbers, if most cells are. `appraisal check` names those that are not."""
    values = numbers(column, Remarks()).values
    values = values[~np.isnan(values)]
    return values if len(values) > 0.8 * (~column.map(is_blank, bool)).sum() else None


def _period(source: Source) -> str:
    """As the file or the sheet is named, or else the quarter that ended last."""
    name = f"{PurePath(source.path).stem} {source.sheet}"
    if found := re.search(r"(?i)(20\d\d)[-_ ]?([QH][1-4])", name):
        return found[1] + found[2].upper()
    day = date.today() - timedelta(days=75)
    return f"{day.year}Q{(day.month + 2) // 3}"
