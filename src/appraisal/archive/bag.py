"""Writes a release's BagIt files (RFC 8493), with manifests that `sha256sum` can check too."""

import os
from pathlib import Path

from appraisal.archive.release import MANIFEST, TAG_MANIFEST
from appraisal.base.storage import file_digests, write
from appraisal.records.files import FORMAT


def describe(bag: Path, payload: list[str], known: dict[str, str]) -> dict[str, str | None]:
    """For the files in `data`, whose hashes it gives. Those of some are `known`."""
    size = sum(os.path.getsize(f"{bag}/data/{name}") for name in payload)
    tags = {
        "bagit.txt": "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n",
        "bag-info.txt": f"Appraisal-Format: {FORMAT}\nPayload-Oxum: {size}.{len(payload)}\n",
    }
    for name, text in tags.items():
        write(bag / name, text.encode(), durable=False)
    hashes = _digests(bag / "data", [name for name in payload if name not in known]) | known
    _manifest(bag / MANIFEST, {f"data/{name}": hashes[name] for name in sorted(payload)})
    _manifest(bag / TAG_MANIFEST, _digests(bag, [*tags, MANIFEST]))
    return hashes


def _digests(folder: Path, names: list[str]) -> dict[str, str | None]:
    return dict(zip(names, file_digests([f"{folder}/{name}" for name in names]), strict=True))


def _manifest(path: Path, hashes: dict[str, str | None]) -> None:
    lines = (f"{sha256}  {name}\n" for name, sha256 in hashes.items())
    write(path, "".join(lines).encode(), durable=False)
