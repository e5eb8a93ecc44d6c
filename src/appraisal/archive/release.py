"""Finds releases, and reads their files. docs/archive.md describes the format."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from appraisal.base.errors import Failure
from appraisal.base.storage import digest, parse
from appraisal.config.settings import Config
from appraisal.records.edition import Editions
from appraisal.records.files import EDITIONS, ROSTER, SETTINGS

FORMAT = 1
MANIFEST = "manifest-sha256.txt"
TAG_MANIFEST = "tagmanifest-sha256.txt"
SIGNATURE = TAG_MANIFEST + ".sig"
APPROVAL = "approval.json"
FITTED_FROM = "fitted-from"


@dataclass(frozen=True)
class Approval:
    format: int
    period: str
    number: int
    by: str
    at: str  # ISO 8601, in UTC
    signer: str  # the public key's fingerprint
    previous: str | None  # the hash of the period's release before this one
    earlier: str | None  # that of the release that last period's grades came from
    sources: str  # `Plan.sources`
    files: dict[str, str]  # each input's SHA-256
    software: dict[str, str]
    renderer: dict[str, str]
    fonts: list[str]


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

    def names(self, folder: str) -> list[str]:
        """The files that were sealed in a folder of the payload."""
        start = f"data/{folder}/"
        return [name.removeprefix(start) for name in self._manifest if name.startswith(start)]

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
        except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
            raise self._damaged(name, "is missing") from None

    def _damaged(self, name: str, how: str) -> Failure:
        return Failure(f"{self.folder / name} {how}. Restore the release from a backup.")

    @cached_property
    def approval(self) -> Approval:
        data = self.read(APPROVAL)
        if (found := json.loads(data).get("format")) != FORMAT:
            raise Failure(f"{self.folder} is in format {found}. Upgrade appraisal to open it.")
        return parse(data, Approval)

    @cached_property
    def config(self) -> Config:
        assert self.approval
        return Config.model_validate_json(self.read(SETTINGS))

    def fitted_from(self) -> dict[str, bytes]:
        """The config and roster behind the model: an earlier release's, if it was frozen."""
        folder = f"{FITTED_FROM}/" if self.names(FITTED_FROM) else ""
        return {name: self.read(folder + name) for name in (SETTINGS, ROSTER)}

    def people(self) -> dict[str, list[Any]]:
        """The columns of `Roster.people`, without pandas."""
        columns: dict[str, list[Any]] = from_json(self.read(ROSTER))["people"]
        return columns

    def editions(self) -> Editions:
        return parse(self.read(EDITIONS), Editions)


def parse_manifest(data: bytes) -> dict[str, str]:
    """Each path's hash."""
    lines = (line.split(None, 1) for line in data.decode(errors="replace").split("\n"))
    return {line[1]: line[0] for line in lines if len(line) == 2}


@dataclass(frozen=True)
class Archive:
    folder: Path

    def periods(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob("[!.]*/"))

    def releases(self, period: str) -> list[Release]:
        paths = (self.folder / period).glob("*")
        found = (Release(path) for path in paths if re.fullmatch("[1-9][0-9]*", path.name))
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
