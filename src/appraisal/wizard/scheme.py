"""The sheet's own scheme: its total and how that adds up, its caps, and where its grades start."""

from typing import Any

import numpy as np
import pandas as pd

from appraisal.base.text import fold
from appraisal.ingest.values import NO, YES
from appraisal.maths.table import Flags, Floats
from appraisal.wizard import vocabulary
from appraisal.wizard.draft import Draft
from appraisal.wizard.grades import Rating, is_grades
from appraisal.wizard.looks import Look
from appraisal.wizard.recovery import Sum, correlation, cuts_between, roundest, weighted_sum

_MOST_TRIED = 40  # columns, as the total and as its parts
_MOST_MARKS = 1_000  # larger numbers that add up are money
_ADJUSTMENT = f"{vocabulary.BONUS}|{vocabulary.DEDUCTION}"


def is_total(look: Look) -> bool:
    is_rating = any(map(look.says, vocabulary.RATINGS)) and not is_grades(look)
    is_named = look.says(vocabulary.TOTAL) or is_rating
    return bool(look.read) and is_named and not look.says(vocabulary.NOT_THE_RATING)


def find_total(looks: list[Look], weights: dict[str, float]) -> tuple[Look, Sum] | None:
    """A column that is a weighted sum of others. `weights` are those that a table states."""
    not_marks = "|".join([vocabulary.LEFT_OUT["pay"], vocabulary.RANK, vocabulary.FACTOR])
    numeric = [each for each in looks if each.read and not (each.is_counter or each.is_code)]
    numeric = [e for e in numeric if e.says(vocabulary.MERIT) or not e.says(not_marks)]
    numeric = [each for each in numeric if np.abs(each.known).max() <= _MOST_MARKS][:_MOST_TRIED]
    for total in sorted(numeric, key=is_total)[::-1]:
        others = {each.name: each for each in numeric if each is not total}
        stated = {k: weights.get(k) or each.stated[0] for k, each in others.items()}
        if found := _as_stated(total, others, {k: w for k, w in stated.items() if w}):
            return total, found
        before = [each.name for each in numeric[: [e.name for e in numeric].index(total.name)]]
        for names in dict.fromkeys([tuple(before), *[tuple(others)] * is_total(total)]):
            found = weighted_sum(total.numbers, {name: others[name].numbers for name in names})
            # Any two counts may happen to add up to a third, such as orders and their two kinds.
            if found and (is_total(total) or any(0 < each < 1 for each in found.factors.values())):
                return total, found
    return None


def _as_stated(total: Look, others: dict[str, Look], weights: dict[str, float]) -> Sum | None:
    """This needs no more rows than one."""
    factors = {name: weight / sum(weights.values()) for name, weight in weights.items()}
    for look in (each for each in others.values() if each.says(_ADJUSTMENT)):
        factors[look.name] = -1.0 if look.says(vocabulary.DEDUCTION) else 1.0
    ours = sum(np.nan_to_num(others[name].numbers) * factor for name, factor in factors.items())
    agrees = np.abs(ours - total.numbers) < 0.051
    return (
        Sum(factors, set(factors))
        if len(weights) > 1 and agrees[~np.isnan(total.numbers)].mean() > 0.9
        else None
    )


def take_sum(draft: Draft, total: Look, found: Sum) -> None:
    """Weights are shares of the full marks, so that any ceiling gives the sheet's own total."""
    looks = {name: draft.looks[name] for name in found.factors}
    is_weighted = any(0 < factor < 1 for factor in found.factors.values())
    adjustments = {
        name: "subtract" if factor < 0 or (looks[name].known <= 0).all() else "add"
        for name, factor in found.factors.items()
        if factor < 0 or (factor == 1 and (is_weighted or looks[name].says(_ADJUSTMENT)))
    }
    full = {
        name: look.stated[1]
        or (look.full_marks if is_weighted else None)
        or (100 if is_weighted else float(5 * np.ceil(look.known.max() / 5)))
        for name, look in looks.items()
        if name not in adjustments
    }
    has_total = ~np.isnan(total.numbers)
    whole = sum(found.factors[name] * top for name, top in full.items())
    draft.indicators = {
        name: {"weight": round(100 * found.factors[name] * top / whole, 8), "out_of": top}
        for name, top in full.items()
    }
    for name in (name for name in full if np.isnan(looks[name].numbers[has_total]).any()):
        draft.indicators[name]["blank"] = 0 if name in found.blank_is_zero else "reweight"
    draft.scheme |= {"scoring": "marks", "adjustments": adjustments}
    draft.scheme["score_out_of"] = None if np.isclose(whole, 100) else round(whole, 9)
    draft.columns["score"], draft.total_adds_up, draft.weights_are_given = total.name, True, True


def take_stated_weights(draft: Draft, weights: dict[str, float]) -> None:
    """From the headers, or from a table's own column of weights."""
    looks = {name: draft.looks[name] for name in draft.indicators if name in draft.looks}
    stated = {k: weights.get(k) or e.stated[0] or e.stated[1] for k, e in looks.items()}
    if sum(map(bool, stated.values())) < 2:
        return
    draft.weights_are_given = True
    for name in list(draft.indicators):
        if stated.get(name):
            draft.indicators[name]["weight"] = stated[name]
        elif name in looks and not looks[name].says(_ADJUSTMENT):
            draft.left_out[name] = "it has no weight, where others have"
            del draft.indicators[name]


def take_as_marks(draft: Draft) -> bool:
    """If every indicator is a mark, an attainment or an adjustment."""
    marks: dict[str, dict[str, Any]] = {}
    adjustments = {}
    for name, settings in draft.indicators.items():
        looks = [draft.looks.get(each) for each in settings.get("raters", [name])]
        if not all(look and look.read for look in looks):
            return False
        first, tops = (
            draft.looks[next(iter(settings.get("raters", [name])))],
            [e.full_marks for e in looks if e],
        )
        if first.says(_ADJUSTMENT):
            adjustments[name] = "subtract" if first.says(vocabulary.DEDUCTION) else "add"
            continue
        if settings.get("better") == "lower" or not ("target" in settings or all(tops)):
            return False
        marks[name] = {k: each for k, each in settings.items() if k != "better"}
        if "target" not in settings:
            marks[name]["out_of"] = max(filter(None, tops))
        columns = [*looks, draft.looks.get(settings.get("target", ""))]
        if any(np.isnan(look.numbers).any() for look in columns if look):
            marks[name]["blank"] = "reweight"
    if marks:
        draft.indicators = marks
        draft.scheme |= {"scoring": "marks", "adjustments": adjustments}
    return bool(marks)


def find_caps(looks: list[Look], rating: Rating | None, total: Look | None) -> dict[str, str]:
    """By column, the value that sets the lowest grade: as it is headed, or as the grades show."""
    found = {}
    for look in (each for each in looks if len(each.sample) <= 2):
        raised = [each for each in look.values if fold(each) not in NO]
        if look.says(vocabulary.CAP):
            yes = [each for each in raised if fold(each) in YES]
            found[look.name] = (yes or raised or ["是" if "否" in look.name else "yes"])[0]
        elif rating and total and not look.read:
            everyone = np.ones(len(total.numbers), np.bool_)
            for value in raised if not cuts_between(total.numbers, rating.places, everyone) else ():
                hit = look.column.tidied() == value
                if not rating.places[hit].any() and cuts_between(
                    total.numbers, rating.places, ~hit
                ):
                    found[look.name] = value
    return found


def uncapped(draft: Draft, caps: dict[str, str], size: int) -> Flags:
    hit = [draft.looks[name].column.tidied() == value for name, value in caps.items()]
    free: Flags = ~np.any([np.zeros(size, np.bool_), *hit], axis=0)
    return free


def by_grade(look: Look, rating: Rating) -> dict[str, float] | None:
    """Its value for each grade, if it has one for each, such as a factor for pay."""
    places = rating.places
    values = pd.Series(look.numbers[places >= 0]).groupby(places[places >= 0])
    if (values.nunique() != 1).any() or len(values) < len(rating.grades) or len(look.sample) < 2:
        return None
    each = values.first()
    is_factor = look.filled >= 30 and bool((each % 1).any()) and each.is_monotonic_increasing
    is_named = look.says(vocabulary.FACTOR)
    return dict(zip(rating.grades, each.tolist(), strict=True)) if is_named or is_factor else None


def follows(total: Look, rating: Rating) -> bool:
    return correlation(total.numbers, rating.merit) > 0.5


def proposed_cuts(scores: Floats | None, count: int) -> list[float]:
    """Round scores that share people out among the grades, for the user to put right."""
    known = np.unique(scores[~np.isnan(scores)]) if scores is not None else np.array([])
    if len(known) <= count:
        return [float(round(cut)) for cut in np.linspace(40, 80, count)]
    edges = np.quantile(known, np.linspace(0.1, 0.9, 2 * count + 1))
    middles = range(0, 2 * count, 2)
    return [
        roundest(float(edges[n] + edges[n + 1]) / 2, float(edges[n + 1] + edges[n + 2]) / 2)
        for n in middles
    ]
