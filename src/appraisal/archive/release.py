"""Finds releases, and reads their files. docs/archive.md describes the format."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from appraisal.archive import format1
from appraisal.base.errors import Failure
from appraisal.base.periods import span
from appraisal.base.storage import digest, parse
from appraisal.config.settings import Config
from appraisal.records.edition import Editions
from appraisal.records.files import (
    EDITIONS,
    FEEDBACK,
    FORMAT,
    LETTERS,
    PACKS,
    ROSTER,
    SETTINGS,
    TEAMS,
)
from appraisal.records.packs import Packs

MANIFEST = "manifest-sha256.txt"
TAG_MANIFEST = "tagmanifest-sha256.txt"
SIGNATURE = TAG_MANIFEST + ".sig"
APPROVAL = "approval.json"
PUBLIC_KEY = "public-key.pem"
FITTED_FROM = "fitted-from"


@dataclass(frozen=True)
class Approval:
    format: int
    period: str
    number: int
    by: str
    at: str  # ISO 8601, in UTC
    serial: str  # when it was sealed, to the nanosecond, so that no two releases are alike
    signer: str  # the public key's fingerprint
    previous: str | None  # the hash of the period's release before this one
    earlier: str | None  # that of the release that last period's grades came from
    fitted_in: int | None  # the release whose model it has; format 1 does not say
    files: dict[str, str]  # each input's SHA-256
    software: dict[str, str]
    renderer: dict[str, str]
    fonts: list[str]
    package: str | None  # the hash of the software, which is in the archive
    requirements: list[str]  # the exact version of each of its libraries


@dataclass(frozen=True)
class Release:
    folder: Path

    @property
    def number(self) -> int:
        return int(self.folder.name)

    @property
    def hash(self) -> str:
        """Covers every file, through the manifests."""
        return digest(self._bytes(TAG_MANIFEST))

    @cached_property
    def _manifest(self) -> dict[str, str]:
        return parse_manifest(self._listed(MANIFEST, parse_manifest(self._bytes(TAG_MANIFEST))))

    def hashes(self, folder: str) -> dict[str, str]:
        """Of the files that were sealed in a folder of the payload."""
        start, listed = f"data/{folder}/", self._manifest.items()
        return {name.removeprefix(start): each for name, each in listed if name.startswith(start)}

    @cached_property
    def _letters(self) -> dict[str, str]:
        """The path of each letter and pack, by its hash."""
        return {v: f"{k}/{name}" for k in (LETTERS, TEAMS) for name, v in self.hashes(k).items()}

    def has_letter(self, sha256: str) -> bool:
        return sha256 in self._letters

    def letter(self, sha256: str) -> bytes:
        if not self.has_letter(sha256):
            raise self._damaged(LETTERS, f"has no letter with the hash {sha256}")
        return self.read(self._letters[sha256])

    def templates(self) -> dict[str, bytes]:
        return {name: self.read(f"templates/{name}") for name in self.hashes("templates")}

    def inputs(self) -> set[tuple[str, str]]:
        """The hash of each table, and which part of its file it is."""
        return {(self.approval.files[table.path], table.part) for table in self.config.input}

    def read(self, name: str) -> bytes:
        """A file of the payload, provided that it is as the manifest has it."""
        return self._listed(f"data/{name}", self._manifest)

    def _listed(self, name: str, manifest: dict[str, str]) -> bytes:
        data = self._bytes(name)
        if manifest.get(name) != digest(data):
            raise self._damaged(name, "has been edited")
        return data

    def _bytes(self, name: str) -> bytes:
        try:
            return (self.folder / name).read_bytes()
        except FileNotFoundError, IsADirectoryError, NotADirectoryError:
            raise self._damaged(name, "is missing") from None

    def _damaged(self, name: str, how: str) -> Failure:
        return Failure(f"{self.folder / name} {how}. Restore the release from a backup.")

    @cached_property
    def approval(self) -> Approval:
        data = self.read(APPROVAL)
        if (found := json.loads(data).get("format")) not in (1, FORMAT):
            raise Failure(f"{self.folder} is in format {found}. Upgrade appraisal to open it.")
        return parse(format1.approval(data) if found == 1 else data, Approval)

    @cached_property
    def config(self) -> Config:
        assert self.approval
        return Config.model_validate_json(self.read(SETTINGS))

    def fitted_from(self) -> dict[str, bytes]:
        """The config and roster behind the model: an earlier release's, if it was frozen."""
        folder = f"{FITTED_FROM}/" if self.hashes(FITTED_FROM) else ""
        return {name: self.read(folder + name) for name in (SETTINGS, ROSTER)}

    @property
    def fitted_in(self) -> int:
        """The number of the release whose model this one has."""
        if self.approval.fitted_in:
            return self.approval.fitted_in
        before = Release(self.folder.with_name(str(self.approval.number - 1)))
        is_frozen = self.hashes(FITTED_FROM) and before.folder.is_dir()
        return before.fitted_in if is_frozen else self.approval.number

    @property
    def package(self) -> Path:
        """Where the software that made it is stored."""
        near = self.folder if len(self.folder.parts) > 2 else self.folder.resolve()
        return package_path(near.parents[1], self.approval.package or "")

    def record(self, name: str) -> bytes:
        """A file of the payload, as today's format has it."""
        if self.approval.format == 1 and name == EDITIONS:
            return format1.editions(self)
        if self.approval.format == 1 and name == FEEDBACK:
            return format1.feedback(self)
        data = self.read(name)
        return format1.roster(data) if self.approval.format == 1 and name == ROSTER else data

    def people(self) -> dict[str, list[Any]]:
        """The columns of `Roster.people`, without pandas."""
        return self._people

    @cached_property
    def _people(self) -> dict[str, list[Any]]:
        columns: dict[str, list[Any]] = from_json(self.read(ROSTER))["people"]
        return columns

    def managers(self) -> dict[str, str]:
        """By id, the id of each one's manager, or else the name."""
        people = self.people()
        bosses = zip(people.get("manager_id", people["manager"]), people["manager"], strict=True)
        return {who: id or name for who, (id, name) in zip(people["id"], bosses, strict=True)}

    def packs(self) -> Packs:
        return parse(self.read(PACKS), Packs) if f"data/{PACKS}" in self._manifest else {}

    def editions(self) -> Editions:
        return self._editions

    @cached_property
    def _editions(self) -> Editions:
        return parse(self.record(EDITIONS), Editions)


def package_path(archive: Path, sha256: str) -> Path:
    return archive / "software" / f"{sha256}.zip"


def parse_manifest(data: bytes) -> dict[str, str]:
    """Each path's hash."""
    lines = (line.split(None, 1) for line in data.decode(errors="replace").split("\n"))
    return {line[1]: line[0] for line in lines if len(line) == 2}


@dataclass(frozen=True)
class Archive:
    folder: Path
    # A release never changes, so what was read of it is kept.
    _opened: dict[Path, Release] = field(default_factory=dict, compare=False, repr=False)

    def periods(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob("[!.]*/") if self.releases(path.name))

    def first_approved(self, period: str) -> tuple[str, str]:
        approval = self.releases(period)[0].approval
        return approval.at, approval.serial

    def in_order(self) -> list[str]:
        """The periods by the calendar, or else by when each was first approved."""
        names = self.periods()
        if all(map(span, names)):
            return sorted(names, key=lambda name: span(name) or ())
        return sorted(names, key=self.first_approved)

    def releases(self, period: str) -> list[Release]:
        paths = (self.folder / period).glob("*")
        folders = (path for path in paths if re.fullmatch("[1-9][0-9]*", path.name))
        found = (self._opened.setdefault(path, Release(path)) for path in folders)
        return sorted(found, key=lambda release: release.number)

    def last(self, period: str) -> Release | None:
        return next(reversed(self.releases(period)), None)

    def required(self, period: str, number: int | None = None) -> Release:
        if found := [each for each in self.releases(period) if number in (None, each.number)]:
            return found[-1]
        if number is not None:
            raise Failure(f"{self.folder / period} has no release {number}.")
        raise Failure(f"{period} has no release yet. Make one with `appraisal approve --by NAME`.")

    def known_editions(self, period: str) -> Editions:
        """The latest of everyone who was ever in a release, so that no version is used twice."""
        return {who: each for r in self.releases(period) for who, each in r.editions().items()}
