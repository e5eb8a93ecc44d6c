"""The tables of results.xlsx."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from appraisal.base.text import fold
from appraisal.records.roster import OVERRIDE
from appraisal.report.decisions import Row, decision_rows
from appraisal.report.distribution import allowed
from appraisal.report.findings import REVIEW, Findings
from appraisal.report.managers import ERRATIC, HARSH, LENIENT
from appraisal.report.results import as_cell, grade_names, results, scores
from appraisal.report.weights import weights_table

_MOST_FILLED_IN = 10_000  # people
_SHARE, _SCORE = "0.0%", "0.0#####"


@dataclass(frozen=True)
class Sheet:
    name: str
    table: pd.DataFrame
    formats: dict[str, str] = field(default_factory=dict)  # by heading
    choices: dict[str, list[str]] = field(default_factory=dict)  # of the columns to fill in


class Sheets:
    def __init__(self, findings: Findings) -> None:
        self.findings, self.report, self.config = findings, findings.report, findings.config
        self.words, self.people = findings.words, findings.report.people

    def __iter__(self) -> Iterator[Sheet]:
        _, report, people = self.words.gettext, self.report, self.people
        yield from (self.results(), self.to_decide(), self.decisions(), self.review())
        yield Sheet(_("Families"), self.grades_by(_("Family"), people["family"]))
        yield Sheet(_("Departments"), self.grades_by(_("Department"), people["department"]))
        yield from (self.managers(), self.overrides(), self.by_period())
        counts = [(self.words.status(k), n) for k, n in report.head_count.items()]
        yield Sheet(_("Head count"), pd.DataFrame(counts, columns=[_("Status"), _("People")]))
        yield from (self.fairness(), self.weights())

    def _who(self, rows: pd.DataFrame) -> pd.DataFrame:
        _ = self.words.gettext
        headings = {
            "id": _("Id"),
            "name": _("Name"),
            "department": _("Department"),
            "manager": _("Manager"),
        }
        return rows[list(headings)].rename(columns=headings)

    def results(self) -> Sheet:
        _, config = self.words.gettext, self.config
        table = results(config, self.people)
        sources = {"manager": _("manager"), "computed": _("computed"), "override": _("override")}
        statuses = {each: self.words.status(each) for each in self.report.head_count}
        table = table.assign(
            status=table["status"].map(statuses),
            grade_source=table["grade_source"].map(sources),
            **{k: table[k].map(as_cell) for k in config.by_grade},
        )
        headings = {
            "id": _("id"), "name": _("name"), "family": _("family"), "status": _("status"),
            "grade": _("grade"), "grade_source": _("grade_source"), "score": _("score"),
            "computed_grade": _("computed_grade"), "tree_grade": _("tree_grade"),
            "original_grade": _("original_grade"), "department": _("department"),
            "manager": _("manager"), "letter": _("letter"), "manager_id": _("manager_id"),
            "rater": _("rater"), "potential": _("potential"),
        }  # fmt: skip
        return Sheet(_("Results"), table.rename(columns=headings), {_("score"): _SCORE})

    def to_decide(self) -> Sheet:
        _ = self.words.gettext
        states = {(True, True): _("To settle"), (True, False): _("Settled")}
        rows = [
            (each.text, each.subject, states.get((each.is_required, each.open), _("Worth knowing")))
            for each in sorted(self.findings.items, key=lambda each: not each.open)
        ]
        headings = [_("To decide"), _("About"), _("Status")]
        return Sheet(_("To decide"), pd.DataFrame(rows, columns=headings))

    def decisions(self) -> Sheet:
        """What is open comes first, then the decisions so far, then everyone else."""
        _, people, items = self.words.gettext, self.people, self.findings.items
        made = pd.DataFrame(decision_rows(self.report), columns=list(Row._fields))
        given = people[["id", "name"]].assign(was=grade_names(self.config, people["original"]))
        keys = pd.DataFrame({"id": [each.key for each in items if each.open]}, dtype=object)
        first = keys.merge(given, how="left").fillna({"name": keys["id"]})
        may_decide = self.report.may_decide
        rest = given[may_decide & ~given["id"].isin(keys["id"]) & (len(people) <= _MOST_FILLED_IN)]
        table = pd.concat([first, made, rest], ignore_index=True)[list(Row._fields)]
        table["listed"] = table["id"].map(
            {each.key: each.text for each in items if each.is_required}
        )
        table = table.join(people.set_index("id")[["department", "manager"]], on="id")
        headings = {
            "id": _("id"), "name": _("name"), "was": _("was"), "grade": _("grade"),
            "who": _("who"), "when": _("when"), "why": _("why"), "listed": _("Listed because"),
            "department": _("department"), "manager": _("manager"),
        }  # fmt: skip
        taken = set(map(fold, [*headings, *headings.values(), self.config.columns.id]))
        values = self._values().rename(
            columns=lambda k: _("{indicator} (result)", indicator=k) if fold(k) in taken else k
        )
        table = table.join(values, on="id").rename(columns=headings)
        return Sheet(
            _("Decisions"),
            table,
            {_("id"): "@", _("when"): "yyyy-mm-dd hh:mm"},
            {_("grade"): self.config.grades, _("who"): [], _("when"): [], _("why"): []},
        )

    def _values(self) -> pd.DataFrame:
        """By id, with levels by their names."""
        parts = []
        for family, cohort in self.report.roster.cohorts.items():
            levels = {
                scale.indicator: cohort.values[scale.indicator].map(dict(enumerate(scale.names)))
                for scale in self.report.model[family].scales
                if scale.kind == "levels"
            }
            parts.append(cohort.values.assign(**levels))
        values = pd.concat(parts)
        return values.set_axis(pd.Index(self.people["id"][values.index]))

    def review(self) -> Sheet:
        _, listed = self.words.gettext, self.report.review
        rows = self.people.loc[listed.index]
        table = self._who(rows)
        table[_("Grade")], table[_("Score")] = grade_names(self.config, rows["grade"]), scores(rows)
        table[_("Listed because")] = [e.text for e in self.findings.items if e.kind == REVIEW]
        table[_("Status")] = np.where(listed["open"], _("To settle"), _("Settled"))
        return Sheet(_("Review"), table, {_("Score"): _SCORE})

    def grades_by(self, heading: str, groups: pd.Series[str]) -> pd.DataFrame:
        """Those who are in none have a row too, so that it adds up."""
        _, report, grades = self.words.gettext, self.report, self.config.grades
        counts = report.distribution(groups)
        counts = counts if (groups != "").any() else counts[:0]
        table = counts.set_axis([_("Grade {grade}", grade=each) for each in grades], axis=1)
        table.insert(0, _("People"), people := counts.sum(axis=1))
        if len(report.guideline) and len(counts):
            headings = [_("Guideline {grade}", grade=each) for each in grades]
            table[headings] = allowed(report.guideline, people.to_numpy())
        return table.rename(index={"": _("(none)")}).rename_axis(heading).reset_index()

    def managers(self) -> Sheet:
        """Their verdicts are on the grades as first given, so those are here too."""
        _, report = self.words.gettext, self.report
        first = report.distribution(report.givers, "original").rename(index={"": _("(none)")})
        first.columns = [_("First given {grade}", grade=each) for each in self.config.grades]
        verdicts = {LENIENT: _("lenient"), HARSH: _("harsh"), ERRATIC: _("erratic")}
        leans = report.leans.assign(verdict=report.leans["verdict"].map(verdicts))
        headings = {"lean": _("Lean"), "margin": _("Margin"), "verdict": _("Verdict")}
        table = self.grades_by(_("Manager"), report.givers).join(first, on=_("Manager"))
        table = table.join(leans[list(headings)].rename(columns=headings), on=_("Manager"))
        formats = dict.fromkeys((_("Lean"), _("Margin")), "0.00")
        return Sheet(_("Managers"), table, formats)

    def overrides(self) -> Sheet:
        _, rows = self.words.gettext, self.people[self.people["grade_source"] == "override"]
        table = self._who(rows).iloc[:, :2]
        table[_("From")] = grade_names(self.config, rows["original"])
        table[_("To")] = grade_names(self.config, rows["grade"])
        table[[_("Who"), _("When"), _("Why")]] = rows[list(OVERRIDE[1:4])]
        return Sheet(_("Overrides"), table)

    def by_period(self) -> Sheet:
        _, config, table = self.words.gettext, self.config, self._who(self.people)
        for each in self.report.earlier:
            name = each.name if each.is_final else _("{period}, as rated", period=each.name)
            table[name] = grade_names(config, pd.Series(each.grades))
        table[config.period] = grade_names(config, self.people["grade"])
        return Sheet(_("By period"), table if self.report.earlier else table[:0])

    def fairness(self) -> Sheet:
        _, grades = self.words.gettext, self.config.grades
        rows = [
            (
                trait.name,
                group.name,
                group.people,
                grades[grade],
                *vars(rate).values(),
                trait.p_value,
            )
            for trait in self.report.fairness
            for b, grade in enumerate(trait.boundaries)
            for group in trait.groups
            for rate in [group.rates[b]]
        ]
        formats = {_("Rate"): _SHARE, _("Ratio"): "0.00", "p": "0.000"}
        formats[_("p, for the same results")] = "0.000"
        headings = [_("Trait"), _("Group"), _("People"), _("This grade or better"), _("Have it")]
        return Sheet(_("Fairness"), pd.DataFrame(rows, columns=[*headings, *formats]), formats)

    def weights(self) -> Sheet:
        _, tables = self.words.gettext, {}
        for family, model in self.report.model.items():
            tables[family] = weights_table(self.report, family)
            tables[family][[_("Pairwise low"), _("Pairwise high")]] = model.weighting.intervals
        table = pd.concat(tables, names=[_("Family"), _("Indicator")])
        return Sheet(_("Weights"), table.reset_index(), dict.fromkeys(table.columns, _SHARE))
