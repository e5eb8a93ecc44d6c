"""Asks, in a terminal, what must never be guessed silently."""

import math
import re
from collections.abc import Callable
from typing import TypeVar

from appraisal.base.errors import InputError
from appraisal.base.quantities import read_quantity
from appraisal.base.text import fold, tidy
from appraisal.config.settings import PERIOD, Source
from appraisal.ingest.tables.questions import Question
from appraisal.ingest.tables.sheet import Sheet
from appraisal.wizard.guessing import Candidate, Draft, guess, guess_rating

T = TypeVar("T")


def interview(sheet: Sheet, source: Source, organisation: str) -> Draft:
    print(f"{sheet.summary} Press Enter to accept the guess in brackets.")
    names = {fold(name): name for name in sheet.columns}
    question = "Which column holds the rating?"
    rating = _ask(question, guess_rating(sheet) or "", lambda text: names.get(fold(text)))
    draft = guess(sheet, source, organisation, rating)
    if draft.rating_cuts:
        cuts = " ".join(f"{cut:g}" for cut in draft.rating_cuts)
        question = f"{rating} is a number. Where should it be cut into {len(draft.grades)} grades?"
        draft.rating_cuts = _ask(question, cuts, lambda text: _cuts(text, len(draft.grades) - 1))
        if _ask(f"Is a higher or a lower {rating} better?", "higher", _choice) == "lower":
            draft.rating_cuts.reverse()
    else:
        if draft.order_unknown:
            print("The order of these grades is unknown, so they are listed alphabetically.")
        draft.grades = _order("The grades, from worst to best", draft.grades)
    comment = draft.columns.get("comment")
    if comment and not _agrees(f"May each employee read their {comment} in the letter?"):
        draft.left_out[draft.columns.pop("comment")] = "not for employees to read"
    print("Also found:", ", ".join(f"{role} in {name}" for role, name in draft.columns.items()))
    for name, candidate in list(draft.indicators.items()):
        if not _confirm(name, candidate):
            draft.left_out[name] = "not judged on"
            del draft.indicators[name]
    draft.organisation = _ask("The organisation, as letters name it", organisation, tidy)
    draft.period = _ask(
        "The period", draft.period, lambda t: t if re.fullmatch(PERIOD, t) else None
    )
    draft.confirmed = True
    return draft


def answer(question: Question) -> str:
    """Nothing is offered, since a wrong guess here would put wrong words in letters."""
    options = dict(enumerate(question.answers, 1))
    print(f"{question.situation}.")
    for number, value in options.items():
        print(f"  {number}. {value}: {question.answers[value]}")
    print("  0. Stop, so that I can mend the file")
    known = {str(n): v for n, v in options.items()} | {fold(v): v for v in question.answers}
    chosen = _ask("Which is it?", "", lambda text: "\0" if text == "0" else known.get(fold(text)))
    if chosen == "\0":
        raise InputError("Nothing was written. Mend the file, and run the command again.")
    return chosen


def _confirm(name: str, candidate: Candidate) -> bool:
    if not _agrees(f"Are people judged on {name}?"):
        return False
    if candidate.levels:
        candidate.levels = _order("  Its levels, from worst to best", candidate.levels)
    else:
        guessed = "lower" if candidate.lower_is_better else "higher"
        candidate.lower_is_better = (
            _ask("  Is higher or lower better?", guessed, _choice) == "lower"
        )
    return True


def _agrees(question: str) -> bool:
    return _ask(f"{question} yes or no", "yes", lambda text: _choice(text, ("yes", "no"))) == "yes"


def _order(question: str, values: list[str]) -> list[str]:
    """Every value once. Further ones are allowed, since nobody may have the top grade yet."""

    def read(text: str) -> list[str] | None:
        if text in (", ".join(values), "r"):
            return values[::-1] if text == "r" else values
        given = [tidy(each) for each in re.split("[,，、]", text) if tidy(each)]
        keys = set(map(fold, given))
        return given if len(keys) == len(given) and keys >= set(map(fold, values)) else None

    return _ask(f"{question} (r reverses them)", ", ".join(values), read)


def _choice(text: str, options: tuple[str, str] = ("higher", "lower")) -> str | None:
    return next((option for option in options if option.startswith(text.lower())), None)


def _cuts(text: str, count: int) -> list[float] | None:
    cuts = sorted({read_quantity(each).point for each in text.replace(",", " ").split()})
    return cuts if len(cuts) == count and all(map(math.isfinite, cuts)) else None


def _ask(question: str, offered: str, read: Callable[[str], T | None]) -> T:
    while True:
        try:
            given = read(
                input(f"{question} [{offered}]: " if offered else f"{question} ").strip() or offered
            )
        except EOFError:
            raise InputError("\nNo answer was given, so nothing was written.") from None
        if given:
            return given
        print("  That does not fit." + " Please answer in the form of the guess." * bool(offered))
