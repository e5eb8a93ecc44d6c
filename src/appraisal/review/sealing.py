"""Seals the published outputs, and all that they came from, as a release."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from appraisal.archive import keys, package
from appraisal.archive.bag import describe
from appraisal.archive.release import (
    APPROVAL,
    FITTED_FROM,
    PUBLIC_KEY,
    SIGNATURE,
    TAG_MANIFEST,
    Approval,
    Release,
)
from appraisal.archive.witness import Witnesses
from appraisal.base import system
from appraisal.base.errors import Failure
from appraisal.base.project import CONFIG
from appraisal.base.storage import as_json, save, write
from appraisal.pipeline.plan import Plan
from appraisal.pipeline.receipt import Receipt, receipt_path
from appraisal.records.files import EDITIONS, EVIDENCE, FORMAT, LETTERS, PACKS, SETTINGS, TEAMS


def seal(plan: Plan, receipt: Receipt, by: str) -> Release:
    """The bag is made out of sight, and appears whole, by one renaming.

    The caller has verified the last release.
    """
    key, last, archive = keys.signing_key(), plan.release(), plan.project.archive
    approval = _approval(plan, by, keys.key_name(key.public_key()))
    bag, release = archive / ".sealing", Release(archive / approval.period / str(approval.number))
    shutil.rmtree(bag, ignore_errors=True)
    try:
        records = dict(_records(plan, approval, last)) | {PUBLIC_KEY: keys.as_pem(key.public_key())}
        for name, data in records.items():
            write(bag / "data" / name, data, durable=False)
        reviewed = receipt.output_hashes(plan)
        linked = _add_outputs(plan, reviewed, bag / "data")
        sealed = describe(bag, [*records, *reviewed], linked)
        if edited := [
            name for name, each in (receipt.hashes | reviewed).items() if sealed[name] != each
        ]:
            # Its size and time hid the edit, so they must not vouch for it again.
            save(receipt_path(plan, letters=True), replace(receipt, cached_at="", published_at=""))
            raise Failure(
                f"{plan.published / edited[0]} has been edited. Make it again with `appraisal run`."
            )
        write(bag / SIGNATURE, key.sign((bag / TAG_MANIFEST).read_bytes()))
        own = (f"{bag}/data/{name}" for name in sealed if name not in linked)
        for path in (*own, *(str(each) for each in bag.iterdir() if each.is_file())):
            os.chmod(path, 0o440 if plan.shared else 0o400)
        release.folder.parent.mkdir(exist_ok=True)
        os.sync()
        bag.rename(release.folder)
        os.sync()
    finally:
        shutil.rmtree(bag, ignore_errors=True)
    with suppress(OSError):
        Witnesses(plan.archive, approval.period).add_release(release.hash)
        # The outputs are what a run would now make, so spare it the work.
        sealed_plan = replace(plan, approved=release.hash, delivered=None)
        receipt.keep(replace(sealed_plan, refit=False, reissue=False))
    return release


def _approval(plan: Plan, by: str, signer: str) -> Approval:
    last, now = plan.release(), time.time_ns()
    return Approval(
        format=FORMAT,
        period=plan.config.period,
        number=last.number + 1 if last else 1,
        by=by,
        at=datetime.fromtimestamp(now // 10**9, UTC).isoformat(),
        serial=str(now),
        signer=signer,
        previous=plan.approved,
        earlier=plan.earlier,
        fitted_in=plan.fitted_in,
        files=plan.files,
        software=plan.software,
        renderer=plan.renderer,
        fonts=system.fonts(),
        package=package.store(plan.project.archive),
        requirements=package.requirements(),
    )


def _records(plan: Plan, approval: Approval, last: Release | None) -> Iterator[tuple[str, bytes]]:
    yield APPROVAL, as_json(approval, indent=1)
    yield SETTINGS, as_json(plan.settings, indent=1)
    yield CONFIG, plan.project.config_file.read_bytes()
    yield from ((name, (plan.work / name).read_bytes()) for name in (*EVIDENCE, EDITIONS, PACKS))
    yield from ((f"templates/{name}", data) for name, data in plan.read_design().files.items())
    if last and plan.frozen:
        yield from ((f"{FITTED_FROM}/{name}", data) for name, data in last.fitted_from().items())


def _add_outputs(plan: Plan, reviewed: dict[str, str | None], payload: Path) -> dict[str, str]:
    """The very files that were reviewed. Gives those that are hard links into the last release."""
    last, published, linked = plan.release(), str(plan.published), {}
    earlier: dict[str, str] = {}
    for folder in {LETTERS, TEAMS} & {name.partition("/")[0] for name in reviewed}:
        (payload / folder).mkdir()
        earlier |= {f"{folder}/{k}": v for k, v in last.hashes(folder).items()} if last else {}
    for name, sha256 in reviewed.items():
        if last and sha256 and earlier.get(name) == sha256:
            with suppress(OSError):  # it is a colleague's, or the disk has no links
                os.link(f"{last.folder}/data/{name}", f"{payload}/{name}")
                linked[name] = sha256
        if name not in linked:
            shutil.copyfile(f"{published}/{name}", f"{payload}/{name}")
    return linked


@dataclass(frozen=True)
class Changes:
    """A release's letters against those of the one before."""

    new: int
    changed: int
    withdrawn: int
    unchanged: int

    @classmethod
    def of(cls, release: Release, last: Release | None) -> Changes:
        now, then = release.editions(), last.editions() if last else {}
        both = now.keys() & then.keys()
        same = sum(now[who].sha256 == then[who].sha256 for who in both)
        return cls(len(now) - len(both), len(both) - same, len(then) - len(both), same)
