"""Checks releases against their signatures, their manifests and each other."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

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
from appraisal.base.storage import file_digests, is_litter
from appraisal.base.text import tidy


def _bytes(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def signature_faults(release: Release, trusted: keys.Trust) -> Iterator[str]:
    folder = release.folder
    if not trusted.covers(_bytes(folder / TAG_MANIFEST), _bytes(folder / SIGNATURE)):
        yield (
            f"{folder / TAG_MANIFEST} is not signed by a trusted key. Either the release was "
            "rebuilt or signed again, or you lack the approver's public key. Give that to `verify` "
            "with --key, or to `appraisal trust`. If the key is lost, run `appraisal trust` with "
            "the hash that was printed at approval."
        )


def package_faults(release: Release) -> Iterator[str]:
    """A period that was handed over alone comes with no software, and is whole without it."""
    with suppress(Failure):  # `faults` names a file that is damaged
        if (sha256 := release.approval.package) and (path := release.package).parent.is_dir():
            (found,) = file_digests([str(path)])
            if found != sha256:
                yield f"{path} was {'edited' if found else 'removed'}."


def require_signed(release: Release) -> None:
    if problems := list(signature_faults(release, keys.trusted())):
        raise Failure(*problems)


def require_intact(release: Release) -> None:
    """Before anything is built on a release, or sent from it."""
    chain = Archive(release.folder.parents[1]).releases(release.folder.parent.name)
    if problems := [*faults(release, keys.trusted()), *chain_faults(chain)]:
        raise Failure(*problems)


def faults(release: Release, trusted: keys.Trust) -> Iterator[str]:
    yield from signature_faults(release, trusted)
    folder = release.folder
    expected = parse_manifest(_bytes(folder / MANIFEST) + b"\n" + _bytes(folder / TAG_MANIFEST))
    present, signing = _files(folder), {TAG_MANIFEST, SIGNATURE}
    changes = dict.fromkeys((expected.keys() | signing) - present, "was removed")
    if {MANIFEST, TAG_MANIFEST} <= present:  # or else every file would seem to be added
        added = present - expected.keys() - signing
        changes |= {name: "was added" for name in added if not is_litter(name)}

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
