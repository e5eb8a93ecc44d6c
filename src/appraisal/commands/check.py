from appraisal import fitting, system
from appraisal.errors import counted
from appraisal.letters.design import TEMPLATE
from appraisal.letters.markup import Markup
from appraisal.outcome import Outcome
from appraisal.pipeline.plan import Plan
from appraisal.roster import ASSESSED


def main(refit: bool) -> None:
    plan = Plan.of(refit=refit)
    read = plan.ingest()
    # A project's template may do anything with what is learned, so it is tried in full.
    own_template = TEMPLATE in plan.read_design().files
    outcome = Outcome.computed(plan, read, fitting.fit if own_template else fitting.sketch)
    statuses, notices = outcome.people["status"], read.roster.notices
    if lacking := system.lacking_for_letters():
        notices = [*notices, f"No letter was tried. {lacking}"]
    else:
        from appraisal.letters.trial import telling_rows, try_letters  # needs Pango

        people = outcome.assessments(None if own_template else telling_rows(outcome.people))
        try_letters(Markup(plan.config, outcome.model, outcome.design), people)
    print(*(f"Read {line}" for line in read.read), *(f"Note: {n}" for n in notices), sep="\n")
    assessed = (statuses == ASSESSED).sum()
    print(f"No problems. {counted(len(statuses), 'row')} read: {assessed:,} to be assessed.")
    for status, count in statuses[statuses != ASSESSED].value_counts().head(20).items():
        print(f"  {count:,} {status}")
