import shlex

from appraisal.base.errors import InputError, some
from appraisal.cli.terminal import HERE, note
from appraisal.config.file import load_config
from appraisal.pipeline.intake import take_in
from appraisal.pipeline.plan import Plan
from appraisal.review.standing import standing
from appraisal.wizard.rollover import roll_over


def main(name: str, tables: list[str]) -> None:
    config = load_config(HERE)
    with HERE.lock(note, config.shared):
        following = roll_over(HERE, config, name, tables)
    print(
        f"{following.period} has begun, from {some([each.path for each in following.input])}. The "
        f"overrides, exclusions and letter dates of {config.period} are cleared, and it is in the "
        f"history. To go back to it, add `--period {shlex.quote(config.period)}` to any command."
    )
    if (left := standing(HERE, config.period)).stage != "sent":
        note(f"{config.period} is {left.stage}. {left.detail}")
    try:
        take_in(Plan.of(HERE))
    except InputError as error:
        print(f"Before `appraisal run`:\n{error}")
    else:
        print("Next: appraisal run")
