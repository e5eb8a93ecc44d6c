"""working.html: the analysis, step by step in the articles' order."""

from collections.abc import Mapping

import numpy as np

from appraisal.assess.scoring import parts_of, score_tenths
from appraisal.config.settings import Config
from appraisal.fit.training import Training
from appraisal.records.model import FamilyModel, Model
from appraisal.report.pages.rendering import render
from appraisal.report.words import Words
from appraisal.report.working import rough, trees

_MOST_FAMILIES = 12


def working_html(config: Config, model: Model, basis: Mapping[str, Training]) -> str:
    words = Words(config)
    learned = [name for name, each in model.items() if each.tree]
    largest = sorted(learned, key=lambda name: -model[name].banding.rated)[:_MOST_FAMILIES]
    families = [
        {
            "name": name,
            "model": fitted,
            "training": basis[name],
            "tree": trees.TreeSteps(basis[name], fitted.tree, words),
            "rough": rough.RoughSteps(basis[name], fitted.rough, words),
            "scores": [] if config.has_own_score else _scores(fitted, basis[name]),
        }
        for name, fitted in model.items()
        if name in largest and fitted.tree and fitted.rough
    ]
    left_out = [name for name in learned if name not in largest]
    limits = {"rows": rough.MOST_ROWS, "listed": rough.MOST_LISTED, "rounds": trees.MOST_ROUNDS}
    return render("working.html", config, words, families=families, left_out=left_out, most=limits)


def _scores(fitted: FamilyModel, training: Training) -> list[int]:
    parts = parts_of(fitted.scales, training.values[: rough.MOST_ROWS])
    scores: list[int] = score_tenths(np.array(fitted.weighting.fused), parts).tolist()
    return scores
