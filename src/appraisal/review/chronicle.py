"""All that has happened to one person's letter, in order."""

from collections.abc import Iterator
from datetime import datetime

from appraisal.archive.ledger import REMINDER
from appraisal.archive.progress import Progress
from appraisal.archive.register import Entry
from appraisal.i18n.phrases import Phrasebook

Step = tuple[datetime, str]


def chronicle(
    progress: Progress, who: str, book: Phrasebook, for_hr: bool
) -> list[tuple[str, str]]:
    """Each step's day, and what happened. `for_hr` adds the notes."""
    steps = [*_approvals(progress, who, book), *_deliveries(progress, who, book)]
    days = [(at, at.date(), text) for at, text in steps]
    for entry in progress.answers.get(who, []):
        note = f" Note, which the PDF leaves out: {entry.note}" * bool(for_hr and entry.note)
        at, day = datetime.fromisoformat(entry.recorded), datetime.fromisoformat(entry.day).date()
        days.append((at, day, _answer(entry, book) + note))
    return [(book.date(day), text) for _, day, text in sorted(days, key=lambda e: (e[1], e[0]))]


def _approvals(progress: Progress, who: str, book: Phrasebook) -> Iterator[Step]:
    _, last = book.gettext, None
    for release, editions in zip(progress.chain, progress.editions, strict=True):
        at, now = datetime.fromisoformat(release.approval.at).astimezone(), editions.get(who)
        if last and not now:
            yield at, _("The letter was withdrawn.")
        elif now and (not last or last.version != now.version):
            facts = {"version": now.version, "grade": book.quoted(book.word(now.grade))}
            if now.version == 1:
                yield at, _("Version {version} was approved, with grade {grade}.", **facts)
            else:
                yield at, _("It was corrected. Version {version} has grade {grade}.", **facts)
        last = now


def _deliveries(progress: Progress, who: str, book: Phrasebook) -> Iterator[Step]:
    _ = book.gettext
    for edition, at, state in progress.deliveries().get(who, []):
        if state == "printed":
            yield at, _("Version {version} was handed out on paper.", version=edition.version)
        elif state == "sending":
            yield at, _("Version {version} may have been sent.", version=edition.version)
        else:
            yield at, _("Version {version} was sent.", version=edition.version)
    for each in progress.deliveries(REMINDER).get(who, []):
        yield each.at, _("A reminder was sent.")


def _answer(entry: Entry, book: Phrasebook) -> str:
    _, version = book.gettext, entry.version
    return {
        "confirmed": _("Receipt of version {version} was confirmed.", version=version),
        "declined": _("Signing for version {version} was declined.", version=version),
        "appealed": _("An appeal was made against version {version}.", version=version),
        "upheld": _("The appeal was upheld by {person}.", person=entry.by),
        "rejected": _("The appeal was rejected by {person}.", person=entry.by),
    }[entry.event]
