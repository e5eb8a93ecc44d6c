"""Works out which table lists the people, how the others join it, and what shape each has."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from appraisal.base import limits
from appraisal.base.periods import span
from appraisal.config.settings import ROW_NUMBER
from appraisal.config.tables import GOALS, Goals, Pivot, Raters
from appraisal.ingest.goals import falls
from appraisal.ingest.known import Known
from appraisal.ingest.raters import RATER, likert_scale, rater_column
from appraisal.ingest.tables.grid import Objects
from appraisal.ingest.tables.sheet import Sheet
from appraisal.wizard import vocabulary
from appraisal.wizard.looks import Look
from appraisal.wizard.recovery import correlation
from appraisal.wizard.roles import own_email, own_name
from appraisal.wizard.survey import Table

_SAMPLE = 5_000


@dataclass
class Layout:
    tables: list[Table]  # the first lists the people
    id: str
    name: str | None
    email: str | None
    texts: list[str] = field(default_factory=list)  # the columns with one value for each person
    quantities: list[str] = field(default_factory=list)  # and those that rows are gathered into
    unused: list[str] = field(default_factory=list)


def lay_out(found: list[Table]) -> Layout:
    first = max(found, key=_merit)
    name, email = own_name(first.looks), own_email(first.looks)
    key = first.key
    if (
        name
        and (not key or key.is_counter)
        and (name.variety <= 0.6 or (len(found) > 1 and not key))
    ):
        key = name
    layout = Layout([first], key.name if key else ROW_NUMBER, _heading(name), _heading(email))
    ids = key.column.tidied() if key else np.array([], object)
    emails, names = ([(ids, each.column.shown)] if each and key else [] for each in (email, name))
    known = Known([ids], emails, names)
    _shape(first, key, Known(), layout)
    for table in (each for each in found if each is not first):
        if table.headings == first.headings and table.people.isdisjoint(first.people):
            theirs = next((each for each in table.looks if key and each.name == key.name), None)
            layout.tables.append(table)
            _shape(table, theirs, Known(), layout)
        elif key and (link := _link(table, known)):
            by_email = link.is_email and not key.is_email
            _set(
                table,
                id=link.name if link.name != key.name else None,
                match="email" if by_email else None,
            )
            layout.tables.append(table)
            _shape(table, link, known, layout)
        else:
            layout.unused.append(table.sheet.name)
    return layout


def _heading(look: Look | None) -> str | None:
    return look.name if look else None


def _merit(table: Table) -> tuple[bool, bool, bool, int, int]:
    """A row for each person; a name; as many people as any."""
    is_single = bool(table.key and table.key.variety > 0.9 and not _has_raters_words(table))
    has_id = bool(table.key and not table.key.is_email)
    return is_single, has_id, bool(own_name(table.looks)), len(table.people), len(table.headings)


def _has_raters_words(table: Table) -> bool:
    return sum(each.is_email for each in table.looks) > 1 and any(
        likert_scale(each.column) for each in table.looks
    )


def _set(table: Table, **settings: Any) -> None:
    table.source = table.source.model_copy(update=settings)


def _link(table: Table, known: Known) -> Look | None:
    """The column that says whom each row is about."""

    def is_known(look: Look) -> bool:
        if look.is_email:
            return look.mostly(known.find, 0.5)
        is_amount = look.read and not (look.is_code or look.says(vocabulary.ROLES["id"]))
        return not is_amount and look.mostly(known.by_id.__contains__, 0.5)

    def doubt(look: Look) -> tuple[bool, ...]:
        # A form's own Email and Name are those of whoever filled it in.
        is_bare = bool(re.fullmatch("e ?mail( address)?", vocabulary.words(look.name)))
        is_other = bool(RATER.search(look.name)) or look.says(vocabulary.SOMEONE_ELSE)
        is_own_id = look.says(vocabulary.ROLES["id"]) and not (is_other or look.is_counter)
        is_about = look.says(vocabulary.REVIEWEE)
        return not is_own_id, not is_about, is_other, look.is_counter, is_bare, look.is_email

    return min(filter(is_known, table.looks), key=doubt, default=None)


def _shape(table: Table, key: Look | None, known: Known, layout: Layout) -> None:
    looks = [each for each in table.looks if each is not key]
    sheet = table.sheet
    while key and key.variety < 0.9 and (choice := _rows_that_count(looks)):
        _set(table, where={**table.source.where, choice[0].name: [choice[1]]})
        rows = choice[0].column.tidied() == choice[1]
        sheet = sheet.take(rows)
        key, *looks = (Look(each.name, each.column.take(rows)) for each in (key, *looks))
    if not key or key.variety >= 0.9:
        layout.texts += [each.name for each in looks]
        return
    owners = key.column.tidied()
    varying = [each for each in looks if _varies(each, owners)]
    steady = [each.name for each in looks if not any(each is one for one in varying)]
    is_panel = any(each.says(vocabulary.ROLES["rater"]) for each in varying) and any(
        likert_scale(each.column) for each in varying
    )
    is_about = bool(known.ids) or key.says(vocabulary.REVIEWEE) or is_panel
    if is_about and _as_raters(table, sheet, key, looks, known, layout):
        return
    layout.texts += steady
    if _as_goals(table, looks, varying, owners, layout) or _as_pivot(
        table, looks, varying, owners, layout
    ):
        return
    amounts = [each for each in varying if each.read and not each.is_counter]
    words = [each.name for each in varying if each.is_text]
    _set(
        table,
        combine={each.name: "mean" for each in amounts} | dict.fromkeys(words, "last") or "last",
    )
    layout.quantities += [each.name for each in amounts]
    layout.texts += words


def _rows_that_count(looks: list[Look]) -> tuple[Look, str] | None:
    """The latest of several periods that are longer than a month; or the manager's own review."""
    for look in (each for each in looks if 1 < len(each.sample) < 50 and not each.read):
        if all((found := span(text)) and found.length > 1 for text in look.sample):
            return look, max(look.sample, key=lambda name: span(name) or ())
        others = [text for text in look.sample if not _is_self(text)]
        is_pair = len(others) == 1 and len(look.sample) == 2
        if is_pair and re.search(vocabulary.SOMEONE_ELSE, vocabulary.words(others[0])):
            return look, others[0]
    return None


def _is_self(text: str) -> bool:
    return bool(re.search(vocabulary.OWN_VIEW, vocabulary.words(text)))


def _varies(look: Look, owners: Objects) -> bool:
    codes = np.where(look.column.filled, look.column.distinct[0], np.nan)
    return bool(pd.Series(codes).groupby(owners).nunique().max() > 1)


def _as_raters(
    table: Table, sheet: Sheet, key: Look, looks: list[Look], known: Known, layout: Layout
) -> bool:
    answers = [each for each in looks if likert_scale(each.column)]
    worded = [each for each in looks if each.is_text]
    roles = [each for each in worded if each.says(vocabulary.RELATIONSHIP)] or [
        each
        for each in worded
        if 1 < len(each.sample) < 8
        and any(map(_is_self, each.sample))
        and all(re.search(vocabulary.A_RATER, vocabulary.words(text)) for text in each.sample)
    ]
    role = next(iter(roles), None)
    first = np.arange(len(key.column.rows)) < _SAMPLE
    about = key.column.take(first).map(lambda text: known.find(text) or text)
    used = [key.name, *(each.name for each in (*answers, *filter(None, [role])))]
    by = rater_column(sheet.take(first), about, used, known)
    if not (by or answers or role):
        return False
    marks = [
        each
        for each in looks
        if each.read
        and each.name != by
        and not (each.is_counter or each.is_code)
        and not each.says(vocabulary.LEFT_OUT["an identifier"])
    ]
    _set(table, raters=Raters(by=by, role=_heading(role)))
    layout.quantities += [each.name for each in (*answers, *marks)]
    return True


def _shares(look: Look, owners: Objects) -> bool:
    """Whether it adds up to a whole for nearly everyone."""
    sums = pd.Series(look.numbers).groupby(owners).sum()
    return bool((np.isclose(sums, 1, atol=0.02) | np.isclose(sums, 100, atol=2)).mean() > 0.8)


def _weights(looks: list[Look], owners: Objects) -> Look | None:
    numeric = (each for each in looks if each.read)
    return next((e for e in numeric if e.says(vocabulary.WEIGHT) or _shares(e, owners)), None)


def _titles(varying: list[Look], owners: Objects) -> list[Look]:
    """Columns of words, none of which is there twice for one person."""
    worded = (each for each in varying if each.is_text and each.filled > 0.9 * len(owners))
    return [
        each
        for each in worded
        if pd.DataFrame({"who": owners, "what": each.column.distinct[0]}).duplicated().mean() < 0.02
    ]


def _as_goals(
    table: Table, looks: list[Look], varying: list[Look], owners: Objects, layout: Layout
) -> bool:
    weight, titles = _weights(looks, owners), _titles(varying, owners)
    amounts = [each for each in looks if each.read and each is not weight and not each.is_counter]
    start = next((each for each in amounts if each.says(vocabulary.START)), None)
    actual = next((each for each in amounts if each.says(vocabulary.ACTUAL)), None)
    others = [each for each in amounts if each is not actual and each is not start]
    target = next((each for each in others if each.says(vocabulary.TARGET)), None)
    if not (actual and target):
        actual, target = _pair_by_size([each for each in amounts if each is not start])
    if not (titles and actual and target):
        return False
    directions = (
        each
        for each in looks
        if each.is_text
        and each not in titles[:1]
        and len(each.sample) < 5
        and all(falls(text) is not None for text in each.sample)
    )
    named = {"title": titles[0], "actual": actual, "target": target, "weight": weight}
    named |= {"direction": next(directions, None), "start": start}
    into = "目标完成率" if re.search("[一-鿿]", titles[0].name) else GOALS
    settings: dict[str, Any] = {role: each.name for role, each in named.items() if each}
    direction = named["direction"]
    if (
        direction
        and (
            direction.column.map(falls).astype(bool) & (actual.numbers <= 0) & (target.numbers > 0)
        ).any()
    ):
        settings["cap"] = "150%"
    _set(table, goals=Goals(into=into, **settings))
    layout.texts = [name for name in layout.texts if name not in settings.values()]
    layout.quantities.append(into)
    return True


def _pair_by_size(amounts: list[Look]) -> tuple[Look | None, Look | None]:
    """An actual keeps near its target across goals of every size. Targets recur more."""
    for one in amounts:
        for other in (each for each in amounts if each.variety < one.variety):
            sizes = [np.log(np.where(e.numbers > 0, e.numbers, np.nan)) for e in (one, other)]
            is_near = np.nanmedian(np.abs(sizes[0] - sizes[1])) < 0.25
            if is_near and np.nanstd(sizes[1]) > 0.5 and correlation(*sizes) > 0.95:
                return one, other
    return None, None


def _as_pivot(
    table: Table, looks: list[Look], varying: list[Look], owners: Objects, layout: Layout
) -> bool:
    titles = [each for each in _titles(varying, owners) if len(each.values) <= limits.INDICATORS]
    weight = _weights(looks, owners)
    marks = [
        each
        for each in varying
        if each.read
        and not (weight and each.name == weight.name)
        and not each.is_counter
        and not each.says(vocabulary.LEFT_OUT["an identifier"])
    ]
    if not (titles and marks):
        return False
    # The mark itself, rather than someone's own view of it, or the mark times its weight.
    value = max(marks, key=lambda each: (not each.says(vocabulary.OWN_VIEW), each.known.mean()))
    names = titles[0].column.tidied()
    _set(table, pivot=Pivot(name=titles[0].name, value=value.name))
    layout.texts = [name for name in layout.texts if not (weight and name == weight.name)]
    layout.texts += [name for name in dict.fromkeys(names.tolist()) if name]
    if weight:
        shares = pd.Series(weight.numbers).groupby(names).median().dropna()
        table.weights = {
            str(k): each * (100 if shares.max() <= 1 else 1) for k, each in shares.items()
        }
    return True
