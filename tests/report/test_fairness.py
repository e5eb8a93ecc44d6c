import json
import random
import re
import shutil

import numpy as np
import pytest
from project import SHARED, needs_shared, pdf_text, staff
from reports import findings, found, rows_of, summary, workbook
from scipy import stats

from appraisal.letters.pdf.whole import WholeLayout
from appraisal.maths.conditional import Expected, group_test
from appraisal.maths.ordinal import fit_logit, logistic
from appraisal.report.pages.overview import overview_html


def simulated(seed, skill=0.0, bias=0.0, floor=0.0):
    """Two hundred people, whose raters' noise is 0.33."""
    chance = np.random.default_rng(seed)
    women = chance.integers(2, size=200)
    results = chance.normal(0, 0.5, 200) + chance.normal(0, 0.86, (5, 200)) + skill * women
    judged = [0.5, 0.4, 0.15, 0.15, 0] @ results + bias * women + chance.normal(0, 0.33, 200)
    return results, (judged > -0.8 + floor * women) + 1 * (judged > 0.6), women


@pytest.mark.parametrize(
    ("truth", "least", "most"),
    [
        ({}, 0.02, 0.08),
        ({"skill": -0.35}, 0.02, 0.1),
        ({"bias": -0.2}, 0.7, 1),
        ({"bias": -0.2, "skill": 0.2}, 0.7, 1),
        ({"floor": 0.3}, 0.5, 1),
    ],
)
def test_bias_is_found_and_a_gap_that_results_explain_is_not(truth, least, most):
    def is_flagged(results, grades, women):
        scores = Expected.of(results, grades).scores(women, 2, 3)
        return group_test([scores], np.array([True, True]))[0] < 0.05

    assert least <= np.mean([is_flagged(*simulated(seed, **truth)) for seed in range(1000)]) <= most


def test_the_score_test_agrees_with_the_likelihood_ratio_in_a_large_firm():
    parts = [simulated(seed, skill=-0.3, bias=-0.02) for seed in range(40)]
    results, grades, women = map(np.hstack, zip(*parts, strict=True))

    def best_fit(design):
        slopes, starts = fit_logit(design, grades, np.zeros((design.shape[1],) * 2), rising=False)
        above = logistic((design @ slopes)[:, None] - np.r_[-np.inf, starts, np.inf])
        return np.log(-np.diff(above)[np.arange(len(grades)), grades]).sum()

    ratio = 2 * (best_fit(np.vstack([results, women]).T) - best_fit(results.T))
    p_value, _ = group_test([Expected.of(results, grades).scores(women, 2, 3)], np.zeros(2, bool))
    assert stats.chi2.isf(0.9 * p_value, 1) == pytest.approx(ratio, rel=0.05)


def with_gender(project, rows, genders, **settings):
    rows = [row | {"gender": each} for row, each in zip(rows, genders, strict=True)]
    return project.start(rows, protected=["gender"], **settings)


def test_a_grade_under_the_highest_is_tested_and_the_panel_can_settle_it(project):
    rows = [row | {"rating": "B"} for row in staff(200)]
    for row in rows[:35]:
        row["rating"] = "A"
    rows[99]["rating"] = rows[100]["rating"] = "S"
    with_gender(project, rows, ["man"] * 100 + ["woman"] * 100, grades=["B", "A", "S"])
    finding = found(project, "fairness")["gender"]
    assert finding.open and "1% of “woman” have grade A or better, against 36%" in finding.text
    assert findings(project).report.fairness[0].boundaries == [1], "two at S would show who is who"
    settled = {
        "id": "Fairness: Gender",
        "grade": "",
        "who": "Kim",
        "when": "2027-01-08",
        "why": "Ok",
    }
    project.write_table([settled], "overrides.csv")
    assert not found(project.configure(overrides="overrides.csv"), "fairness")["gender"].open


@needs_shared
def test_the_lowest_grade_is_tested(project):
    shutil.copytree(SHARED / "cases/fairness-lowest-grade", project.folder, dirs_exist_ok=True)
    finding = found(project, "fairness")["Gender"]
    assert finding.open and "60% of “Female” have grade “Meets” or better" in finding.text


def test_a_gap_that_results_explain_is_worth_knowing_and_holds_nothing_up(project):
    rows, chance = staff(300), random.Random(0)
    genders = ["man" if chance.random() < (row["sales"] - 50) / 400 else "woman" for row in rows]
    finding = found(with_gender(project, rows, genders), "fairness")["gender"]
    assert not finding.open and "The results can explain that" in finding.text


@pytest.mark.parametrize("odd", ["diverse", ""])
def test_one_persons_trait_does_not_fall_out_by_subtraction(project, odd):
    with_gender(project, staff(61), ["woman"] * 28 + ["man"] * 32 + [odd])
    rows = rows_of(workbook(project)["Fairness"])
    assert {row["Group"]: row["People"] for row in rows} == {
        "woman": 28,
        "man and a few others": 33,
    }
    page = summary(project).read_text("utf-8")
    data = json.loads(re.search('id="data">(.*?)</script>', page)[1])
    assert "diverse" not in page and "woman" not in json.dumps(data["people"])


def test_rates_have_fishers_test(project):
    """Fisher's tea tasting, with ten cups: 5 of 5 against 0 of 5 has p = 2/252."""
    rows = [row | {"rating": "AB"[n // 5]} for n, row in enumerate(staff(10))]
    (trait,) = findings(with_gender(project, rows, "aaaaabbbbb")).report.fairness
    (rate,) = trait.groups[1].rates
    assert (rate.ratio, rate.p_value, trait.p_value) == (0, pytest.approx(2 / 252, abs=1e-6), None)


def test_ages_are_compared_in_bands(project):
    ages = np.arange(20, 60).repeat(3).tolist()
    rows = [
        row | {"rating": "BA"[age < 50 and age % 2]}
        for row, age in zip(staff(120), ages, strict=True)
    ]
    group, _ = findings(with_gender(project, rows, ages)).report.fairness[0].gap
    assert (group.name, group.people, group.rates[0].reached) == ("50 and over", 30, 0)


@pytest.mark.parametrize(("bias", "expected"), [(-0.4, ["evenings"]), (0, [])])
def test_a_worthless_column_that_earns_weight_through_gender_is_a_proxy(project, bias, expected):
    results, grades, women = simulated(1, bias=bias)
    evenings = np.random.default_rng(0).normal(-2 * women * bool(bias))
    rows = [
        {"id": f"E{n}", "a": a, "b": b, "evenings": c, "rating": "CBA"[grade]}
        for n, (a, b, c, grade) in enumerate(zip(*results[:2], evenings, grades, strict=True))
    ]
    with_gender(project, rows, women, indicators={"a": {}, "b": {}, "evenings": {}})
    assert list(found(project, "proxy")) == expected


def test_the_overview_names_nobody_and_gives_no_count_under_five(project):
    rows = staff(63)
    for n, row in enumerate(rows):
        unit = "Board" if n < 2 else f"Sales (Boss{n % 3})" if n < 40 else "Support"
        row |= {
            "manager": f"Boss{n % 3}",
            "department": unit,
            "rating": row["rating"] if n else "S",
        }
    rows[62]["rating"] = ""
    columns = {role: role for role in ("id", "name", "rating", "manager", "department")}
    genders = ["woman", "man"] * 31 + ["diverse"]
    with_gender(project, rows, genders, columns=columns, grades=["C", "B", "A", "S"])
    html = overview_html(findings(project))
    text = pdf_text(WholeLayout("", {}).pdf(html)[0])
    assert not re.search(r"Person|Boss|Board|E0\d\d|diverse|\b63\b", text)
    assert "Sales and a few others 40 " in text and "Support 22 " in text
    top = sum(row["rating"] in ("A", "S") for row in rows)
    assert "62 people were assessed" in text and f"S, A {top} " in text
    assert min(map(int, re.findall(r'data-label="People" class="n">(\d+)<', html))) >= 5


def test_bands_of_years_are_listed_by_number(project):
    years = [*range(1, 10), 20, 30, 40] * 10
    groups = findings(with_gender(project, staff(120), years)).report.fairness[0].groups
    starts = [int(re.search(r"\d+", each.name)[0]) for each in groups]
    assert len(starts) > 2 and starts == sorted(starts)
