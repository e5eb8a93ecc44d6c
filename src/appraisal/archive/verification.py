"""Checks releases against their signatures, their manifests and each other.

bagit's own validation stops at the first kind of fault, names no file when the sizes are off, and
allows added files outside the payload. So the manifests are compared with the folder here.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from appraisal.archive import keys
from appraisal.archive.release import (
    MANIFEST,
    SIGNATURE,
    TAG_MANIFEST,
    Archive,
    Release,
    parse_manifest,
)
from appraisal.base.errors import Failure
from appraisal.base.storage import file_digests
from appraisal.base.text import tidy


def _bytes(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def signature_faults(release: Release, trusted: Sequence[Ed25519PublicKey]) -> Iterator[str]:
    folder = release.folder
    if not keys.signed_by(trusted, _bytes(folder / SIGNATURE), _bytes(folder / TAG_MANIFEST)):
        yield (
            f"{folder / TAG_MANIFEST} is not signed by a trusted key. Either the release was "
            "rebuilt or signed again, or you lack the approver's public key: give it to `verify` "
            f"with --key, or put it in {keys.folder() / 'trusted'}."
        )


def require_intact(release: Release) -> None:
    """Before anything is built on a release, or sent from it."""
    chain = Archive(release.folder.parents[1]).releases(release.folder.parent.name)
    if problems := [*faults(release, keys.trusted_keys()), *chain_faults(chain)]:
        raise Failure(*problems)


def faults(release: Release, trusted: Sequence[Ed25519PublicKey]) -> Iterator[str]:
    yield from signature_faults(release, trusted)
    folder = release.folder
    expected = parse_manifest(_bytes(folder / MANIFEST) + b"\n" + _bytes(folder / TAG_MANIFEST))
    present, signing = _files(folder), {TAG_MANIFEST, SIGNATURE}
    changes = dict.fromkeys((expected.keys() | signing) - present, "was removed")
    if (
        folder / MANIFEST
    ).is_file() and TAG_MANIFEST in present:  # or else every file would seem to be added
        changes |= dict.fromkeys(present - expected.keys() - signing, "was added")

    names = sorted(present & expected.keys())
    found = zip(names, file_digests([f"{folder}/{name}" for name in names]), strict=True)
    changes |= {name: "was edited" for name, sha256 in found if sha256 != expected[name]}
    yield from (f"{folder}/{tidy(name)} {how}." for name, how in sorted(changes.items()))


def _files(folder: Path) -> set[str]:
    found, start = set(), len(str(folder)) + 1
    for parent, folders, names in os.walk(folder):
        links = [name for name in folders if os.path.islink(f"{parent}/{name}")]
        found |= {f"{parent}/{name}"[start:] for name in (*names, *links)}
    return found


def chain_faults(chain: Sequence[Release], in_archive: bool = True) -> Iterator[str]:
    """`chain` holds one period's releases. Each names its place, and the one before it.

    Out of an archive, the period's folder may have any name.
    """
    by_number = {release.number: release for release in chain}
    for release in chain:
        if release.number > 1 and release.number - 1 not in by_number:
            yield f"{release.folder.with_name(str(release.number - 1))} was removed."
        with suppress(Failure):  # `faults` names a file that is damaged
            approval, before = release.approval, by_number.get(release.number - 1)
            place = f"{approval.period}/{approval.number}"
            period = release.folder.parent.name if in_archive else chain[0].approval.period
            if (approval.period, approval.number) != (period, release.number):
                yield f"{release.folder} was approved as {place}, and has been moved."
            elif before and before.hash != approval.previous:
                yield f"{before.folder} is not the release that {release.folder} followed."
