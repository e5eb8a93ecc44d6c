"""Finds releases, and reads their files. docs/archive.md describes the format."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from appraisal.config import Config
from appraisal.editions import Editions
from appraisal.errors import Failure
from appraisal.store import digest, parse

ARCHIVE = Path("archive")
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
    def _manifest(self) -> bytes:
        return self._listed(MANIFEST, self._bytes(TAG_MANIFEST))

    def names(self, folder: str) -> list[str]:
        """The files that were sealed in a folder of the payload."""
        return re.findall(f" data/{folder}/(.+)\n", self._manifest.decode())

    def read(self, name: str) -> bytes:
        """A file of the payload, provided that it is as the manifest has it."""
        return self._listed(f"data/{name}", self._manifest)

    def _listed(self, name: str, manifest: bytes) -> bytes:
        data = self._bytes(name)
        if not re.search(f"{digest(data)} +{re.escape(name)}\n".encode(), manifest):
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
        return Config.model_validate_json(self.read("config.json"))

    def fitted_from(self) -> dict[str, bytes]:
        """The config and roster behind the model: an earlier release's, if it was frozen."""
        folder = f"{FITTED_FROM}/" if self.names(FITTED_FROM) else ""
        return {name: self.read(folder + name) for name in ("config.json", "roster.json")}

    def people(self) -> dict[str, list[Any]]:
        """The columns of `Roster.people`, without pandas."""
        columns: dict[str, list[Any]] = from_json(self.read("roster.json"))["people"]
        return columns

    def editions(self) -> Editions:
        return parse(self.read("letters.json"), Editions)


def releases(period: str, archive: Path = ARCHIVE) -> list[Release]:
    found = (
        path for path in (archive / period).glob("*") if re.fullmatch("[1-9][0-9]*", path.name)
    )
    return sorted(map(Release, found), key=lambda release: release.number)


def last_release(period: str) -> Release | None:
    return next(reversed(releases(period)), None)


def required_release(period: str, number: int | None = None) -> Release:
    if found := [each for each in releases(period) if number in (None, each.number)]:
        return found[-1]
    if number is not None:
        raise Failure(f"{ARCHIVE / period} has no release {number}.")
    raise Failure(f"{period} has no release yet. Make one with `appraisal approve --by NAME`.")


def known_editions(period: str) -> Editions:
    """The latest of everyone who was ever in a release, so that no version number is used twice."""
    return {who: each for release in releases(period) for who, each in release.editions().items()}
