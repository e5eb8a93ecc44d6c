"""One person's evidence, from source cell to grade. It holds nothing on anyone else."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from html import escape
from itertools import product, zip_longest
from typing import Any

from appraisal.archive.progress import Progress
from appraisal.archive.release import Approval
from appraisal.base.software import TEMPLATES
from appraisal.base.text import width
from appraisal.config.letter import Show
from appraisal.ingest.gathering import shown_cell
from appraisal.letters.pdf.printer import Printer
from appraisal.letters.wording import Sentences, reference
from appraisal.maths.patterns import Pattern
from appraisal.pipeline.outcome import Outcome
from appraisal.records.assessment import Assessment
from appraisal.records.model import SMALLEST_GROUP
from appraisal.records.roster import ABSENT, EXCLUDED, NO_GRADE, NOT_RATED
from appraisal.review.chronicle import chronicle


@dataclass(frozen=True)
class Section:
    heading: str
    sentences: list[str]
    table: list[tuple[str, ...]] = field(default_factory=list)  # its first row is the headings


class Explanation:
    """`for_hr` adds what is not for the employee: the private reason for an override."""

    def __init__(
        self,
        outcome: Outcome,
        row: int,
        approval: Approval | None,
        language: str,
        for_hr: bool,
        progress: Progress | None = None,
    ) -> None:
        self.progress = progress
        self.outcome, self.row, self.approval, self.for_hr = outcome, row, approval, for_hr
        self.config, self.book = outcome.config, outcome.markup.books.of(language)
        self.person: dict[str, Any] = dict(outcome.people.iloc[row])
        _ = self.book.gettext
        self.title = _("How the grade was reached, {period}", period=self.config.period)
        self.reference = reference(self.config, self.book, self.person["id"])

    def sections(self) -> Iterator[Section]:
        _, family = self.book.gettext, self.person["family"]
        yield Section(_("Record"), [self.record()])
        yield Section(
            _("What was read"), [], [(_("Column"), _("Value"), _("Source")), *self.cells()]
        )
        if assessed := next(self.outcome.assessments([self.row]), None):
            show = Show(score=True, median=False)
            wording = Sentences(self.config, family, self.outcome.model[family], self.book, show)
            yield self.score(wording, assessed)
            yield Section(_("The grade"), list(self.grade(wording, assessed)))
        else:
            yield Section(_("The grade"), [self.no_grade()])
        who = self.person["id"]
        if steps := self.progress and chronicle(self.progress, who, self.book, self.for_hr):
            yield Section(_("History"), [f"{day}: {text}" for day, text in steps])
        hashes = [f"{path}: {sha256}" for path, sha256 in self.outcome.files.items()]
        yield Section(_("Source files (SHA-256)"), hashes)

    def record(self) -> str:
        _, approval = self.book.gettext, self.approval
        if not approval:
            return _("A draft from the current files. It has not been approved.")
        return _(
            "Release {number}, approved by {person} on {date}.",
            number=approval.number,
            person=approval.by,
            date=self.book.date(datetime.fromisoformat(approval.at).date()),
        )

    def no_grade(self) -> str:
        _, status = self.book.gettext, self.person["status"]
        if status.startswith(EXCLUDED):
            reason = status.removeprefix(EXCLUDED)
            return _("No grade was given, for this reason: {reason}", reason=reason)
        if ABSENT in status:
            file = self.place(status.partition(ABSENT)[2])
            return _("No grade was given, as there is no row in {file}.", file=file)
        if status == NOT_RATED:
            return _("No grade was given, as there is no rating.")
        return _("No grade was given, as too many results are missing.")

    def place(self, name: str) -> str:
        """A table's name, which may hold its sheet's."""
        _, (file, is_sheet, sheet) = self.book.gettext, name.rpartition(", sheet ")
        return _("{file}, sheet '{sheet}'", file=file, sheet=sheet[1:-1]) if is_sheet else name

    def source(self, origin: dict[str, Any], row: int | None = None) -> str:
        _, file, column = self.book.gettext, origin["file"], origin["column"]
        if row is None:
            return _("{file}, column {column}", file=self.place(file), column=column)
        if "parts" in origin:
            file, column = origin["sheets"][origin["parts"][row]]
        cell = f"{column}{origin['rows'][row]}"
        return _("{file}, {cell}", file=self.place(file), cell=cell)

    def cells(self) -> Iterator[tuple[str, ...]]:
        config, roles, origins = self.config, self.config.columns, self.outcome.cells()
        indicators = config.scheme(self.person["family"]).indicators
        used = {c: name for name, each in indicators.items() for c in each.columns(name)}
        own = [*config.adjustments, *config.caps, roles.score, roles.rating]
        for name in dict.fromkeys([roles.family, *used, *own]):
            if not name or not (origin := origins.get(name)):
                continue
            if "raters" in origin:
                yield name, self.raters(used.get(name, "")), self.source(origin)
            elif "owners" in origin:
                rows = [row for row, owner in enumerate(origin["owners"]) if owner == self.row]
                for row, each in product(rows, origin["each"]):
                    yield each["name"], shown_cell(each, row), self.source(each, row)
            elif origin["rows"][self.row]:
                yield name, shown_cell(origin, self.row), self.source(origin, self.row)

    def raters(self, indicator: str) -> str:
        """No single answer is ever shown."""
        _, cohort = self.book.gettext, self.outcome.roster.cohorts.get(self.person["family"])
        if cohort and self.row in cohort.values.index and indicator in cohort.counts:
            place = cohort.values.index.tolist().index(self.row)
            if count := cohort.counts[indicator][place]:
                return self.book.ngettext(
                    "The mean of {count} rater", "The mean of {count} raters", count
                )
        return _("Too few raters")

    def score(self, wording: Sentences, person: Assessment) -> Section:
        _, model = self.book.gettext, wording.model
        covering = "" if self.config.by_marks else _("Level covers")
        table: list[tuple[str, ...]] = [
            (_("Indicator"), _("Result"), wording.level_heading, covering, _("Weight"), _("Points"))
        ]
        for a in wording.shown:
            row, level, covers = wording.row(person, a, []), person.levels[a], ""
            # Bands made from a handful of people would give their values away.
            is_telling = model.scales[a].relative and model.scales[a].banded_on < SMALLEST_GROUP
            if covering and level >= 0 and not is_telling:
                covers = self.book.span(model.scales[a], level, level, wording.units[a])
            table.append((row.label, row.value, row.level, covers, row.weight, row.points))
        table += [
            (row.label, "", "", "", "", row.points) for row in wording.adjustments(person, [])
        ]
        if score := wording.score(person):
            table.append((wording.score_heading, "", "", "", "", score))
        share = round(100 * self.config.scheme(person.family).weights.objective_share)
        weights = _("Weights are management’s alone.")
        if not wording.has_points:
            weights = _("The score is the organisation’s own.")
        elif share and not model.weighting.distrust and not self.config.by_marks:
            weights = _(
                "Weights come {data}% from how people were rated, "
                "and {management}% from management.",
                data=share,
                management=100 - share,
            )
        sentences = [*wording.notes(person), weights]
        if unscored := [a for a in range(len(model.scales)) if a not in wording.shown]:
            sentences.append(_("Analysed, but not scored: {names}.", names=wording.names(unscored)))
        return Section(_("From results to score"), [self.book.joined(*sentences)], table)

    def grade(self, wording: Sentences, person: Assessment) -> Iterator[str]:
        _, facts = self.book.gettext, self.person
        grades = list(map(self.book.word, self.config.grades))
        yield self.book.joined(
            _("Grade: {grade}.", grade=grades[person.grade]), *wording.summary(person)
        )
        if person.grade_source == "override":
            if facts["original"] != NO_GRADE:
                first = grades[facts["original"]]
                if person.on_appeal:
                    yield _("At first it was {grade}.", grade=first)
                else:
                    yield _("Before calibration it was {grade}.", grade=first)
            who, when = facts["override_who"], facts["override_when"]
            with suppress(ValueError):
                when = self.book.date(datetime.fromisoformat(when).date())
            if person.on_appeal:
                yield _("The appeal was decided by {person} on {date}.", person=who, date=when)
            else:
                yield _("Calibrated by {person} on {date}.", person=who, date=when)
            if self.for_hr:
                yield f"Private reason, which the PDF leaves out: {facts['override_why']}"
                for old in reversed(self.outcome.roster.superseded.get(person.id, [])):
                    yield f"It replaced {grades[old.grade]}, by {old.who} on {old.when}: {old.why}"
        elif self.for_hr and facts["override"] == person.grade:
            who, when, why = (facts[f"override_{each}"] for each in ("who", "when", "why"))
            yield f"Confirmed by {who} on {when}, which the PDF leaves out: {why}"
        if person.grade_source == "computed" or wording.cap(person):
            yield wording.why(person)
        elif person.reason:
            yield self.rule(wording, person.reason)
        if person.grade_source != "computed" and facts["computed"] != NO_GRADE:
            grade = grades[facts["computed"]]
            yield _("As a check only, the score points to grade {grade}.", grade=grade)
        if (
            self.config.grading != "computed"
            and not person.cap
            and (tree := wording.model.tree)
            and tree.trusted
        ):
            grade = grades[facts["by_tree"]]
            yield _("As a check only, the pattern of ratings points to grade {grade}.", grade=grade)
        yield wording.software(person)

    def rule(self, wording: Sentences, rule: Pattern) -> str:
        """What the letter means by results like theirs."""
        _, book, spans = self.book.gettext, self.book, []
        for each in rule.conditions:
            a = each.indicator
            span = book.span(wording.scales[a], each.low, each.high, wording.units[a])
            spans.append(_("{indicator} ({value})", indicator=wording.labels[a], value=span))
        return _(
            "The letter’s comparison is with colleagues who had these results: {results}.",
            results=book.listed(tuple(spans)),
        )

    def merged(self, text: str, escape: Callable[[str], str] = str) -> str:
        books, place = self.outcome.markup.books, self.person["grade"]
        grade = "" if place == NO_GRADE else self.config.grades[place]
        person = self.person | {"language": self.book.language}
        return books.fields.merged(text, books.values(person, grade), escape)

    def pdf(self) -> bytes:
        markup, language = self.outcome.markup, self.book.language
        entity = self.person.get("entity", "")
        source = (TEMPLATES / "explanation.html").read_text("utf-8")
        html = markup.environment.from_string(source).render(
            markup.shared(language, self.config.letter.dates, entity), explanation=self
        )
        style = markup.plain_style(language, entity)
        return Printer(markup).document(self.merged(html, escape), style, self.person["id"])

    def text(self) -> str:
        return self.merged("\n".join(self._lines()))

    def _lines(self) -> Iterator[str]:
        yield self.title
        yield " · ".join(filter(None, (self.person["name"], self.reference)))
        for section in self.sections():
            yield f"\n{section.heading}"
            widths = [max(map(width, column)) for column in zip_longest(*section.table)]
            for row in section.table:
                padded = (c + " " * (w - width(c)) for c, w in zip(row, widths, strict=True))
                yield "  " + "  ".join(padded).rstrip()
            yield from (f"  {sentence}" for sentence in section.sentences)
