"""A period's roster and model, as they stand now or as they were released."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import pandas as pd
from pydantic_core import from_json

from appraisal.archive.release import Release
from appraisal.assess import assessments, grade_people
from appraisal.assessment import Assessment
from appraisal.config import Config
from appraisal.errors import InputError, quoted
from appraisal.letters.design import Design
from appraisal.model import Model
from appraisal.pipeline.plan import Plan
from appraisal.roster import NO_GRADE, Roster
from appraisal.store import parse
from appraisal.text import tidy

if TYPE_CHECKING:
    from appraisal.ingest.quarter import Ingested


@dataclass(frozen=True)
class Outcome:
    config: Config
    roster: Roster
    model: Model
    design: Design
    files: dict[str, str]  # each input's SHA-256
    cells: Callable[[], dict[str, Any]]  # see `Ingested.cells`

    @classmethod
    def released(cls, release: Release) -> Outcome:
        design = Design(
            {name: release.read(f"templates/{name}") for name in release.names("templates")}
        )
        return cls._stored(release.config, design, release.approval.files, release.read)

    @classmethod
    def planned(cls, plan: Plan) -> Outcome:
        """From the cache where a run has left it, and else computed. Nothing is written."""
        config, design = plan.config, plan.read_design()
        if all((plan.work / name).exists() for name in ("roster.json", "model.json", "cells.json")):
            return cls._stored(config, design, plan.files, partial(_read, plan))
        from appraisal.fitting import fit

        return cls.computed(plan, plan.ingest(), fit)

    @classmethod
    def computed(
        cls, plan: Plan, read: Ingested, fit: Callable[[Config, Roster], Model]
    ) -> Outcome:
        if (release := plan.release()) and plan.frozen:
            model = parse(release.read("model.json"), Model)
        else:
            model = fit(plan.config, read.roster)
        return cls(plan.config, read.roster, model, plan.read_design(), plan.files, read.cells)

    @classmethod
    def _stored(
        cls, config: Config, design: Design, files: dict[str, str], read: Callable[[str], bytes]
    ) -> Outcome:
        roster, model = Roster.parse(read("roster.json")), parse(read("model.json"), Model)
        return cls(config, roster, model, design, files, lambda: from_json(read("cells.json")))

    @cached_property
    def people(self) -> pd.DataFrame:
        return grade_people(self.config, self.roster, self.model)

    def assessments(self, rows: list[int] | None = None) -> Iterator[Assessment]:
        """Everyone's, or only those of the people in `rows`."""
        people = self.people
        if rows is not None:
            people = people.assign(grade=people["grade"].where(people.index.isin(rows), NO_GRADE))
        return assessments(self.roster, self.model, people, len(self.config.grades))

    def row_of(self, employee: str) -> int:
        ids = self.roster.people["id"].tolist()
        if tidy(employee) not in ids:
            raise InputError(
                f"Nobody in {self.config.period} has the id {quoted(employee)}. Write it as "
                "results.csv has it, with the same case and any leading zeros."
            )
        return int(ids.index(tidy(employee)))


def _read(plan: Plan, name: str) -> bytes:
    return (plan.work / name).read_bytes()
