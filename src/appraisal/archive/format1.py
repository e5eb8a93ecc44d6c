"""Releases in format 1, as 0.1.0 sealed them. They are migrated as they are read.

Their config, cells and model are valid in format 2 as they stand.
"""

from types import SimpleNamespace
from typing import Any

from pydantic_core import from_json
from typing_extensions import TypedDict

from appraisal.base.storage import adapter, as_json, parse
from appraisal.records.edition import facts_and_basis
from appraisal.records.feedback import line_of
from appraisal.records.files import ASSESSMENTS, EDITIONS, MODEL
from appraisal.records.model import Model
lazy from appraisal.archive.release import Release
lazy from appraisal.ingest.comments import comment_text


class Approval(TypedDict):
    format: int
    period: str
    number: int
    by: str
    at: str
    signer: str
    previous: str | None
    earlier: str | None
    files: dict[str, str]
    software: dict[str, str]
    renderer: dict[str, str]
    fonts: list[str]


class Edition(TypedDict):
    file: str
    version: int
    grade: str
    language: str
    email: str
    content: str
    text: str
    sha256: str


class Assessment(TypedDict):
    """The part that is a letter's facts."""

    id: str
    name: str
    family: str
    department: str
    manager: str
    language: str
    comment: str
    grade_source: str
    previous: int | None
    score: int | None
    values: list[float | str | None]


def approval(data: bytes) -> bytes:
    stored = adapter(Approval).validate_json(data)
    return as_json(stored | {"serial": "", "fitted_in": None, "package": None, "requirements": []})


def editions(release: Release) -> bytes:
    """Each letter's facts are taken from the assessment that it was worded from."""
    stored = adapter(dict[str, Edition]).validate_json(release.read(EDITIONS))
    scored = {
        family: [scale["scored"] for scale in fitted["banding"]["scales"]]
        for family, fitted in from_json(release.read(MODEL)).items()
    }
    config, fitted_in = release.config, release.fitted_in
    common = {"dates": config.letter.dates, "made_in": release.approval.number, "format": 1}
    migrated: dict[str, Any] = {}
    for line in release.read(ASSESSMENTS).splitlines():
        person = adapter(Assessment).validate_json(line)
        person["comment"] = _without_markup(person["comment"])
        facts, basis = facts_and_basis(person, scored[person["family"]], fitted_in)
        previous = "" if person["previous"] is None else config.grades[person["previous"]]
        own = {"facts": facts, "basis": basis, "previous": previous}
        migrated[person["id"]] = stored[person["id"]] | common | own
    return as_json(migrated)


def feedback(release: Release) -> bytes:
    """Its steps were levels. Each becomes the value at which that level begins."""
    model, grades, lines = parse(release.read(MODEL), Model), release.config.grades, []
    for person in map(from_json, release.read(ASSESSMENTS).splitlines()):
        scales, steps = model[person["family"]].scales, []
        for a, level in person["steps"] if person["outlook"] != "keep" else ():
            cuts = scales[a].cuts[:: scales[a].sign]
            steps.append((a, cuts[level - 1] if scales[a].kind == "numbers" else level))
        aimed = SimpleNamespace(**person | {"steps": steps})
        lines.append(as_json(line_of(aimed, grades, model)) + b"\n")
    return b"".join(lines)


def roster(data: bytes) -> bytes:
    stored = from_json(data)
    stored["people"]["comment"] = list(map(_without_markup, stored["people"]["comment"]))
    return as_json(stored)


def _without_markup(comment: str) -> str:
    """It kept rich text's tags and Word's bullets, and the same words are the same fact."""
    if comment.isascii() and not comment.startswith("<"):
        return comment

    return comment_text(comment)
