"""Seals the published outputs, and all that they came from, as a release."""

import logging
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import bagit

from appraisal.archive import keys
from appraisal.archive.release import (
    APPROVAL,
    FITTED_FROM,
    FORMAT,
    MANIFEST,
    SIGNATURE,
    TAG_MANIFEST,
    Approval,
    Release,
    parse_manifest,
)
from appraisal.base import system
from appraisal.base.errors import Failure
from appraisal.base.project import CONFIG
from appraisal.base.storage import as_json, save, write
from appraisal.pipeline.plan import Plan
from appraisal.pipeline.receipt import Receipt, receipt_path
from appraisal.records.files import EDITIONS, EVIDENCE, LETTERS, SETTINGS

logging.getLogger("bagit").addHandler(logging.NullHandler())  # it logs what it also raises


def seal(plan: Plan, receipt: Receipt, by: str) -> Release:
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
    archive = plan.project.archive
    bag, release = archive / ".sealing", Release(archive / period / str(approval.number))
    shutil.rmtree(bag, ignore_errors=True)
    try:
        for name, data in _records(plan, approval, last):
            write(bag / name, data, durable=False)
        reviewed = receipt.output_hashes(plan)
        _copy_outputs(plan, reviewed, bag)
        bagit.make_bag(str(bag), {"Appraisal-Format": str(FORMAT)}, checksums=["sha256"])
        sealed = parse_manifest((bag / MANIFEST).read_bytes())
        if edited := [
            name
            for name, sha256 in (receipt.hashes | reviewed).items()
            if sealed[f"data/{name}"] != sha256
        ]:
            # Its size and time hid the edit, so they must not vouch for it again.
            save(receipt_path(plan, letters=True), replace(receipt, cached_at="", published_at=""))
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
        receipt.keep(replace(plan, approved=release.hash, refit=False))
    return release


def _records(plan: Plan, approval: Approval, last: Release | None) -> Iterator[tuple[str, bytes]]:
    yield APPROVAL, as_json(approval, indent=1)
    yield SETTINGS, as_json(plan.settings, indent=1)
    yield CONFIG, plan.project.config_file.read_bytes()
    yield from ((name, (plan.work / name).read_bytes()) for name in (*EVIDENCE, EDITIONS))
    yield from ((f"templates/{name}", data) for name, data in plan.read_design().files.items())
    if last and plan.frozen:
        yield from ((f"{FITTED_FROM}/{name}", data) for name, data in last.fitted_from().items())


def _copy_outputs(plan: Plan, names: Iterable[str], bag: Path) -> None:
    """The very files that were reviewed."""
    (bag / LETTERS).mkdir()
    published = str(plan.published)
    for name in names:
        shutil.copyfile(f"{published}/{name}", f"{bag}/{name}")
