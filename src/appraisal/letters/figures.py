"""The tables of a letter: results, points and goals, with their notes."""

from functools import lru_cache

from appraisal.assess.marks import rounded
from appraisal.base.quantities import level_numbers
from appraisal.config.kinds import Wording
from appraisal.config.letter import Show
from appraisal.config.settings import EVERYONE, Config
from appraisal.config.tables import GOALS
from appraisal.i18n.phrases import Phrasebook
from appraisal.letters.letter import GoalRow, Row
from appraisal.records.assessment import Assessment, Earlier, Goal
from appraisal.records.model import FamilyModel

_NONE = "–"


class Figures:
    """For one family, in one language."""

    def __init__(
        self, config: Config, family: str, model: FamilyModel, book: Phrasebook, show: Show
    ) -> None:
        self.config, self.model, self.scales, self.book = config, model, model.scales, book
        self.gettext, self.show = lru_cache(4096)(book.gettext), show
        self.family = "" if family == EVERYONE and not config.columns.family else book.word(family)
        indicators = config.scheme(family).indicators
        self.settings = settings = [indicators[scale.indicator] for scale in self.scales]
        self.labels = [
            self.local(each.label) or self.heading(scale.indicator)
            for each, scale in zip(settings, self.scales, strict=True)
        ]
        self.units = [self.local(each.unit) for each in settings]
        self.shown = [a for a, scale in enumerate(self.scales) if scale.scored]
        self.shown.sort(key=lambda a: list(indicators).index(self.scales[a].indicator))
        self.full_marks = [self._full_marks(a) for a in range(len(settings))]
        self.counts_blanks = [config.by_marks and each.blank == "0" for each in settings]
        self.has_points = bool(show.score) and (config.by_marks or not config.has_own_score)
        self.has_medians = show.median and any(s.median is not None for s in self.scales)
        self.is_stepped = not config.by_marks and not any(self.scales[a].knots for a in self.shown)
        self.value = lru_cache(8192)(self._value)
        _ = self.gettext
        self.level_heading = _("Out of") if config.by_marks else _("Level")
        self.score_heading = _("Score") if config.has_own_score else _("Score out of 100")

    def local(self, text: Wording | None) -> str:
        return self.config.local(text, self.book.language)

    def heading(self, header: str) -> str:
        if (own := self.book.word(header)) != header:
            return own
        if header == GOALS and header in self.config.goals:  # our word, and no column of theirs
            _ = self.gettext
            return _("Goals overall")
        return (header[0].upper() + header[1:]).replace("_", " ")

    def names(self, indicators: list[int]) -> str:
        return self.book.listed(tuple(self.labels[a] for a in indicators))

    def _full_marks(self, a: int) -> str:
        """Stated, or the last of levels that are numbers."""
        out_of, levels = self.settings[a].out_of, self.settings[a].levels or []
        if out_of:
            return self.book.number(out_of)
        is_numbered = levels and levels == [f"{each:g}" for each in level_numbers(levels)]
        return self.book.number(float(levels[-1])) if is_numbered else ""

    def _value(self, a: int, value: float | str | None) -> str:
        return _NONE if value is None else self.book.value(self.scales[a], value, self.units[a])

    def result(self, a: int, value: float | str | None) -> str:
        shown, full = self.value(a, value), self.full_marks[a]
        return self.gettext("{value} of {full}", value=shown, full=full) if full else shown

    def score(self, person: Assessment) -> str:
        if not self.show.score or person.score is None:
            return ""
        return person.shown_score.translate(self.book.symbols) or self.book.tenths(person.score)

    def figure(self, value: float, places: int = 2) -> str:
        return self.book.number(rounded(value, places) + 0.0)

    def earlier(self, person: Assessment) -> list[Earlier]:
        return [each for each in person.earlier if self.show.trend and each.is_known]

    def period(self, earlier: Earlier) -> str:
        return earlier.period or self.gettext("Earlier")

    def row(self, person: Assessment, a: int, earlier: list[Earlier]) -> Row:
        _, book, scale = self.gettext, self.book, self.scales[a]
        value, level, top = person.values[a], person.levels[a], scale.size - 1
        row = Row(self.labels[a], self.value(a, value))
        row.earlier = [self.value(a, each.values[a]) for each in earlier]
        if self.has_points:
            row.weight, row.points = self._points(person, a)
        if value is None:
            row.level, row.value, row.result = _NONE, _("not recorded"), _("not recorded")
            return row
        row.result = row.value if self.has_points else self.result(a, value)
        if count := person.raters.get(scale.indicator):
            row.label = book.ngettext(
                "{indicator} ({count} rater)", "{indicator} ({count} raters)", count,
                indicator=row.label,
            )  # fmt: skip
        if self.config.by_marks:
            full = self.config.score_out_of * max(person.weights[a], 1)
            row.level = self.full_marks[a]
            row.bar = round(100 * min(max(1000 * person.marks[a] / full, 0), 1))
        else:
            row.level = _("{level} of {levels}", level=level + 1, levels=scale.size)
            is_comparison = scale.relative and not (self.has_points or self.has_medians)
            row.bar = None if is_comparison else round(100 * level / top)
        if scale.attainment:
            is_met = scale.sign * float(value) >= scale.sign * 100
            row.standing = _("on target") if is_met else _("off target")
            row.detail = self.against_target(person, a)
        elif self.has_medians and (median := scale.median) is not None:
            row.median = round(100 * median / top)
            row.standing = (
                _("ahead") if level > median else _("behind") if level < median else _("in line")
            )
        return row

    def _points(self, person: Assessment, a: int) -> tuple[str, str]:
        if person.score is None or (person.values[a] is None and not self.counts_blanks[a]):
            return _NONE, _NONE
        book, by_marks = self.book, self.config.by_marks
        points = self.figure(person.marks[a]) if by_marks else book.tenths(person.points[a])
        return book.percent(book.tenths(person.weights[a])), points

    def against_target(self, person: Assessment, a: int) -> str:
        if not (own := person.targets.get(self.scales[a].indicator)):
            return ""
        unit = own.unit if own.unit == "%" else self.units[a].removesuffix("%") or own.unit
        actual, target = self._pair(own.actual, own.target, unit)
        return self.gettext("{actual} against a target of {target}", actual=actual, target=target)

    def _pair(self, actual: float | None, target: float | None, unit: str) -> tuple[str, str]:
        """To two decimals, unless a miss would then look like a hit."""
        is_close = actual and target and rounded(actual, 2) == rounded(target, 2)

        def amount(value: float | None) -> str:
            if value is None:
                return self.gettext("not recorded")
            return self.book.with_unit(
                value if is_close or abs(value) < 1 else rounded(value, 2), unit
            )

        return amount(actual), amount(target)

    def adjustments(self, person: Assessment, earlier: list[Earlier]) -> list[Row]:
        signed = {k: "+" * (n > 0) + self.figure(n) for k, n in person.adjustments.items()}
        return [
            Row(self.heading(name), "", points=points, earlier=[""] * len(earlier))
            for name, points in signed.items()
            if self.has_points
        ]

    def attained(self, attainment: float | None) -> str:
        """One that is just short is not shown as 100 %."""
        if attainment is None:
            return _NONE
        return self.book.percent(self.figure(99.9 if 99.9 < attainment < 100 else attainment, 1))

    def goal(self, goal: Goal, earlier: list[Earlier]) -> GoalRow:
        return GoalRow(
            goal.title,
            *self._pair(goal.actual, goal.target, goal.unit),
            _NONE if goal.weight is None else self.book.percent(self.figure(goal.weight, 1)),
            self.attained(goal.attainment),
            [self.attained(each.goals.get(goal.title)) for each in earlier],
        )

    def notes(self, person: Assessment) -> list[str]:
        _, scales, notes = self.gettext, self.scales, []
        if self.has_points:
            notes += self._on_points(person)
        if self.has_medians:
            notes.append(
                _(
                    "The mark on a bar is the median (middle) result in {family}.",
                    family=self.family,
                )
                if self.family
                else _("The mark on a bar is the median (middle) result of those assessed.")
            )
        if lower := [a for a in self.shown if scales[a].better == "lower"]:
            notes.append(_("Lower is better for {names}.", names=self.names(lower)))
        return notes

    def _on_points(self, person: Assessment) -> list[str]:
        _, scales = self.gettext, self.scales
        if person.score is None:
            return [_("There is no score, because too many results are missing.")]
        if self.config.by_marks:
            notes = [
                _("Each result earns its share of its weight, against its full marks or target.")
            ]
        elif self.is_stepped:
            notes = [_("The lowest level earns no points, and the highest earns the full weight.")]
        else:
            notes = [_("Points rise with the result, up to the full weight.")]
        if missing := [
            a for a in self.shown if person.values[a] is None and not self.counts_blanks[a]
        ]:
            notes.append(_(
                "Left out, as there is no result: {names}. The other weights were scaled up.",
                names=self.names(missing),
            ))  # fmt: skip
        if relative := [a for a in self.shown if scales[a].relative and not self.config.by_marks]:
            names = self.names(relative)
            notes.append(
                _("Levels for {names} were set on colleagues’ earlier results.", names=names)
                if all(scales[a].earlier for a in relative)
                else _("Levels for {names} are relative to colleagues’ results.", names=names)
            )
        if person.grade_source != "computed" and self.config.grading != "computed":
            notes.append(_("The score sums up your results, and did not set your grade."))
        return notes
