"""The last step: puts a complete set of outputs in place of the previous set, by renaming."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from appraisal.base.errors import Failure, counted
from appraisal.base.storage import file_digests, load, save, write
from appraisal.letters.cache import LetterCache
from appraisal.pipeline import edited
from appraisal.pipeline.plan import Plan
from appraisal.pipeline.receipt import Receipt
from appraisal.records.edition import Editions
from appraisal.records.feedback import by_id
from appraisal.records.files import ADVICE, EDITIONS, FEEDBACK, LETTERS, REPORT_FILES
from appraisal.records.tally import Tally


def publish(plan: Plan, tally: Tally, manifests: list[Path]) -> str:
    """Says what was written where. `manifests` list the letters of each shard, if any were made."""
    target = plan.published.resolve()
    new, old = (target.with_name(f".{target.name}.{state}") for state in ("new", "old"))
    _clear_away(old, target)
    shutil.rmtree(new, ignore_errors=True)
    new.mkdir(parents=True)
    try:
        editions = _add_letters(plan, tally, manifests, new / LETTERS) if manifests else {}
        write(plan.work / FEEDBACK, _feedback(plan, editions))
        for name in _made(plan):
            shutil.copyfile(plan.work / name, new / name)
        plan.require_unchanged()  # an edit meanwhile would make all of this stale
        rescued = edited.rescue(plan)
        if target.exists():
            target.rename(old)
        new.rename(target)
    finally:
        shutil.rmtree(new, ignore_errors=True)
    _clear_away(old, target)
    edited.record(plan)
    _prune(plan, manifests)
    closing = _closing(plan, tally, bool(manifests))
    Receipt.of(plan, bool(manifests), closing).keep(plan)
    return "".join(f"Note: {each}\n" for each in (*rescued, *_versions(plan, editions))) + closing


def _made(plan: Plan) -> list[str]:
    """Without the libraries that print, there is no overview."""
    return [name for name in REPORT_FILES if (plan.work / name).stat().st_size]


def _add_letters(plan: Plan, tally: Tally, manifests: list[Path], folder: Path) -> Editions:
    editions: Editions = {}
    for manifest in manifests:
        editions |= load(manifest, Editions)
    if {person: each.file for person, each in editions.items()} != tally.letters:
        raise _start_again(manifests, "The letters do not match the roster")
    editions = {each: editions[each] for each in tally.letters}
    cache = LetterCache(plan.letter_cache, plan.renderer, plan.sealed_letter)
    folder.mkdir()
    used = list(map(cache.path, editions.values()))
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
    return editions


def _feedback(plan: Plan, editions: Editions) -> bytes:
    """A letter that other software worded keeps the aims that it gives."""
    advice, release = (plan.work / ADVICE).read_bytes(), plan.release()
    carried = {
        each.made_in for each in editions.values() if release and each.made_in <= release.number
    }
    makers = (plan.archive.required(plan.config.period, number) for number in sorted(carried))
    if not (others := [each for each in makers if each.approval.software != plan.software]):
        return advice
    lines = by_id(advice)
    for maker in others:
        then = by_id(maker.record(FEEDBACK))
        lines |= {who: then[who] for who, each in editions.items() if each.made_in == maker.number}
    return b"".join(lines.values())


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


def _versions(plan: Plan, editions: Editions) -> Iterator[str]:
    """What an approval means for these letters."""
    if not (release := plan.release()):
        return
    fresh = [each for each in editions.values() if each.made_in > release.number]
    if carried := len(editions) - len(fresh):
        why = ", since they have been delivered" * bool(plan.delivered)
        yield (
            f"{counted(carried, 'letter is', 'letters are')} carried forward as approved{why}. To "
            "make them again as new versions, in today's style, use `appraisal run --reissue`."
        )
    if undated := sum(each.dates != plan.config.letter.dates for each in fresh):
        yield (
            f"{counted(undated, 'letter leaves', 'letters leave')} out the dates that earlier "
            "letters had. To date them, set `letter.issued` and `letter.appeal_by` anew."
        )


def _closing(plan: Plan, tally: Tally, letters: bool) -> str:
    assessed = len(tally.letters)
    written = f"{counted(assessed, 'letter')}, " if letters else "no letters, "
    lines = [f"Note: {notice}" for notice in tally.notices]
    if plan.frozen:
        lines.append("Note: the period is approved, so its model was not fitted again.")
    lines.append(
        f"{counted(tally.read, 'row')} read: {assessed:,} assessed, {tally.read - assessed:,} not. "
        f"In {plan.published}: {written}{', '.join(_made(plan))}."
    )
    return "\n".join(lines)
