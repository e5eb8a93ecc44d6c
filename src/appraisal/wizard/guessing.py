"""A first guess at a config, from the tables' values and headers."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd

from appraisal.base.errors import InputError, Remarks, counted, some
from appraisal.base.periods import span
from appraisal.base.text import fold
from appraisal.config.settings import Columns
from appraisal.ingest.gathering import Rated
from appraisal.ingest.join import Allowance, Joined, join
from appraisal.ingest.shapes import Wanted
from appraisal.ingest.values import NO
from appraisal.maths.table import Flags, Floats
from appraisal.wizard import scheme, vocabulary
from appraisal.wizard.draft import Draft
from appraisal.wizard.grades import Rating, find_rating, read_rating
from appraisal.wizard.indicators import (
    A_TARGET,
    indicators_of,
    is_lower_better,
    not_rated_words,
    why_not,
)
from appraisal.wizard.looks import Look, looks_of
from appraisal.wizard.recovery import Sum, correlation, cuts_between, roundest
from appraisal.wizard.roles import find_roles
from appraisal.wizard.shaping import Layout


def joined(layout: Layout, files: Mapping[str, bytes]) -> Joined:
    """As a run would read it. What is wrong with its cells is for `check` to say."""
    roles = Columns(id=layout.id, name=layout.name, email=layout.email)
    wanted = Wanted(roles, layout.texts, layout.quantities)
    return join([each.source for each in layout.tables], files, wanted, Remarks(), Allowance())


def guess(
    layout: Layout,
    table: Joined,
    organisation: str,
    chosen: Mapping[str, str] | None = None,
    order: list[str] | None = None,
) -> Draft:
    """`chosen` holds the columns that the user has named for roles, or "" for none, and
    `order` their grades from worst to best.
    """
    draft = _started(layout, table, organisation)
    free = _take_roles(draft, layout, table, chosen or {})
    past = _of_earlier_periods(free) - set((chosen or {}).values())
    draft.left_out |= dict.fromkeys(sorted(past), "of an earlier period")
    free = [each for each in free if each.name not in past]
    weights = {name: weight for each in layout.tables for name, weight in each.weights.items()}
    added = scheme.find_total(free, weights)
    totals = [added[0]] if added else [each for each in free if scheme.is_total(each)]
    merit = totals[-1].numbers if totals else _merit(free)
    name = (chosen or {}).get("rating")
    look = find_rating(free, merit) if name is None else draft.looks.get(name)
    rating = read_rating(look, merit) if look else None
    if rating and order:
        rating = replace(rating, grades=order, is_sure=True)
    if rating and added and correlation(added[0].numbers, rating.merit) < -0.5:
        added = None  # 1 is the best mark, so the total is no score
    if rating:
        draft.columns["rating"], draft.grades = rating.look.name, rating.grades
        totals = [e for e in totals if e is not look and (added or scheme.follows(e, rating))]
        merit = rating.merit
        draft.order_unknown = not rating.is_sure
    else:
        draft.grades, merit = ["C", "B", "A"], totals[-1].numbers if totals else None
    total = totals[-1] if totals else None
    caps = scheme.find_caps([each for each in free if each is not look], rating, total)
    taken = {*caps, *(each.name for each in (look, total) if each)}
    kept = _sort_out(draft, [each for each in free if each.name not in taken], rating)
    targets = [draft.looks[k] for k, why in draft.left_out.items() if why == A_TARGET]
    draft.indicators = indicators_of(kept, targets, merit) | _gathered(table)
    for settings in draft.indicators.values():
        draft.left_out.pop(settings.get("target", ""), None)
    _take_scoring(draft, total, added[1] if added and total is added[0] else None, weights, rating)
    _require_appraisal(draft, table, rating)
    _take_grading(draft, total, rating, caps)
    for name, settings in draft.indicators.items():  # the letter has a column for the weight
        label = re.sub(r"\s*[(（][^()（）]*\d[^()（）]*[)）]$", "", name)
        if label not in (name, "") and name in draft.looks and any(draft.looks[name].stated):
            settings["label"] = label
    unrated = [word for each in (*kept, *totals) for word in not_rated_words(each)]
    draft.scheme["not_rated"] = list(
        dict.fromkeys([*(rating.not_rated if rating else []), *unrated])
    )
    return draft


def _of_earlier_periods(looks: list[Look]) -> set[str]:
    """Such as `2025 Rating`, beside `2026 Rating` or plain `Rating`."""
    dated: dict[str, list[tuple[list[int], str]]] = {}
    when = r"(?<!\d)20\d\d(?!\d)(?:年度?)?|\b[qh][1-4]\b"
    for look in looks:
        said = vocabulary.words(look.name)
        times = [int(re.sub(r"\D", "", each)) for each in re.findall(when, said)]
        ratings = vocabulary.RATINGS[: None if times else 2]  # a bare `Grade` may be a pay grade
        what = "rating" if any(map(look.says, ratings)) else fold(re.sub(when, "", said))
        dated.setdefault(what, []).append((sorted(times, reverse=True) or [9999], look.name))
    return {name for each in dated.values() for time, name in each if time < max(each)[0]}


def _started(layout: Layout, table: Joined, organisation: str) -> Draft:
    looks = {each.name: each for each in looks_of(table.columns)}
    headers = " ".join(table.headings)
    chinese = "zh-Hant" if re.search(vocabulary.TRADITIONAL, headers) else "zh"
    titles = [title for each in layout.tables for title in each.titles]
    named = (re.match(vocabulary.ORGANISATION, title) for title in titles)
    draft = Draft(
        layout.tables,
        next((found[0] for found in named if found), organisation),
        _period(layout, titles),
        chinese if re.search("[一-鿿]", headers) else "en",
        looks,
        {"id": layout.id},
        unused=layout.unused,
    )
    hidden = (k for each in layout.tables for k, one in each.sheet.columns.items() if one.hidden)
    draft.left_out |= dict.fromkeys(hidden, "hidden in the sheet")
    draft.left_out |= dict.fromkeys(table.disputed, "two tables have it, and they differ")
    return draft


def _take_roles(
    draft: Draft, layout: Layout, table: Joined, chosen: Mapping[str, str]
) -> list[Look]:
    """Gives the columns that have none."""
    free = [e for k, e in draft.looks.items() if k != layout.id and k not in draft.left_out]
    open_to_guess = [each for each in free if each.name not in chosen.values()]
    name = next((each for each in open_to_guess if each.name == layout.name), None)
    for role, looks in find_roles(open_to_guess, table.ids, name).items():
        names = [each.name for each in looks]
        draft.columns[role] = names[0] if len(names) == 1 else names
    if layout.id in (layout.name, layout.email):
        draft.columns["name" if layout.id == layout.name else "email"] = layout.id
    draft.columns |= {role: name for role, name in chosen.items() if role != "rating"}
    draft.columns = {role: name for role, name in draft.columns.items() if name}
    used = {
        name
        for each in draft.columns.values()
        for name in ([each] if isinstance(each, str) else each)
    }
    free = [each for each in free if each.name not in used]
    marking = [e for e in free if e.says(vocabulary.LEFT_OUT["attrition"]) and _marks_some(e)]
    draft.leavers = max(marking, key=lambda each: each.is_date, default=None)
    if draft.leavers and draft.leavers.is_date:
        draft.columns["exclude"] = draft.leavers.name
    return [each for each in free if each.name != draft.columns.get("exclude")]


def _marks_some(look: Look) -> bool:
    is_marked = look.column.map(lambda text: fold(text) not in NO, bool) & look.column.filled
    return bool(0 < is_marked.mean() < 0.5)


def _merit(looks: list[Look]) -> Floats | None:
    """With no total, each person's mean rank over what may be indicators."""
    columns = {e.name: e.numbers for e in looks if e.read and not why_not(e)}
    signed = {k: -each if is_lower_better(k, None, None) else each for k, each in columns.items()}
    return pd.DataFrame(signed).rank(pct=True).mean(axis=1).to_numpy() if signed else None


def _sort_out(draft: Draft, looks: list[Look], rating: Rating | None) -> list[Look]:
    """Gives those that may be indicators."""
    kept, factors = [], {}
    has_panel = any(
        each.read and each.says(vocabulary.A_RATER) and not each.says(vocabulary.OWN_VIEW)
        for each in looks
    )
    for look in looks:
        if look.says(vocabulary.PROTECTED) and not look.says(vocabulary.MERIT):
            draft.protected.append(look.name)
        elif rating and look.read and (values := scheme.by_grade(look, rating)):
            factors[look.name] = values
        elif look.says(vocabulary.OWN_VIEW) and not has_panel:
            draft.left_out[look.name] = "the employee's own view"
        elif why := "an outcome of the rating" if scheme.is_total(look) else why_not(look):
            draft.left_out[look.name] = why
        else:
            kept.append(look)
    draft.scheme["by_grade"] = factors
    return kept


def _gathered(table: Joined) -> dict[str, dict[str, object]]:
    found: dict[str, dict[str, object]] = {}
    for name, each in table.gathered.items():
        is_own = isinstance(each, Rated) or name != each.column.name
        if is_own or not why_not(Look(name, each.column)):
            lower = not is_own and is_lower_better(name, None, None)
            found[name] = {"weight": 1, "better": "lower" if lower else "higher"}
    return found


def _take_scoring(
    draft: Draft,
    total: Look | None,
    added: Sum | None,
    weights: dict[str, float],
    rating: Rating | None,
) -> None:
    if total and added:
        unused = [name for name in draft.indicators if name not in added.factors]
        scheme.take_sum(draft, total, added)
        draft.left_out = {k: why for k, why in draft.left_out.items() if k not in added.factors}
        draft.left_out |= {k: f"not a part of {total.name}" for k in unused if k in draft.looks}
        draft.protected = [name for name in draft.protected if name not in added.factors]
        return
    scheme.take_stated_weights(draft, weights)
    if total:
        draft.columns["score"] = total.name
    elif (draft.weights_are_given or not rating) and not scheme.take_as_marks(draft) and not rating:
        draft.scheme["scoring"] = "levels"


def _take_grading(
    draft: Draft, total: Look | None, rating: Rating | None, caps: dict[str, str]
) -> None:
    draft.scheme["caps"] = {
        name: {"when": value, "grade": draft.grades[0], "reason": name}
        for name, value in caps.items()
    }
    if not rating:
        draft.thresholds = scheme.proposed_cuts(scores_of(draft), len(draft.grades) - 1)
    elif total:
        free = scheme.uncapped(draft, caps, len(total.numbers))
        # A few people's grades may follow their totals by chance, and a manager then gave them.
        if total.filled >= 3 * len(draft.grades):
            draft.thresholds = _cuts(total, rating, free)
        draft.cuts_are_found = bool(draft.thresholds)
        draft.order_unknown &= not draft.cuts_are_found


def _cuts(total: Look, rating: Rating, counted: Flags) -> list[float] | None:
    """A grade that nobody has yet, above or below the rest, gets a cut for the user to correct."""
    places = rating.places
    lowest = places[places >= 0].min()
    if not (found := cuts_between(total.numbers, places - lowest, counted)):
        return None
    below = [roundest(0, float(total.known.min())) / 2**n for n in range(lowest)][::-1]
    above = range(1, len(rating.grades) - places.max())
    return [*below, *found, *(float(np.ceil(total.known.max())) + n for n in above)]


def scores_of(draft: Draft) -> Floats | None:
    """Roughly, for proposing cuts."""
    if name := draft.columns.get("score"):
        return draft.looks[name].numbers
    marks = {
        k: each for k, each in draft.indicators.items() if "out_of" in each and k in draft.looks
    }
    if not marks:
        return None
    parts = [100 * draft.looks[k].numbers / each["out_of"] for k, each in marks.items()]
    total: Floats = np.average(parts, axis=0, weights=[each["weight"] for each in marks.values()])
    return total


def _require_appraisal(draft: Draft, table: Joined, rating: Rating | None) -> None:
    pay = [name for name, why in draft.left_out.items() if why == "pay"]
    is_payroll = (
        len(pay) >= max(2, len(draft.indicators)) and not rating and not draft.total_adds_up
    )
    if draft.indicators and not is_payroll:
        return
    names, people = " and ".join(table.absent), counted(len(table.ids), "row")
    if is_payroll:
        seen = f"looks like a payroll: it has {some(pay)}, and no rating"
    elif 2 * sum(not look.sample for look in draft.looks.values()) >= len(draft.looks) > 0:
        seen = f"looks like a blank form: it has {people}, under {some(table.headings)}"
    else:
        why = some([f"{name} ({why})" for name, why in draft.left_out.items()], 12)
        seen = f"has {people}, and no results to judge people on. It has {why or 'no other column'}"
    raise InputError(
        f"{names} {seen}. Nothing was written. Start from a table with each person's results."
    )


def _period(layout: Layout, titles: list[str]) -> str:
    """As the rows, the files or their titles name it; or else the quarter that ended last."""
    sources = [each.source for each in layout.tables]
    paths = [Path(each.path).absolute() for each in sources]
    for text in (
        *(values[0] for each in sources for values in each.where.values()),
        *(each.sheet or "" for each in sources),
        *(path.stem for path in paths),
        *titles,
        *(path.parent.name for path in paths),
    ):
        if found := span(text[:100], among_words=True):
            year, month = divmod(found.end - 1, 12)
            number = month // found.length + 1
            return (
                str(year)
                + {12: "", 6: f"H{number}", 3: f"Q{number}", 1: f"-{number:02}"}[found.length]
            )
    day = date.today() - timedelta(days=75)
    return f"{day.year}Q{(day.month + 2) // 3}"
