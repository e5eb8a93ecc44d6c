"""The two ways in which a command declines. Both end in a message, never a traceback."""

import difflib
from collections.abc import Iterable, Sequence


class Failure(Exception):
    """The work could not be done, though the input may be right."""

    exit_code = 1


class InputError(Failure):
    """The config or the data need mending. Each argument is one problem, with its remedy."""

    exit_code = 2

    def __str__(self) -> str:
        if len(self.args) == 1:
            return str(self.args[0])
        return "\n".join([f"{len(self.args)} problems:", *(f"- {each}" for each in self.args)])


class Findings:
    """Collects what is wrong, so that it can all be reported at once, and what is worth knowing."""

    def __init__(self) -> None:
        self.problems: list[str] = []
        self.notices: list[str] = []

    def stop_on_problems(self) -> None:
        if self.problems:
            raise InputError(*dict.fromkeys(self.problems))


def some(items: Sequence[object], most: int = 8) -> str:
    """A list for a message, cut short with a count of the rest."""
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def quoted(value: object) -> str:
    """A user's text for a message: short, and with no control characters."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "…")


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that suggests the closest known word, or nothing."""
    by_case = {each.casefold(): each for each in known}
    close = difflib.get_close_matches(word.casefold(), by_case, n=1)
    return f" Did you mean {quoted(by_case[close[0]])}?" if close else ""
