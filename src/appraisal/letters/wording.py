"""Puts an assessment into sentences. Only the person's own data and the model come in."""

import math

from appraisal.base.text import name_key, width
from appraisal.config.settings import ROW_NUMBER, Config
from appraisal.i18n.phrases import Phrasebook
from appraisal.letters.feedback import Feedback
from appraisal.letters.letter import Comment, Letter
from appraisal.records.assessment import Assessment
from appraisal.records.model import SMALLEST_GROUP

_WORD = 12  # characters


class Sentences(Feedback):
    """Words the letters of one family in one language."""

    def word(self, person: Assessment) -> Letter:
        book, name = self.book, self.config.grades[person.grade]
        grade, (outlook, caveat) = book.word(name), self.outlook(person)
        earlier = self.earlier(person)
        with_goals = [each for each in earlier if each.goals]
        rows = [self.row(person, a, earlier) for a in self.shown]
        size = width(grade)
        return Letter(
            id=person.id,
            name=person.name,
            department=person.department,
            manager=person.manager,
            reference=reference(self.config, book, person.id),
            unit=self.unit(person.department),
            grade=grade,
            grade_length="mark" if size <= 4 else "word" if size <= _WORD else "phrase",
            meaning=book.fields.marked(self.local(self.config.meanings.get(name)))
            or self.place(person.grade),
            summary=self.summary(person),
            rows=[*rows, *self.adjustments(person, earlier)],
            periods=list(map(self.period, earlier)),
            has_bars=any(row.bar is not None for row in rows),
            has_medians=self.has_medians,
            score=self.score(person),
            note=book.joined(*self.notes(person)),
            why=[self.why(person)],
            strengths=self.strengths(person),
            room=self.room(person),
            outlook=outlook,
            steps=[self.step(person, a, aim) for a, aim in person.steps],
            caveat=caveat,
            comment=person.comment.splitlines(),
            software=self.software(person),
            has_points=self.has_points,
            level_heading=self.level_heading,
            score_heading=self.score_heading,
            goals=[self.goal(each, with_goals) for each in person.goals],
            goal_periods=list(map(self.period, with_goals)),
            comments=[
                Comment(book.word(k), text.splitlines()) for k, text in person.comments.items()
            ],
            rater=person.rater,
            fields=person.fields,
        )

    def unit(self, department: str) -> str:
        family = "" if self.family in department else self.family
        return " · ".join(filter(None, (department, family)))

    def place(self, grade: int) -> str:
        """Grades that are phrases say what they mean."""
        _, book = self.gettext, self.book
        grades = [book.word(each) for each in self.config.grades]
        if grade == len(grades) - 1:
            return _("The highest grade")
        if max(map(width, grades)) > _WORD:
            return ""
        if book.record.best_first:
            return _(
                "From highest to lowest, the grades are {grades}", grades=book.series(grades[::-1])
            )
        return _("From lowest to highest, the grades are {grades}", grades=book.series(grades))

    def has_other_rater(self, person: Assessment) -> bool:
        return bool(person.rater) and name_key(person.rater) != name_key(person.manager)

    def summary(self, person: Assessment) -> list[str]:
        _ = self.gettext
        if person.on_appeal:
            giver = _("This grade was changed on appeal.")
        elif person.grade_source == "override":
            giver = _("This grade was set in calibration, a review across teams.")
        elif self.cap(person):
            giver = _("A rule of the scheme limits this grade.")
        elif person.grade_source == "computed":
            giver = _("This grade was calculated from your results.")
        elif self.has_other_rater(person):
            giver = _("{rater} gave this grade.", rater=person.rater)
        elif person.manager:
            giver = _("Your manager, {manager}, gave this grade.", manager=person.manager)
        else:
            giver = _("Your manager gave this grade.")
        if person.previous is None or not self.show.trend:
            return [giver]
        before = self.grade(person.previous)
        if person.previous == person.grade:
            return [giver, _("It is the same as your rating last period.")]
        if person.previous < person.grade:
            return [giver, _("It is up from your rating of {grade} last period.", grade=before)]
        return [giver, _("It is down from your rating of {grade} last period.", grade=before)]

    def cap(self, person: Assessment) -> str:
        """The stated reason, if this is the best grade that a cap leaves possible."""
        cap = self.config.caps.get(person.cap)
        is_met = cap and cap.grade == self.config.grades[person.grade]
        return person.cap_reason if is_met and person.grade_source != "override" else ""

    def why(self, person: Assessment) -> str:
        """A cause is given only where a rule of the scheme is one."""
        _, grade = self.gettext, self.grade(person.grade)
        if reason := self.cap(person):
            return _(
                "Whatever the results, the grade can be at most {grade}, "
                "for this reason: {reason}.",
                grade=grade, reason=reason.rstrip(".。"),
            )  # fmt: skip
        if person.grade_source == "computed" and self.score(person):
            return self.by_threshold(person)
        if person.reason and self.show.statistics:
            return self.comparison(person, person.reason.rows)
        return _("Please take time to go through your results and your grade with your manager.")

    def comparison(self, person: Assessment, rows: int) -> str:
        """No count is exact, so none can give a colleague's grade away."""
        _, grade = self.gettext, self.grade(person.grade)
        if rows < SMALLEST_GROUP:
            return _("Results like yours go with grade {grade}.", grade=grade)
        if person.in_ten is None:
            return _(
                "Most colleagues with results like yours have been graded {grade}.", grade=grade
            )
        if 0 < person.grade < len(self.config.grades) - 1:
            return _(
                "At least {number} in 10 colleagues with results like yours have been graded "
                "{grade} or better.",
                number=person.in_ten, grade=grade,
            )  # fmt: skip
        return _(
            "At least {number} in 10 colleagues with results like yours have been graded {grade}.",
            number=person.in_ten, grade=grade,
        )  # fmt: skip

    def by_threshold(self, person: Assessment) -> str:
        _, number = self.gettext, self.book.number
        low, high = [0, *self.model.weighting.thresholds, math.inf][person.grade : person.grade + 2]
        facts = {"score": self.score(person), "grade": self.grade(person.grade)}
        if math.isinf(high) or (high > 100 and not self.config.has_own_score):
            return _(
                "Your score is {score}. Grade {grade} is given for a score of at least {low}.",
                low=number(low), **facts,
            )  # fmt: skip
        if low == 0:
            return _(
                "Your score is {score}. Grade {grade} is given for a score of under {high}.",
                high=number(high), **facts,
            )  # fmt: skip
        return _(
            "Your score is {score}. Grade {grade} is given for a score of {low} to under {high}.",
            low=number(low), high=number(high), **facts,
        )  # fmt: skip

    def software(self, person: Assessment) -> str:
        _ = self.gettext
        if person.grade_source == "computed":
            return _(
                "Software worked out your grade by the scheme’s rules, and wrote this letter. "
                "You may ask for a person to review it."
            )
        return _("People decided your grade. Software analysed the results and wrote this letter.")


def reference(config: Config, book: Phrasebook, id: str) -> str:
    """A row's number is nobody's employee number, and nor is their name or their address."""
    roles = config.columns
    is_number = roles.id not in (ROW_NUMBER, roles.name, roles.email)
    return book.gettext("Employee no. {id}", id=id) if is_number else ""
