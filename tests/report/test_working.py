import json
import re

import numpy as np
import pytest
import twins
from lxml import html
from project import staff

from appraisal.report.words import Words
from appraisal.report.working.page import working_html
from appraisal.report.working.rough import RoughSteps
from appraisal.report.working.trees import TreeSteps


def text_of(page):
    return " ".join(" ".join(html.fromstring(page).find("body").itertext()).split())


def steps(project, seed, **analysis):
    """A random table as rows for the twins, and its working."""
    rows = [tuple(row) for row in np.random.default_rng(seed).integers(3, size=(14, 7)).tolist()]
    named = [
        {"id": n, **dict(zip("uvwxyz", row, strict=False)), "rating": "CBA"[row[-1]]}
        for n, row in enumerate(rows)
    ]
    indicators = {name: {"levels": [0, 1, 2]} for name in "uvwxyz"}
    outcome = project.start(
        named, indicators=indicators, analysis={"prune": False} | analysis
    ).outcome()
    model, training, words = outcome.model["all"], outcome.basis["all"], Words(outcome.config)
    return rows, TreeSteps(training, model.tree, words), RoughSteps(training, model.rough, words)


def test_the_sales_team_is_worked_as_in_the_article(example):
    text = text_of((example("sales-team").reports / "working.html").read_text("utf-8"))
    assert "− 4/15 log₂ 4/15 − 7/15 log₂ 7/15 − 4/15 log₂ 4/15 = 1.530" in text
    for value, members in {
        "A": "1, 8, 13",
        "B": "2, 3, 9, 11, 14",
        "C": "6, 7, 10, 12, 15",
    }.items():
        assert f": customer_satisfaction = {value} Members: {members} " in text
    assert "department_orders = A Members: 11, 14 " in text and "Abridged" not in text


def test_the_hr_evaluation_is_worked_as_in_the_article(example):
    text = text_of(page := (example("hr-evaluation").reports / "working.html").read_text("utf-8"))
    assert "Core = { knowledge }" in text and "Fused = 0.6 q + 0.4 p" in text
    reducts = re.search("as all of them do. (.*) The chosen reduct", text)[1]
    assert reducts.count("{ knowledge, ") == 5 and "Product so far" in text
    assert re.findall(r"<h2>(\d)\. ", page) == list("12345678")


@pytest.mark.parametrize("seed", range(6))
def test_each_step_is_what_the_definitions_give(project, seed):
    rows, tree, rough = steps(project, seed, windowing=bool(seed % 2))
    for node in tree.nodes:
        members = [rows[int(each)] for each in node.members.split(", ")]
        assert node.entropy == pytest.approx(twins.entropy(members))
        gains = [twins.gain(members, a) for a in range(6)]
        for each, gain in zip(node.candidates, gains, strict=False):
            assert (each.gain, each.conditional) == pytest.approx((gain, node.entropy - gain))
            assert not each.is_chosen or gain == pytest.approx(max(gains))
    for now, then in zip(tree.rounds, tree.rounds[1:], strict=False):
        assert {*now.window.split(", "), *now.added.split(", ")} == {*then.window.split(", ")}
    assert not tree.rounds[-1].added
    assert rough.clauses == twins.minimal(rough.remaining)
    terms = rough.products[-1].terms if rough.clauses else [[]]
    assert sorted(tuple(sorted([*each, *rough.fit.core])) for each in terms) == sorted(
        twins.reducts(rows)
    )
    for a in rough.fit.reduct:
        without = [b for b in rough.fit.reduct if b != a]
        assert rough.certain[a] == sum(twins.positive_region(rows, without))


def test_a_large_table_is_abridged_and_says_so(project):
    outcome = project.start(staff(5000)).outcome()
    page = working_html(outcome.config, outcome.model, outcome.basis)
    assert "Abridged: 30 of 5,000 are shown" in page and len(page) < 200_000


def test_an_approved_period_keeps_the_working_of_its_model(approved):
    before = (approved.reports / "working.html").read_bytes()
    approved.correct("E001", sales=101, rating="A")
    approved.command("run", "--no-letters")
    assert (approved.reports / "working.html").read_bytes() == before


def test_mine_points_out_an_id_and_can_ignore_it(example):
    project, asked = example("sales-team"), ("mine", "data/sales-team/sales_team.csv")
    assert "add --ignore id." in project.command(*asked, "--decision", "grade")
    mined = json.loads(project.command(*asked, "--decision", "grade", "--ignore", "ID", "--json"))
    assert list(mined["tree"]) == ["customer_satisfaction"]
    assert "Did you mean 'id'" in project.command(
        *asked, "--decision", "grade", "--ignore", "idd", exits=2
    )
