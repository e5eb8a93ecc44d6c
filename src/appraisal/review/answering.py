"""Ties each answer, and each decision on an appeal, to the letter that the person got."""

from collections.abc import Iterable
from datetime import datetime
from typing import cast

from appraisal.archive.progress import Delivery, Progress
from appraisal.archive.register import Entry, Event
from appraisal.base.errors import InputError, Remarks, quoted, some
from appraisal.base.text import fold, tidy
lazy from appraisal.ingest.answers import Answer


def _now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def entries_for(progress: Progress, answers: Iterable[Answer]) -> list[Entry]:
    """Those that are not in the register yet. Raises every problem."""
    remarks, got, found = Remarks(), progress.deliveries(), list[Entry]()
    known = {who: list(each) for who, each in progress.answers.items()}
    for answer in sorted(answers, key=lambda each: each.when):
        own = known.setdefault(answer.id, [])
        alike = [e for e in own if (e.event, e.when) == (answer.event, answer.when)]
        # A table that is read again must not answer for a later letter.
        if answer.place and any(answer.version in (None, each.version) for each in alike):
            continue
        with remarks.collecting():
            letter = _answered(answer, got.get(answer.id, [])).edition
            is_repeated = own and own[-1] in alike and own[-1].letter == letter.sha256
            if not is_repeated:
                event = cast("Event", answer.event)
                own.append(
                    Entry(
                        answer.id,
                        event,
                        letter.version,
                        letter.sha256,
                        answer.when,
                        _now(),
                        answer.note,
                    )
                )
                found.append(own[-1])
    remarks.stop_on_problems()
    return found


def _answered(answer: Answer, got: list[Delivery]) -> Delivery:
    who = f"{answer.place}{quoted(answer.id)}"
    if not got:
        raise InputError(
            f"{who} has been sent no letter. Check the id. If you hand letters out, "
            "`appraisal send --paper FOLDER` records that."
        )
    versions = some(sorted({each.edition.version for each in got}))
    if answer.version:
        if stated := [each for each in got if each.edition.version == answer.version]:
            return stated[-1]
        raise InputError(f"{who} was not sent version {answer.version}, but {versions}.")
    if not answer.when:
        return got[-1]
    # Either is compared only as finely as the answer's time is given.
    sent = [(each.at.isoformat()[: len(answer.when)], each) for each in got]
    before = [each for at, each in sent if at <= answer.when] or got[:1]
    is_tied = ":" not in answer.when and any(at == answer.when for at, _ in sent)
    if is_tied and len({each.edition.version for each in before}) > 1:
        raise InputError(
            f"{who} was sent a new version on {answer.when}, so it is not clear which they "
            f"answered, of {versions}. Give the time too, or the version."
        )
    return before[-1]


def decision(progress: Progress, who: str, grade: str | None, by: str, why: str) -> Entry:
    """With no `grade`, the appeal is rejected."""
    if not (appeal := progress.open_appeal(who)):
        raise InputError(
            f"{quoted(who)} has no open appeal. "
            "`appraisal acknowledge ID --as appealed` records one."
        )
    if not (tidy(by) and tidy(why)):
        raise InputError("Say who decided with --by, and why with --why.")
    changed, grades = "", progress.chain[-1].config.grades
    if grade is not None:
        if not (named := next((each for each in grades if fold(each) == fold(grade)), None)):
            raise InputError(
                f"--uphold: {quoted(grade)} is not one of {some(list(map(quoted, grades)), 25)}."
            )
        if not (letter := progress.editions[-1].get(who)):
            raise InputError(
                f"{quoted(who)} no longer has a letter, so there is no grade to change."
            )
        has_other = any(each.grade for each in progress.answers[who])
        changed = named * (named != letter.grade or has_other)
    event: Event = "rejected" if grade is None else "upheld"
    return Entry(
        who, event, appeal.version, appeal.letter, "", _now(), tidy(why), tidy(by), changed
    )
