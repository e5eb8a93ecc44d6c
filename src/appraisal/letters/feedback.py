"""What went well, where there is room, and the aims. Each sentence gives a fact, never a cause."""

from appraisal.letters.figures import Figures
from appraisal.records.assessment import Assessment, Goal


class Feedback(Figures):
    def grade(self, grade: int) -> str:
        """As a sentence has it."""
        return self.book.quoted(self.book.word(self.config.grades[grade]))

    def spoken(self, a: int, value: float | str | None) -> str:
        """A level's name is set off from the sentence around it."""
        is_word = self.scales[a].kind == "levels" and not self.full_marks[a]
        return self.book.quoted(self.value(a, value)) if is_word else self.value(a, value)

    def _is_goals(self, a: int) -> bool:
        return self.scales[a].indicator in self.config.goals

    def strengths(self, person: Assessment) -> str:
        _, book = self.gettext, self.book
        kinds: dict[tuple[bool, int], list[str]] = {}
        for a in (a for a in person.strengths if not self._is_goals(a)):
            scale = self.scales[a]
            kind = scale.attainment, 1 if scale.attainment else scale.sign
            kinds.setdefault(kind, []).append(self._strength(person, a))
        sentences = []
        for (is_attainment, sign), items in kinds.items():
            results = book.listed(tuple(items))
            if is_attainment:
                sentences.append(_("You were on target for {results}.", results=results))
            elif sign < 0:
                sentences.append(_("You kept the figure low for {results}.", results=results))
            else:
                sentences.append(_("You did well on {results}.", results=results))
        leads = bool(person.strengths) and self._is_goals(person.strengths[0])
        sentences.insert(0 if leads else len(sentences), self._goals_met(person))
        return book.joined(*sentences)

    def _strength(self, person: Assessment, a: int) -> str:
        _, now, sign = self.gettext, person.values[a], self.scales[a].sign
        facts = {"indicator": self.labels[a], "value": self.result(a, now)}
        then = person.earlier[-1].values[a] if person.earlier and self.show.trend else None
        if (
            then is None
            or sign * then >= sign * float(now or 0)
            or self.value(a, then) == self.value(a, now)
        ):
            return _("{indicator} ({value})", **facts)
        if sign < 0:
            return _(
                "{indicator} ({value}, down from {earlier})", earlier=self.value(a, then), **facts
            )
        return _("{indicator} ({value}, up from {earlier})", earlier=self.value(a, then), **facts)

    def _goals_met(self, person: Assessment) -> str:
        if not (met := [each for each in person.goals if (each.attainment or 0) >= 100]):
            return ""
        _, best = self.gettext, self._goal_facts(max(met, key=lambda each: each.attainment or 0))
        if len(met) == 1:
            return _("You met your goal {goal}, at {attained}.", **best)
        if len(met) == len(person.goals):
            return _("You met all of your goals, and did best on {goal} ({attained}).", **best)
        return _(
            "You met {number} of your goals, and did best on {goal} ({attained}).",
            number=len(met), **best,
        )  # fmt: skip

    def _goal_facts(self, goal: Goal) -> dict[str, str]:
        title = goal.title.join(self.book.record.quotes)
        return {"goal": title, "attained": self.attained(goal.attainment)}

    def room(self, person: Assessment) -> str:
        own = [(a, typical) for a, typical in person.room if not self._is_goals(a)]
        sentences = [self._shortfall(person, a, typical) for a, typical in own]
        leads = bool(person.room) and self._is_goals(person.room[0][0])
        sentences.insert(0 if leads else len(sentences), self._goal_missed(person))
        advice = [] if person.steps else [self._advice(a) for a, _ in person.room]
        return self.book.joined(*sentences, *self._deductions(person), *advice)

    def _deductions(self, person: Assessment) -> list[str]:
        _ = self.gettext
        return [
            _(
                "{deduction} lowered your score by {points}.",
                deduction=self.heading(name), points=self.figure(-points),
            )
            for name, points in person.adjustments.items()
            if points < 0 and self.has_points
        ]  # fmt: skip

    def _shortfall(self, person: Assessment, a: int, typical: float | None) -> str:
        _, scale, value = self.gettext, self.scales[a], person.values[a]
        shown = self.result(a, value) if self.full_marks[a] else self.spoken(a, value)
        facts = {"indicator": self.labels[a], "value": shown}
        if scale.attainment and scale.sign < 0:
            return _("For {indicator}, you were over the limit, at {value} of it.", **facts)
        if scale.attainment:
            return _("For {indicator}, you reached {value} of your target.", **facts)
        if typical is None or not self.show.statistics:
            return _("You can improve on {indicator}, where your result was {value}.", **facts)
        return _(
            "For {indicator}, your result was {value}, "
            "where {typical} is typical of colleagues graded {grade}.",
            typical=self.spoken(a, typical), grade=self.grade(person.grade + 1), **facts,
        )  # fmt: skip

    def _goal_missed(self, person: Assessment) -> str:
        def shortfall(goal: Goal) -> float:
            return 0 if goal.attainment is None else (goal.weight or 0) * (100 - goal.attainment)

        if not person.goals or shortfall(worst := max(person.goals, key=shortfall)) <= 0:
            return ""
        _ = self.gettext
        return _("On your goal {goal}, you attained {attained}.", **self._goal_facts(worst))

    def outlook(self, person: Assessment) -> tuple[str, str]:
        """The sentences before and after the list of aims."""
        _ = self.gettext
        if person.reaches is not None:
            grade, config = self.grade(person.reaches), self.config
            if person.grade_source == "computed" and (config.by_marks or not config.has_own_score):
                lead = _("This period, these results would have given grade {grade}:", grade=grade)
            else:
                lead = _("To work towards grade {grade} next period, aim for this:", grade=grade)
            return lead, _("This is a guide, and no promise of a grade.")
        if person.steps:
            return _("A good next step is this:"), ""
        talk = _("Please agree your aims for next period with your manager.")
        if person.outlook == "keep":
            return self.book.joined(_("Thank you for your work. Keep it up."), talk), ""
        return talk, ""

    def step(self, person: Assessment, a: int, aim: float) -> str:
        _, value = self.gettext, self.spoken(a, person.values[a])
        facts = {"indicator": self.labels[a], "value": value, "aim": self.spoken(a, aim)}
        if a in person.strengths:
            step = _("{indicator}: build on this strength, from {value} to {aim}.", **facts)
        else:
            step = _("{indicator}: from {value} to {aim}.", **facts)
        return self.book.joined(step, self._advice(a))

    def _advice(self, a: int) -> str:
        return self.book.fields.marked(self.local(self.settings[a].advice))
