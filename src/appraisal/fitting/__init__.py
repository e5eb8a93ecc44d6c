"""Fits each job family's model. The workflow runs these steps as rules; `fit` runs them in turn."""

from appraisal.config import Config
from appraisal.fitting.bands import fit_banding
from appraisal.fitting.rough import fit_rough
from appraisal.fitting.training import Training
from appraisal.fitting.trees import fit_tree
from appraisal.fitting.weighting import fit_weighting
from appraisal.model import Banding, FamilyModel, Model
from appraisal.roster import Roster


def discretise(config: Config, roster: Roster) -> dict[str, Banding]:
    return {family: fit_banding(config, roster, family) for family in roster.cohorts}


def trainings(config: Config, roster: Roster, bandings: dict[str, Banding]) -> dict[str, Training]:
    return {name: Training.of(config, roster, name, each) for name, each in bandings.items()}


def fit(config: Config, roster: Roster) -> Model:
    bandings, model = discretise(config, roster), {}
    for family, training in trainings(config, roster, bandings).items():
        rough = fit_rough(training)
        weighting = fit_weighting(training, rough)
        model[family] = FamilyModel(bandings[family], fit_tree(training), rough, weighting)
    return model


def sketch(config: Config, roster: Roster) -> Model:
    """A model that shows whether fitting and grading would fail, with no more work than that takes.

    Computed grades and a chosen reduct depend on what is learned. All else needs only the bands.
    """
    schemes = map(config.scheme, roster.cohorts)
    if config.grading == "computed" or any(each.analysis.reduct is not None for each in schemes):
        return fit(config, roster)
    bandings = discretise(config, roster)
    return {
        family: FamilyModel(bandings[family], None, None, fit_weighting(training, None))
        for family, training in trainings(config, roster, bandings).items()
    }
