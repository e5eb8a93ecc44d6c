"""The record of what was last published, and whether all of it is still as it was left.

Sizes and times give a quick yes. Where they differ, as in a copied project, the contents decide.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from appraisal.archive.release import Release
from appraisal.base.errors import InputError
from appraisal.base.project import Project
from appraisal.base.storage import digest, file_digests, fingerprint, is_litter, load, save
from appraisal.config.file import load_config
from appraisal.pipeline.plan import Plan
from appraisal.records.edition import Editions
from appraisal.records.files import (
    EDITIONS,
    EVIDENCE,
    LETTERS,
    MODEL,
    OVERVIEW,
    PACKS,
    REPORT_FILES,
    TEAMS,
)
from appraisal.records.packs import Packs

_NOTHING = digest(b"")  # an output that could not be made


@dataclass(frozen=True)
class Receipt:
    evidence: str  # `Plan.evidence`
    sources: str | None  # `Plan.sources`, if letters were made
    hashes: dict[str, str | None]  # of the files in the cache that an approval seals
    cached_at: str  # these two are hashes of sizes and times
    published_at: str
    closing: str  # what was written where
    refit: bool
    reissue: bool

    @classmethod
    def of(cls, plan: Plan, letters: bool, closing: str) -> Receipt:
        names = [*EVIDENCE, *REPORT_FILES, *[EDITIONS, PACKS] * letters]
        hashes = dict(zip(names, _digests(plan.work, names), strict=True))
        sources = plan.sources if letters else None
        return cls(plan.evidence, sources, hashes, "", "", closing, plan.refit, plan.reissue)

    def keep(self, plan: Plan) -> None:
        """As that of this plan, and of the files as they now stand."""
        path = receipt_path(plan, self.sources is not None)
        times = _times(plan.work, self.hashes), _times(plan.published, _outputs(plan))
        now = replace(
            self, evidence=plan.evidence, sources=self.sources and plan.sources, refit=plan.refit,
            reissue=plan.reissue, cached_at=times[0], published_at=times[1],
        )  # fmt: skip
        if now != self or not path.exists():
            save(path, now)
        for other in set(path.parent.iterdir()) - {path}:
            other.unlink()

    def cache_intact(self, plan: Plan) -> bool:
        return self.cached_at == _times(plan.work, self.hashes) or (
            _digests(plan.work, self.hashes) == list(self.hashes.values())
        )

    def is_untouched(self, plan: Plan) -> bool:
        return self.published_at == _times(plan.published, _outputs(plan))

    def outputs_intact(self, plan: Plan) -> bool:
        if self.is_untouched(plan):
            return True
        with suppress(OSError, ValueError):
            expected, found = self.output_hashes(plan), _outputs(plan)
            return expected.keys() == set(found) and (
                _digests(plan.published, expected) == list(expected.values())
            )
        return False

    def letters_cached(self, plan: Plan) -> bool:
        cached = os.listdir(plan.letter_cache) if plan.letter_cache.is_dir() else []
        return len(cached) >= len(_pdfs(plan.published, LETTERS))

    def output_hashes(self, plan: Plan) -> dict[str, str | None]:
        editions = load(plan.work / EDITIONS, Editions).values() if self.sources else ()
        letters = {f"{LETTERS}/{edition.file}": edition.sha256 for edition in editions}
        packs = load(plan.work / PACKS, Packs).values() if self.sources else ()
        letters |= {f"{TEAMS}/{pack.file}": pack.sha256 for pack in packs}
        made = {name: self.hashes.get(name) for name in REPORT_FILES}  # older software made fewer
        return {name: each for name, each in made.items() if each != _NOTHING} | letters


def receipt_path(plan: Plan, letters: bool) -> Path:
    """It is the last step's key."""
    return plan.keys / "publish" / fingerprint([plan.evidence, letters and plan.sources])[:32]


def last_receipt(plan: Plan) -> Receipt | None:
    """This plan's; or else whichever there is."""
    own = [receipt_path(plan, letters) for letters in (True, False)]
    for path in (*own, *(plan.keys / "publish").glob("[!.]*")):
        with suppress(OSError, ValueError):  # a run may be replacing it
            return load(path, Receipt)
    return None


def cached_receipt(plan: Plan) -> Receipt | None:
    """The receipt, if the cache holds this plan's roster and model."""
    receipt = last_receipt(plan)
    holds = receipt and receipt.evidence == plan.evidence and receipt.cache_intact(plan)
    return receipt if holds else None


def intact_receipt(plan: Plan, letters: bool = True) -> Receipt | None:
    """The receipt, if this plan's outputs are published, with letters if those are wanted."""
    receipt = cached_receipt(plan)
    wanted = [plan.sources] if letters else [plan.sources, None]
    fits = receipt and receipt.sources in wanted and receipt.outputs_intact(plan)
    return receipt if fits else None


def current_plan(project: Project) -> Plan:
    """The plan for the files as they are now. It refits or reissues only if the outputs did."""
    for path in (project.work(load_config(project).period) / "keys" / "publish").glob("[!.]*"):
        with suppress(OSError, ValueError, InputError):
            last = load(path, Receipt)
            if last.refit or last.reissue:
                plan = Plan.of(project, refit=last.refit, reissue=last.reissue)
                if intact_receipt(plan, letters=False):
                    return plan
    return Plan.of(project)


def is_released(plan: Plan, release: Release) -> bool:
    """Other software or fonts, and sending, leave a period as approved as it was."""
    if plan.reissue or not plan.has_sources_of(release):
        return False
    return plan.frozen or (plan.work / MODEL).read_bytes() == release.read(MODEL)


def _outputs(plan: Plan) -> list[str]:
    folder = plan.published
    return [
        *(name for name in REPORT_FILES if name != OVERVIEW or (folder / name).exists()),
        *_pdfs(folder, LETTERS),
        *(_pdfs(folder, TEAMS) if plan.config.columns.manager_id else ()),
    ]


def _pdfs(published: Path, kind: str) -> list[str]:
    names = os.listdir(published / kind) if (published / kind).is_dir() else []
    return [f"{kind}/{name}" for name in sorted(names) if not is_litter(name)]


def _digests(folder: Path, names: Iterable[str]) -> list[str | None]:
    return file_digests([f"{folder}/{name}" for name in names])


def _times(folder: Path, names: Iterable[str]) -> str:
    try:
        found = [(name, os.stat(f"{folder}/{name}")) for name in names]
    except OSError:
        return "missing"
    return fingerprint([(name, each.st_size, each.st_mtime_ns) for name, each in found])
