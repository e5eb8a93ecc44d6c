"""Printed letters, kept under a hash of their content and of the renderer.

A file's name holds its own hash too, so that a damaged one is never taken for whole.
"""

import os
from pathlib import Path

from appraisal.base.storage import digest, file_digest, fingerprint, write


class LetterCache:
    def __init__(self, folder: Path, renderer: dict[str, str]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.renderer = str(folder), fingerprint(renderer)
        self.names = os.listdir(self.folder)
        self.hashes = {name[:32]: name[33:-4] for name in self.names if name.endswith(".pdf")}

    def _key(self, content: str) -> str:
        return digest((self.renderer + content).encode())[:32]

    def path(self, content: str, sha256: str) -> str:
        return f"{self.folder}/{self._key(content)}-{sha256}.pdf"

    def find(self, content: str) -> str:
        """The hash of the cached letter, or ""."""
        sha256 = self.hashes.get(self._key(content))
        return sha256 if sha256 and file_digest(self.path(content, sha256)) == sha256 else ""

    def add(self, content: str, pdf: bytes) -> str:
        write(Path(self.path(content, sha256 := digest(pdf))), pdf, durable=False)
        return sha256

    def keep_only(self, paths: set[str]) -> None:
        for path in {f"{self.folder}/{name}" for name in self.names} - paths:
            os.unlink(path)
