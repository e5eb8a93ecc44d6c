from appraisal.cli.terminal import HERE
from appraisal.pipeline.receipt import current_plan
from appraisal.review.differences import differences


def main() -> None:
    plan = current_plan(HERE)
    release = plan.archive.required(plan.config.period)
    print(f"The current files, against {release.folder}:", *differences(plan, release), sep="\n")
