"""Each team's progress, for `status` and for a sheet."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

lazy import pandas as pd

from appraisal.archive.ledger import GONE, PACK, REMINDER, Parcel
from appraisal.archive.progress import UNSENT, WAITING, Progress
lazy from appraisal.report.sheets import Sheet
lazy from appraisal.report.words import Words

STANDINGS = (UNSENT, WAITING, "confirmed", "declined", "appealed", "upheld", "rejected")
_IN_WORDS = {"declined": "declined to sign", "appealed": "appeal open"} | {
    each: f"appeal {each}" for each in STANDINGS[-2:]
}


@dataclass
class Team:
    name: str
    has_pack: bool | None  # None where there is no pack to send
    members: dict[str, str] = field(default_factory=dict)  # each one's standing, by id


def teams(progress: Progress) -> list[Team]:
    release, found = progress.chain[-1], dict[str, Team]()
    packs, names = (
        release.packs(),
        dict(zip(*(release.people()[k] for k in ("id", "manager")), strict=True)),
    )
    for who, key in release.managers().items():
        if who not in progress.editions[-1]:
            continue
        if key not in found:
            entry = key in packs and progress.ledger.entries.get(Parcel.of(key, packs[key], PACK))
            name = key if key == names[who] else f"{names[who]} ({key})".strip()
            found[key] = Team(name, bool(entry and entry.state in GONE) if key in packs else None)
        found[key].members[who] = progress.standing(who)
    return sorted(found.values(), key=lambda team: team.name)


def in_words(standings: Counter[str]) -> str:
    counts = ((standings[each], _IN_WORDS.get(each, each)) for each in STANDINGS)
    return ", ".join(f"{count:,} {words}" for count, words in counts if count)


def lines(found: list[Team], most: int) -> Iterator[str]:
    """For the teams that are not done."""
    waiting = [e for e in found if {UNSENT, WAITING, "appealed"} & {*e.members.values()}]
    for team in waiting[:most] if len(found) > 1 else ():
        pack = "; pack not sent" * (team.has_pack is False)
        yield f"{team.name or 'No manager'}: {in_words(Counter(team.members.values()))}{pack}"
    if len(waiting) > most:
        yield f"{len(waiting) - most:,} more teams are not done. --sheet gives them all."


def sheets(progress: Progress) -> Iterator[Sheet]:
    release, found = progress.chain[-1], teams(progress)
    book = Words(release.config)
    _, words = book.gettext, dict(zip(STANDINGS, book.standings(), strict=True))
    rows = [
        (team.name or _("(none)"), {True: _("Yes"), False: _("No"), None: ""}[team.has_pack],
         len(team.members), *map(Counter(team.members.values()).__getitem__, STANDINGS))
        for team in found
    ]  # fmt: skip
    headings = [_("Team"), _("Pack sent"), _("People"), *words.values()]
    yield Sheet(_("Teams"), pd.DataFrame(rows, columns=headings))
    names = dict(zip(*(release.people()[k] for k in ("id", "name")), strict=True))
    got, reminded = progress.deliveries(), progress.deliveries(REMINDER)
    people = [
        (who, names[who], team.name, progress.editions[-1][who].version, words[standing],
         *(f"{each[who][-1].at:%Y-%m-%d}" if who in each else "" for each in (got, reminded)),
         answer.day if answer else "", answer.note if answer else "")
        for team in found
        for who, standing in team.members.items()
        for answer in [progress.answer(who)]
    ]  # fmt: skip
    headings = [_("Id"), _("Name"), _("Team"), _("Version"), _("Status"), _("Sent")]
    headings += [_("Reminded"), _("Answered"), _("Note")]
    yield Sheet(_("Everyone"), pd.DataFrame(people, columns=headings))
