"""Everything that a run's outputs depend on, read once and held by its hashes."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from appraisal.archive.frozen import check_scheme
from appraisal.archive.history import History
from appraisal.archive.ledger import LETTER, MAY_HAVE_GONE, open_ledger
from appraisal.archive.register import Entry, Register
from appraisal.archive.release import Archive, Release
from appraisal.base import software
from appraisal.base.errors import Failure, InputError
from appraisal.base.project import CONFIG, Project
from appraisal.base.storage import digest, file_digests, fingerprint, parse
from appraisal.config.checks import check_new_fit
from appraisal.config.file import load_config
from appraisal.config.parts import Parts
from appraisal.config.settings import PROJECT_WIDE, Config
from appraisal.config.tables import Source
from appraisal.ingest.files import is_among, read_files
from appraisal.letters.design import Design, named_files
from appraisal.pipeline.periods import gone_tables
from appraisal.records.edition import Approved, Edition
from appraisal.records.files import MODEL, REPORT_FILES
from appraisal.records.model import Model
from appraisal.records.packs import Pack

_APPEALS = "upheld appeals"  # among the files, by a hash of those lines of the register
# The settings that change how a letter is worded or styled, and none of its facts.
_LOOK = (
    "organisation", "meanings", "letter", "entities", "wording", "languages", "indicators.label",
    "indicators.unit", "indicators.advice",
)  # fmt: skip


@dataclass(frozen=True)
class Plan:
    project: Project
    settings: dict[str, Any]
    shared: bool
    written: str  # the SHA-256 of the config's file
    files: dict[str, str]  # each input's SHA-256
    appeals: list[Entry]  # those that changed a grade
    gone: list[str]  # the inputs that the last release stands in for
    design: str
    software: dict[str, str]
    renderer: dict[str, str]
    earlier: str | None  # the hash of last period's final release
    approved: str | None  # and of this period's latest
    others: dict[str, str]  # and of every other period's
    delivered: str | None  # a hash of which letters have gone, if there is a new look for the rest
    refit: bool
    reissue: bool

    @classmethod
    def of(
        cls,
        project: Project,
        overrides: Mapping[str, Any] | None = None,
        refit: bool = False,
        reissue: bool = False,
    ) -> Plan:
        written = _written(project)
        config, archive = load_config(project, overrides), Archive(project.archive)
        approved, gone = archive.last(config.period), gone_tables(project, config, archive, refit)
        read = {path: digest(data) for path, data in read_files(project, config, gone).items()}
        sealed = approved.approval.files if approved else {}
        # The files that a pattern stood for go with it.
        files = {path: each for path, each in sealed.items() if is_among(path, gone)} | read
        appeals = _appeals(archive, approved) if approved else []
        files |= {_APPEALS: fingerprint(appeals)} if appeals else {}
        history, design = History(archive, config, files), _design(project, config, approved)
        _refuse_output(project, config)
        if not approved:
            check_new_fit(config, config.families or [""])
        elif not refit:
            check_scheme(config, approved)
        earlier = approved.approval.earlier if approved and history.was_deleted else None
        plan = cls(
            project,
            config.model_dump(mode="json", exclude_unset=True, exclude=PROJECT_WIDE),
            config.shared,
            written,
            files,
            appeals,
            gone,
            design.fingerprint,
            software.libraries(),
            software.renderer(),
            history.told.hash if history.told else earlier,
            approved.hash if approved else None,
            {name: each.hash for name, each in history.others.items()},
            None,
            refit and approved is not None,
            reissue and approved is not None,
        )
        if approved and _look(config, design) != _look(approved.config, sealed_design(approved)):
            plan = replace(plan, delivered=fingerprint(plan._delivered()))
        vars(plan)["archive"] = archive  # with all that has been read of it
        return plan

    def __getstate__(self) -> dict[str, Any]:
        """A worker gets the plan without what was read for it."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def config(self) -> Config:
        return Config.model_validate(self.settings)

    @cached_property
    def archive(self) -> Archive:
        return Archive(self.project.archive)

    @cached_property
    def history(self) -> History:
        return History(self.archive, self.config, self.files)

    @property
    def frozen(self) -> bool:
        """Whether the model is the approved one, and is not fitted again."""
        return self.approved is not None and not self.refit

    @property
    def fitted_in(self) -> int:
        """The number of the release that has, or will have, this model first."""
        if not (release := self.release()):
            return 1
        return release.fitted_in if self.frozen else release.number + 1

    @property
    def sources(self) -> str:
        """A hash of what the letters depend on, besides the evidence."""
        look = [self.settings.get("letter"), self.design, self.renderer]
        return fingerprint([self._data, look, self.delivered, self.reissue])

    @property
    def evidence(self) -> str:
        """A hash of what the roster, the model and the report depend on."""
        return fingerprint([self._data, self.approved, self.others, self.refit])

    @property
    def _data(self) -> list[Any]:
        settings = {key: value for key, value in self.settings.items() if key != "letter"}
        settings |= {"letter": [self.config.letter.show, self.config.letter.paper]}
        return [dict(sorted(settings.items())), self.files, self.gone, self.software, self.earlier]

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
    def pack_cache(self) -> Path:
        return self.work / "packs"

    @property
    def deck_cache(self) -> Path:
        return self.work / "decks"

    @property
    def shards(self) -> Path:
        return self.work / "shards"

    @property
    def published(self) -> Path:
        return self.project.reports / self.config.period

    def read_files(self) -> dict[str, bytes]:
        files = read_files(self.project, self.config, self.gone)
        for path, data in files.items():
            _unchanged(path, digest(data), self.files.get(path))
        return files

    def read_design(self) -> Design:
        design = _design(self.project, self.config, self.release())
        _unchanged("A template", design.fingerprint, self.design)
        return design

    def release(self) -> Release | None:
        release = self.archive.last(self.config.period)
        _unchanged("The archive", release.hash if release else None, self.approved)
        return release

    def gone_among(self, tables: list[Source]) -> list[str]:
        return [table.path for table in tables if table.path in self.gone]

    def require_unchanged(self) -> None:
        _unchanged(CONFIG, _written(self.project), self.written)
        self.read_files()
        self.read_design()

    def has_sources_of(self, release: Release) -> bool:
        """Whether the tables, settings and templates are those that it was made from."""
        now, then = (e.model_dump(exclude=PROJECT_WIDE) for e in (self.config, release.config))
        sealed = then, release.approval.files, release.approval.earlier, sealed_design(release).own
        return (now, self.files, self.earlier, self.read_design().own) == sealed

    def has_method_of(self, release: Release) -> bool:
        """Whether all but the tables is as it was for that release."""
        same_tables = replace(self, files=release.approval.files)
        vars(same_tables)["archive"] = self.archive
        return self.software == release.approval.software and same_tables.has_sources_of(release)

    def approved_letters(self) -> Approved:
        if not (release := self.release()):
            return Approved()
        releases, restyled = self.archive.releases(self.config.period), frozenset[str]()
        editions = self.archive.known_editions(self.config.period)
        if self.delivered:
            _unchanged("The ledger", fingerprint(delivered := self._delivered()), self.delivered)
            if delivered is not None:
                letters = {(who, each.content) for who, each in editions.items()}
                restyled = frozenset(who for who, _ in letters.difference(delivered))
        return Approved(
            editions,
            next_release=release.number + 1,
            fitted_in=self.fitted_in,
            spent=frozenset(day for each in releases for day in each.config.letter.dates),
            restyled=restyled,
            reissue=self.reissue,
            before_refit=(release.fitted_in, parse(release.read(MODEL), Model))
            if self.refit
            else None,
            packs={boss: pack for each in releases for boss, pack in each.packs().items()},
        )

    def sealed_letter(self, edition: Edition | Pack) -> bytes:
        return self._releases[edition.made_in].letter(edition.sha256)

    @cached_property
    def _releases(self) -> dict[int, Release]:
        period = self.config.period
        last = self.archive.required(period).number
        return {n: self.archive.required(period, n) for n in range(1, last + 1)}

    def _delivered(self) -> list[tuple[str, str]] | None:
        """Each letter's id and content; or None, if the ledger cannot be relied on."""
        with open_ledger(self.archive, self.config.period) as ledger:
            entries = (each for each in ledger.entries.items() if each[0].kind == LETTER)
            found = {(p.id, p.content) for p, entry in entries if entry.state in MAY_HAVE_GONE}
            return None if ledger.behind() else sorted(found)


def _appeals(archive: Archive, last: Release) -> list[Entry]:
    register = Register(archive.releases(last.approval.period))
    appeals = [each for each in register.entries("upheld") if each.grade]
    sealed = last.approval.files.get(_APPEALS)
    if sealed and sealed not in (fingerprint(appeals[: n + 1]) for n in range(len(appeals))):
        raise Failure(
            f"{register.path} lacks an appeal that {last.folder} rests on. "
            "Restore it from a backup."
        )
    return appeals


def _refuse_output(project: Project, config: Config) -> None:
    path = project.file(config.overrides.path).resolve() if config.overrides else None
    if path and path.name in REPORT_FILES and path.parent.parent == project.reports.resolve():
        raise InputError(
            f"config.yaml, `overrides`: each run replaces {path.name}, and your decisions with it. "
            f"Save a copy outside {project.reports}, such as decisions{path.suffix}, and name that."
        )


def sealed_design(release: Release) -> Design:
    return Design(release.templates())


def _design(project: Project, config: Config, release: Release | None) -> Design:
    """An earlier period keeps the templates that it had, since the folder has moved on."""
    if project.earlier and release:
        now, then = (
            (each.letter.templates, named_files(each)) for each in (config, release.config)
        )
        if now == then:
            return sealed_design(release).with_built_in()
    return Design.of(project, config)


def _look(config: Config, design: Design) -> list[Any]:
    parts = Parts(config)
    return [design.own, *(parts[path] for path in _LOOK)]


def _written(project: Project) -> str:
    return file_digests([str(project.config_file.resolve())])[0] or ""


def _unchanged(what: str, found: str | None, planned: str | None) -> None:
    if found != planned:
        raise Failure(f"{what} changed while the command was running. Run it again.")
