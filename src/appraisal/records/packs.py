"""A manager's direct reports, and the pack that holds their briefs and letters."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Team:
    manager: str  # their id
    file: str
    name: str
    email: str
    language: str
    entity: str
    doubt: str  # why its pack should not go unasked, if there is a reason
    members: dict[str, int]  # those with letters, and where each starts in the assessments


@dataclass(frozen=True)
class Pack:
    """As with an `Edition`, while its facts hold the approved file is carried forward."""

    file: str
    version: int
    language: str
    email: str
    doubt: str
    letters: dict[str, str]  # the hash of each that it holds, by id
    facts: str  # a hash of those, and of all else that it says
    content: str  # and of how that is worded and styled
    sha256: str
    made_in: int


Packs = dict[str, Pack]  # by the manager's id
