"""The last step: puts a complete set of outputs in place of the previous set, by renaming."""

import os
import shutil
from pathlib import Path

from appraisal.base.errors import Failure, counted
from appraisal.base.storage import file_digests, load, save
from appraisal.letters.cache import LetterCache
from appraisal.pipeline.plan import Plan
from appraisal.pipeline.receipt import Receipt
from appraisal.records.edition import Editions
from appraisal.records.files import EDITIONS, LETTERS, REPORT_FILES
from appraisal.records.tally import Tally


def publish(plan: Plan, tally: Tally, manifests: list[Path]) -> str:
    """Says what was written where. `manifests` list the letters of each shard, if any were made."""
    target = plan.published.resolve()
    new, old = (target.with_name(f".{target.name}.{state}") for state in ("new", "old"))
    _clear_away(old, target)
    shutil.rmtree(new, ignore_errors=True)
    new.mkdir(parents=True)
    try:
        for name in REPORT_FILES:
            shutil.copyfile(plan.work / name, new / name)
        if manifests:
            _add_letters(plan, tally, manifests, new / LETTERS)
        plan.require_unchanged()  # an edit meanwhile would make all of this stale
        if target.exists():
            target.rename(old)
        new.rename(target)
    finally:
        shutil.rmtree(new, ignore_errors=True)
    _clear_away(old, target)
    _prune(plan, manifests)
    closing = _closing(plan, tally, bool(manifests))
    Receipt.of(plan, bool(manifests), closing).keep(plan)
    return closing


def _add_letters(plan: Plan, tally: Tally, manifests: list[Path], folder: Path) -> None:
    editions: Editions = {}
    for manifest in manifests:
        editions |= load(manifest, Editions)
    if {person: each.file for person, each in editions.items()} != tally.letters:
        raise _start_again(manifests, "The letters do not match the roster")
    editions, cache = (
        {each: editions[each] for each in tally.letters},
        LetterCache(plan.letter_cache, plan.renderer),
    )
    folder.mkdir()
    used = [cache.path(edition.content, edition.sha256) for edition in editions.values()]
    for edition, source, sha256 in zip(editions.values(), used, file_digests(used), strict=True):
        if sha256 != edition.sha256:
            raise _start_again(manifests, f"The cached letter {edition.file} is damaged")
        try:
            os.link(source, f"{folder}/{edition.file}")
        except FileExistsError:
            raise Failure(f"This disk takes {edition.file} for another letter's name.") from None
        except OSError:  # another disk, or one without links
            shutil.copyfile(source, folder / edition.file)
    save(plan.work / EDITIONS, editions)
    cache.keep_only(set(used))


def _start_again(manifests: list[Path], fault: str) -> Failure:
    for manifest in manifests:
        manifest.unlink()
    return Failure(f"{fault}, so nothing was published. Run the command again.")


def _clear_away(old: Path, target: Path) -> None:
    """Finish a swap, even an interrupted one. Files that the user put beside the outputs stay."""
    if old.exists() and not target.exists():
        old.rename(target)
    elif old.exists():
        for path in old.iterdir():
            if path.name not in (*REPORT_FILES, LETTERS) and not (target / path.name).exists():
                path.rename(target / path.name)
        shutil.rmtree(old)


def _prune(plan: Plan, manifests: list[Path]) -> None:
    """Drop what earlier inputs left in the cache, such as a leaver's data."""
    kept = {plan.keys, plan.letter_cache, plan.shards, *(each.parent for each in manifests)}
    for path in [*plan.work.iterdir(), *plan.shards.glob("*")]:
        if path.is_dir() and path not in kept:
            shutil.rmtree(path)
    if not manifests:
        (plan.work / EDITIONS).unlink(missing_ok=True)


def _closing(plan: Plan, tally: Tally, letters: bool) -> str:
    assessed = len(tally.letters)
    written = f"{counted(assessed, 'letter')}, " if letters else "no letters, "
    lines = [f"Note: {notice}" for notice in tally.notices]
    if plan.frozen:
        lines.append("Note: the period is approved, so its model was not fitted again.")
    lines.append(
        f"{counted(tally.read, 'row')} read: {assessed:,} assessed, {tally.read - assessed:,} not. "
        f"In {plan.published}: {written}{', '.join(REPORT_FILES)}."
    )
    return "\n".join(lines)
