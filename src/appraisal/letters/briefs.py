"""What a manager should know before the conversation. It rests on the letter's own facts."""

from typing import NamedTuple

from appraisal.letters.feedback import Feedback
from appraisal.records.assessment import Assessment

_MOST_GOALS = 3


class Brief(NamedTuple):
    name: str
    grade: str
    before: str  # these two are for the team's table
    note: str
    about: str
    changes: list[str]
    praise: str
    to_raise: list[str]
    questions: list[str]


class Briefs(Feedback):
    def brief(self, person: Assessment) -> Brief:
        _, word, grades = self.gettext, self.book.word, self.config.grades
        before = person.previous if self.show.trend else None
        aims = self.names([a for a, _ in person.steps])
        return Brief(
            f"{person.name} · {person.id}" if person.name else person.id,
            word(grades[person.grade]),
            "–" if before is None else word(grades[before]),
            self._note(person),
            self.book.joined(self._decided(person), self._doubt(person)),
            [*self._regraded(person.grade, before), *self._moves(person)]
            or [_("There is nothing earlier to compare with.")],
            self._results(person, person.strengths, is_met=True)
            or _("No result stands out. Think of something that the figures miss."),
            [
                self._results(person, [a for a, _ in person.room], is_met=False)
                or _("No result falls short."),
                *([_("The letter sets aims for {names}.", names=aims)] if aims else []),
            ],
            self._questions(person),
        )

    def _note(self, person: Assessment) -> str:
        _, notes = self.gettext, []
        if person.grade_source == "override":
            notes.append(_("changed on appeal") if person.on_appeal else _("calibrated"))
        if person.is_doubted:
            notes.append(_("be ready to explain"))
        return self.book.series(notes)

    def _decided(self, person: Assessment) -> str:
        _ = self.gettext
        if person.on_appeal:
            return _("This grade was changed on appeal.")
        if person.grade_source != "override":
            return _("Calibration did not change this grade.")
        if person.original is None:
            return _("This grade was set in calibration, a review across teams.")
        return _(
            "Calibration changed this grade from {grade}. Human Resources can tell you more.",
            grade=self.grade(person.original),
        )

    def _doubt(self, person: Assessment) -> str:
        _ = self.gettext
        if person.usual is not None:
            return _(
                "Results like these usually get grade {grade}, "
                "so be ready to explain with examples.",
                grade=self.grade(person.usual),
            )
        if person.is_doubted:
            return _("Too many results are missing to bear it out, so be ready to give examples.")
        return ""

    def _regraded(self, grade: int, before: int | None) -> list[str]:
        _ = self.gettext
        if before is None:
            return []
        if before == grade:
            return [_("The grade is the same as last period.")]
        if before < grade:
            return [_("The grade is up from {grade}.", grade=self.grade(before))]
        return [_("The grade is down from {grade}.", grade=self.grade(before))]

    def _moves(self, person: Assessment) -> list[str]:
        """The greatest rise and the greatest fall, against the spread of each indicator."""
        _, guide, moves = self.gettext, self.model.guide, {}
        last = person.earlier[-1].values if person.earlier and self.show.trend else []
        for a, then in enumerate(last):
            now = person.values[a]
            if then is not None and now is not None and self.value(a, then) != self.value(a, now):
                spread = (guide and guide.norms[a].spread) or max(abs(then), 1)
                moves[a] = self.scales[a].sign * (float(now) - then) / spread
        found = []
        for pick, sign in ((max, 1), (min, -1)):
            if moves and sign * moves[a := pick(moves, key=moves.__getitem__)] > 0:
                facts = {
                    "indicator": self.labels[a],
                    "earlier": self.spoken(a, last[a]),
                    "value": self.spoken(a, person.values[a]),
                }
                found.append(
                    _("{indicator} improved from {earlier} to {value}.", **facts)
                    if sign > 0
                    else _("{indicator} slipped from {earlier} to {value}.", **facts)
                )
        return found

    def _results(self, person: Assessment, indicators: list[int], is_met: bool) -> str:
        """With the goals that were met, or else those that were not."""
        _, quotes = self.gettext, self.book.record.quotes
        shown = [(self.labels[a], self.result(a, person.values[a])) for a in indicators]
        goals = [
            e for e in person.goals if e.attainment is not None and (e.attainment >= 100) == is_met
        ]
        goals.sort(key=lambda each: each.attainment or 0, reverse=is_met)
        shown += [(e.title.join(quotes), self.attained(e.attainment)) for e in goals[:_MOST_GOALS]]
        return self.book.series(
            [_("{indicator} ({value})", indicator=k, value=v) for k, v in shown]
        )

    def _questions(self, person: Assessment) -> list[str]:
        _, labels = self.gettext, self.labels
        return [
            _("What are you most pleased with this period?"),
            *(
                _("What helped you most on {indicator}?", indicator=labels[a])
                for a in person.strengths[:1]
            ),
            *(
                _("What got in the way on {indicator}, and what would help?", indicator=labels[a])
                for a, _typical in person.room[:1]
            ),
            _("What would you like to take on next, and what do you need from me?"),
        ]
