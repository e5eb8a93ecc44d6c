from appraisal.archive.differences import differences
from appraisal.archive.release import known_editions, required_release
from appraisal.editions import Editions, Editor
from appraisal.letters.markup import Markup
from appraisal.outcome import Outcome
from appraisal.pipeline.receipt import EDITIONS, current_plan
from appraisal.store import load


def main() -> None:
    plan = current_plan()
    release, now = required_release(plan.config.period), Outcome.planned(plan)
    if (plan.printing / EDITIONS).exists():
        editions = load(plan.printing / EDITIONS, Editions)
    else:
        editor = Editor(
            Markup(now.config, now.model, now.design), known_editions(now.config.period)
        )
        editions = {each.id: editor.edition(each, editor.draft(each)) for each in now.assessments()}
    print(f"The current files, against {release.folder}:")
    print("\n".join(differences(Outcome.released(release), now, release.editions(), editions)))
