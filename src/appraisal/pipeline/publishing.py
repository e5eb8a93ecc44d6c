"""The last step: puts a complete set of outputs in place of the previous set, by renaming."""

import os
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path

from appraisal.base.errors import Failure, counted, some
from appraisal.base.storage import file_digests, load, save, write
from appraisal.letters.cache import LetterCache
from appraisal.pipeline import edited
from appraisal.pipeline.plan import Plan
from appraisal.pipeline.receipt import Receipt
from appraisal.records.edition import Edition, Editions
from appraisal.records.feedback import by_id
from appraisal.records.files import ADVICE, EDITIONS, FEEDBACK, LETTERS, PACKS, REPORT_FILES, TEAMS
from appraisal.records.packs import Pack, Packs
from appraisal.records.tally import Tally


def publish(
    plan: Plan, tally: Tally, manifests: list[Path], of_packs: list[Path], are_checked: bool
) -> str:
    """Says what was written where. The lists are of each shard's letters and packs, if any.

    The cached letters `are_checked` if this very run has printed them or found them whole.
    """
    target = plan.published.resolve()
    new, old = (target.with_name(f".{target.name}.{state}") for state in ("new", "old"))
    ours = (*REPORT_FILES, LETTERS, *[TEAMS] * edited.has_packs(plan))
    _clear_away(old, target, ours)
    shutil.rmtree(new, ignore_errors=True)
    new.mkdir(parents=True)
    try:
        editions = _reconciled(tally, manifests) if manifests else {}
        if manifests:
            _link(plan, plan.letter_cache, editions.values(), manifests, new / LETTERS, are_checked)
            save(plan.work / EDITIONS, editions)
        packs = _add_packs(plan, of_packs, editions, new / TEAMS)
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
    _clear_away(old, target, ours)
    edited.record(plan, bool(packs))
    _prune(plan, [*manifests, *of_packs])
    closing = _closing(plan, tally, bool(manifests), packs)
    Receipt.of(plan, bool(manifests), closing).keep(plan)
    return "".join(f"Note: {each}\n" for each in (*rescued, *_versions(plan, editions))) + closing


def _made(plan: Plan) -> list[str]:
    """Without the libraries that print, there is no overview."""
    return [name for name in REPORT_FILES if (plan.work / name).stat().st_size]


def _reconciled(tally: Tally, manifests: list[Path]) -> Editions:
    editions: Editions = {}
    for manifest in manifests:
        editions |= load(manifest, Editions)
    if {person: each.file for person, each in editions.items()} != tally.letters:
        raise _start_again(manifests, "The letters do not match the roster")
    return {each: editions[each] for each in tally.letters}


def _add_packs(plan: Plan, manifests: list[Path], editions: Editions, folder: Path) -> Packs:
    packs = dict(sorted(each for path in manifests for each in load(path, Packs).items()))
    held = (each for pack in packs.values() for each in pack.letters.items())
    if any(who not in editions or editions[who].sha256 != sha256 for who, sha256 in held):
        raise _start_again(manifests, "The packs do not match the letters")
    if packs:
        _link(plan, plan.pack_cache, packs.values(), manifests, folder)
    elif editions:
        shutil.rmtree(plan.pack_cache, ignore_errors=True)
    save(plan.work / PACKS, packs)
    return packs


def _link(
    plan: Plan,
    cached: Path,
    wanted: Collection[Edition | Pack],
    manifests: list[Path],
    folder: Path,
    are_checked: bool = False,
) -> None:
    """From the cache, which keeps no others."""
    cache = LetterCache(cached, plan.renderer, plan.sealed_letter)
    folder.mkdir()
    used = list(map(cache.path, wanted))
    found = [each.sha256 for each in wanted] if are_checked else file_digests(used)
    for each, source, sha256 in zip(wanted, used, found, strict=True):
        if sha256 != each.sha256:
            raise _start_again(manifests, f"The cached letter {each.file} is damaged")
        try:
            os.link(source, f"{folder}/{each.file}")
        except FileExistsError:
            raise Failure(f"This disk takes {each.file} for another letter's name.") from None
        except OSError:  # another disk, or one without links
            shutil.copyfile(source, folder / each.file)
    cache.keep_only(set(used))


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


def _clear_away(old: Path, target: Path, ours: tuple[str, ...]) -> None:
    """Finish a swap, even an interrupted one. Files that the user put beside the outputs stay."""
    if old.exists() and not target.exists():
        old.rename(target)
    elif old.exists():
        for path in old.iterdir():
            if path.name not in ours and not (target / path.name).exists():
                path.rename(target / path.name)
        shutil.rmtree(old)


def _prune(plan: Plan, manifests: list[Path]) -> None:
    """Drop what earlier inputs left in the cache, such as a leaver's data."""
    kept = {
        plan.keys,
        plan.letter_cache,
        plan.pack_cache,
        plan.deck_cache,
        plan.shards,
        *(each.parent for each in manifests),
    }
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


def _closing(plan: Plan, tally: Tally, letters: bool, packs: Packs) -> str:
    assessed = len(tally.letters)
    written = f"{counted(assessed, 'letter')}, " if letters else "no letters, "
    written += f"{counted(len(packs), 'team pack')}, " * bool(packs)
    lines = [f"Note: {notice}" for notice in tally.notices]
    if doubted := [f"{boss}, as {each.doubt}" for boss, each in packs.items() if each.doubt]:
        lines.append(f"Note: `send` will hold the pack of {some(doubted, 3)}.")
    if plan.frozen:
        lines.append("Note: the period is approved, so its model was not fitted again.")
    lines.append(
        f"{counted(tally.read, 'row')} read: {assessed:,} assessed, {tally.read - assessed:,} not. "
        f"In {plan.published}: {written}{', '.join(_made(plan))}."
    )
    return "\n".join(lines)
