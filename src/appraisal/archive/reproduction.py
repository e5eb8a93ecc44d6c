"""Recomputes a release from its own contents: the model, the results and every letter."""

import multiprocessing
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from tqdm import tqdm

from appraisal import system, versions
from appraisal.archive.release import Release
from appraisal.assessment import Assessment
from appraisal.config import Config
from appraisal.editions import Editions, Editor
from appraisal.errors import Failure, counted, some
from appraisal.fitting import fit
from appraisal.letters.markup import Markup
from appraisal.outcome import Outcome
from appraisal.report.results import results_csv
from appraisal.roster import Roster
from appraisal.store import digest

if TYPE_CHECKING:
    from appraisal.letters.printer import Printer

_BATCH = 250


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
    known = (person for person in people if person.id in editions)
    batches = list(iter(lambda: list(islice(known, _BATCH)), []))
    comparer = _Comparer(outcome, editions, batches, by_bytes)
    with (
        ProcessPoolExecutor(
            None, multiprocessing.get_context("fork"), _workers.append, (comparer,)
        ) as pool,
    ):
        results = pool.map(_compare, range(len(batches)))
        for found in tqdm(
            results, "letters", len(batches), leave=False, disable=None, unit_scale=_BATCH
        ):
            yield from found


class _Comparer:
    def __init__(
        self, outcome: Outcome, editions: Editions, batches: list[list[Assessment]], by_bytes: bool
    ) -> None:
        self.markup = Markup(outcome.config, outcome.model, outcome.design)
        self.editor, self.batches, self.by_bytes = Editor(self.markup, editions), batches, by_bytes
        self.printer = cache(self._printer)

    def _printer(self, language: str) -> "Printer":
        from appraisal.letters.printer import Printer  # Pango must be loaded after the fork

        return Printer(self.markup, language)

    def differs(self, person: Assessment) -> bool:
        edition = self.editor.approved[person.id]
        draft = self.editor.as_version(person, edition.version)
        if not self.by_bytes:
            return draft.text != edition.text
        return digest(self.printer(person.language).pdf(draft.html, person.id)) != edition.sha256


_workers: list[_Comparer] = []


def _compare(batch: int) -> list[str]:
    return [person.id for person in _workers[0].batches[batch] if _workers[0].differs(person)]
