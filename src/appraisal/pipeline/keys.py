"""Decides when a rule runs again.

Snakemake goes by file times, which miss a changed template or library and an input that was
replaced by an older file, and which a copy upsets. So each rule has one more output, its key. That
is named by a hash of the rule's settings, files and code, and of the keys before it. A key that is
missing is a rule that must run, whatever Snakemake remembers.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from appraisal.base import software
from appraisal.base.storage import file_digests, fingerprint, load, save
from appraisal.pipeline.plan import Plan

_UNUSED_CODE = {
    **dict.fromkeys(("letters", "packs"), software.NOT_IN_LETTERS),
    "working": software.NOT_IN_THE_WORKING,
    **dict.fromkeys(("cards", "report", "summary", "overview"), software.NOT_IN_THE_REPORT),
}


@dataclass(frozen=True, eq=False)
class Key:
    plan: Plan
    step: str
    settings: dict[str, Any]
    after: list[Key]

    @cached_property
    def hash(self) -> str:
        plan = self.plan
        code = software.code(*_UNUSED_CODE.get(self.step, software.NOT_IN_THE_MODEL))
        files = {
            "ingest": [plan.files, plan.gone, plan.earlier, plan.others, plan.approved],
            "approved_model": plan.approved,
            "cards": plan.design if plan.config.languages else None,  # for their catalogues
            "overview": plan.renderer,
            "letters": [plan.design, plan.renderer, plan.approved, plan.delivered, plan.reissue],
        }
        earlier = [each.hash for each in self.after]
        own = [self.step, self.settings, files.get(self.step), plan.software | {"code": code}]
        return fingerprint([own, earlier])[:32]

    @property
    def path(self) -> Path:
        # Two rules make the model, and either must void the other's key.
        folder = "model" if self.step in ("fuse", "approved_model") else self.step
        return self.plan.keys / folder / self.hash

    def is_belied(self) -> bool:
        """Whether it is there, but its files were edited, lost, or restored from another time."""
        try:
            hashes = load(self.path, dict[str, str])
        except OSError, ValueError:
            return self.path.exists()
        return file_digests([f"{self.plan.work}/{name}" for name in hashes]) != [*hashes.values()]

    @cached_property
    def before(self) -> list[Key]:
        """Every key that this one rests on."""
        return list(dict.fromkeys(key for each in self.after for key in (*each.before, each)))


def vouch(key: Path, files: list[Path]) -> None:
    """A key holds the hashes of the files that were made with it."""
    hashes = file_digests(list(map(str, files)))
    save(key, {file.name: each for file, each in zip(files, hashes, strict=True)})
