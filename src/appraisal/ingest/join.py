"""Several tables as one, joined on id alone."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from appraisal.base import limits
from appraisal.base.errors import InputError, Remarks, counted, did_you_mean, quoted, some
from appraisal.base.text import fold, lookalikes, name_key
from appraisal.config.settings import ROW_NUMBER, Columns, Source
from appraisal.ingest.tables.column import Column
from appraisal.ingest.tables.grid import Objects, check_size
from appraisal.ingest.tables.sheet import Sheet, read_sheet
from appraisal.ingest.values import identifiers
from appraisal.maths.table import Flags


@dataclass(frozen=True)
class Joined:
    """Everyone in any table, the first table's people first. Columns are in that order."""

    ids: Objects
    columns: dict[str, Column]
    absent: dict[str, Flags]  # for each table's name, who is not in it
    headings: list[str]
    read: list[str]  # a sentence on each table

    def require(self, name: str, remarks: Remarks) -> Column | None:
        if name not in self.columns:
            hint = did_you_mean(name, self.headings) or " Add it, or correct the config."
            hint += lookalikes(name)
            files = " or ".join(self.absent)
            remarks.problems.append(f"{files}: there is no column {quoted(name)}.{hint}")
        return self.columns.get(name)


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
    roles: Columns,
    wanted: Collection[str],
    remarks: Remarks,
    allowance: Allowance,
) -> Joined:
    """Raises InputError where a table cannot be read at all."""
    sheets, keys, failures = [], [], list[str]()
    for source in sources:
        allowance.check()
        try:
            sheet, ids = _keyed(source, files[source.path], roles, wanted, remarks)
            allowance.cells += len(ids) * len(sheet.columns)
            allowance.check()
            sheets.append(sheet)
            keys.append(ids)
        except InputError as error:
            failures += error.args
    if failures:
        raise InputError(*failures)
    headings = [heading for sheet in sheets for heading in sheet.headings]
    read = [sheet.summary for sheet in sheets]
    if len(sheets) == 1:
        nobody = {sheets[0].name: np.zeros(len(keys[0]), np.bool_)}
        return Joined(keys[0], sheets[0].columns, nobody, headings, read)
    everyone = pd.unique(np.concatenate(keys))
    check_size(" with ".join(sheet.name for sheet in sheets), len(everyone), 0)
    columns: dict[str, Column] = {}
    absent = {}
    for sheet, ids in zip(sheets, keys, strict=True):
        places = np.full(len(everyone), -1)
        places[pd.Index(everyone, dtype=object).get_indexer(pd.Index(ids, dtype=object))] = range(
            len(ids)
        )
        absent[sheet.name] = places < 0
        for name, column in sheet.columns.items():
            aligned = column.aligned(places)
            if name in columns and name != roles.id:
                _compare(columns[name], aligned, remarks)
            columns.setdefault(name, aligned)
    _report_unmatched(everyone, absent, remarks)
    return Joined(everyone, columns, absent, headings, read)


def _keyed(
    source: Source, data: bytes, roles: Columns, wanted: Collection[str], remarks: Remarks
) -> tuple[Sheet, Objects]:
    key = source.id or roles.id
    names = [each for each in (roles.name, roles.surname, roles.email) if each]
    if key == ROW_NUMBER:
        sheet = read_sheet(data, source, remarks, wanted, names=names)
        return sheet, np.array([str(n + 1) for n in range(len(sheet.rows))], object)
    sheet = read_sheet(data, source, remarks, list(dict.fromkeys([key, *wanted])), [key], names)
    if key not in sheet.columns:
        hint = did_you_mean(key, sheet.headings) or " Correct `columns.id`, or the header."
        raise InputError(f"{sheet.name}: there is no id column {quoted(key)}.{hint}")
    return sheet, identifiers(sheet.columns[key], remarks)


def _compare(first: Column, second: Column, remarks: Remarks) -> None:
    unequal = (first.cells != second.cells) & (first.rows > 0) & (second.rows > 0)
    first, second = first.take(unequal), second.take(unequal)
    ours, theirs = ([each.map(name_key) for each in (c, c.unformatted())] for c in (first, second))
    differs = (ours[0] != theirs[0]) & (ours[1] != theirs[1]) & (theirs[0] != "")
    fault = f"not what {first.file} has for the same id"
    second.report(remarks, differs, fault, "Make them agree, or rename the column in one table.")


def _report_unmatched(everyone: Objects, absent: dict[str, Flags], remarks: Remarks) -> None:
    for name, lacking in absent.items():
        if not lacking.any():
            continue
        ids = everyone[lacking].tolist()
        remarks.notices.append(
            f"{name} has no row for {counted(len(ids), 'id')}: {some(list(map(quoted, ids)), 20)}. "
            "They get no letter, and each is listed in results.csv."
        )
        strays = everyone[~lacking & np.any(list(absent.values()), axis=0)]
        alike = {fold(each).lstrip("0"): each for each in strays}
        pairs = [
            f"{quoted(alike[key])} for {quoted(each)}"
            for each in ids
            if (key := fold(each).lstrip("0")) in alike
        ]
        if pairs:
            remarks.problems.append(
                f"{name} has ids that differ from another table's only in leading zeros, case or "
                f"spacing: {some(pairs, 10)}. If they are the same people, write them alike."
            )
