import operator

import numpy as np
import twins

from appraisal.maths.dominance import ordered_rules


def test_ordered_rules_speak_truly_where_no_rule_is_certain():
    chance = np.random.default_rng(0)
    levels = chance.integers(3, size=(2, 900))
    grades = np.where(chance.random(900) < 0.8, levels[0], chance.integers(3, size=900))
    assert not any(twins.positive_region(np.vstack([levels, grades]).T[:400].tolist(), [0, 1]))
    rules = ordered_rules(levels, {0: 3, 1: 3}, grades, 3)
    holds = {"at least": operator.ge, "at most": operator.le, "exactly": operator.eq}
    assert {rule.relation for rule in rules} == set(holds)
    for rule in rules:
        group = [
            grade
            for *row, grade in zip(*levels, grades, strict=True)
            if all(c.low <= row[c.indicator] <= c.high for c in rule.conditions)
        ]
        support = sum(holds[rule.relation](grade, rule.grade) for grade in group)
        assert (rule.rows, rule.support) == (len(group), support) and support >= 0.6 * len(group)


def test_noise_gives_no_ordered_rule():
    *levels, grades = np.random.default_rng(0).integers(3, size=(6, 400))
    assert ordered_rules(np.array(levels), dict.fromkeys(range(5), 3), grades, 3) == []
