"""The order of the steps, from the tables to each person's assessment.

Each result is read from its file where that is at hand, and else computed from those before it. A
rule hands over its input files, and so computes one step. A command that hands over none computes
them all, and writes nothing.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic_core import from_json

from appraisal.archive.release import Release
from appraisal.assess.assessments import assessments
from appraisal.assess.grading import grade_people
from appraisal.base.errors import InputError, quoted
from appraisal.base.storage import parse
from appraisal.base.text import tidy
from appraisal.config.settings import Config
from appraisal.fit.bands import fit_banding
from appraisal.fit.guides import fit_guide
from appraisal.fit.rough import fit_rough
from appraisal.fit.training import Training
from appraisal.fit.trees import fit_tree
from appraisal.fit.weighting import fit_weighting
from appraisal.ingest.reading import Ingested
from appraisal.letters.design import Design
from appraisal.letters.markup import Markup
from appraisal.pipeline.intake import take_in
from appraisal.pipeline.plan import Plan, sealed_design
from appraisal.pipeline.receipt import cached_receipt
from appraisal.records.assessment import Assessment
from appraisal.records.earlier import EarlierPeriod
from appraisal.records.files import (
    BANDS,
    CELLS,
    EARLIER,
    EVIDENCE,
    GUIDES,
    MODEL,
    PROTECTED,
    ROSTER,
    ROUGH,
    SETTINGS,
    TREES,
)
from appraisal.records.model import Banding, FamilyModel, Guide, Model, RoughFit, TreeFit
from appraisal.records.roster import NO_GRADE, Roster
lazy from appraisal.report.period import Report


@dataclass(frozen=True)
class Outcome:
    config: Config
    files: dict[str, str]  # each input's SHA-256
    stored: Mapping[str, Callable[[], bytes]]  # by the file's name
    read_design: Callable[[], Design]
    read_tables: Callable[[], Ingested] | None = None
    release: Release | None = None  # whose model it has

    @classmethod
    def planned(cls, plan: Plan, at_hand: list[Path] | None = None) -> Outcome:
        """By default, the files at hand are those that a finished run of this plan has left."""
        if at_hand is None:
            at_hand = [plan.work / name for name in EVIDENCE] if cached_receipt(plan) else []
        stored = {path.name: path.read_bytes for path in at_hand}
        if release := plan.release() if plan.frozen else None:
            stored.setdefault(MODEL, partial(release.read, MODEL))
        return cls(
            plan.config, plan.files, stored, plan.read_design, partial(take_in, plan), release
        )

    @classmethod
    def released(cls, release: Release) -> Outcome:
        stored = {name: partial(release.record, name) for name in EVIDENCE}
        design = partial(sealed_design, release)
        return cls(release.config, release.approval.files, stored, design, None, release)

    def _stored[T](self, name: str, kind: type[T]) -> T | None:
        return parse(self.stored[name](), kind) if name in self.stored else None

    @cached_property
    def ingested(self) -> Ingested:
        assert self.read_tables, "a release holds all that was read"
        return self.read_tables()

    @cached_property
    def roster(self) -> Roster:
        return (
            Roster.parse(self.stored[ROSTER]()) if ROSTER in self.stored else self.ingested.roster
        )

    def cells(self) -> dict[str, Any]:
        stored: dict[str, Any] = from_json(self.stored[CELLS]()) if CELLS in self.stored else {}
        return stored or self.ingested.cells()

    @cached_property
    def bands(self) -> dict[str, Banding]:
        return self._stored(BANDS, dict[str, Banding]) or {
            family: fit_banding(self.config, self.roster, family) for family in self.roster.cohorts
        }

    @cached_property
    def trainings(self) -> dict[str, Training]:
        return {
            family: Training.of(self.config, self.roster, family, banding)
            for family, banding in self.bands.items()
        }

    @cached_property
    def trees(self) -> dict[str, TreeFit | None]:
        return self._stored(TREES, dict[str, TreeFit | None]) or {
            family: fit_tree(training) for family, training in self.trainings.items()
        }

    @cached_property
    def rough(self) -> dict[str, RoughFit | None]:
        return self._stored(ROUGH, dict[str, RoughFit | None]) or {
            family: fit_rough(training) for family, training in self.trainings.items()
        }

    @cached_property
    def fitted_guides(self) -> dict[str, Guide]:
        return self._stored(GUIDES, dict[str, Guide]) or {
            family: fit_guide(training, self.roster.cohorts[family].values, self.trees[family])
            for family, training in self.trainings.items()
        }

    @cached_property
    def model(self) -> Model:
        return self._stored(MODEL, Model) or {
            family: FamilyModel(
                self.bands[family],
                self.trees[family],
                self.rough[family],
                fit_weighting(training, self.rough[family]),
                self.fitted_guides[family],
            )
            for family, training in self.trainings.items()
        }

    @cached_property
    def basis(self) -> dict[str, Training]:
        """What the model was learned from, which for an approved one may since be corrected."""
        config, roster = self._fitted_from if self.release else (self.config, self.roster)
        return {k: Training.of(config, roster, k, each.banding) for k, each in self.model.items()}

    @cached_property
    def _fitted_from(self) -> tuple[Config, Roster]:
        assert self.release, "only a release has a frozen model"
        files = self.release.fitted_from()
        return Config.model_validate_json(files[SETTINGS]), Roster.parse(files[ROSTER])

    @cached_property
    def guides(self) -> dict[str, Guide]:
        """The model's own. For one of format 1, they are fitted from what it was fitted from."""
        own = {family: each.guide for family, each in self.model.items() if each.guide}
        if own or not self.release:
            return own
        cohorts = self._fitted_from[1].cohorts
        return {
            family: fit_guide(training, cohorts[family].values, self.model[family].tree)
            for family, training in self.basis.items()
        }

    @cached_property
    def people(self) -> pd.DataFrame:
        return grade_people(self.config, self.roster, self.model)

    def assessments(self, rows: list[int] | None = None) -> Iterator[Assessment]:
        """Everyone's, or only those of the people in `rows`."""
        people = self.people
        if rows is not None:
            people = people.assign(grade=people["grade"].where(people.index.isin(rows), NO_GRADE))
        return assessments(self.config, self.roster, self.model, self.guides, people)

    @cached_property
    def markup(self) -> Markup:
        return Markup(self.config, self.model, self.read_design())

    @cached_property
    def report(self) -> Report:
        protected = self._stored(PROTECTED, dict[str, list[str]])
        earlier = self._stored(EARLIER, list[EarlierPeriod])
        return Report(
            self.config, self.roster, self.model, self.guides, self.people,
            self.ingested.protected if protected is None else protected,
            self.ingested.earlier if earlier is None else earlier,
        )  # fmt: skip

    def row_of(self, employee: str) -> int:
        ids = self.roster.people["id"].tolist()
        if tidy(employee) not in ids:
            raise InputError(
                f"Nobody in {self.config.period} has the id {quoted(employee)}. Write it as "
                "results.csv has it, with the same case and any leading zeros."
            )
        return int(ids.index(tidy(employee)))


class Sketch(Outcome):
    """An outcome for which no tree or rule is learned, and which is therefore quick."""

    @cached_property
    def trees(self) -> dict[str, TreeFit | None]:
        return dict.fromkeys(self.bands)

    @cached_property
    def rough(self) -> dict[str, RoughFit | None]:
        return dict.fromkeys(self.bands)
