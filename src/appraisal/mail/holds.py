"""Which of a release's letters and packs may not go, and why."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from appraisal.archive.release import Release
from appraisal.base.addresses import mailbox
from appraisal.pipeline.plan import Plan
from appraisal.records.edition import Approved, Edition
from appraisal.records.packs import Pack
lazy from appraisal.assess.teams import teams
lazy from appraisal.letters.proofs import Proofs
lazy from appraisal.pipeline.outcome import Outcome

_AGAIN = "Run, approve and send"

Mailed = Mapping[str, Edition | Pack]  # by the id of whom each is for


def unaddressed(mailed: Mailed, everyone: Iterable[tuple[str, str]]) -> dict[str, str]:
    """`everyone` pairs ids with addresses, since one may belong to a person with no letter."""
    pairs = {(who, address.lower()) for who, text in everyone if (address := mailbox(text))}
    uses, held = Counter(address for _, address in pairs), {}
    for who, each in mailed.items():
        if not (address := mailbox(each.email)):
            why = f"{each.email!r} is not one address" if each.email else "no address"
        elif uses[address.lower()] > 1:
            why = f"{address} is also given for someone else"
        else:
            continue
        otherwise = "hand the pack over yourself" if isinstance(each, Pack) else "use --paper"
        held[who] = f"{why}. Correct the input, then run, approve and send; or {otherwise}"
    return held


class Changes:
    """What the input now gives that a release does not, whether or not it was run."""

    def __init__(self, plan: Plan, release: Release) -> None:
        self.plan, self.release, self.outcome = plan, release, Outcome.planned(plan)
        people = self.outcome.people
        self.emails = dict(zip(people["id"], people["email"], strict=True))
        self.untrue = dict(self._untrue())

    def _untrue(self) -> Iterator[tuple[str, str]]:
        proofs = Proofs(self.outcome.markup, Approved(fitted_in=self.plan.fitted_in))
        statuses = dict(zip(self.emails, self.outcome.people["status"], strict=True))
        now = {person.id: person for person in self.outcome.assessments()}
        for who, edition in self.release.editions().items():
            if who not in now:
                status = statuses.get(who, "not in the input")
                yield who, f"they are no longer to get a letter ({status}). {_AGAIN}"
            elif not proofs.holds(now[who], edition):
                yield who, f"what it says has changed since the approval. {_AGAIN}"

    def of_addresses(self, mailed: Mailed) -> dict[str, str]:
        then = self.release.people()
        everyone = [*zip(then["id"], then["email"], strict=True), *self.emails.items()]
        moved = (
            who
            for who, each in mailed.items()
            if (mailbox(self.emails.get(who, "")) or "").lower()
            != (mailbox(each.email) or "").lower()
        )
        why = f"their address has changed since the approval. {_AGAIN}"
        return unaddressed(mailed, everyone) | dict.fromkeys(moved, why)

    def of_packs(self) -> Iterator[tuple[str, str]]:
        starts = dict.fromkeys(self.emails, 0)
        now = {
            each.manager: each for each in teams(self.outcome.config, self.outcome.people, starts)
        }
        for boss, pack in self.release.packs().items():
            if not (team := now.get(boss)) or team.members.keys() != pack.letters.keys():
                yield boss, f"their team has changed since the approval. {_AGAIN}"
            elif stale := [who for who in pack.letters if who in self.untrue]:
                yield boss, f"the letter of {stale[0]} has changed since the approval. {_AGAIN}"
            elif team.doubt and team.doubt != pack.doubt:
                yield boss, f"{team.doubt}. {_AGAIN}"
