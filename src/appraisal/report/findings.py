"""What must be settled before the grades are ready, and what is only worth knowing."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from appraisal.base.errors import counted, some
from appraisal.fit.weighting import LEAST_RATED, SIGNIFICANT
from appraisal.records.model import FamilyModel
from appraisal.records.roster import NO_GRADE, NOT_RATED
from appraisal.records.tally import Tally
from appraisal.report import review
from appraisal.report.distribution import excesses
from appraisal.report.fairness import Trait
from appraisal.report.managers import ERRATIC, HARSH, LENIENT
from appraisal.report.period import Report

REVIEW = "review"


@dataclass(frozen=True)
class Finding:
    kind: str
    subject: str
    text: str
    is_required: bool = False  # to be settled
    open: bool = False

    @property
    def key(self) -> str:
        """What the table of overrides calls it."""
        return self.subject if self.kind == REVIEW else f"{self.kind}: {self.subject}"


class Findings:
    def __init__(self, report: Report) -> None:
        self.report, self.words, self.config = report, report.words, report.config

    @cached_property
    def items(self) -> list[Finding]:
        parts = (
            self._review, self._fairness, self._proxies, self._managers, self._guideline,
            self._head_count, self._model,
        )  # fmt: skip
        return [each for part in parts for each in part()]

    @property
    def still_open(self) -> int:
        return sum(each.open for each in self.items)

    def as_json(self) -> dict[str, Any]:
        fields = ("kind", "subject", "open", "text")
        items = [{name: getattr(each, name) for name in fields} for each in self.items]
        return {"ready": not self.still_open, "items": items}

    @property
    def tally(self) -> Tally:
        """Its notices are for the terminal."""
        report, listed = self.report, self.report.review
        notices = [*report.roster.notices, *(e.text for e in self.items if e.kind == "leak")]
        is_unusual = listed["reason"].isin([review.UNSUPPORTED, review.UNUSUAL])
        unusual = listed.index[listed["open"] & is_unusual]
        if ids := report.people["id"][unusual].tolist():
            notices.append(
                f"{counted(len(ids), 'grade is', 'grades are')} unusual for the results: "
                f"{some(ids)}. Ask the manager to be ready to explain."
            )
        if lapsed := report.people["id"][listed.index[listed["reason"] == review.LAPSED]].tolist():
            notices.append(
                f"The grade of {some(lapsed)} has changed since it was confirmed. The new one "
                "stands, so confirm or change it."
            )
        if self.still_open:
            notices.append(f"summary.html lists {counted(self.still_open, 'thing')} to settle.")
        graded = report.graded
        letters = dict(zip(graded["id"].tolist(), graded["letter"].tolist(), strict=True))
        return Tally(len(report.people), letters, notices)

    def grade(self, grade: int) -> str:
        _, names = self.words.gettext, self.config.grades
        return _("(none)") if grade == NO_GRADE else self.words.book.quoted(names[grade])

    def _to_settle(self, kind: str, subject: str, text: str) -> Finding:
        is_open = f"{kind}: {subject}" not in self.report.roster.settled
        return Finding(kind, subject, text, is_required=True, open=is_open)

    def _review(self) -> Iterator[Finding]:
        listed = self.report.review.join(
            self.report.people[["id", "original", "rating", "override"]]
        )
        for each in listed.to_dict("records"):
            yield Finding(REVIEW, each["id"], self._reason(each), True, each["open"])

    def _reason(self, listed: dict[Any, Any]) -> str:
        _, reason, grade = self.words.gettext, listed["reason"], self.grade(listed["original"])
        usual = "" if listed["usual"] == NO_GRADE else self.grade(listed["usual"])
        if reason == review.LAPSED:
            return _(
                "Grade {confirmed} was confirmed, but the grade has since become {grade}.",
                confirmed=self.grade(listed["override"]), grade=grade,
            )  # fmt: skip
        if reason == review.DISPUTED:
            return _(
                "The score gives {grade}, though the table has {rating}.",
                grade=grade, rating=self.grade(listed["rating"]),
            )  # fmt: skip
        if reason == review.CONFLICT:
            return _("Graded {grade}, below a colleague with no better results.", grade=grade)
        if reason == review.UNUSUAL:
            return _(
                "Graded {grade}, though these results usually get {usual}.",
                grade=grade,
                usual=usual,
            )
        if usual:
            return _(
                "Graded {grade} with no comment, though these results usually get {usual}.",
                grade=grade, usual=usual,
            )  # fmt: skip
        return _("Graded {grade}, with neither weak results nor a comment behind it.", grade=grade)

    def _fairness(self) -> Iterator[Finding]:
        for trait in self.report.fairness:
            text = self.words.book.joined(self.gap(trait), self.verdict(trait))
            if trait.is_flagged:
                yield self._to_settle("fairness", trait.name, text)
            elif trait.gap:
                yield Finding("fairness", trait.name, text)

    def gap(self, trait: Trait) -> str:
        if not trait.gap:
            return ""
        _, (group, b) = self.words.gettext, trait.gap
        best = max(trait.groups, key=lambda each: each.rates[b].share)
        return _(
            "{share} of “{group}” have grade {grade} or better, against {most} of “{best}”.",
            share=f"{group.rates[b].share:.0%}", group=group.name, best=best.name,
            grade=self.grade(trait.boundaries[b]), most=f"{best.rates[b].share:.0%}",
        )  # fmt: skip

    def verdict(self, trait: Trait) -> str:
        _ = self.words.gettext
        if trait.is_flagged:
            return _(
                "People in “{group}” are graded lower than others with the same results, by more "
                "than chance would give.",
                group=trait.behind,
            )
        if not trait.groups:
            return _("There are not two groups of five or more to compare.")
        if trait.p_value is not None and trait.gap:
            return _("The results can explain that, so check that the indicators are fair.")
        if trait.p_value is not None:
            return _("People with the same results are graded alike, as far as the data can show.")
        if self.config.grading == "computed":
            return _("Grades follow from the results, so any gap comes from the indicators.")
        return _("There are too few people to allow for their results.")

    def _proxies(self) -> Iterator[Finding]:
        _ = self.words.gettext
        for each in self.report.proxies:
            text = _(
                "“{indicator}” may stand in for {trait}. Ratings give it a weight of {weight}, but "
                "only {within} among people of one group. Consider leaving it out.",
                indicator=each.indicator, trait=each.trait,
                weight=f"{each.weight:.0%}", within=f"{each.within:.0%}",
            )  # fmt: skip
            yield self._to_settle("proxy", each.indicator, text)

    def _managers(self) -> Iterator[Finding]:
        _, leans = self.words.gettext, self.report.leans
        marked = leans[leans["verdict"] != ""].sort_values("lean", key=abs, ascending=False)
        for name, lean, verdict in marked[["lean", "verdict"]].itertuples():
            facts = {"manager": name, "lean": f"{abs(lean):.1f}"}
            texts = {
                LENIENT: _(
                    "{manager} looks lenient: {lean} of a grade above what others give for the "
                    "same results.", **facts,
                ),
                HARSH: _(
                    "{manager} looks harsh: {lean} of a grade below what others give for the same "
                    "results.", **facts,
                ),
                ERRATIC: _("The grades that {manager} gave hardly follow the results.", **facts),
            }  # fmt: skip
            yield Finding(verdict, name, texts[verdict])

    def _guideline(self) -> Iterator[Finding]:
        _, report = self.words.gettext, self.report
        if not len(report.guideline):
            return
        everyone = report.distribution(pd.Series("", report.people.index))
        found = list(excesses(everyone, report.guideline, by_chance=False))
        if len(departments := report.distribution(report.people["department"])) > 1:
            named = departments.drop("", errors="ignore")
            found += excesses(named, report.guideline, by_chance=True)
        for each in found:
            text = _(
                "{group}: {actual} of {people} have grade {grade}, where the guideline allows "
                "{allowed}.",
                group=each.group or _("Everyone"), grade=self.grade(each.grade),
                actual=f"{each.actual:,}", people=f"{each.people:,}", allowed=f"{each.allowed:,}",
            )  # fmt: skip
            yield Finding("guideline", each.group, text)

    def _head_count(self) -> Iterator[Finding]:
        report, ngettext = self.report, self.words.ngettext
        unrated = sum(n for status, n in report.head_count.items() if status.startswith(NOT_RATED))
        if unrated:
            text = ngettext(
                "{count} person was not rated, and gets no letter unless you give a grade.",
                "{count} people were not rated, and get no letter unless you give a grade.",
                unrated,
            )
            yield Finding("unrated", "", text)
        if others := len(report.people) - len(report.graded) - unrated:
            text = ngettext(
                "{count} person is left out. Check that the reason is right.",
                "{count} people are left out. Check that each reason is right.",
                others,
            )
            yield Finding("left_out", "", text)
        yield from (Finding("input", "", notice) for notice in report.roster.notices)

    def _model(self) -> Iterator[Finding]:
        _, model = self.words.gettext, self.report.model
        for name in dict.fromkeys(n for each in model.values() for n in each.banding.leaks):
            text = _(
                "“{indicator}” all but determines the grade, which is a likely leak. If it follows "
                "from the rating, as a pay rise does, remove it from the indicators.",
                indicator=name,
            )
            yield Finding("leak", name, text)
        alone = [name for name, each in model.items() if each.weighting.distrust]
        if alone and len(model) > 1:
            text = _(
                "Management’s weights stand alone in {families}.", families=self.words.some(alone)
            )
            yield Finding("weights", "", text)
        elif alone:
            yield Finding("weights", "", self.weighting(alone[0], model[alone[0]]))

    def weighting(self, family: str, model: FamilyModel) -> str:
        """Where its weights come from."""
        _, scheme, weights = self.words.gettext, self.config.scheme(family), model.weighting
        if not weights.distrust:
            share = scheme.weights.objective_share
            return _(
                "The fused weights come {data} from how people were rated, and {management} from "
                "management.",
                data=f"{share:.0%}", management=f"{1 - share:.0%}",
            )  # fmt: skip
        if scheme.analysis.guards and model.banding.rated < LEAST_RATED:
            return _(
                "Management’s weights stand alone, since learning any needs {number} ratings.",
                number=LEAST_RATED,
            )
        if scheme.analysis.guards and (weights.p_value or 0) >= SIGNIFICANT:
            return _(
                "Management’s weights stand alone, since the ratings hardly follow the results."
            )
        return _("Management’s weights stand alone, since the ratings give none of their own.")
