"""Which column holds the name, the address, the manager and the rest."""

from collections.abc import Iterable

from appraisal.base.languages import language_named
from appraisal.base.text import name_key
from appraisal.ingest.tables.grid import Objects
from appraisal.wizard.looks import Look
from appraisal.wizard.vocabulary import NAME_PARTS, PRIVATE, ROLES, SOMEONE_ELSE

_AN_ID = r"\b(id|no|number)$|^(manager|reports to)$|[号號]$"


def own_email(looks: list[Look]) -> Look | None:
    """A manager's address recurs, and a person's own does not."""
    own = [each for each in looks if each.is_email and not each.says(SOMEONE_ELSE)]
    own = [each for each in own if each.variety > 0.8 or each.says(f"^{ROLES['email']}")]
    return max(own, key=lambda each: (round(each.variety, 1), not each.says(PRIVATE)), default=None)


def own_name(looks: list[Look]) -> Look | None:
    words = [each for each in looks if each.is_text and not each.says(SOMEONE_ELSE)]
    others = "|".join([*NAME_PARTS, *(ROLES[role] for role in ("department", "family", "comment"))])
    words = [each for each in words if not each.says(others) and not each.is_prose]
    named = [each for each in words if each.says(ROLES["name"])]
    named = named or [e for e in words if e.is_names and e.variety > 0.8 and e.filled > 3]
    return max(named, key=lambda each: round(each.variety, 1), default=None)


def find_roles(looks: list[Look], ids: Objects, name: Look | None) -> dict[str, list[Look]]:
    """All but the id, the rating and the score. Each column has one role at most."""
    found: dict[str, list[Look]] = {}
    free = [each for each in looks if each.sample]

    def take(role: str, chosen: Iterable[Look | None]) -> None:
        if taken := [each for each in chosen if each]:
            found[role] = taken if role == "comment" else taken[:1]
            free[:] = [each for each in free if not any(each is one for one in found[role])]

    def headed(role: str) -> list[Look]:
        return [each for each in free if each.says(ROLES[role]) and each.is_text]

    take("name", [name or own_name(free)])
    given, family = ([each for each in free if each.says(part)] for part in NAME_PARTS)
    is_whole = "name" in found and found["name"][0].mostly(lambda text: " " in text, 0.5)
    if given and (family := family or found.get("name", [])) and not is_whole:
        take("name", given)
        take("surname", family)
    take("email", [own_email(free)])
    everyone, are_counted = set(ids.tolist()), all(map(str.isdigit, ids[:50].tolist()))

    def is_a_managers_id(look: Look) -> bool:
        """Any small numbers are among ids that count from 1, so those need their header too."""
        is_headed = look.says(SOMEONE_ELSE) and look.says(_AN_ID)
        is_small = are_counted and look.read and look.known.max() < 1000
        is_known = look.variety < 0.6 and look.mostly(everyone.__contains__, 0.7)
        return is_known and (is_headed or not is_small)

    take("manager_id", (each for each in free if is_a_managers_id(each)))
    names = set(map(name_key, found["name"][0].column.distinct[1])) if "name" in found else set()
    take("rater", (each for each in headed("rater") if not each.is_prose))
    take("manager", (each for each in headed("manager") if not each.is_prose))
    if "manager" not in found:
        colleagues = (
            e for e in free if e.variety < 0.6 and e.mostly(lambda t: name_key(t) in names)
        )
        take("manager", colleagues)
    for role in ("department", "family"):
        take(role, headed(role))
    take("potential", (each for each in free if each.says(ROLES["potential"])))
    take("language", (e for e in headed("language") if any(map(language_named, e.sample))))
    take("comment", (each for each in headed("comment") if not each.says(PRIVATE)))
    return found
