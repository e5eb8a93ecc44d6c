"""The periods before this one: which they are, which came last, and where its grades are."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from appraisal.archive.release import Archive, Release
from appraisal.base.errors import InputError, did_you_mean
from appraisal.base.periods import Span, same_period, span
from appraisal.base.project import Project
from appraisal.config.settings import Config
from appraisal.config.tables import Sealed, Source

_MOST_RECENT = 2


@dataclass(frozen=True)
class Earlier:
    """One entry of `history`."""

    name: str
    span: Span | None
    tables: list[Source]  # none, if the entry names a release
    release: Release | None  # the period's last

    @property
    def title(self) -> str:
        """For a letter, which never shows a file's name."""
        if self.tables and self.name == self.tables[0].path:
            return self.span.name if self.span else ""
        return self.name


@dataclass(frozen=True)
class History:
    archive: Archive
    config: Config
    files: Mapping[str, str]  # each table's SHA-256

    @cached_property
    def others(self) -> dict[str, Release]:
        """Every other period's last release."""
        names = (name for name in self.archive.periods() if name != self.config.period)
        return {name: self.archive.required(name) for name in names}

    @cached_property
    def own(self) -> Release | None:
        return self.archive.last(self.config.period)

    @cached_property
    def entries(self) -> list[Earlier]:
        return [
            self._sealed(each.release) if isinstance(each, Sealed) else self._tables(each)
            for each in self.config.history
        ]

    def _sealed(self, name: str) -> Earlier:
        if release := self._named(name):
            return Earlier(release.approval.period, span(name), [], release)
        # One that a release learned from did exist, and has reached the end of its retention.
        releases = [*self.others.values(), *filter(None, [self.own])]
        if not any(Sealed(release=name) in each.config.history for each in releases):
            raise InputError(
                f"config.yaml, `history`: {self.archive.folder} has no release of {name}. Correct "
                f"the name, or remove it from `history`.{did_you_mean(name, self.others)}"
            )
        return Earlier(name, span(name), [], None)

    def _named(self, name: str) -> Release | None:
        alike = (each for other, each in self.others.items() if same_period(name, other))
        return self.others.get(name) or next(alike, None)

    def _tables(self, tables: list[Source]) -> Earlier:
        """By the period that is stated; or else that its name shows; or else by its bytes."""
        first, path = tables[0], PurePath(tables[0].path)
        if first.period:
            return Earlier(first.period, span(first.period), tables, self._named(first.period))
        titles = [first.sheet or "", path.stem, f"{path.parent.name} {path.stem}"]
        if chosen := [values[0] for values in first.where.values() if span(values[0])]:
            titles[0] = chosen[0]
        shown = next(filter(None, (span(title, among_words=True) for title in titles)), None)
        found = [each for name, each in self.others.items() if shown and span(name) == shown]
        if not shown:
            found = list(filter(None, map(self._named, titles[:2])))
        hashes = {(self.files[table.path], table.part) for table in tables}
        found = found or [
            each
            for name, each in self.others.items()
            if hashes <= each.inputs() and not (shown and span(name))
        ]
        if len(found) != 1:
            return Earlier(first.path, shown, tables, None)
        return Earlier(name := found[0].approval.period, span(name) or shown, tables, found[0])

    @cached_property
    def last(self) -> Earlier | None:
        """By the calendar; or else by when each was approved; or else as they are listed."""
        entries = self.entries
        if all(each.span for each in entries):
            entries = sorted(entries, key=lambda each: each.span or ())
        elif len(entries) > 1 and all(each.release for each in entries):
            entries = sorted(entries, key=lambda each: self.archive.first_approved(each.name))
        return entries[-1] if entries else None

    @cached_property
    def recent(self) -> list[Earlier]:
        """Those whose results letters give, oldest first. A year is no match for a quarter."""
        now = span(self.config.period)
        if not now or not all(each.span for each in self.entries):
            return [self.last] if self.last and not self.gap else []
        alike = {e.span: e for e in self.entries if e.span and e.span.length == now.length}
        return [alike[each] for each in sorted(alike) if each < now][-_MOST_RECENT:]

    @cached_property
    def gap(self) -> str:
        """Why the last entry is not last period, if it is not."""
        last, now = self.last, span(self.config.period)
        if not last:
            return ""
        if last.span and now and last.span.end >= now.end:
            return f"{last.name}, the last in `history`, is not before {self.config.period}"
        for name in dict.fromkeys([*self.sealed_before, *self.closed]):
            between = span(name)
            if last.span and between and now:
                follows = (
                    between.length == last.span.length and last.span.end < between.end < now.end
                )
            else:
                follows = name in self.sealed_before and self._has_as_last(self.others[name], last)
            if follows and name not in self.others:
                return f"{name} came after {last.name}, and has left the archive"
            if follows:
                return f"{name} came after {last.name}. Add `{{release: {name}}}` to `history`"
        return ""

    def _has_as_last(self, other: Release, last: Earlier) -> bool:
        if last.release:
            return other.approval.earlier in [r.hash for r in self.archive.releases(last.name)]
        theirs = other.config.history[-1] if other.config.history else None
        if not isinstance(theirs, list) or not last.tables:
            return False
        return (other.approval.files[theirs[0].path], theirs[0].part) == (
            self.files[last.tables[0].path],
            last.tables[0].part,
        )

    @cached_property
    def closed(self) -> list[str]:
        """The periods that `appraisal next` ended, and whose own settings it cleared."""
        return sorted(
            path.stem for path in Project(self.archive.folder.parent).periods.glob("*.yaml")
        )

    @cached_property
    def sealed_before(self) -> list[str]:
        """The periods that were first approved before this one was, if it was."""
        if not self.own:
            return list(self.others)
        at = self.archive.first_approved
        return [name for name in self.others if at(name) <= at(self.config.period)]

    @property
    def told(self) -> Release | None:
        """The release whose grades are last period's."""
        return self.last.release if self.last and not self.gap else None

    @property
    def was_deleted(self) -> bool:
        """Whether this period's release took last period's grades from one that is gone."""
        if self.told or not self.own or self.own.config.history != self.config.history:
            return False
        hashes = (each.hash for name in self.others for each in self.archive.releases(name))
        return self.own.approval.earlier not in (None, *hashes)
