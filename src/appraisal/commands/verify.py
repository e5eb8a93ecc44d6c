import re
from contextlib import suppress
from pathlib import Path

from appraisal.archive.keys import trusted_keys
from appraisal.archive.release import ARCHIVE, TAG_MANIFEST, Release, releases
from appraisal.archive.verification import chain_faults, faults
from appraisal.errors import Failure, InputError


def main(folder: str | None, reproduce: bool, key: list[str], expect: str | None) -> None:
    if expect is not None and not re.fullmatch("[0-9a-fA-F]{16,64}", expect.strip()):
        raise InputError("--expect takes the hash that `appraisal approve` printed.")
    root, trusted = Path(folder or (ARCHIVE if ARCHIVE.is_dir() else ".")), trusted_keys(key)
    root = root / ARCHIVE if (root / ARCHIVE).is_dir() else root
    alone = (root / TAG_MANIFEST).exists() or (root / "bagit.txt").exists()
    period = [each for each in releases("", root) if (each.folder / TAG_MANIFEST).exists()]
    chains = (
        [period]
        if period or alone
        else [releases(p.name, root) for p in sorted(root.glob("[!.]*/"))]
    )
    found = [Release(root)] if alone else [release for chain in chains for release in chain]
    if not found:
        raise Failure(f"There is no release in {root.resolve()}.")
    problems = [fault for release in found for fault in faults(release, trusted)]
    problems += [fault for chain in chains for fault in chain_faults(chain, not period)]
    if expect and not any(_hash(release).startswith(expect.strip().lower()) for release in found):
        problems.append(f"No release has the hash {expect}. It was removed, or made again.")
    if problems:
        raise Failure(*problems)
    for release in found:
        by, at = release.approval.by, release.approval.at
        print(f"{release.folder} is intact. Approved by {by} at {at}: {release.hash}")
    if reproduce:
        from appraisal.archive import reproduction

        last = max(found, key=lambda release: (release.approval.at, release.approval.number))
        print(reproduction.reproduce(last))


def _hash(release: Release) -> str:
    with suppress(Failure):
        return release.hash
    return ""
