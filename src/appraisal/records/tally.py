"""The head count that letters are reconciled with before they are published."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tally:
    read: int
    letters: dict[str, str]  # the file that each assessed id is owed
    notices: list[str]
