"""Opens the files that a project starts from, and finds the tables in them that hold people."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from appraisal.base.errors import InputError, Remarks, some
from appraisal.base.project import Project
from appraisal.base.storage import is_litter
from appraisal.base.text import fold
from appraisal.config.tables import Source
from appraisal.ingest.files import matches, members, read_table
from appraisal.ingest.tables.grid import Grid
from appraisal.ingest.tables.opening import open_grids
from appraisal.ingest.tables.questions import Question
from appraisal.ingest.tables.sheet import Sheet, sheet_of, undisturbed
from appraisal.ingest.tables.stacking import read_stack
from appraisal.wizard import vocabulary
from appraisal.wizard.forms import find_form
from appraisal.wizard.looks import Look, looks_of

_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")

Answer = Callable[[Question], str]


@dataclass
class Table:
    source: Source
    sheet: Sheet
    titles: list[str] = field(default_factory=list)  # what stands above its header
    weights: dict[str, float] = field(default_factory=dict)  # that its shape gives
    questions: list[Question] = field(default_factory=list)  # on how it is written, still open

    @cached_property
    def looks(self) -> list[Look]:
        return looks_of(self.sheet.columns)

    @cached_property
    def key(self) -> Look | None:
        """The column that tells its people apart."""
        own = [each for each in self.looks if not each.says(vocabulary.SOMEONE_ELSE)]
        own = [each for each in own if each.sample and each.filled >= 0.9 * len(self.sheet.rows)]
        named = [each for each in own if each.says(vocabulary.ROLES["id"])]
        not_ours = vocabulary.NOT_A_PERSON
        coded = [each for each in own if each.is_code and not each.says(not_ours)]
        mailed = [each for each in own if each.is_email]
        # A counter called ID gives way to the employee's own, in a table of several rows each.
        named.sort(key=lambda each: (each.is_counter, each.says(not_ours)))
        if coded and coded[0].read and coded[0] is not own[0]:
            coded = []  # a long number further right may be anything
        return next(iter(named or coded or mailed), None)

    @cached_property
    def people(self) -> set[str]:
        names = (each for each in self.looks if each.says(vocabulary.ROLES["name"]))
        key = self.key if self.key and not self.key.is_counter else next(names, self.key)
        return set(key.column.distinct[1]) if key else set()

    @property
    def headings(self) -> frozenset[str]:
        return frozenset(map(fold, self.sheet.columns))


@dataclass
class Survey:
    """Without `answer`, questions are left open in the config, where they stop a run."""

    here: Project
    given: Source  # the command's options, for every table
    answer: Answer | None
    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def tables(self, paths: list[str]) -> list[Table]:
        found: list[Table] = []
        pattern = (
            str(Path(paths[0]).with_name(f"*{Path(paths[0]).suffix}")) if len(paths) > 1 else ""
        )
        if (
            pattern
            and set(matches(self.here, pattern)) == set(paths)
            and (forms := self._as_forms(pattern))
        ):
            return [forms]
        for path in paths:
            found += self._in_folder(path) if self.here.file(path).is_dir() else self._in_file(path)
        return found

    def _in_folder(self, folder: str) -> list[Table]:
        names = sorted(os.listdir(self.here.file(folder)))
        paths = [
            str(Path(folder, name))
            for name in names
            if name.lower().endswith(_SUFFIXES) and not is_litter(name) and name[0] != "."
        ]
        if not paths:
            raise InputError(f"{folder} has no CSV file or workbook in it. Name the tables.")
        found = []
        for suffix in dict.fromkeys(Path(path).suffix for path in paths):
            alike = matches(self.here, pattern := str(Path(folder, f"*{suffix}")))
            if len(alike) > 1 and (form := self._as_forms(pattern)):
                found.append(form)
                continue
            tables = [table for path in alike for table in self._in_file(path)]
            is_stack = len(tables) == len(alike) > 1 and _are_one_table(tables)
            found += [self._stacked(tables, path=pattern, sheet=None)] if is_stack else tables
        return found

    def _grids(self, source: Source) -> tuple[Source, list[tuple[str, Grid]], list[Question]]:
        """With the source as its encoding was settled."""
        self._load(source.path)
        every = source.model_copy(update={"sheet": source.sheet or "*"})
        try:
            with undisturbed():
                paths = members(self.files, source.path)
                own = (every.model_copy(update={"path": path}) for path in paths)
                grids = [
                    each for one in own for each in open_grids(self.files[one.path], one, (), ())
                ]
        except Question as question:
            # Any likely encoding will do for telling which column is which.
            chosen = self.answer(question) if self.answer else next(iter(question.answers))
            source, grids, _ = self._grids(source.model_copy(update={question.key: chosen}))
            return source, grids, [question] * (not self.answer)
        return source, [each for each in grids if len(each[1].cells)], []

    def _as_forms(self, path: str, grids: list[tuple[str, Grid]] | None = None) -> Table | None:
        source = self.given.model_copy(update={"path": path})
        if grids is None:
            if any(
                self.here.file(each).stat().st_size > 200_000 for each in matches(self.here, path)
            ):
                return None
            if not path.lower().endswith((".xlsx", ".xlsm", ".xls", ".ods")):
                return None
            grids = self._grids(source)[1]
        if not (form := find_form([grid for _, grid in grids])):
            return None
        source = source.model_copy(update={"sheet": source.sheet or "*", "form": form.cells})
        return Table(source, self._read(source), grids[0][1].shown(0), form.weights)

    def _load(self, path: str) -> None:
        if path not in self.files:
            self.files |= read_table(self.here, path)

    def _read(self, source: Source) -> Sheet:
        self._load(source.path)
        parts = {path: self.files[path] for path in members(self.files, source.path)}
        return read_stack(parts, _of_any_length(source), Remarks(), (), (), ())

    def _stacked(self, tables: list[Table], **changes: str | None) -> Table:
        source = tables[0].source.model_copy(update=changes)
        questions = {each.key: each for table in tables for each in table.questions}
        return Table(source, self._read(source), tables[0].titles, {}, list(questions.values()))

    def _in_file(self, path: str) -> list[Table]:
        source, grids, questions = self._grids(self.given.model_copy(update={"path": path}))
        if form := self._as_forms(path, grids):
            return [form]
        tables = []
        for title, grid in grids:
            own = source.model_copy(update={"sheet": title} if len(grids) > 1 else {})
            table = self._table(own, grid)
            tables.append(replace(table, questions=questions + table.questions))
        if len(tables) < 2:
            return tables
        return list(self._chosen(source, tables))

    def _table(self, source: Source, grid: Grid) -> Table:
        remarks = Remarks()
        untouched = (
            replace(grid, **{k: getattr(grid, k).copy() for k in ("cells", "styles", "numbers")})
            if grid.merges
            else grid
        )
        sheet = sheet_of(untouched, _of_any_length(source), remarks, may_be_empty=True)
        questions = {each.key: each for each in remarks.questions if isinstance(each, Question)}
        if questions and self.answer:
            answers = {key: self.answer(question) for key, question in questions.items()}
            return self._table(source.model_copy(update=answers), grid)
        self.notes += [*remarks.notices, *remarks.problems]
        titles = [text for i in range(min(sheet.header_rows[0] - 1, 5)) for text in grid.shown(i)]
        return Table(source, sheet, titles, {}, list(questions.values()))

    def _chosen(self, source: Source, sheets: list[Table]) -> Iterator[Table]:
        """Of a workbook's sheets, those with people. Some may be parts of one table, or rivals."""
        peopled = [each for each in sheets if len(each.people) > 1]
        everyone = set[str]().union(*(each.people for each in peopled))
        # A sheet of raters has no id of its own, but its columns hold these people's.
        yield from (
            each
            for each in sheets
            if len(each.people) < 2
            and any(e.sample and e.mostly(everyone.__contains__) for e in each.looks)
        )
        left = peopled or [max(sheets, key=lambda each: len(each.sheet.rows) * len(each.headings))]
        while left:
            alike = [
                e
                for e in left
                if 3 * len(e.headings & left[0].headings)
                >= 2 * len(e.headings | left[0].headings) - 1
            ]
            left = [each for each in left if not any(each is one for one in alike)]
            largest, *rest = sorted(alike, key=lambda each: -len(each.people))
            if not rest or (
                len(rest) > 1
                and _are_one_table(rest)
                and largest.people >= set().union(*(e.people for e in rest))
            ):
                yield largest
            elif not _are_one_table(alike):
                options = {str(each.source.sheet): some(each.sheet.headings, 6) for each in alike}
                question = Question(
                    source, "sheet", f"{source.path}: it is not clear which sheet to read", options
                )
                if not self.answer:
                    raise question
                yield alike[list(options).index(self.answer(question))]
            elif len(alike) == len(sheets):
                yield self._stacked(alike, sheet="*")
            else:
                yield from alike


def _of_any_length(source: Source) -> Source:
    """Its shape is not known yet."""
    return source if source.form else source.model_copy(update={"combine": "last"})


def _are_one_table(tables: list[Table]) -> bool:
    """They have the same columns, and different people."""
    everyone = set[str]().union(*(each.people for each in tables))
    is_alike = len({each.headings for each in tables}) == 1
    return is_alike and bool(everyone) and len(everyone) == sum(len(each.people) for each in tables)
