"""Which letters each manager's pack holds."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from appraisal.assess.filenames import letter_names
from appraisal.base.errors import quoted
from appraisal.base.text import name_key
from appraisal.config.settings import Config
from appraisal.records.packs import Team
from appraisal.records.roster import ABSENT, EXCLUDED, NO_GRADE


def teams(config: Config, people: pd.DataFrame, starts: Mapping[str, int]) -> Iterator[Team]:
    """Only ids say who manages whom, since names are shared."""
    if "manager_id" not in people:
        return
    has_boss = (people["manager_id"] != "") & (people["manager_id"] != people["id"])
    led = people[has_boss & (people["grade"] != NO_GRADE)]
    members: dict[str, dict[str, str]] = {}
    for who, boss, name in zip(
        *(led[k].tolist() for k in ("id", "manager_id", "manager")), strict=True
    ):
        members.setdefault(boss, {})[who] = name
    bosses = people[people["id"].isin(members)].set_index("id").to_dict("index")
    for (boss, own), file in zip(members.items(), letter_names(list(members)), strict=True):
        row: dict[Any, Any] = bosses.get(boss, {"name": next(iter(own.values()))})
        yield Team(
            boss, file, row["name"], row.get("email", ""), row.get("language", config.language),
            row.get("entity", ""), _doubt(row, own), {who: starts[who] for who in own},
        )  # fmt: skip


def _doubt(boss: dict[Any, Any], members: dict[str, str]) -> str:
    """`members` gives the name that each one's row has for the manager."""
    if boss.get("status", "").startswith((EXCLUDED, ABSENT)):
        return f"they may have left ({boss['status']})"
    own = _words(boss["name"])
    for who, name in members.items():
        if own and _words(name) and not (own <= _words(name) or _words(name) <= own):
            return (
                f"{who}'s manager is named {quoted(name)}, but has the id of {quoted(boss['name'])}"
            )
    return ""


def _words(name: str) -> set[str]:
    """In any order, and without initials."""
    return set(re.findall(r"\w{2,}", name_key(name)))
