"""Everything that a run's outputs depend on, and the folders that are named after it.

Snakemake judges by file times, which miss a changed setting, template or library, and an input
that was replaced by an older file. Here the hash of all of those is part of every path. So a file
that exists is up to date, whatever Snakemake remembers.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from appraisal import versions
from appraisal.archive.earlier import (
    check_leftovers,
    earlier_release,
    final_grades,
    remembered_grades,
)
from appraisal.archive.frozen import check_scheme
from appraisal.archive.release import Release, last_release
from appraisal.config import Config
from appraisal.config_checks import check_fitting_size
from appraisal.config_file import load_config
from appraisal.errors import Failure
from appraisal.ingest.files import read_files
from appraisal.letters.design import Design
from appraisal.store import as_json, digest, fingerprint

if TYPE_CHECKING:
    from appraisal.ingest.quarter import Ingested

CACHE = Path(".appraisal")
REPORTS = Path("reports")


@dataclass(frozen=True)
class Plan:
    """Paths are relative to the project, which is the current folder."""

    settings: dict[str, Any]
    files: dict[str, str]  # each input's SHA-256
    design: str
    software: dict[str, str]
    renderer: dict[str, str]
    earlier: str | None  # the hash of last period's final release
    approved: str | None  # and of this period's latest
    refit: bool

    @classmethod
    def of(cls, overrides: Mapping[str, Any] | None = None, refit: bool = False) -> Plan:
        config = load_config(Path(), overrides)
        files = {path: digest(data) for path, data in read_files(Path(), config).items()}
        earlier, approved = earlier_release(config, files), last_release(config.period)
        if approved and not refit:
            check_scheme(config, approved)
        elif not approved:
            check_fitting_size(config, config.families or [""])
        return cls(
            config.model_dump(mode="json", exclude_unset=True, exclude={"mail"}),
            files,
            Design.of(Path(), config).fingerprint,
            versions.software(),
            versions.renderer(),
            earlier.hash if earlier else approved.approval.earlier if approved else None,
            approved.hash if approved else None,
            refit and approved is not None,
        )

    @cached_property
    def config(self) -> Config:
        return Config.model_validate(self.settings)

    def as_param(self, wildcards: object) -> str:
        """Snakemake reads braces in a plain parameter as wildcards, but not in a function's."""
        return as_json(self).decode()

    @property
    def frozen(self) -> bool:
        """Whether the model is the approved one, and is not fitted again."""
        return self.approved is not None and not self.refit

    @property
    def sources(self) -> str:
        """A hash of all but this period's releases."""
        return fingerprint([self._data, self._look])

    @property
    def _data(self) -> list[Any]:
        settings = {key: value for key, value in self.settings.items() if key != "letter"}
        return [dict(sorted(settings.items())), self.files, self.software, self.earlier]

    @property
    def _look(self) -> list[Any]:
        return [self.settings.get("letter"), self.design, self.renderer]

    @property
    def period(self) -> Path:
        return CACHE / "periods" / self.config.period

    @property
    def work(self) -> Path:
        return self.period / fingerprint([self._data, self.approved, self.refit])[:32]

    @property
    def printing(self) -> Path:
        return self.work / fingerprint(self._look)[:32]

    @property
    def letter_cache(self) -> Path:
        return self.period / "letters"

    @property
    def published(self) -> Path:
        return REPORTS / self.config.period

    def read_files(self) -> dict[str, bytes]:
        files = read_files(Path(), self.config)
        for path, data in files.items():
            _unchanged(path, digest(data), self.files[path])
        return files

    def read_design(self) -> Design:
        design = Design.of(Path(), self.config)
        _unchanged("A template", design.fingerprint, self.design)
        return design

    def release(self) -> Release | None:
        release = last_release(self.config.period)
        _unchanged("The archive", release.hash if release else None, self.approved)
        return release

    def ingest(self) -> Ingested:
        from appraisal.ingest.quarter import ingest  # pandas is slow to import

        ingested = ingest(self.config, self.read_files(), self._earlier_grades())
        if not self.frozen:
            check_fitting_size(self.config, ingested.roster.cohorts)
        check_leftovers(self.config, self.files, ingested.roster)
        return ingested

    def _earlier_grades(self) -> dict[str, int] | None:
        """Last period's grades by id as they were approved, which may not be as first rated."""
        if release := earlier_release(self.config, self.files):
            return final_grades(release, self.config.grades)
        own = self.release() if self.earlier else None
        return remembered_grades(own, self.config.grades) if own else None


def _unchanged(what: str, found: str | None, planned: str | None) -> None:
    if found != planned:
        raise Failure(f"{what} changed while the command was running. Run it again.")
