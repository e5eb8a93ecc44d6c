"""Several tables as one. The first says who is in the period."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from appraisal.base import limits
from appraisal.base.errors import InputError, Remarks, counted, did_you_mean, quoted, some
from appraisal.base.text import fold, lookalikes, name_key
from appraisal.config.settings import ROW_NUMBER
from appraisal.config.tables import Source
from appraisal.ingest.gathering import Gathered
from appraisal.ingest.known import Known, address_key
from appraisal.ingest.shapes import Shaped, Wanted, key_column, read_rows, shape
from appraisal.ingest.tables.column import Column
from appraisal.ingest.tables.grid import Objects, check_people
from appraisal.ingest.tables.sheet import Sheet
from appraisal.ingest.tables.stacking import stack
from appraisal.maths.table import Flags


@dataclass(frozen=True)
class Joined:
    """Everyone in any table, the first table's people first. Columns are in that order."""

    ids: Objects
    columns: dict[str, Column]
    gathered: dict[str, Gathered]
    absent: dict[str, Flags]  # for each table's name, who is not in it
    unrated: dict[str, Flags]  # by column, whose cell was one of `not_rated`
    headings: list[str]
    read: list[str]  # a sentence on each table
    disputed: Sequence[str] = ()  # the columns on which two tables disagree
    sources: Sequence[tuple[Source, set[str]]] = ()  # with the columns that each has

    def has(self, name: str) -> bool:
        return name in self.columns or name in self.gathered

    def require(self, name: str, remarks: Remarks) -> Column | None:
        if name in self.gathered:
            remarks.problems.append(
                f"{self.gathered[name].column.place}: a person has several values here, and one is "
                f"needed. Use `combine: {{{name}: last}}`, or take it from another table."
            )
        elif name not in self.columns:
            hint = did_you_mean(name, self.headings) or " Add it, or correct the config."
            hint += lookalikes(name)
            files = " or ".join(self.absent)
            remarks.problems.append(f"{files}: there is no column {quoted(name)}.{hint}")
        return self.columns.get(name)

    def values(self, name: str, rows: Flags, remarks: Remarks) -> Column | Gathered | None:
        """Of these people, whether each has one cell or several."""
        found = self.gathered.get(name) or self.require(name, remarks)
        return found.take(rows) if found and not rows.all() else found


@dataclass
class Allowance:
    """Counts the cells that are held, since every period's are in memory at once."""

    cells: int = 0

    def check(self) -> None:
        if self.cells > limits.CELLS_IN_ALL:
            raise InputError(
                f"The tables together have over {limits.CELLS_IN_ALL:,} cells in the columns that "
                "the config names, which is the limit. List fewer periods under `history`."
            )


def join(
    sources: Sequence[Source],
    files: Mapping[str, bytes],
    wanted: Wanted,
    remarks: Remarks,
    allowance: Allowance,
    by_id_alone: bool = False,
) -> Joined:
    """Raises InputError where a table cannot be read at all."""
    read, failures = list[tuple[Source, Sheet]](), list[str]()
    for source in sources:
        allowance.check()
        if by_id_alone and not source.match:
            source = source.model_copy(update={"match": "id"})
        try:
            read.append((source, sheet := read_rows(source, files, wanted, remarks)))
            allowance.cells += len(sheet.rows) * len(sheet.columns)
            allowance.check()
        except InputError as error:
            failures += error.args
    if failures:
        raise InputError(*failures)
    tables: list[Shaped] = []
    for source, sheet in read if by_id_alone else _with_first_stacked(read, wanted, remarks):
        table = shape(source, sheet, wanted, _known(tables, wanted), remarks)
        is_taken = any(table.name == each.name for each in tables)
        tables.append(
            replace(table, name=f"{table.name} ({len(tables) + 1})") if is_taken else table
        )
    joined = _without_unrated(_aligned(tables, wanted, remarks), wanted)
    return replace(joined, sources=[(each, _supplied(each, sheet, wanted)) for each, sheet in read])


def _supplied(source: Source, sheet: Sheet, wanted: Wanted) -> set[str]:
    if source.goals:
        return {source.goals.into}
    return set(wanted.quantities if source.pivot else ()) | set(sheet.columns)


def _known(tables: list[Shaped], wanted: Wanted) -> Known:
    roles = wanted.roles
    emails = [(e.ids, e.columns[roles.email].shown) for e in tables if roles.email in e.columns]
    names = []
    for each in tables:
        if roles.name in each.columns:
            shown = each.columns[roles.name].shown
            if roles.surname in each.columns:
                shown = shown + " " + each.columns[roles.surname].shown
            names.append((each.ids, shown))
    return Known([each.ids for each in tables], emails, names)


def _with_first_stacked(
    read: list[tuple[Source, Sheet]], wanted: Wanted, remarks: Remarks
) -> list[tuple[Source, Sheet]]:
    """A table with the first one's columns and none of its people is more of the same."""
    (first, sheet), rest = read[0], []
    if len(read) == 1 or (key := key_column(first, wanted.roles)) == ROW_NUMBER:
        return read
    shaping = {"id", "match", "combine", "pivot", "goals", "raters"}
    parts, seen = [sheet], set(sheet.columns[key].distinct[1])
    for source, other in read[1:]:
        if (
            source.model_dump(include=shaping) == first.model_dump(include=shaping)
            and other.columns.keys() == sheet.columns.keys()
            and seen.isdisjoint(theirs := other.columns[key].distinct[1])
            and not {_loosely(each) for each in seen} & set(map(_loosely, theirs))
        ):
            parts.append(other)
            seen.update(theirs)
        else:
            rest.append((source, other))
    return [(first, stack(parts, " and ".join(each.name for each in parts), remarks, ())), *rest]


def _aligned(tables: list[Shaped], wanted: Wanted, remarks: Remarks) -> Joined:
    headings = [heading for table in tables for heading in table.headings]
    read, first = [table.summary for table in tables], tables[0]
    if len(tables) == 1:
        nobody = {first.name: np.zeros(len(first.ids), np.bool_)}
        return Joined(first.ids, first.columns, first.gathered, nobody, {}, headings, read)
    everyone = pd.unique(np.concatenate([table.ids for table in tables]))
    check_people(" with ".join(table.name for table in tables), len(everyone))
    index, absent = pd.Index(everyone, dtype=object), {}
    columns, gathered = dict[str, Column](), dict[str, Gathered]()
    disputed: list[str] = []
    for table in tables:
        places, theirs = (
            np.full(len(everyone), -1),
            index.get_indexer(pd.Index(table.ids, dtype=object)),
        )
        places[theirs] = range(len(table.ids))
        absent[table.name] = places < 0
        for name in {*table.columns, *table.gathered} & {*gathered, *columns}:
            if name in gathered or name in table.gathered:
                remarks.problems.append(
                    f"{table.name} has a column {quoted(name)}, and so has an earlier table. "
                    "Rename one of them."
                )
        gathered |= {k: each.moved(theirs, len(everyone)) for k, each in table.gathered.items()}
        for name, column in table.columns.items():
            if name not in columns:
                columns[name] = column.aligned(places)
            elif name != wanted.roles.id:
                known = len(remarks.problems)
                columns[name] = _merged(columns[name], column.aligned(places), remarks)
                disputed += [name] * (len(remarks.problems) > known)
    _report_unmatched(everyone, absent, remarks)
    return Joined(everyone, columns, gathered, absent, {}, headings, read, disputed)


def _merged(first: Column, second: Column, remarks: Remarks) -> Column:
    """A column that two tables have. They must agree on those who are in both."""
    unequal = (first.cells != second.cells) & (first.rows > 0) & (second.rows > 0)
    one, other = first.take(unequal), second.take(unequal)
    ours, theirs = ([each.map(name_key) for each in (c, c.unformatted())] for c in (one, other))
    differs = (ours[0] != theirs[0]) & (ours[1] != theirs[1]) & (theirs[0] != "")
    if "@" in "".join(one.shown[:20].tolist()):
        differs &= one.map(address_key) != other.map(address_key)
    fault = f"not what {first.file} has for the same id"
    other.report(remarks, differs, fault, "Make them agree, or rename the column in one table.")
    if not (lacking := (first.rows == 0) & (second.rows > 0)).any():
        return first
    places = np.arange(len(lacking)) + len(lacking) * lacking
    return Column.stacked([first, second], first.file).take(places)


def _without_unrated(table: Joined, wanted: Wanted) -> Joined:
    if not (words := set(map(fold, wanted.not_rated))):
        return table
    names = {*wanted.quantities, wanted.roles.rating or ""}
    columns, gathered, unrated = dict(table.columns), dict(table.gathered), {}
    for name in names & columns.keys():
        unrated[name] = columns[name].among(words)
        columns[name] = columns[name].blanked(unrated[name])
    for name in names & gathered.keys():
        gathered[name] = gathered[name].without(words)
    return replace(table, columns=columns, gathered=gathered, unrated=unrated)


def _loosely(id: str) -> str:
    return fold(id).lstrip("0")


def _report_unmatched(everyone: Objects, absent: dict[str, Flags], remarks: Remarks) -> None:
    outsiders = next(iter(absent.values()))
    for position, (name, lacking) in enumerate(absent.items()):
        if not (ids := everyone[lacking & ~outsiders if position else lacking].tolist()):
            continue
        outcome = "They get no letter, and each is listed in results.csv."
        remarks.notices.append(
            f"{name} has no row for {counted(len(ids), 'id')}: {some(list(map(quoted, ids)), 20)}. "
            + ("Its columns are blank for them." if position else outcome)
        )
        alike = {_loosely(each): each for each in everyone[outsiders & ~lacking]}
        if position and (outsiders | lacking).all() and (~lacking).any():
            remarks.problems.append(
                f"{name} has none of the first table's people: its ids are like "
                f"{quoted(everyone[~lacking][0])}. Name its id column with `id`, or add "
                "`match: email`."
            )
        if pairs := [
            f"{quoted(alike[key])} for {quoted(each)}"
            for each in ids
            if (key := _loosely(each)) in alike
        ]:
            remarks.problems.append(
                f"{name} has ids that differ from another table's only in leading zeros, case or "
                f"spacing: {some(pairs, 10)}. If they are the same people, write them alike."
            )
