"""Reads the examples' letters back from their PDFs, and checks each claim against the tables."""

import json
import re
from decimal import Decimal
from statistics import median

import pytest
import yaml

VALUE = r"“?€?([\w,.]*\w)”?(?: of \d)?"
HEADINGS = "What went well|Where there is room|Next steps|Your manager’s comment|Questions and"


class Facts:
    """What an example's own files say, read with none of the product's code."""

    def __init__(self, project):
        self.config = config = yaml.load(
            (project / "config.yaml").read_text("utf-8"), yaml.BaseLoader
        )
        self.id, self.rating = config["columns"]["id"], config["columns"]["rating"]
        self.rows = [row for row in project.table(config["input"]) if row[self.rating]]
        earlier = project.table(config["history"][0]["path"]) if "history" in config else []
        self.rated, self.before = earlier or self.rows, {row[self.id]: row for row in earlier}
        self.analysis, self.results = project.analysis(), project.results()
        self.columns = {name.replace("_", " ").capitalize(): name for name in config["indicators"]}
        self.labels, self.grades = "|".join(self.columns), config["grades"]
        lines = (project.reports / "feedback.jsonl").read_bytes().splitlines()
        self.feedback = {line["id"]: line for line in map(json.loads, lines)}

    def level(self, row, column):
        """Counted from 1, or None where there is no value."""
        settings, cuts = self.config["indicators"][column], self.analysis["cuts"].get(column)
        if row[column] == "N/A":
            return None
        if cuts is None:
            return settings["levels"].index(row[column]) + 1
        passed = sum(float(row[column]) >= cut for cut in cuts)
        return 1 + (len(cuts) - passed if settings.get("better") == "lower" else passed)

    def merit(self, column, value):
        """A value from a table or a letter, as a number that is higher for a better one."""
        settings = self.config["indicators"][column]
        if "levels" in settings:
            return settings["levels"].index(str(value))
        return float(str(value).replace(",", "")) * (-1 if settings.get("better") == "lower" else 1)

    def merits(self, column, rows):
        return [self.merit(column, row[column]) for row in rows if row[column] != "N/A"]

    def is_own(self, row, column, shown):
        return self.merit(column, shown) == self.merit(column, row[column])

    def is_actionable(self, column):
        return self.config["indicators"][column].get("actionable") != "false"


def section(text, heading):
    found = re.search(rf"{heading} (.*?) (?:{HEADINGS})", text)
    return found[1] if found else ""


def check_table(facts, row, text):
    total, before = Decimal(), facts.before.get(row[facts.id])
    for label, column in facts.columns.items():
        if (level := facts.level(row, column)) is None:
            assert re.search(rf"{label} \S* ?not recorded", text)
            assert f"there is no result: {label}" in text
            continue
        earlier = r"€?(\S+) " if before else "()"
        rest = r"(\d+) of (\d+) (ahead|behind|in line) ([\d.]+)% ([\d.]+)"
        then, value, shown, levels, standing, weight, points = re.search(
            rf"{label} {earlier}€?(\S+) {rest}", text
        ).groups()
        assert facts.is_own(row, column, value) and int(shown) == level
        if before:
            assert then == "–" if before[column] == "N/A" else facts.is_own(before, column, then)
        middle = median(filter(None, (facts.level(each, column) for each in facts.rows)))
        assert standing == (
            "ahead" if level > middle else "behind" if level < middle else "in line"
        )
        fused = facts.analysis["weights"]["fused"]
        share = 100 * fused[column] / sum(w for c, w in fused.items() if facts.level(row, c))
        assert float(weight) == pytest.approx(share, abs=0.1)
        is_stated = {"cuts", "levels"} & facts.config["indicators"][column].keys()
        step = share / (int(levels) - 1)  # a learned level's points reach half-way to the next
        assert float(points) == pytest.approx(
            step * (level - 1), abs=0.1 + step / 2 * (not is_stated)
        )
        total += Decimal(points)
    assert (
        f"Score out of 100 {total} " in text and str(total) == facts.results[row[facts.id]]["score"]
    )


def check_reason(facts, row, text, rule):
    """Returns whether the letter cites a pattern. `rule` is the one that `explain` spells out."""
    if "take time to go through your results" in text:
        return False
    claim = re.search(
        r"(At least (\d) in 10|Most|Results) [a-z ]*like yours [a-z ]* (\w)( or better)?\.", text
    )
    columns, grade = list(facts.config["indicators"]), facts.grades.index(claim[3])

    def meets(each):
        levels = ((c, facts.level(each, columns[c.indicator])) for c in rule.conditions)
        return all(level and c.low < level <= c.high + 1 for c, level in levels)

    group = [facts.grades.index(each[facts.rating]) for each in facts.rated if meets(each)]
    rate = sum(each >= grade if claim[4] else each == grade for each in group) / len(group)
    assert meets(row) and claim[3] == row[facts.rating]
    assert rate >= max(int(claim[2] or 0) / 10, 0.6) and (len(group) >= 5 or claim[1] == "Results")
    return True


def check_praise(facts, row, text):
    found = re.findall(
        rf"({facts.labels}) \({VALUE}(?:, (up|down) from {VALUE})?\)", section(text, "went well")
    )
    assert bool(found) == ("What went well" in text)
    for label, value, way, then in found:
        column = facts.columns[label]
        merit, everyone = facts.merit(column, value), facts.merits(column, facts.rows)
        assert facts.is_own(row, column, value) and facts.is_actionable(column)
        assert merit >= median(everyone) and facts.level(row, column) > 1
        if way:
            assert facts.is_own(facts.before[row[facts.id]], column, then)
            assert facts.merit(column, then) < merit
            assert (way == "down") == ("better" in facts.config["indicators"][column])
    return {label for label, *_ in found}


def check_room(facts, row, text):
    room = section(text, "there is room")
    found = re.findall(
        rf"({facts.labels}), (?:where )?your result was {VALUE}"
        rf"(?:, where {VALUE} is typical of colleagues graded (\w))?", room,
    )  # fmt: skip
    assert len(found) == room.count("your result") and bool(found) == bool(room)
    for label, value, typical, grade in found:
        column = facts.columns[label]
        assert facts.is_own(row, column, value) and facts.is_actionable(column)
        assert facts.merit(column, value) < max(facts.merits(column, facts.rows))
        if typical:
            theirs = facts.merits(column, [e for e in facts.rated if e[facts.rating] == grade])
            assert facts.grades.index(grade) == facts.grades.index(row[facts.rating]) + 1
            assert facts.merit(column, typical) == pytest.approx(median(theirs), rel=0.03, abs=0.01)
            assert facts.merit(column, typical) > facts.merit(column, value) and len(theirs) >= 5
    return {label for label, *_ in found}


def check_steps(facts, row, text):
    steps = re.findall(
        rf"({facts.labels}):(?: build on this strength,)? from {VALUE} to {VALUE}", text
    )
    line = facts.feedback[row[facts.id]]
    for (label, value, aim), step in zip(steps, line["steps"], strict=True):
        column = facts.columns[label]
        assert facts.is_own(row, column, value) and facts.is_actionable(column)
        assert facts.merit(column, aim) > facts.merit(column, value)
        assert step["indicator"] == column and facts.is_own(row, column, step["from"])
        assert facts.merit(column, step["to"]) == facts.merit(column, aim)
    weights = [facts.analysis["weights"]["fused"][facts.columns[label]] for label, *_ in steps]
    assert weights == sorted(weights, reverse=True) and len(steps) <= 3
    goal = re.search(r"work towards grade (\w+)", text)
    assert (line["grade"], line["reaches"]) == (row[facts.rating], goal and goal[1])
    if goal:
        assert steps and "no promise" in text
        assert facts.grades.index(goal[1]) > facts.grades.index(row[facts.rating])
    assert not steps or row[facts.rating] != facts.grades[-1]


@pytest.mark.parametrize("name", ["company", "sales-team", "hr-evaluation"])
def test_every_claim_in_every_letter_is_true(example, name):
    project = example(name)
    facts, explained, people = Facts(project), 0, project.markup()[1]
    assert len(list((project.reports / "letters").iterdir())) == len(facts.rows)
    for row in facts.rows:
        text, grade = project.letter(row[facts.id]), row[facts.rating]
        assert set(re.findall(r"Employee no. (\S+)", text)) == {row[facts.id]} and "1 / 1" in text
        assert f"Your grade {grade} " in text and facts.results[row[facts.id]]["grade"] == grade
        assert not re.search(r"(?i)\b(nan|none|male|female|entropy|reduct|gamma|pattern)\b", text)
        check_table(facts, row, text)
        check_steps(facts, row, text)
        assert not check_praise(facts, row, text) & check_room(facts, row, text)
        explained += check_reason(facts, row, text, people[row[facts.id]].reason)
        if name == "company":
            assert all(row[column] in text for column in ("Name", "Manager", "Comment"))
            before = facts.before[row[facts.id]]["Rating"]
            change = "up" if grade < before else "down"
            assert (
                "the same as" if before == grade else f"{change} from your rating of {before}"
            ) in text
    assert explained >= 0.6 * len(facts.rows)
