"""Printed letters or packs, kept under a hash of their content and of the renderer.

A file's name holds its own hash too, so that a damaged one is never taken for whole.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from appraisal.base.errors import Failure
from appraisal.base.storage import digest, file_digest, fingerprint, write
from appraisal.records.edition import Edition
from appraisal.records.packs import Pack

_CARRIED = "0" * 32  # in place of the key, since another renderer may have drawn it


class LetterCache:
    def __init__(
        self, folder: Path, renderer: dict[str, str], sealed: Callable[[Edition | Pack], bytes]
    ) -> None:
        """`sealed` fetches an approved letter from its release."""
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.renderer, self.sealed = str(folder), fingerprint(renderer), sealed
        self.is_sound = False  # whether its files are known to be as they were published
        self.names = os.listdir(self.folder)
        self.hashes = {name[:32]: name[33:-4] for name in self.names if name.endswith(".pdf")}
        self.keys = {name[33:-4]: name[:32] for name in self.names if name.endswith(".pdf")}

    def _key(self, content: str) -> str:
        return digest((self.renderer + content).encode())[:32]

    def _path(self, key: str, sha256: str) -> str:
        return f"{self.folder}/{key}-{sha256}.pdf"

    def path(self, edition: Edition | Pack) -> str:
        key = self._key(edition.content)
        if self.hashes.get(key) != edition.sha256:
            key = self.keys.get(edition.sha256, _CARRIED)
        return self._path(key, edition.sha256)

    def find(self, content: str) -> str:
        """The hash of the cached letter, or ""."""
        sha256 = self.hashes.get(key := self._key(content))
        return sha256 if sha256 and file_digest(self._path(key, sha256)) == sha256 else ""

    def read(self, edition: Edition) -> bytes:
        with suppress(FileNotFoundError), open(self.path(edition), "rb") as file:
            if digest(pdf := file.read()) == edition.sha256:
                return pdf
        raise Failure(
            f"The cached letter {edition.file} is damaged. Delete .appraisal, and run again."
        )

    def add(self, content: str, pdf: bytes) -> str:
        write(Path(self._path(self._key(content), sha256 := digest(pdf))), pdf, durable=False)
        return sha256

    def carry(self, edition: Edition | Pack) -> None:
        path, is_there = self.path(edition), edition.sha256 in self.keys
        if not (is_there and (self.is_sound or file_digest(path) == edition.sha256)):
            write(Path(path), self.sealed(edition), durable=False)

    def keep_only(self, paths: set[str]) -> None:
        for path in {f"{self.folder}/{name}" for name in self.names} - paths:
            os.unlink(path)
