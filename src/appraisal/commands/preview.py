import sys

from appraisal.archive.release import known_editions
from appraisal.editions import Editor
from appraisal.errors import InputError, quoted
from appraisal.letters.markup import Markup
from appraisal.outcome import Outcome
from appraisal.pipeline.receipt import current_plan


def main(id: str) -> None:
    outcome = Outcome.planned(current_plan())
    row = outcome.row_of(id)
    if not (person := next(outcome.assessments([row]), None)):
        raise InputError(f"{quoted(id)} gets no letter ({outcome.people['status'].iloc[row]}).")
    markup = Markup(outcome.config, outcome.model, outcome.design)
    version = Editor(markup, known_editions(outcome.config.period)).draft(person).version
    sys.stdout.buffer.write(markup.self_contained(person, version).encode() + b"\n")
