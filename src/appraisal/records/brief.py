"""What HR is shown of one person, already in words, and the packs that it travels in."""

import base64
import zlib
from typing import NamedTuple

from appraisal.base.storage import as_json

Table = list[list[str]]  # its first row is the headings


class Brief(NamedTuple):
    results: Table
    goals: Table
    comment: list[str]
    language: str  # of the letter
    letter: list[str]  # what it says of them, a paragraph at a time


class Pack(NamedTuple):
    """The report opens only the pack of the person who is asked for."""

    ids: list[str]
    briefs: str  # by id, as JSON that is deflated and in base 64

    @classmethod
    def of(cls, briefs: dict[str, Brief]) -> Pack:
        return cls(list(briefs), base64.b64encode(zlib.compress(as_json(briefs), 3)).decode())
