"""Which letter each person has: its version, what it says of them, its address and its hashes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from appraisal.base.dates import Dates
from appraisal.base.storage import digest, fingerprint
from appraisal.records.assessment import Assessment, Earlier
from appraisal.records.model import Model
from appraisal.records.packs import Packs

# Releases store hashes of these, so a new fact may join only those letters that have it.
_FACTS = ("name", "family", "department", "manager", "language", "comment", "grade_source", "score")
_BULLET = re.compile("(?m)^[o·§] ")  # its shape is no fact
_FURTHER_FACTS = (
    "shown_score", "adjustments", "cap", "cap_reason", "rater", "raters", "goals", "comments",
    "fields", "on_appeal",
)  # fmt: skip
EARLIER = "results in "


@dataclass(frozen=True)
class Edition:
    file: str
    version: int
    grade: str
    previous: str  # last period's grade, if the letter gives it
    language: str
    email: str
    dates: Dates  # those that it shows
    facts: str  # a hash of all else that it says of this person
    basis: str  # and of what can change its reasons and advice: the model, and unscored values
    content: str  # of what it says and how it is styled, whatever renders it
    text: str  # of its HTML alone
    sha256: str  # of the PDF
    made_in: int  # the release that first held the PDF
    format: int  # and that release's format
    stated: dict[str, str] = field(
        default_factory=dict
    )  # those of `occasional_facts` that it gives


Editions = dict[str, Edition]  # by id


def facts_and_basis(
    person: Mapping[str, Any], scored: Sequence[bool], fitted_in: int
) -> tuple[str, str]:
    """`person` has an assessment's fields, and the model was fitted in the release `fitted_in`."""
    values = list(zip(scored, person["values"], strict=True))
    plain = {**person, "comment": _BULLET.sub("• ", person["comment"])}
    facts = [plain[name] for name in _FACTS], [value for shown, value in values if shown]
    further = [(name, _sorted(person[name])) for name in _FURTHER_FACTS if person.get(name)]
    basis = fitted_in, [value for shown, value in values if not shown]
    return fingerprint([*facts, *further])[:32], fingerprint(basis)[:16]


def occasional_facts(person: Assessment, earlier: list[Earlier]) -> dict[str, str]:
    """Hashes of the facts that a letter may well lack, and that may later be lost with a period.

    One counts only while both the letter and the input have it.
    """
    facts: dict[str, Any] = {EARLIER + each.period: each.facts for each in earlier}
    facts |= {"entity": person.entity} if person.entity else {}
    facts |= {"targets": _sorted(person.targets)} if person.targets else {}
    return {name: digest(repr(each).encode())[:12] for name, each in facts.items()}


def _sorted(fact: Any) -> Any:
    """The order of a config's keys, or of a table's rows, is no fact."""
    if isinstance(fact, dict):
        return sorted(fact.items())
    return sorted(fact, key=repr) if isinstance(fact, list) else fact


@dataclass(frozen=True)
class Approved:
    """What a period's releases mean for the letters that are made next."""

    editions: Editions = field(default_factory=dict)  # the latest of all who ever had one
    next_release: int = 1
    fitted_in: int = 1
    spent: frozenset[date | None] = frozenset()  # the dates that those releases were given
    restyled: frozenset[str] = frozenset()  # who may yet get a new look in the same version
    reissue: bool = False
    before_refit: tuple[int, Model] | None = None  # where the last model was fitted, and that model
    packs: Packs = field(default_factory=dict)  # the latest of each manager who ever had one
