"""Whom one mailing is for: everyone, or some teams or departments."""

from collections.abc import Sequence
from dataclasses import dataclass

from appraisal.archive.release import Release
from appraisal.base.errors import InputError, did_you_mean, quoted, some
from appraisal.base.text import fold, name_key, tidy


@dataclass(frozen=True)
class Audience:
    people: set[str] | None  # None for everyone
    named: set[str]  # the managers who were asked for

    @classmethod
    def of(cls, release: Release, teams: Sequence[str], departments: Sequence[str]) -> Audience:
        """A team is a manager's direct reports. With both, it is those who are in both."""
        if not (teams or departments):
            return cls(None, set())
        people, keys = release.people(), release.managers()
        named = {_manager(each, keys, people["manager"]) for each in teams}
        known = dict.fromkeys(filter(None, people["department"]))
        for each in (each for each in departments if fold(each) not in map(fold, known)):
            hint = did_you_mean(each, known) or f" There are: {some(list(known)) or 'none'}."
            raise InputError(f"--department: there is no {quoted(each)}.{hint}")
        wanted = set(map(fold, departments))
        units = {each for each in known if fold(each) in wanted}
        chosen = {
            who
            for who, unit in zip(people["id"], people["department"], strict=True)
            if (not teams or keys[who] in named) and (not departments or unit in units)
        }
        return cls(chosen, named)

    def has(self, *people: str) -> bool:
        return self.people is None or not self.people.isdisjoint(people)


def _manager(written: str, keys: dict[str, str], names: list[str]) -> str:
    if tidy(written) in {*keys.values()} - {""}:
        return tidy(written)
    named = dict(zip(keys.values(), names, strict=True))
    found = [key for key, name in named.items() if name and name_key(name) == name_key(written)]
    if len(found) > 1:
        raise InputError(
            f"--team: several managers are called {quoted(written)}. Give the id: "
            f"{some(sorted(found))}."
        )
    if not found:
        hint = did_you_mean(written, filter(None, named.values()))
        raise InputError(f"--team: no manager has the id or the name {quoted(written)}.{hint}")
    return found[0]
