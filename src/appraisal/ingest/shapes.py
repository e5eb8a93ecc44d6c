"""Brings a table of any shape to one row for each person."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from appraisal.base.errors import InputError, Remarks, did_you_mean, quoted, some
from appraisal.base.text import fold, name_key
from appraisal.config.settings import ROW_NUMBER, Columns
from appraisal.config.tables import Pivot, Source
from appraisal.ingest.files import members
from appraisal.ingest.gathering import Combined, Gathered, Rated
from appraisal.ingest.goals import GoalRows
from appraisal.ingest.known import SHARED, Known, address_key
from appraisal.ingest.raters import read_panel
from appraisal.ingest.tables.column import Column
from appraisal.ingest.tables.grid import Objects, check_people
from appraisal.ingest.tables.sheet import Sheet
from appraisal.ingest.tables.stacking import read_stack
from appraisal.ingest.values import NO, identifiers
from appraisal.maths.table import Flags, Ints


@dataclass(frozen=True)
class Wanted:
    """The columns that a period's tables are read for."""

    roles: Columns
    texts: list[str]  # a person has one of each
    quantities: list[str]  # these may be a mean or a sum of several rows
    not_rated: list[str] = field(default_factory=list)  # values that stand for a blank among them
    attainments: list[tuple[str, str, bool]] = field(default_factory=list)  # see `_Rows.paired`
    caps: dict[str, list[str]] = field(default_factory=dict)  # the values for which each applies

    @property
    def all(self) -> list[str]:
        return list(dict.fromkeys([*self.quantities, *self.texts]))


@dataclass(frozen=True)
class Shaped:
    name: str
    ids: Objects
    columns: dict[str, Column]
    gathered: dict[str, Gathered]
    headings: list[str]
    summary: str


def read_rows(
    source: Source, files: Mapping[str, bytes], wanted: Wanted, remarks: Remarks
) -> Sheet:
    """The table as it stands, with its id column and those that its shape names."""
    roles, key = wanted.roles, key_column(source, wanted.roles)
    names = [each for each in (roles.name, roles.surname, roles.email) if each]
    own = [*(source.goals.columns if source.goals else [])]
    own += [source.pivot.name, source.pivot.value] if source.pivot else []
    own += (
        [each for each in (source.raters.by, source.raters.role) if each] if source.raters else []
    )
    keys = [key] * (key != ROW_NUMBER)
    # In a table of raters, a name or an address is the rater's own.
    asked = [*keys, *own, *(wanted.quantities if source.raters else wanted.all)]
    parts = {path: files[path] for path in members(files, source.path)}
    sheet = read_stack(
        parts, source, remarks, list(dict.fromkeys(asked)), keys, names, wanted.quantities
    )
    for name in (name for name in (*keys, *own) if name not in sheet.columns):
        what, setting = ("id column", "`columns.id`") if name == key else ("column", "the config")
        hint = did_you_mean(name, sheet.headings) or f" Correct {setting}, or the header."
        raise InputError(f"{sheet.name}: there is no {what} {quoted(name)}.{hint}")
    return sheet


def key_column(source: Source, roles: Columns) -> str:
    by_email = source.match == "email" and roles.email
    return source.id or (str(roles.email) if by_email else roles.id)


def shape(source: Source, sheet: Sheet, wanted: Wanted, known: Known, remarks: Remarks) -> Shaped:
    key = key_column(source, wanted.roles)
    ids = _ids(source, sheet, key, known, remarks)
    if not source.is_long:
        check_people(sheet.name, len(ids))
        return Shaped(sheet.name, ids, sheet.columns, {}, sheet.headings, sheet.summary)
    owners, people = pd.factorize(ids)
    check_people(sheet.name, len(people))
    rows = _Rows(source, wanted, owners, len(people), remarks)
    columns = {k: each for k, each in sheet.columns.items() if k in wanted.all and k != key}
    headings, summary = sheet.headings, sheet.summary
    gathered: dict[str, Gathered] = {}
    if raters := source.raters:
        asked = {name: columns[name] for name in wanted.quantities if name in columns}
        panel = read_panel(sheet, ids, raters, [key, *asked, raters.role or ""], known, remarks)
        voices = owners[panel.counted], len(people), panel.raters, panel.roles, panel.shares
        for name, column in asked.items():
            gathered[name] = Rated(column.take(panel.counted), *voices, raters.least)
        columns, summary = {}, f"{summary} {panel.said}"
    elif goals := source.goals:
        named = goals.model_dump(exclude={"into", "cap", "actual"}, exclude_none=True)
        others = {role: sheet.columns[name] for role, name in named.items()}
        actual = sheet.columns[goals.actual]
        gathered[goals.into] = GoalRows(actual, owners, len(people), goals, others)
        columns = {k: each for k, each in columns.items() if k not in (*goals.columns, goals.into)}
        headings = [*headings, goals.into]
    found = {name: rows.gather(name, column) for name, column in rows.paired(columns).items()}
    if pivot := source.pivot:
        found = {k: each for k, each in found.items() if k not in (pivot.name, pivot.value)}
        found |= rows.pivoted(sheet, pivot)
        headings = [*headings, *sheet.columns[pivot.name].distinct[1][:200]]
    gathered |= {name: each for name, each in found.items() if isinstance(each, Gathered)}
    single = {name: each for name, each in found.items() if isinstance(each, Column)}
    if key in wanted.all:
        single[key] = sheet.columns[key].aligned(rows.last(np.ones(len(ids), np.bool_)))
    return Shaped(sheet.name, np.asarray(people, object), single, gathered, headings, summary)


def _ids(source: Source, sheet: Sheet, key: str, known: Known, remarks: Remarks) -> Objects:
    """Whose each row is. An address that nobody has stays as the id of someone unknown."""
    if key == ROW_NUMBER:
        return np.array([str(n + 1) for n in range(len(sheet.rows))], object)
    column = sheet.columns[key]
    if not known.ids or not _is_by_email(source, column, known):
        return identifiers(column, remarks, once=not source.is_long)
    if not known.emails:
        raise InputError(
            f"config.yaml: {source.path} is matched by address, so name `columns.email`, and list "
            "the table that has it earlier."
        )
    found = column.map(lambda text: known.by_email.get(address_key(text), address_key(text)))
    column.report(remarks, found == "", "no address", "Fill it in, or delete the row.")
    remedy, fatal = "Give each person an address of their own.", Remarks()
    column.report(fatal, found == SHARED, "the address of several people", remedy)
    fatal.stop_on_problems()
    if not source.is_long:
        twice = pd.Index(found, dtype=object).duplicated(keep=False) & (found != "")
        column.report(remarks, twice, "one address on several rows", "Keep one for each person.")
    return found


def _is_by_email(source: Source, column: Column, known: Known) -> bool:
    """As it says; or else if its ids are known addresses, and none is a known id."""
    if source.match or "@" not in "".join(column.shown[:20].tolist()):
        return source.match == "email"
    texts = column.distinct[1]
    is_address = any(address_key(text) in known.by_email for text in texts)
    return is_address and known.by_id.isdisjoint(texts)


@dataclass(frozen=True)
class _Rows:
    """Several rows of each person."""

    source: Source
    wanted: Wanted
    owners: Ints
    size: int
    remarks: Remarks

    def last(self, among: Flags) -> Ints:
        """Each person's last of these rows, or -1."""
        places = np.full(self.size, -1)
        np.maximum.at(places, self.owners[among], np.flatnonzero(among))
        return places

    def _how(self, name: str) -> str | None:
        combine, is_quantity = self.source.combine, name in self.wanted.quantities
        if isinstance(combine, dict):
            return {fold(each): how for each, how in combine.items()}.get(fold(name))
        return (
            combine
            if combine == "last" or (is_quantity and name not in self.wanted.texts)
            else None
        )

    def paired(self, columns: dict[str, Column]) -> dict[str, Column]:
        """An actual is set against the targets of its own rows, unless its blanks count as 0."""
        columns = dict(columns)
        for actual, target, counts_blanks in self.wanted.attainments:
            if actual in columns and target in columns and self._how(target):
                done, due = columns[actual].filled, columns[target]
                remedy = f"Fill it in. If a person has one target, combine only {quoted(actual)}."
                due.report(self.remarks, done & ~due.filled, "no target for this row", remedy)
                keeps_all = counts_blanks and self._how(target) != "last"
                columns[target] = due if keeps_all else due.blanked(~done)
        return columns

    def gather(self, name: str, column: Column, among: Flags | None = None) -> Column | Gathered:
        """Rows that are not combined must agree, where they are filled in."""
        chosen = np.ones(len(self.owners), np.bool_) if among is None else among
        if (how := self._how(name)) in ("mean", "sum") and name in self.wanted.quantities:
            return Combined(column.take(chosen), self.owners[chosen], self.size, str(how))
        filled = chosen & column.filled
        if when := self.wanted.caps.get(name):  # a cap applies if any row says so
            raised = filled & ~column.among(NO)
            firm = raised & column.among(set(map(fold, when)))
            choices = [self.last(each) for each in (firm, raised, chosen)]
            return column.aligned(np.select([each >= 0 for each in choices], choices, -1))
        places = self.last(filled)
        places = np.where(places < 0, self.last(chosen), places)
        if how != "last":
            keys = column.map(name_key)
            differing = np.zeros(self.size, np.bool_)
            differing[self.owners[filled & (keys != keys[places[self.owners]])]] = True
            ways = "mean, sum or last" if name in self.wanted.quantities else "last"
            remedy = (
                f"Correct the cells; or say which counts, with `combine: {{{name}: …}}` ({ways}) "
                "or `where`."
            )
            wrong = filled & differing[self.owners]
            column.report(self.remarks, wrong, "several values for one person", remedy)
        return column.aligned(places)

    def pivoted(self, sheet: Sheet, pivot: Pivot) -> dict[str, Column | Gathered]:
        names, values = sheet.columns[pivot.name].map(fold), sheet.columns[pivot.value]
        present, found = set(names.tolist()), {}
        for name in (name for name in self.wanted.all if fold(name) in present):
            found[name] = self.gather(name, replace(values, name=name), names == fold(name))
        column, known = sheet.columns[pivot.name], set(map(fold, self.wanted.all))
        unused = [each for each in column.distinct[1][:500] if each and fold(each) not in known]
        for text in unused:
            if hint := did_you_mean(text, found, cutoff=0.85):
                fault, remedy = "a name that the config lacks", f"{hint.strip()} Write them alike."
                column.report(self.remarks, column.shown == text, fault, remedy)
        if unused:
            self.remarks.notices.append(
                f"{column.place}: not used: {some(list(map(quoted, unused)))}."
            )
        return found
