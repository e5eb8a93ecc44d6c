from collections import Counter
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from appraisal.archive.progress import Progress
from appraisal.base.errors import InputError, Remarks, quoted
from appraisal.base.text import fold, tidy
from appraisal.cli.records import recording
from appraisal.cli.terminal import note as say
from appraisal.config.file import source_of
from appraisal.ingest.answers import ANSWERS, Answer, Reading, possible
from appraisal.ingest.files import read_file
from appraisal.review.answering import entries_for
from appraisal.review.tracking import in_words


def main(
    ids: list[str],
    table: str | None,
    answer: str | None,
    on: str | None,
    note: str,
    version: int | None,
    column: str | None,
    means: list[str],
    period: str | None,
    **settings: str | None,
) -> None:
    if bool(ids) == bool(table):
        raise InputError("Give the ids of those who answered, or else a table with --from.")
    if table and (on or note or version):
        raise InputError("With --from, give dates, notes and versions in columns of the table.")
    with recording(period) as progress:
        since = date.fromisoformat(progress.chain[0].approval.at[:10])
        if table:
            answers = list(_read(progress, since, table, settings, column, means, answer))
        else:
            when = _day(on, since) if on else ""
            answers = [
                Answer(tidy(who), answer or ANSWERS[0], when, tidy(note), version) for who in ids
            ]
        if entries := entries_for(progress, answers):
            progress.register.add(entries)
    recorded = in_words(Counter(each.event for each in entries)) or "nothing new"
    known = len(answers) - len(entries)
    print(f"Recorded {recorded}." + f" {known:,} had been recorded before." * bool(known))
    for each in (each for each in entries if each.id in progress.editions[-1]):
        if each.version != (present := progress.editions[-1][each.id].version):
            say(f"{each.id} answered version {each.version}, and has yet to answer {present}.")


def _day(written: str, since: date) -> str:
    if len(days := {*possible(tidy(written), since).values()}) != 1:
        raise InputError(
            f"--on: {quoted(written)} is not plainly a day from {since} to today. "
            f"Write it like {since}."
        )
    return min(days)


def _read(
    progress: Progress,
    since: date,
    table: str,
    settings: dict[str, str | None],
    column: str | None,
    means: list[str],
    otherwise: str | None,
) -> Iterator[Answer]:
    meanings = {fold(text): fold(event) for text, _, event in (e.rpartition("=") for e in means)}
    if not {*meanings.values()} <= {*ANSWERS} or "" in meanings:
        raise InputError(
            f"Write --means like 'THE ANSWER=confirmed', with one of {', '.join(ANSWERS)}."
        )
    release, remarks = progress.chain[-1], Remarks()
    emails = dict(zip(*(release.people()[k] for k in ("id", "email")), strict=True))
    reading = Reading(release.config.columns, emails, since, column, meanings, otherwise)
    data = read_file(Path(table).expanduser(), table)
    yield from reading.answers(data, source_of(table, settings), remarks)
    for notice in remarks.notices:
        say(notice)
