"""Finds all that would stop a run, with no more work than that takes, and writes nothing."""

from collections.abc import Iterable, Iterator

from appraisal.base import system
from appraisal.base.errors import some
from appraisal.config.settings import Config
from appraisal.config.texts import untranslated
from appraisal.letters.design import TEMPLATE
from appraisal.letters.proofs import Proofs
from appraisal.letters.trial import telling_rows, try_letters
from appraisal.pipeline.outcome import Outcome, Sketch
from appraisal.pipeline.plan import Plan


def check(plan: Plan) -> tuple[Outcome, list[str]]:
    """Raises the problems, or gives the outcome and what is worth knowing."""
    config, own_template = plan.config, TEMPLATE in plan.read_design().files
    schemes = config.schemes()
    # Only these can turn out wrong for what the tree and the rules are.
    needs_learning = (
        own_template
        or config.grading == "computed"
        or any(each.analysis.reduct is not None for each in schemes)
    )
    outcome = (Outcome if needs_learning else Sketch).planned(plan, at_hand=[])
    people = outcome.people
    notices = [*outcome.roster.notices, *_untranslated(config, people["language"].unique())]
    if lacking := system.lacking_for_letters():
        return outcome, [*notices, f"No letter was tried. {lacking}"]
    proofs = Proofs(outcome.markup, plan.approved_letters())
    try_letters(
        proofs, outcome.assessments(None if own_template else telling_rows(people, outcome.roster))
    )
    return outcome, notices


def _untranslated(config: Config, languages: Iterable[str]) -> Iterator[str]:
    """The project's own words are taken to be in its own language."""
    for language in sorted(languages):
        is_foreign = language.split("-")[0] != config.language.split("-")[0]
        if is_foreign and (words := untranslated(config, language)):
            yield (
                f"Letters in {language} give these of your words as they stand: {some(words)}. "
                "To translate a name, list it under `wording`. Write any other text like "
                f"{{{config.language}: …, {language}: …}}."
            )
