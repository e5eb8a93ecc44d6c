"""What HR is shown of one person, already in words, and the decks that it travels in."""

import base64
import zlib
from typing import NamedTuple

from appraisal.base.storage import as_json

Table = list[list[str]]  # its first row is the headings


class Card(NamedTuple):
    results: Table
    goals: Table
    comment: list[str]
    language: str  # of the letter
    letter: list[str]  # what it says of them, a paragraph at a time


class Deck(NamedTuple):
    """The report opens only the deck of the person who is asked for."""

    ids: list[str]
    cards: str  # by id, as JSON that is deflated and in base 64

    @classmethod
    def of(cls, cards: dict[str, Card]) -> Deck:
        return cls(list(cards), base64.b64encode(zlib.compress(as_json(cards), 3)).decode())
