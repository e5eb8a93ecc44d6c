"""Asks, in a terminal, what must never be guessed silently."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from appraisal.base.errors import InputError
from appraisal.base.quantities import read_quantity
from appraisal.base.text import fold, tidy
from appraisal.config.kinds import PERIOD
from appraisal.config.settings import ascending
from appraisal.ingest.tables.questions import Question
from appraisal.wizard.draft import Draft
from appraisal.wizard.grades import is_grades
from appraisal.wizard.guessing import scores_of
from appraisal.wizard.scheme import proposed_cuts
from appraisal.wizard.speech import Speech

_NONE = "-"
_ROLES = {
    "name": "the employee's own name",
    "email": "the employee's own address, which their letter goes to",
    "manager": "their manager",
    "rater": "who gave the grade",
    "department": "their department",
    "rating": "this period's grade",
}
_ANSWERS = {
    "yes": "是",
    "no": "否",
    "higher": "高",
    "lower": "低",
    "zero": "零",
    "reweight": "不计",
}


@dataclass(frozen=True)
class Interview:
    say: Speech

    def settle(self, question: Question) -> str:
        """Nothing is offered, since a wrong guess here would put wrong words in letters."""
        options = dict(enumerate(question.answers, 1))
        print(f"{question.situation}.")
        for number, value in options.items():
            print(f"  {number}. {value}: {question.answers[value]}")
        print("  0. " + self.say("Stop, so that I can mend the file"))
        known = {str(n): v for n, v in options.items()} | {fold(v): v for v in question.answers}
        chosen = self._ask(
            self.say("Which is it?"),
            "",
            lambda text: "\0" if text == "0" else known.get(fold(text)),
        )
        if chosen == "\0":
            raise InputError("Nothing was written. Mend the file, and run the command again.")
        return chosen

    def confirm(
        self, draft: Draft, guess: Callable[[dict[str, str], list[str] | None], Draft]
    ) -> Draft:
        """`guess` drafts again, given the columns that the user has named and their grades."""
        say = self.say
        print(say("Press Enter to accept the guess in brackets."))
        self._tables(draft)
        if chosen := self._roles(draft):
            draft = guess(chosen, None)
        if "rating" in draft.columns:
            if draft.order_unknown:
                print(say("The order of these grades is unknown, so it is a guess."))
            order = self._order(say("The grades, from worst to best"), draft.grades)
            draft = draft if order == draft.grades else guess(chosen, order)
        self._comments(draft)
        self._leavers(draft)
        if not (draft.total_adds_up and self._arithmetic(draft)):
            self._indicators(draft)
        self._grades(draft)
        self._caps(draft)
        draft.organisation = self._ask(
            say("The organisation, as letters name it"), draft.organisation, tidy
        )
        draft.period = self._ask(
            say("The period"),
            draft.period,
            lambda text: text if re.fullmatch(PERIOD, text) else None,
        )
        draft.confirmed = True
        return draft

    def _tables(self, draft: Draft) -> None:
        for name in draft.unused:
            print("  " + self.say("{name} is not used: it has none of these people.", name=name))
        for table in draft.tables:
            source = table.source
            shapes = {
                "a row for each goal": source.goals,
                "a row for each rater": source.raters,
                "a row for each indicator": source.pivot,
                "a form for each person": source.form,
                "several rows for each person": source.combine,
            }
            shape = next((name for name, each in shapes.items() if each), "a row for each person")
            rows = "".join(f", {name} = {values[0]}" for name, values in source.where.items())
            print(f"  {table.sheet.name}: {self.say(shape)}{rows}")
            if isinstance(source.combine, dict):
                for name in [name for name, how in source.combine.items() if how == "mean"]:
                    question = self.say(
                        "Is a person's {name} the mean or the sum of their rows?", name=name
                    )
                    source.combine[name] = (
                        "sum" if self._choose(question, "mean", "sum") == "sum" else "mean"
                    )

    def _roles(self, draft: Draft) -> dict[str, str]:
        """The roles whose columns the user changes."""
        chosen = {}
        if (key := draft.looks.get(draft.columns["id"])) and key.sample:
            print(
                self.say(
                    "People are told apart by {name}, such as {sample}.",
                    name=key.name,
                    sample=key.sample[0],
                )
            )
        for role, meaning in _ROLES.items():
            offered = draft.columns.get(role, _NONE)
            if offered == _NONE and role not in ("name", "email", "rating"):
                continue
            question = self.say(
                "Which column holds {role}? Type - for none.", role=self.say(meaning)
            )
            if offered in draft.looks and (sample := draft.looks[offered].sample):
                question += " " + self.say(
                    "{name} has “{sample}”.", name=offered, sample=tidy(sample[0])[:60]
                )
            answer = self._ask(
                question,
                offered,
                partial(_column_for, role, draft),
            )
            if answer != offered:
                chosen[role] = "" if answer == _NONE else answer
        return chosen

    def _comments(self, draft: Draft) -> None:
        found, kept = draft.columns.pop("comment", []), []
        for name in [found] if isinstance(found, str) else found:
            sample = tidy(draft.looks[name].sample[0])[:60]
            question = "May each employee read their {name} in the letter? One is “{sample}”."
            if self._agrees(self.say(question, name=name, sample=sample)):
                kept.append(name)
            else:
                draft.left_out[name] = "not for employees to read"
        draft.columns |= {"comment": kept[0] if len(kept) == 1 else kept} if kept else {}

    def _leavers(self, draft: Draft) -> None:
        if not (look := draft.leavers):
            return
        question = self.say(
            "{name} marks those who have left. Do they get letters?", name=look.name
        )
        if self._agrees(question, "exclude" not in draft.columns):
            draft.columns.pop("exclude", None)
            draft.left_out[look.name] = "attrition"
        else:
            draft.columns["exclude"] = look.name
            draft.left_out.pop(look.name, None)

    def _arithmetic(self, draft: Draft) -> bool:
        """Whether the sum that was found is the scheme."""
        whole = (draft.scheme["score_out_of"] or 100) / 100
        factors = {k: e["weight"] * whole / e["out_of"] for k, e in draft.indicators.items()}
        terms = " + ".join(f"{factor:.4g} × {name}" for name, factor in factors.items())
        for name, how in draft.scheme["adjustments"].items():
            terms += f" {'+' if how == 'add' else '−'} {name}"
        question = "In your sheet, {total} = {terms}. Is that your scheme?"
        if self._agrees(self.say(question, total=draft.columns["score"], terms=terms)):
            for name, settings in draft.indicators.items():
                if "blank" in settings:
                    self._blank(name, settings)
            return True
        draft.scheme |= dict.fromkeys(("scoring", "adjustments", "score_out_of"))
        draft.indicators = {
            name: {"weight": each["weight"]} for name, each in draft.indicators.items()
        }
        return False

    def _indicators(self, draft: Draft) -> None:
        for name, settings in list(draft.indicators.items()):
            is_last = len(draft.indicators) == 1
            if is_last or self._agrees(self.say("Are people judged on {name}?", name=name)):
                self._indicator(name, settings, draft.by_marks)
            else:
                draft.left_out[name] = "not judged on"
                del draft.indicators[name]
        if len(draft.indicators) > 1:
            print(self.say("How much does each count? Percentages will do, or any other numbers."))
            for name, settings in draft.indicators.items():
                question = "  " + self.say("The weight of {name}", name=name)
                settings["weight"] = self._ask(question, f"{settings['weight']:g}", _positive)

    def _indicator(self, name: str, settings: dict[str, Any], by_marks: bool) -> None:
        say = self.say
        if "levels" in settings:
            question = "  " + say("The levels of {name}, from worst to best", name=name)
            settings["levels"] = self._order(question, settings["levels"])
        elif "out_of" in settings:
            question = "  " + say("The full marks for {name}", name=name)
            settings["out_of"] = self._ask(question, f"{settings['out_of']:g}", _positive)
        elif not by_marks:
            options = (
                ("lower", "higher") if settings.get("better") == "lower" else ("higher", "lower")
            )
            settings["better"] = self._choose(
                "  " + say("Is a higher or a lower {name} better?", name=name), *options
            )
        if by_marks and "blank" in settings:
            self._blank(name, settings)

    def _blank(self, name: str, settings: dict[str, Any]) -> None:
        question = "Some have no {name}. Is it left out, and the rest reweighted, or zero?"
        options = ("zero", "reweight") if settings["blank"] == 0 else ("reweight", "zero")
        answer = self._choose("  " + self.say(question, name=name), *options)
        settings["blank"] = 0 if answer == "zero" else "reweight"

    def _grades(self, draft: Draft) -> None:
        say, question = self.say, self.say("The grades, from worst to best")
        if "rating" not in draft.columns:
            print(say("There is no rating, so each grade will be computed from the score."))
            draft.grades = self._ask(question, ", ".join(draft.grades), _listed)
            draft.thresholds = proposed_cuts(scores_of(draft), len(draft.grades) - 1)
        elif draft.thresholds and not self._agrees(
            say("Every grade follows from the score. Is it computed so?")
        ):
            draft.thresholds = None
        if draft.thresholds:
            count, offered = (
                len(draft.thresholds),
                " ".join(f"{cut:.12g}" for cut in draft.thresholds),
            )
            question = say("At which scores do {grades} start?", grades=", ".join(draft.grades[1:]))
            draft.thresholds = self._ask(question, offered, lambda text: _cuts(text, count))

    def _caps(self, draft: Draft) -> None:
        for name, cap in list(draft.scheme["caps"].items()):
            facts = {"name": name, "value": cap["when"], "grade": draft.grades[0]}
            if self._agrees(self.say("Does “{value}” under {name} mean grade {grade}?", **facts)):
                question = "  " + self.say("The reason that the letter gives")
                cap |= {
                    "grade": draft.grades[0],
                    "reason": self._ask(question, cap["reason"], tidy),
                }
            else:
                del draft.scheme["caps"][name]

    def _agrees(self, question: str, usually: bool = True) -> bool:
        return self._choose(question, *(("yes", "no") if usually else ("no", "yes"))) == "yes"

    def _choose(self, question: str, *options: str) -> str:
        """The first is the guess. Either language is understood."""
        spoken = {
            each: _ANSWERS.get(each, each) if self.say.is_chinese else each for each in options
        }

        def read(text: str) -> str | None:
            found = (e for e in options if e.startswith(text.lower()) or _ANSWERS.get(e) == text)
            return next(found, None)

        return self._ask(f"{question} ({'/'.join(spoken.values())})", spoken[options[0]], read)

    def _order(self, question: str, values: list[str]) -> list[str]:
        """Every value once. Further ones are allowed, since nobody may have the top grade yet."""

        def read(text: str) -> list[str] | None:
            if text in (", ".join(values), "r"):
                return values[::-1] if text == "r" else values
            given = _listed(text) or []
            return given if set(map(fold, given)) >= set(map(fold, values)) else None

        return self._ask(f"{question} ({self.say('r reverses them')})", ", ".join(values), read)

    def _ask[T](self, question: str, offered: str, read: Callable[[str], T | None]) -> T:
        while True:
            print(f"{question} [{offered}]: " if offered else f"{question} ", end="", flush=True)
            try:
                given = read(input().strip() or offered)
            except EOFError:
                raise InputError("\nNo answer was given, so nothing was written.") from None
            if given:
                return given
            print("  " + self.say("That does not fit. Please answer in the form of the guess."))


def _column_for(role: str, draft: Draft, text: str) -> str | None:
    fitting = (k for k, look in draft.looks.items() if role != "rating" or is_grades(look))
    return next((name for name in (_NONE, *fitting) if fold(name) == fold(text)), None)


def _listed(text: str) -> list[str] | None:
    given = [tidy(each) for each in re.split("[,，、]", text) if tidy(each)]
    return given if len(set(map(fold, given))) == len(given) > 1 else None


def _positive(text: str) -> float | None:
    number = read_quantity(text).point
    return number if 0 < number < 1e9 else None


def _cuts(text: str, count: int) -> list[float] | None:
    cuts = [read_quantity(each).point for each in re.sub("[,，、]", " ", text).split()]
    is_whole = len(cuts) == count and all(map(math.isfinite, cuts))
    return cuts if is_whole and ascending(cuts) and cuts[0] > 0 else None
