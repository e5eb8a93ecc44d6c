"""Which rows of a table are its records, and which are totals, notes or headings.

A label alone does not tell: `SUM` may be an id, and `Average` a level. So a row is judged by what
else it holds too, and where that leaves a doubt the user is asked.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from appraisal.base.quantities import is_quantity, read_quantity
from appraisal.base.text import fold
from appraisal.config.tables import Source
from appraisal.ingest.tables import captions
from appraisal.ingest.tables.column import is_blank
from appraisal.ingest.tables.grid import Grid
from appraisal.ingest.tables.header import Header
from appraisal.maths.table import Flags, Floats

RECORD, BLANK, SUMMARY, NOTE, DOUBTFUL = "", "blank", "totals", "a footnote", "doubtful"

_EDGE = 5  # totals and full marks stand in the first or last rows
_SAMPLE = 200


@dataclass(frozen=True)
class Layout:
    used: list[int]  # the columns that will be read
    key: int | None  # the one that identifies a record
    names: list[int]  # any that name it


class Records:
    def __init__(self, grid: Grid, header: Header, layout: Layout, source: Source) -> None:
        self.grid, self.header, self.layout = grid, header, layout
        self.rows = range(header.last_row + 1, len(grid.cells))
        first = next((j for j, name in enumerate(header.names) if name), 0)
        self.lead = next(j for j in (layout.key, *layout.names, first) if j is not None)
        self.banners = {m.top for m in grid.merges if m.left <= self.lead < m.right - 1}
        self.told = dict.fromkeys(source.keep_rows, RECORD)
        self.told |= dict.fromkeys(source.skip_rows, SUMMARY)
        self._found_levels: dict[int, set[str]] = {}

    def verdicts(self) -> dict[int, str]:
        """What each row is, for all that are not plainly records."""
        found = {i: self._verdict(i) for i in self._candidates()}
        for i in reversed(self.rows):
            if found.get(i, RECORD) == RECORD:
                if not self._is_note(i):
                    break
                found[i] = NOTE
        rest = [i for i in self.rows if found.get(i, RECORD) == RECORD]
        for i in {*rest[:1], *rest[-1:]}:
            if self._is_unlabelled_summary(i):
                found[i] = DOUBTFUL
        return {i: verdict for i, verdict in found.items() if verdict != RECORD}

    def label(self, i: int) -> str:
        texts = self.grid.shown(i)
        return texts[self.lead] or next(filter(None, texts), "")

    def _candidates(self) -> list[int]:
        """A quick look, so that the rest is done for few rows."""
        if not self.rows:
            return []
        heading, start = self.header.short_names[self.lead], self.rows.start
        leads = self.grid.cells[start:, self.lead].tolist()
        odd = self._numbered
        found = [
            i
            for i, cell in enumerate(leads, start)
            if self.told
            or cell == heading
            or (
                not cell[-1:].isdigit()
                and (odd or len(cell.strip()) < 2 or captions.HINT.search(cell.lower()))
            )
        ]
        return sorted({*found, *self.rows[:_EDGE], *self.rows[-2 * _EDGE :]})

    def _verdict(self, i: int) -> str:
        if not self.grid.cells[i].any():
            return BLANK
        key, used, names = self.layout.key, self.layout.used, self.layout.names
        texts = self.grid.shown(i)
        first = self.lead if texts[self.lead] else next((j for j, t in enumerate(texts) if t), 0)
        if not any(texts if key is None else [texts[j] for j in used]):
            return BLANK
        if (told := self.told.get(texts[first])) is not None:
            return told
        if fold(texts[self.lead]) == fold(self.header.short_names[self.lead]) and all(
            fold(text) in ("", fold(name))
            for text, name in zip(texts, self.header.short_names, strict=True)
        ):
            return BLANK
        if captions.SIGN_OFF.fullmatch(texts[first]) and not self._has_figures(i):
            return NOTE
        for j in (first, *names):
            if (sure := bool(captions.SURELY.fullmatch(texts[j]))) or captions.PERHAPS.fullmatch(
                texts[j]
            ):
                return self._labelled(i, j, texts, sure)
        if i in self.banners and sum(map(bool, texts)) == 1:
            return NOTE
        unlike_an_id = (
            self._numbered and texts[self.lead] and not re.search(r"\d", texts[self.lead])
        )
        nobody = not any(texts[j] for j in names) and not self._in_words(texts, self.lead)
        return DOUBTFUL if unlike_an_id and nobody and self._has_figures(i) else RECORD

    def _labelled(self, i: int, j: int, texts: list[str], sure: bool) -> str:
        """For a row whose cell in column `j` is what a total might be called."""
        key, names, label = self.layout.key, self.layout.names, texts[j]
        at_edge = min(i - self.rows.start, self._end - i) < _EDGE
        in_words, one_word = self._in_words(texts, j), re.fullmatch("[A-Za-z]+", label)
        may_be_a_name = label.lower() in ("max", "min")
        if key is not None and key != j and not is_blank(texts[key]):  # it has an id
            suspect = (sure and not in_words) or (not may_be_a_name and self._adds_up(i, label))
            return DOUBTFUL if suspect else RECORD
        if any(texts[k] != label and captions.is_name(texts[k]) for k in names):  # it has a name
            if sure and self._adds_up(i, label):
                return SUMMARY
            return DOUBTFUL if sure and not in_words else RECORD
        lacks = any(not texts[k] for k in self._always_filled)
        adds_up = (sure or at_edge or lacks) and self._adds_up(i, label)
        if key is None and j not in names:  # it may be a level of any column
            if fold(label) in self._levels(j):
                return SUMMARY if sure and adds_up else RECORD
            any_word = any(texts[k] for k in self._worded if k != j)
            if any_word and (one_word or not adds_up):
                return RECORD
        elif j == self.lead and may_be_a_name and not self._numbered:
            return DOUBTFUL if adds_up and not in_words else RECORD
        elif in_words and j == self.lead and (one_word or not adds_up):
            return DOUBTFUL if sure or (adds_up and not (key == j and label.isupper())) else RECORD
        if sure or adds_up or key not in (None, j) or (lacks and at_edge and j not in names):
            return SUMMARY
        return DOUBTFUL if self._numbered or (at_edge and j in names) else RECORD

    @cached_property
    def _end(self) -> int:
        return next((i for i in reversed(self.rows) if self.grid.cells[i].any()), 0)

    @cached_property
    def _sample(self) -> list[list[str]]:
        """Some rows that are surely records."""
        rows = map(self.grid.shown, self.rows[:_SAMPLE])
        return [
            row for row in rows if sum(map(bool, row)) > 1 and not captions.is_label(row[self.lead])
        ]

    @cached_property
    def _always_filled(self) -> list[int]:
        rows = self._sample
        return [
            j for j in self.layout.used if 10 * sum(bool(r[j]) for r in rows) >= 8 * len(rows) > 0
        ]

    @cached_property
    def _worded(self) -> list[int]:
        """The columns in which a record has a word, where a total has nothing to say."""
        return [
            j
            for j in self._always_filled
            if 2 * sum(is_quantity(row[j]) for row in self._sample[:20]) < len(self._sample[:20])
        ]

    def _in_words(self, texts: list[str], but: int) -> bool:
        others = [texts[j] for j in self._worded if j not in (but, self.layout.key)]
        return bool(others) and not any(is_blank(each) or each[-1] in ":：" for each in others)

    @cached_property
    def _numbered(self) -> bool:
        """Whether the ids have digits in them, so that a word stands out."""
        ids = [row[self.lead] for row in self._sample]
        digits = sum(any(map(str.isdigit, each)) for each in ids)
        return self.layout.key is not None and 10 * digits >= 6 * len(ids) > 0

    def _levels(self, j: int) -> set[str]:
        """The labels that recur in a column, in rows that lack nothing."""
        if j not in self._found_levels:
            cells = self.grid.cells[self.rows.start :]
            whole = cells[cells[:, self._always_filled].astype(np.bool_).all(axis=1), j]
            texts, counts = np.unique(whole.astype("U100"), return_counts=True)
            self._found_levels[j] = set(map(fold, texts[counts > 1].tolist()))
        return self._found_levels[j]

    def _has_figures(self, i: int) -> bool:
        texts = self.grid.shown(i)
        return any(is_quantity(texts[j]) for j in self.layout.used)

    def _is_note(self, i: int) -> bool:
        """For a row at the foot of the table."""
        texts, label = self.grid.shown(i), self.label(i)
        if len(self.header.names) < 2 or label in self.told:
            return False
        if re.search("[:：]", label) and not any(":" in row[self.lead] for row in self._sample[:1]):
            return not self._has_figures(i) and not self._in_words(texts, self.lead)
        no_id = self._numbered and label == texts[self.lead] and not re.search(r"\d", label)
        return sum(map(bool, texts)) == 1 and (no_id or bool(captions.SENTENCE.search(label)))

    def _is_unlabelled_summary(self, i: int) -> bool:
        texts = self.grid.shown(i)
        label, key = texts[self.lead], self.layout.key
        if label in self.told or not captions.is_name(label) or self._in_words(texts, self.lead):
            return False
        lacks = key is None and any(not texts[j] for j in self._worded)
        uneven = (
            key is None
            and len(self._figures) > 1
            and any(c[i - self.rows.start] % 1 for c in self._figures)
        )
        return bool(lacks or uneven) and self._adds_up(i, "")

    @cached_property
    def _figures(self) -> list[Floats]:
        """A few of the columns of numbers."""
        grid, start = self.grid, self.rows.start
        columns = [j for j in self._always_filled if j not in (*self._worded, self.lead)][:4]
        figures = []
        for j in columns:
            values, cells = grid.numbers[start:, j].copy(), grid.cells[start:, j]
            written = np.isnan(values) & cells.astype(np.bool_)
            read = {text: np.fmin(*read_quantity(text)[:2]) for text in set(cells[written])}
            values[written] = [read[text] for text in cells[written]]
            figures.append(values)
        return figures

    @cached_property
    def _plain(self) -> Flags:
        leads = self.grid.cells[self.rows.start :, self.lead].tolist()
        return np.array([bool(each) and not captions.is_label(each) for each in leads], np.bool_)

    def _adds_up(self, i: int, label: str) -> bool:
        """Whether its numbers are what the label says, of all others or of those just above."""
        at, plain = i - self.rows.start, self._plain
        start = next((n + 1 for n in reversed(range(at)) if not plain[n]), 0)
        groups: list[Flags | slice] = [slice(start, at)]
        if min(at, self._end - i) < _EDGE:
            groups.append(plain & (np.arange(len(plain)) != at))
        columns = [each for each in self._figures if not np.isnan(each[at])]
        return bool(columns) and all(
            any(
                chain.from_iterable(
                    captions.fits(each[at], each[group], label.lower()) for group in groups
                )
            )
            for each in columns
        )
