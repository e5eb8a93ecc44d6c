"""Recomputes a release from its own contents: the model, the results and every letter."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

from appraisal.archive.release import Release
from appraisal.base import software, system
from appraisal.base.errors import Failure, counted, some
from appraisal.base.progress import Progress
from appraisal.base.storage import as_json
from appraisal.config.settings import Config
from appraisal.letters.issuing import batches, issue
from appraisal.letters.pdf.printer import Printer
from appraisal.letters.proofs import Proofs
from appraisal.pipeline.outcome import Outcome
from appraisal.records.assessment import Assessment
from appraisal.records.edition import Editions
from appraisal.records.files import MODEL, RESULTS, ROSTER, SETTINGS
from appraisal.report.results import results_csv


def reproduce(release: Release, progress: Progress) -> str:
    """Says what came out the same, or raises what did not."""
    basis, editions, sealed = release.fitted_from(), release.editions(), Outcome.released(release)
    config = Config.model_validate_json(basis[SETTINGS])
    refitted = replace(sealed, config=config, stored={ROSTER: lambda: basis[ROSTER]})
    outcome = replace(sealed, stored={**sealed.stored, MODEL: lambda: as_json(refitted.model)})
    then, now = release.approval.renderer, software.renderer()
    changed = [f"{k} {then.get(k, '')[:12]} → {now[k][:12]}" for k in now if then.get(k) != now[k]]
    if not changed:
        system.require_renderer()
    problems = []
    if results_csv(outcome.config, outcome.people) != release.read(RESULTS):
        problems.append(f"{release.folder}: results.csv comes out differently.")
    if differing := sorted(_differing(outcome, editions, not changed, progress)):
        problems.append(
            f"{release.folder}: these letters come out differently: {some(differing, 20)}."
        )
    if problems:
        made_with = release.approval.software
        if made_with != software.libraries():
            problems.append(f"It was made with other software. Try again with {made_with}.")
        raise Failure(*problems)
    same = (
        "bytes"
        if not changed
        else f"text. Bytes were not compared, as the renderer differs: {some(changed)}"
    )
    return (
        f"{release.folder} reproduces: the same results, and {counted(len(editions), 'letter')} "
        f"with the same {same}."
    )


def _differing(
    outcome: Outcome, editions: Editions, by_bytes: bool, progress: Progress
) -> Iterator[str]:
    people = list(outcome.assessments())
    yield from editions.keys() ^ {person.id for person in people}
    work = list(batches(person for person in people if person.id in editions))
    tools = Proofs(outcome.markup, editions), Printer(outcome.markup) if by_bytes else None
    with ProcessPoolExecutor(None, get_context("fork"), _tools.append, (tools,)) as pool:
        compared = pool.map(_compare, work, chunksize=4)
        for found in progress(compared, len(work)):
            yield from found


_tools: list[tuple[Proofs, Printer | None]] = []  # each worker's own


def _compare(people: list[Assessment]) -> list[str]:
    ((proofs, printer),) = _tools
    sealed, again = proofs.approved, list(map(proofs.as_approved, people))
    if not printer:
        return [p.person.id for p in again if p.edition.text != sealed[p.person.id].text]
    printed = (each for batch in issue(again, printer) for each in batch.items())
    return [who for who, edition in printed if edition.sha256 != sealed[who].sha256]
