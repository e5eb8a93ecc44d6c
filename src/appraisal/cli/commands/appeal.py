import shlex

from appraisal.base.errors import InputError, counted
from appraisal.base.text import tidy
from appraisal.cli.records import recording
from appraisal.review.answering import decision


def main(
    id: str | None, uphold: str | None, reject: bool, by: str, why: str, period: str | None
) -> None:
    if (id is None) != (uphold is None and not reject):
        raise InputError("Give an id with --uphold GRADE or --reject; or nothing, to list appeals.")
    with recording(period) as progress:
        if id is None:
            steps = [
                e
                for each in progress.answers.values()
                for e in each
                if e.event not in ("confirmed", "declined")
            ]
            for each in steps:
                print(
                    *filter(None, (each.id, each.day, each.event, each.grade, each.by, each.note)),
                    sep="\t",
                )
            waiting = sum(map(bool, map(progress.open_appeal, progress.answers)))
            print(f"{counted(waiting, 'appeal is', 'appeals are')} open.")
            return
        progress.register.add([entry := decision(progress, tidy(id), uphold, by, why)])
    back = f", each with --period {shlex.quote(period)}" if period else ""
    if entry.grade:
        print(
            f"Upheld, with grade {entry.grade}. For their new letter, run, approve and send{back}."
        )
    else:
        print(f"{entry.event.capitalize()}. The grade stands. No mail goes, so tell them.")
