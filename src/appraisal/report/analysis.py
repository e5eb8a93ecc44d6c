"""Models in the users' own names, as `analysis.json` gives them."""

from collections.abc import Iterable
from typing import Any

from appraisal.assess.scoring import as_tree
from appraisal.base.text import plain
from appraisal.config.settings import Config
from appraisal.i18n.phrases import phrasebook
from appraisal.maths.patterns import Pattern
from appraisal.mining.shapes import nested_tree, rule_shape
from appraisal.records.model import FamilyModel, Model, Nodes, RoughFit, Scale


def analysis(config: Config, model: Model) -> dict[str, Any]:
    families = {name: _family(each, config.grades) for name, each in model.items()}
    return {"period": config.period, "families": families}


def _family(model: FamilyModel, grades: list[str]) -> dict[str, Any]:
    scales, fit, weighting = model.scales, model.tree, model.weighting
    book, names = phrasebook("en"), [scale.indicator for scale in model.scales]

    def keyed(values: Iterable[Any]) -> dict[str, Any]:
        return dict(zip(names, values, strict=True))

    def nested(tree: Nodes | None) -> Any:
        return tree and nested_tree(
            as_tree(tree), names, lambda a, v: book.branch(scales[a], v), grades
        )

    guide = model.guide
    described: dict[str, Any] = {
        "rated": model.banding.rated,
        "learned_from": "history" if model.banding.from_history else "input",
        "cuts": {scale.indicator: scale.cuts for scale in scales if scale.kind == "numbers"},
        "levels": keyed([book.branch(s, [level]) for level in range(s.size)] for s in scales),
        "weights": {
            kind: keyed(getattr(weighting, kind))
            for kind in ("subjective", "objective", "fused", "dependency", "pairwise", "intervals")
        },
        "thresholds": dict(zip(grades[1:], weighting.thresholds, strict=False)),
        "trust": {
            "weights": weighting.distrust is None,
            "why_not": weighting.distrust,
            "p_value": weighting.p_value,
            "tree": bool(fit and fit.trusted),
            "likelihood": bool(guide and guide.likelihood),
            "accuracy": fit and fit.accuracy,
            "commonest_grade_accuracy": fit and fit.commonest,
            "standard_error": fit and fit.standard_error,
            "leaks": model.banding.leaks,
        },
        **dict.fromkeys(("entropy", "gains", "tree", "gamma", "roughness", "significance")),
        "smoothed_tree": nested(guide.smoothed_tree if guide else None),
        "letter_rules": [_ordered(each, scales, grades) for each in (guide.rules if guide else [])],
        **{key: [] for key in ("core", "reducts", "reduct", "rules")},
    }
    if fit and model.rough:
        described |= {
            "entropy": fit.entropy,
            "gains": keyed(fit.gains),
            "conditional_entropy": keyed(max(fit.entropy - gain, 0) for gain in fit.gains),
            "tree": nested(fit),
            **_rough(model.rough, scales, grades),
        }
    return described


def _rough(rough: RoughFit, scales: list[Scale], grades: list[str]) -> dict[str, Any]:
    book, names = phrasebook("en"), [scale.indicator for scale in scales]
    levels = [[book.branch(s, [value]) for value in range(s.size + 1)] for s in scales]

    def named(indicators: list[int]) -> list[str]:
        return [names[a] for a in indicators]

    def each_named(sets: dict[str, list[int]] | None) -> dict[str, list[str]] | None:
        return None if sets is None else {key: named(each) for key, each in sets.items()}

    return {
        "gamma": rough.gamma,
        "roughness": rough.roughness,
        "core": named(rough.core),
        "reducts": list(map(named, rough.reducts)),
        "reducts_complete": rough.reducts_complete,
        "reduct": named(rough.reduct),
        "significance": {names[a]: rough.significance[a] for a in rough.reduct},
        "significance_all_indicators": dict(zip(names, rough.significance_overall, strict=True)),
        "rules": [
            rule_shape(
                {names[a]: levels[a][v] for a, v in r.conditions},
                grades[r.grade],
                r.support,
                r.coverage,
            )
            for r in rough.rules
        ],
        "rules_complete": rough.rules_complete,
        "dominance_rules": [_ordered(each, scales, grades) for each in rough.ordered_rules],
        "discernibility": each_named(rough.discernibility),
        "value_cores": each_named(rough.value_cores),
    }


def _ordered(rule: Pattern, scales: list[Scale], grades: list[str]) -> dict[str, Any]:
    conditions = [(scales[each.indicator], each) for each in rule.conditions]
    return {
        "if": {s.indicator: phrasebook("en").span(s, c.low, c.high) for s, c in conditions},
        "relation": rule.relation,
        "then": plain(grades[rule.grade]),
        "support": rule.support,
        "confidence": rule.support / rule.rows,
    }
