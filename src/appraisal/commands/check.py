from appraisal.config import Config
from appraisal.errors import counted
from appraisal.letters.design import TEMPLATE
from appraisal.pipeline.plan import Plan
from appraisal.roster import ASSESSED


def main(refit: bool) -> None:
    plan = Plan.of(refit=refit)
    if plan.frozen or _fitting_may_fail(plan.config) or TEMPLATE in plan.read_design().files:
        from appraisal.letters.markup import Markup
        from appraisal.outcome import Outcome

        outcome = Outcome.planned(plan)
        roster, statuses = outcome.roster, outcome.people["status"]
        markup = Markup(plan.config, outcome.model, outcome.design)
        for person in outcome.assessments() if TEMPLATE in outcome.design.files else ():
            markup.html(person)
    else:
        roster = plan.ingest().roster
        statuses = roster.people["status"]
    for notice in roster.notices:
        print(f"Note: {notice}")
    assessed = (statuses == ASSESSED).sum()
    print(f"No problems. {counted(len(statuses), 'row')} read: {assessed:,} to be assessed.")
    for status, count in statuses[statuses != ASSESSED].value_counts().head(20).items():
        print(f"  {count:,} {status}")


def _fitting_may_fail(config: Config) -> bool:
    """Only these settings can turn out wrong once the model is fitted, which takes longer."""
    schemes = [config.scheme(family) for family in ["", *config.families]]
    return config.grading == "computed" or any(
        each.analysis.reduct is not None or "mdl" in (i.method for i in each.indicators.values())
        for each in schemes
    )
