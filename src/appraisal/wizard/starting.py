"""From the tables that a user names to the text of a config, and to one letter made with it."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lxml import html

from appraisal.base.errors import InputError, Remarks, counted, some
from appraisal.base.project import Project
from appraisal.base.text import tidy
from appraisal.config.tables import Source
from appraisal.ingest.tables.numbers import numbers
from appraisal.ingest.tables.questions import Question
from appraisal.pipeline.outcome import Outcome
from appraisal.pipeline.plan import Plan
from appraisal.wizard.draft import Draft
from appraisal.wizard.guessing import guess, joined
from appraisal.wizard.interview import Interview
from appraisal.wizard.shaping import lay_out
from appraisal.wizard.speech import Speech
from appraisal.wizard.survey import Answer, Survey, Table
from appraisal.wizard.writing import config_text


@dataclass(frozen=True)
class Start:
    text: str  # of the config
    draft: Draft
    notes: list[str]


def start(
    here: Project,
    home: Path,
    paths: list[str],
    given: Source,
    say: Speech,
    asking: bool,
    language: str | None,
) -> Start:
    """`home` is the new project's folder. With no `language`, the headers choose it."""
    interview = Interview(say)
    survey = Survey(here, given, interview.settle if asking else None)
    found = survey.tables(paths)
    if not (tables := [each for each in found if len(each.sheet.rows)]):
        headings = some([heading for each in found for heading in each.sheet.headings]) or "nothing"
        raise InputError(
            f"{some(paths)} has {counted(0, 'person', 'people')} in it, and may be a form that is "
            f"not filled in. It has {headings}. Nothing was written. Start from a table with each "
            "person's results."
        )
    for table in tables:
        _ask_of_numbers(table, survey.answer)
    layout = lay_out(tables)
    drafted = partial(guess, layout, joined(layout, survey.files), home.name or "Organisation")
    first = drafted()
    say.is_chinese = (language or first.language).startswith("zh")
    draft = interview.confirm(first, drafted) if asking else first
    used = {*draft.indicators, *(draft.scheme.get("adjustments") or ()), draft.columns.get("score")}
    for table in draft.tables:
        table.questions = [
            q for q in table.questions if q.key != "decimal" or _is_open(table, used)
        ]
    return Start(config_text(draft, say, partial(_from_home, here, home)), draft, survey.notes)


def _is_open(table: Table, used: set[str | None]) -> bool:
    """Whether a column that the draft reads as numbers leaves its decimal mark open."""
    remarks = Remarks()
    for look in table.looks:
        if look.read and (look.name in used or table.source.is_long):
            numbers(look.column, remarks)
    return bool(remarks.questions)


def _ask_of_numbers(table: Table, answer: Answer | None) -> None:
    remarks = Remarks()
    for look in (each for each in table.looks if each.read and not each.is_code):
        if any(mark in text for text in look.sample for mark in ".,"):
            numbers(look.column, remarks)
    if question := next((each for each in remarks.questions if isinstance(each, Question)), None):
        if answer:
            table.source = table.source.model_copy(update={question.key: answer(question)})
        else:
            table.questions.append(question)


def _from_home(here: Project, home: Path, path: str) -> str:
    """A table stays where it is: a copy would go stale when the original is corrected."""
    whole = Path(os.path.realpath(here.file(path)))
    return str(whole.relative_to(home) if whole.is_relative_to(home) else whole)


def outcome_of(project: Project) -> Outcome:
    """Of a new project, as if its guesses were confirmed."""
    return Outcome.planned(Plan.of(project, {"unconfirmed": {}}), at_hand=[])


def one_letter(outcome: Outcome) -> Iterator[str]:
    """The lines of the letter of someone in the middle, in the project's language if any is."""
    graded = outcome.people[outcome.people["grade"] >= 0].sort_values("score", kind="stable")
    if (is_readable := graded["language"] == outcome.config.language).any():
        graded = graded[is_readable]
    for person in outcome.assessments(graded.index[len(graded) // 2 :][:1].tolist()):
        page = html.fromstring(outcome.markup.html(person))
        for part in page.iterfind("body//*"):
            in_a_row = any(each.get("class") == "indicators" for each in part.iterancestors())
            if part.tag == "tr" if in_a_row else re.fullmatch("p|h[1-6]", str(part.tag)):
                cells = (
                    tidy("".join(map(str, each.itertext())))
                    for each in (part if in_a_row else [part])
                )
                yield "\n" * (part.tag == "h2") + " | ".join(filter(None, cells))
