"""Recomputes a release from its own contents: the model, the results and every letter."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

from tqdm import tqdm

from appraisal import system, versions
from appraisal.archive.release import Release
from appraisal.assessment import Assessment
from appraisal.config import Config
from appraisal.editions import Editions, Editor
from appraisal.errors import Failure, counted, some
from appraisal.fitting import fit
from appraisal.letters.markup import Markup
from appraisal.letters.press import Press, batches
from appraisal.outcome import Outcome
from appraisal.report.results import results_csv
from appraisal.roster import Roster
from appraisal.store import digest


def reproduce(release: Release) -> str:
    """Says what came out the same, or raises what did not."""
    basis, editions = release.fitted_from(), release.editions()
    model = fit(
        Config.model_validate_json(basis["config.json"]), Roster.parse(basis["roster.json"])
    )
    outcome = replace(Outcome.released(release), model=model)
    then, now = release.approval.renderer, versions.renderer()
    changed = [f"{k} {then.get(k, '')[:12]} → {now[k][:12]}" for k in now if then.get(k) != now[k]]
    if not changed:
        system.require_renderer()
    problems = []
    if results_csv(outcome.config, outcome.people) != release.read("results.csv"):
        problems.append(f"{release.folder}: results.csv comes out differently.")
    if differing := sorted(_differing(outcome, editions, by_bytes=not changed)):
        problems.append(
            f"{release.folder}: these letters come out differently: {some(differing, 20)}."
        )
    if problems:
        made_with = release.approval.software
        if made_with != versions.software():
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


def _differing(outcome: Outcome, editions: Editions, by_bytes: bool) -> Iterator[str]:
    people = list(outcome.assessments())
    yield from editions.keys() ^ {person.id for person in people}
    work = list(batches(person for person in people if person.id in editions))
    markup = Markup(outcome.config, outcome.model, outcome.design)
    tools = Editor(markup, editions), Press(markup) if by_bytes else None
    with ProcessPoolExecutor(None, get_context("fork"), _tools.append, (tools,)) as pool:
        compared = pool.map(_compare, work, chunksize=4)
        for found in tqdm(compared, "reproducing", len(work), leave=False, disable=None):
            yield from found


_tools: list[tuple[Editor, Press | None]] = []  # each worker's own


def _compare(people: list[Assessment]) -> list[str]:
    ((editor, press),) = _tools
    editions = editor.approved
    drafts = [(each, editor.as_version(each, editions[each.id].version)) for each in people]
    if not press:
        return [each.id for each, draft in drafts if draft.text != editions[each.id].text]
    pdfs = press.pdfs([(each, draft.html) for each, draft in drafts])
    press.findings.stop_on_problems()
    return [who for who, pdf in pdfs.items() if digest(pdf) != editions[who].sha256]
