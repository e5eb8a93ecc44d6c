"""Everything that a run's outputs depend on, read once and held by its hashes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from appraisal.archive.earlier import (
    earlier_release,
    final_grades,
    leftovers,
    other_periods,
    remembered_grades,
)
from appraisal.archive.frozen import check_scheme
from appraisal.archive.release import Archive, Release
from appraisal.base import software
from appraisal.base.errors import Failure
from appraisal.base.project import CONFIG, Project
from appraisal.base.storage import digest, file_digests, fingerprint
from appraisal.config.checks import check_fitting_size
from appraisal.config.file import load_config
from appraisal.config.settings import Config
from appraisal.ingest.files import read_files
from appraisal.letters.design import Design

if TYPE_CHECKING:
    from appraisal.ingest.reading import Ingested


@dataclass(frozen=True)
class Plan:
    project: Project
    settings: dict[str, Any]
    written: str  # the SHA-256 of the config's file
    files: dict[str, str]  # each input's SHA-256
    design: str
    software: dict[str, str]
    renderer: dict[str, str]
    earlier: str | None  # the hash of last period's final release
    approved: str | None  # and of this period's latest
    others: dict[str, str]  # and of every other period's, whose tables this one must not reuse
    refit: bool

    @classmethod
    def of(
        cls, project: Project, overrides: Mapping[str, Any] | None = None, refit: bool = False
    ) -> Plan:
        written = _written(project)
        config, archive = load_config(project, overrides), Archive(project.archive)
        files = {path: digest(data) for path, data in read_files(project, config).items()}
        earlier, approved = earlier_release(archive, config, files), archive.last(config.period)
        if not approved:
            check_fitting_size(config, config.families or [""])
        elif not refit:
            check_scheme(config, approved)
        return cls(
            project,
            config.model_dump(mode="json", exclude_unset=True, exclude={"mail"}),
            written,
            files,
            Design.of(project, config).fingerprint,
            software.libraries(),
            software.renderer(),
            earlier.hash if earlier else approved.approval.earlier if approved else None,
            approved.hash if approved else None,
            {name: each.hash for name, each in other_periods(archive, config).items()},
            refit and approved is not None,
        )

    @cached_property
    def config(self) -> Config:
        return Config.model_validate(self.settings)

    @property
    def archive(self) -> Archive:
        return Archive(self.project.archive)

    @property
    def frozen(self) -> bool:
        """Whether the model is the approved one, and is not fitted again."""
        return self.approved is not None and not self.refit

    @property
    def sources(self) -> str:
        """A hash of all but this period's releases."""
        look = [self.settings.get("letter"), self.design, self.renderer]
        return fingerprint([self._data, look])

    @property
    def evidence(self) -> str:
        """A hash of what the roster, the model and the report depend on."""
        return fingerprint([self._data, self.approved, self.others, self.refit])

    @property
    def _data(self) -> list[Any]:
        settings = {key: value for key, value in self.settings.items() if key != "letter"}
        return [dict(sorted(settings.items())), self.files, self.software, self.earlier]

    @property
    def work(self) -> Path:
        return self.project.work(self.config.period)

    @property
    def keys(self) -> Path:
        return self.work / "keys"

    @property
    def letter_cache(self) -> Path:
        return self.work / "letters"

    @property
    def shards(self) -> Path:
        return self.work / "shards"

    @property
    def published(self) -> Path:
        return self.project.reports / self.config.period

    def read_files(self) -> dict[str, bytes]:
        files = read_files(self.project, self.config)
        for path, data in files.items():
            _unchanged(path, digest(data), self.files[path])
        return files

    def read_design(self) -> Design:
        design = Design.of(self.project, self.config)
        _unchanged("A template", design.fingerprint, self.design)
        return design

    def release(self) -> Release | None:
        release = self.archive.last(self.config.period)
        _unchanged("The archive", release.hash if release else None, self.approved)
        return release

    def require_unchanged(self) -> None:
        _unchanged(CONFIG, _written(self.project), self.written)
        self.read_files()
        self.read_design()
        self.release()

    def ingest(self) -> Ingested:
        from appraisal.ingest.reading import ingest  # pandas is slow to import

        ingested = ingest(self.config, self.read_files(), self._earlier_grades())
        roster = ingested.roster
        if not self.frozen:
            check_fitting_size(self.config, roster.cohorts)
        roster.notices.extend(leftovers(self.archive, self.config, self.files, roster.people))
        return ingested

    def _earlier_grades(self) -> dict[str, int] | None:
        """Last period's grades by id as they were approved, which may not be as first rated."""
        if release := earlier_release(self.archive, self.config, self.files):
            return final_grades(release, self.config.grades)
        own = self.release() if self.earlier else None
        return remembered_grades(own, self.config.grades) if own else None


def _written(project: Project) -> str:
    return file_digests([str(project.config_file.resolve())])[0] or ""


def _unchanged(what: str, found: str | None, planned: str | None) -> None:
    if found != planned:
        raise Failure(f"{what} changed while the command was running. Run it again.")
