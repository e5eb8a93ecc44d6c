"""Which of a release's letters may not go, and why."""

from collections import Counter
from collections.abc import Iterable, Iterator

from appraisal.archive.release import Release
from appraisal.base.addresses import mailbox
from appraisal.pipeline.plan import Plan
from appraisal.records.edition import Approved, Editions
lazy from appraisal.letters.proofs import Proofs
lazy from appraisal.pipeline.outcome import Outcome

_AGAIN = "Run, approve and send"


def unaddressed(editions: Editions, everyone: Iterable[tuple[str, str]]) -> dict[str, str]:
    """`everyone` pairs ids with addresses, since one may belong to a person with no letter."""
    pairs = {(who, address.lower()) for who, text in everyone if (address := mailbox(text))}
    uses, held = Counter(address for _, address in pairs), {}
    for who, edition in editions.items():
        if not (address := mailbox(edition.email)):
            why = f"{edition.email!r} is not one address" if edition.email else "no address"
        elif uses[address.lower()] > 1:
            why = f"{address} is also given for someone else"
        else:
            continue
        held[who] = f"{why}. Correct the input, then run, approve and send"
    return held


def outdated(plan: Plan, release: Release, editions: Editions) -> dict[str, str]:
    """Those whose facts or address are not what the input now gives, whether or not it was run."""
    return dict(_outdated(plan, release, editions))


def _outdated(plan: Plan, release: Release, editions: Editions) -> Iterator[tuple[str, str]]:

    outcome = Outcome.planned(plan)
    proofs, people = Proofs(outcome.markup, Approved(fitted_in=plan.fitted_in)), outcome.people
    statuses = dict(zip(people["id"], people["status"], strict=True))
    now = {person.id: person for person in outcome.assessments()}
    then = release.people()
    everyone = [*zip(then["id"], then["email"], strict=True)]
    yield from unaddressed(
        editions, [*everyone, *zip(statuses, people["email"], strict=True)]
    ).items()
    for who, edition in editions.items():
        if who not in now:
            status = statuses.get(who, "not in the input")
            yield who, f"they are no longer to get a letter ({status}). {_AGAIN}"
        elif (mailbox(now[who].email) or "").lower() != (mailbox(edition.email) or "").lower():
            yield who, f"their address has changed since the approval. {_AGAIN}"
        elif not proofs.holds(now[who], edition):
            yield who, f"what it says has changed since the approval. {_AGAIN}"
