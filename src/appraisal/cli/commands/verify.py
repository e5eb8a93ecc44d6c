from contextlib import suppress
from pathlib import Path

from appraisal.archive import keys
from appraisal.archive.register import Register
from appraisal.archive.release import TAG_MANIFEST, Archive, Release
from appraisal.archive.trust import hash_given
from appraisal.archive.verification import chain_faults, faults, package_faults
from appraisal.base.errors import Failure, counted
from appraisal.base.periods import same_period
from appraisal.base.project import Project
from appraisal.cli.terminal import HERE, asked, bar, note
lazy from appraisal.review import reproduction, revival


def main(
    folder: str | None,
    period: str | None,
    reproduce: bool,
    archived_software: bool,
    key: list[str],
    expect: str | None,
) -> None:
    start = None if expect is None else hash_given(expect)
    named, trusted = Project(Path(folder)) if folder else HERE, keys.trusted(key)
    root = named.archive if named.archive.is_dir() else named.root
    archive = Archive(root)
    alone = (root / TAG_MANIFEST).exists() or (root / "bagit.txt").exists()
    single = [each for each in archive.releases("") if (each.folder / TAG_MANIFEST).exists()]
    names = [name for name in archive.periods() if period is None or same_period(name, period)]
    chains = [single] if single or alone else list(map(archive.releases, names))
    found = [Release(root)] if alone else [release for chain in chains for release in chain]
    if not found:
        raise Failure(f"There is no release{f' of {period}' * bool(period)} in {root.resolve()}.")
    problems = [fault for release in found for fault in faults(release, trusted)]
    problems += [fault for chain in chains for fault in chain_faults(chain, not single)]
    problems += dict.fromkeys(fault for release in found for fault in package_faults(release))
    registers = [] if problems else [Register(chain) for chain in chains if chain and not alone]
    problems += [fault for each in registers for fault in each.faults(trusted)]
    problems += [
        f"{each.path} ends in lines that nobody signed. They count for nothing, and go when "
        "something is next recorded."
        for each in registers
        if each.has_unsigned_lines
    ]
    if start and not any(_hash(release).startswith(start) for release in found):
        problems.append(f"No release has the hash {expect}. It was removed, or made again.")
    if problems:
        raise Failure(*problems)
    for release in found:
        by, at = release.approval.by, release.approval.at
        print(f"{release.folder} is intact. Approved by {by} at {at}: {release.hash}")
    for each in (each for each in registers if each.size):
        print(f"{each.path} is intact, with {counted(each.size, 'entry', 'entries')}.")
    if reproduce or archived_software:
        last = max(found, key=lambda e: (e.approval.at, e.approval.serial, e.approval.number))
        print(_reproduce(last, archived_software, key))


def _reproduce(release: Release, agreed: bool, key: list[str]) -> str:
    if reproduction.is_installed(release):
        return reproduction.reproduce(release, bar("reproducing"))
    made_with = release.approval.software
    maker = f"appraisal {made_with['appraisal']} (code {made_with['code'][:12]})"
    if revival.is_at_hand(release):
        question = (
            f"{release.folder} was made with other software, {maker}, which is in the archive and "
            "covered by its signature. Install its libraries in a temporary folder, and run it?"
        )
        if agreed or asked(question):
            return f"With the archive's {maker}:\n{revival.reproduce_as_made(release, key, note)}"
        advice = f"It was made with {maker}. To run that, add --archived-software."
    else:
        libraries = ", ".join(
            f"{name} {version}"
            for name, version in made_with.items()
            if name not in ("appraisal", "code")
        )
        lacking = (
            f"Its software, {release.package}, is not here"
            if release.approval.package
            else "A release in format 1 holds no software"
        )
        advice = f"{lacking}. To compare everything, install {maker}, with {libraries}."
    try:
        return f"{reproduction.reproduce(release, bar('reproducing'))}\n{advice}"
    except Failure as failure:
        raise Failure(*failure.args, advice) from None


def _hash(release: Release) -> str:
    with suppress(Failure):
        return release.hash
    return ""
