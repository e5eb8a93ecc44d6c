import re
from contextlib import suppress
from pathlib import Path

from appraisal.archive.keys import trusted_keys
from appraisal.archive.release import TAG_MANIFEST, Archive, Release
from appraisal.archive.verification import chain_faults, faults
from appraisal.base.errors import Failure, InputError
from appraisal.base.project import Project
from appraisal.cli.terminal import HERE, bar


def main(folder: str | None, reproduce: bool, key: list[str], expect: str | None) -> None:
    if expect is not None and not re.fullmatch("[0-9a-fA-F]{16,64}", expect.strip()):
        raise InputError("--expect takes the hash that `appraisal approve` printed.")
    named, trusted = Project(Path(folder)) if folder else HERE, trusted_keys(key)
    root = named.archive if named.archive.is_dir() else named.root
    archive = Archive(root)
    alone = (root / TAG_MANIFEST).exists() or (root / "bagit.txt").exists()
    period = [each for each in archive.releases("") if (each.folder / TAG_MANIFEST).exists()]
    chains = [period] if period or alone else list(map(archive.releases, archive.periods()))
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
        from appraisal.review import reproduction

        last = max(found, key=lambda release: (release.approval.at, release.approval.number))
        print(reproduction.reproduce(last, bar("reproducing")))


def _hash(release: Release) -> str:
    with suppress(Failure):
        return release.hash
    return ""
