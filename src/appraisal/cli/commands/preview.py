import sys
from functools import partial

from appraisal.base.errors import InputError, quoted
from appraisal.cli.saving import write_pdf
from appraisal.cli.terminal import HERE, note
from appraisal.letters.pdf.printer import Printer
from appraisal.letters.proofs import Proof, Proofs
from appraisal.pipeline.outcome import Outcome
from appraisal.pipeline.periods import in_period
from appraisal.pipeline.plan import Plan
from appraisal.pipeline.receipt import current_plan


def main(id: str, pdf: str | None, period: str | None) -> None:
    plan = current_plan(in_period(HERE, period))
    outcome = Outcome.planned(plan)
    row = outcome.row_of(id)
    if not (person := next(outcome.assessments([row]), None)):
        raise InputError(f"{quoted(id)} gets no letter ({outcome.people['status'].iloc[row]}).")
    proofs = Proofs(outcome.markup, plan.approved_letters())
    proof = proofs.latest(person)
    if pdf is not None:
        write_pdf(pdf, "preview", id, partial(_printed, plan, outcome, proof))
        return
    if proof.is_carried:
        approved, proof = proof.edition, proofs.as_approved(person, proof.edition)
        if proof.edition.content != approved.content:
            note(f"this is today's style. Their letter stays as release {approved.made_in} has it.")
    page = outcome.markup.self_contained(proof.html, outcome.markup.style(person))
    sys.stdout.buffer.write(page.encode() + b"\n")


def _printed(plan: Plan, outcome: Outcome, proof: Proof) -> bytes:
    """The very bytes that a run would publish."""
    if proof.is_carried:
        note(f"this is their letter as release {proof.edition.made_in} has it.")
        return plan.sealed_letter(proof.edition)
    return Printer(outcome.markup).all_of([proof])[proof.person.id]
