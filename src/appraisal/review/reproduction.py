"""Recomputes a release from its own contents: the model, the results and every letter.

The software that made it must give the same again. Other software must give the same grades and
scores from the sealed model, and says what else it could not compare.
"""

import csv
import io
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from multiprocessing import get_context

from appraisal.archive.release import Release
from appraisal.assess.teams import teams
from appraisal.base import software, system
from appraisal.base.errors import Failure, InputError, counted, some
from appraisal.base.progress import Progress
from appraisal.base.storage import as_json, digest, parse
from appraisal.config.settings import Config
from appraisal.letters.issuing import batches, issue
from appraisal.letters.packing import Packer
from appraisal.letters.pdf.printer import Printer
from appraisal.letters.proofs import Proofs
from appraisal.pipeline.outcome import Outcome
from appraisal.records.assessment import Assessment
from appraisal.records.edition import Approved, Editions
from appraisal.records.files import MODEL, RESULTS, ROSTER, SETTINGS
from appraisal.records.model import Model
from appraisal.report.results import results_csv


@dataclass
class Comparison:
    same: list[str] = field(default_factory=list)
    different: list[str] = field(default_factory=list)
    not_compared: list[str] = field(default_factory=list)


def is_installed(release: Release) -> bool:
    """Whether this is the software that made it."""
    return release.approval.software == software.libraries()


def reproduce(release: Release, progress: Progress) -> str:
    """Says what came out the same and what was not compared, or raises what differs."""
    found, sealed = Comparison(), Outcome.released(release)
    if _rows(results_csv(sealed.config, sealed.people), release) == _rows(
        release.read(RESULTS), release
    ):
        found.same.append("the same results")
    else:
        found.different.append(f"{RESULTS} comes out differently")
    _compare_model(release, sealed, found)
    _compare_letters(release, sealed, found, progress)
    _compare_packs(release, sealed, found)
    if found.different:
        raise Failure(*(f"{release.folder}: {each}." for each in found.different))
    said = f"{release.folder} reproduces: {', and '.join(found.same)}."
    return "\n".join([said, *(f"Not compared: {each}." for each in found.not_compared)])


def _rows(results: bytes, release: Release) -> list[list[str | None]]:
    """In the sealed columns, since later software may add others."""
    columns = next(csv.reader([release.read(RESULTS).partition(b"\n")[0].decode()]))
    rows = csv.DictReader(io.StringIO(results.decode(), newline=""))
    return [list(map(row.get, columns)) for row in rows]


def _compare_model(release: Release, sealed: Outcome, found: Comparison) -> None:
    basis = release.fitted_from()
    config = Config.model_validate_json(basis[SETTINGS])
    refitted = replace(sealed, config=config, stored={ROSTER: lambda: basis[ROSTER]})
    with suppress(InputError):  # later software may refuse what this was fitted from
        if parse(as_json(refitted.model), Model) == sealed.model:
            return
    sibling = Release(release.folder.with_name(str(release.fitted_in)))
    maker = release if release.fitted_in == release.approval.number else sibling
    if maker.folder.is_dir() and is_installed(maker):
        found.different.append(f"{MODEL} comes out differently")
    else:
        found.not_compared.append(
            f"the fitting of the model in release {release.fitted_in}, which this software does "
            "differently. The sealed model was used"
        )


def _compare_letters(
    release: Release, sealed: Outcome, found: Comparison, progress: Progress
) -> None:
    editions, people = release.editions(), {each.id: each for each in sealed.assessments()}
    proofs = Proofs(sealed.markup, Approved(editions, fitted_in=release.fitted_in))
    untrue = [
        who for who in editions if who in people and not proofs.holds(people[who], editions[who])
    ]
    if wrong := sorted({*(editions.keys() ^ people.keys()), *untrue}):
        found.different.append(f"these letters do not follow from the results: {some(wrong, 20)}")
    own = {who: each for who, each in editions.items() if each.made_in == release.approval.number}
    then, now = release.approval.renderer, software.renderer()
    changed = [f"{k} {then.get(k, '')[:12]} → {now[k][:12]}" for k in now if then.get(k) != now[k]]
    exact = is_installed(release) and not changed
    if exact:
        system.require_renderer()
    drawn = [people[who] for who in own if who in people]
    differing = sorted(_differing(proofs, drawn, exact, progress))
    if differing and is_installed(release):
        found.different.append(f"these letters come out differently: {some(differing, 20)}")
    elif differing:
        found.not_compared.append(
            f"the wording of {counted(len(differing), 'letter')}, which this software words "
            "differently. Their facts are the same"
        )
    if alike := len(own) - len(differing):
        found.same.append(
            f"{counted(alike, 'letter')} with the same {'bytes' if exact else 'text'}"
        )
    if own and not exact:
        why = f", as the renderer differs: {some(changed)}" if changed else ""
        found.not_compared.append(f"the letters' bytes{why}")
    _compare_carried(release, {k: e for k, e in editions.items() if k not in own}, found)


def _compare_packs(release: Release, sealed: Outcome, found: Comparison) -> None:
    """Each must hold its manager's reports' letters, and no others."""
    if not (packs := release.packs()):
        return
    editions, people = release.editions(), {each.id: each for each in sealed.assessments()}
    is_exact = is_installed(release) and release.approval.renderer == software.renderer()
    packer = Packer(Printer(sealed.markup), lambda who: release.letter(editions[who].sha256))
    wrong = set(packs)
    for team in teams(sealed.config, sealed.people, dict.fromkeys(people, 0)):
        pack, own = packs.get(team.manager), [people[who] for who in team.members]
        if not pack or pack.letters != {who: editions[who].sha256 for who in team.members}:
            wrong.add(team.manager)
        elif not (is_exact and pack.made_in == release.number) or pack.sha256 == digest(
            packer.pdf(team, own, packer.html(team, own, pack.version))
        ):
            wrong.remove(team.manager)
    if wrong:
        found.different.append(f"these packs come out differently: {some(sorted(wrong), 20)}")
    else:
        found.same.append(f"{counted(len(packs), 'pack')} with the same letters")


def _compare_carried(release: Release, carried: Editions, found: Comparison) -> None:
    for number in sorted({each.made_in for each in carried.values()}):
        theirs = {who: each for who, each in carried.items() if each.made_in == number}
        maker, letters = (
            Release(release.folder.with_name(str(number))),
            counted(len(theirs), "letter"),
        )
        if not maker.folder.is_dir():
            found.not_compared.append(f"{letters} carried from release {number}, which is not here")
        elif wrong := [who for who, each in theirs.items() if not maker.has_letter(each.sha256)]:
            found.different.append(f"these letters are not those of {maker.folder}: {some(wrong)}")
        else:
            found.same.append(f"{letters} carried from release {number} with the same bytes")


def _differing(
    proofs: Proofs, people: list[Assessment], by_bytes: bool, progress: Progress
) -> Iterator[str]:
    work, tools = list(batches(people)), (proofs, Printer(proofs.markup) if by_bytes else None)
    with ProcessPoolExecutor(None, get_context("fork"), _tools.append, (tools,)) as pool:
        compared = pool.map(_compare, work, chunksize=4)
        for found in progress(compared, len(work)):
            yield from found


_tools: list[tuple[Proofs, Printer | None]] = []  # each worker's own


def _compare(people: list[Assessment]) -> list[str]:
    ((proofs, printer),) = _tools
    sealed = proofs.approved.editions
    try:
        again = [proofs.as_approved(person, sealed[person.id]) for person in people]
    except InputError:  # later software may refuse the template
        return [person.id for person in people]
    if not printer:
        return [p.person.id for p in again if p.edition.text != sealed[p.person.id].text]
    printed = (each for batch in issue(again, printer) for each in batch.items())
    return [who for who, edition in printed if edition.sha256 != sealed[who].sha256]
