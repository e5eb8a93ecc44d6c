"""The steps from the input files to the assessments. Each reads and writes one rule's files."""

from pathlib import Path

from appraisal import fitting
from appraisal.assess import assessments, grade_people
from appraisal.fitting.rough import fit_rough
from appraisal.fitting.training import Training
from appraisal.fitting.trees import fit_tree
from appraisal.fitting.weighting import fit_weighting
from appraisal.model import Banding, FamilyModel, Model, RoughFit, TreeFit
from appraisal.pipeline.plan import Plan
from appraisal.roster import Roster
from appraisal.store import load, save, save_lines, write


def ingest(plan: Plan, roster: Path, cells: Path, protected: Path) -> None:
    ingested = plan.ingest()
    save(roster, ingested.roster.to_json())
    save(cells, ingested.cells())
    save(protected, ingested.protected)


def discretise(plan: Plan, roster: Path, bands: Path) -> None:
    save(bands, fitting.discretise(plan.config, Roster.parse(roster.read_bytes())))


def id3(plan: Plan, roster: Path, bands: Path, trees: Path) -> None:
    save(trees, {name: fit_tree(each) for name, each in _trainings(plan, roster, bands).items()})


def rough_set(plan: Plan, roster: Path, bands: Path, rough: Path) -> None:
    save(rough, {name: fit_rough(each) for name, each in _trainings(plan, roster, bands).items()})


def fuse(plan: Plan, roster: Path, bands: Path, trees: Path, rough: Path, model: Path) -> None:
    bandings, fitted = load(bands, dict[str, Banding]), {}
    tree_fits = load(trees, dict[str, TreeFit | None])
    rough_fits = load(rough, dict[str, RoughFit | None])
    for name, training in _trainings(plan, roster, bands).items():
        weighting = fit_weighting(training, rough_fits[name])
        fitted[name] = FamilyModel(bandings[name], tree_fits[name], rough_fits[name], weighting)
    save(model, fitted)


def approved_model(plan: Plan, model: Path) -> None:
    release = plan.release()
    assert release, "this rule exists only in an approved period"
    write(model, release.read("model.json"))


def assess(plan: Plan, roster: Path, model: Path, assessed: Path) -> None:
    everyone, fitted = Roster.parse(roster.read_bytes()), load(model, Model)
    people = grade_people(plan.config, everyone, fitted)
    save_lines(assessed, assessments(everyone, fitted, people, len(plan.config.grades)))


def _trainings(plan: Plan, roster: Path, bands: Path) -> dict[str, Training]:
    everyone = Roster.parse(roster.read_bytes())
    return fitting.trainings(plan.config, everyone, load(bands, dict[str, Banding]))
