"""Seals the published outputs, and all that they came from, as a release."""

import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import bagit

from appraisal import system
from appraisal.archive import keys
from appraisal.archive.release import (
    APPROVAL,
    ARCHIVE,
    FITTED_FROM,
    FORMAT,
    SIGNATURE,
    TAG_MANIFEST,
    Approval,
    Release,
)
from appraisal.archive.verification import listed
from appraisal.config_file import NAME
from appraisal.editions import Editions
from appraisal.errors import Failure
from appraisal.pipeline.plan import Plan
from appraisal.pipeline.receipt import EDITIONS, EVIDENCE, LETTERS, REPORT_FILES, receipt_path
from appraisal.store import as_json, file_digest, load, write

logging.getLogger("bagit").addHandler(logging.NullHandler())  # it logs what it also raises


def seal(plan: Plan, by: str) -> Release:
    """The bag is made out of sight, and appears whole, by one renaming."""
    key, last, period = keys.signing_key(), plan.release(), plan.config.period
    approval = Approval(
        format=FORMAT,
        period=period,
        number=last.number + 1 if last else 1,
        by=by,
        at=datetime.now(UTC).isoformat(timespec="seconds"),
        signer=keys.key_name(key.public_key()),
        previous=plan.approved,
        earlier=plan.earlier,
        sources=plan.sources,
        files=plan.files,
        software=plan.software,
        renderer=plan.renderer,
        fonts=system.fonts(),
    )
    bag, release = ARCHIVE / ".sealing", Release(ARCHIVE / period / str(approval.number))
    shutil.rmtree(bag, ignore_errors=True)
    try:
        for name, data in _records(plan, approval, last):
            write(bag / name, data, durable=False)
        reviewed = _copy_outputs(plan, bag)
        bagit.make_bag(str(bag), {"Appraisal-Format": str(FORMAT)}, checksums=["sha256"])
        sealed = listed(bag / "manifest-sha256.txt")
        if edited := [
            name for name, sha256 in reviewed.items() if sealed[f"data/{name}"] != sha256
        ]:
            receipt_path(plan).unlink()
            raise Failure(
                f"{plan.published / edited[0]} has been edited. Make it again with `appraisal run`."
            )
        write(bag / SIGNATURE, key.sign((bag / TAG_MANIFEST).read_bytes()))
        for folder, _, names in os.walk(bag):
            for name in names:
                os.chmod(f"{folder}/{name}", 0o400)
        release.folder.parent.mkdir(exist_ok=True)
        os.sync()
        bag.rename(release.folder)
        os.sync()
    finally:
        shutil.rmtree(bag, ignore_errors=True)
    # The outputs are what a run with the frozen model would make, so spare it the work.
    with suppress(OSError):
        plan.work.rename(replace(plan, approved=release.hash, refit=False).work)
    return release


def _records(plan: Plan, approval: Approval, last: Release | None) -> Iterator[tuple[str, bytes]]:
    yield APPROVAL, as_json(approval, indent=1)
    yield "config.json", as_json(plan.settings, indent=1)
    yield NAME, Path(NAME).read_bytes()
    yield EDITIONS, (plan.printing / EDITIONS).read_bytes()
    yield from ((name, (plan.work / name).read_bytes()) for name in EVIDENCE)
    yield from ((f"templates/{name}", data) for name, data in plan.read_design().files.items())
    if last and plan.frozen:
        yield from ((f"{FITTED_FROM}/{name}", data) for name, data in last.fitted_from().items())


def _copy_outputs(plan: Plan, bag: Path) -> dict[str, str]:
    """Copies the very files that were reviewed, and returns the hash that each should have."""
    editions = load(plan.printing / EDITIONS, Editions).values()
    reviewed = {name: file_digest(plan.work / name) for name in REPORT_FILES}
    reviewed |= {f"{LETTERS}/{edition.file}": edition.sha256 for edition in editions}
    (bag / LETTERS).mkdir()
    published = str(plan.published)
    for name in reviewed:
        shutil.copyfile(f"{published}/{name}", f"{bag}/{name}")
    return reviewed
