import sys

from appraisal.base.errors import InputError, quoted
from appraisal.cli.terminal import HERE
from appraisal.letters.proofs import Proofs
from appraisal.pipeline.outcome import Outcome
from appraisal.pipeline.receipt import current_plan


def main(id: str) -> None:
    plan = current_plan(HERE)
    outcome = Outcome.planned(plan)
    row = outcome.row_of(id)
    if not (person := next(outcome.assessments([row]), None)):
        raise InputError(f"{quoted(id)} gets no letter ({outcome.people['status'].iloc[row]}).")
    proofs = Proofs(outcome.markup, plan.archive.known_editions(plan.config.period))
    page = outcome.markup.self_contained(person, proofs.latest(person).edition.version)
    sys.stdout.buffer.write(page.encode() + b"\n")
