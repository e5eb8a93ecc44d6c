"""What other periods' releases mean for this one. Their grades are what employees were told."""

from collections.abc import Iterator, Mapping
from typing import Any

from appraisal.archive.release import Archive, Release
from appraisal.base.errors import InputError, some
from appraisal.base.text import fold
from appraisal.config.settings import Config


def earlier_release(archive: Archive, config: Config, files: Mapping[str, str]) -> Release | None:
    """By the stated period, or else by its name in the table's, or else by the table's hash."""
    if not config.history:
        return None
    tables = config.history[-1]
    sealed = other_periods(archive, config)
    if tables[0].period:
        return sealed.get(tables[0].period)
    title = fold(f"{tables[0].path}/{tables[0].sheet or ''}").replace("-", "")
    hashes = {files[table.path] for table in tables}
    found = [release for name, release in sealed.items() if fold(name).replace("-", "") in title]
    if len(found) != 1:
        found = [each for each in sealed.values() if hashes & _inputs(each)]
    if len(found) == 1:
        return found[0]
    if before := [name for name in sealed if name < config.period]:
        raise InputError(
            f"config.yaml, `history`: it is not clear whether {tables[0].path} is one of the "
            f"approved periods, {some(before[::-1])}, whose final grades letters compare with. "
            f"Name its period, like `{{path: {tables[0].path}, period: {before[-1]}}}`."
        )
    return None


def other_periods(archive: Archive, config: Config) -> dict[str, Release]:
    names = (name for name in archive.periods() if name != config.period)
    return {name: release for name in names if (release := archive.last(name))}


def _inputs(release: Release) -> set[str]:
    return {release.approval.files[table.path] for table in release.config.input}


def final_grades(release: Release, grades: list[str]) -> dict[str, int]:
    """By id; or none, if that period's grades were not the same as these."""
    editions = release.editions() if release.config.grades == grades else {}
    return {person: grades.index(edition.grade) for person, edition in editions.items()}


def remembered_grades(release: Release, grades: list[str]) -> dict[str, int]:
    """The same, from this period's own release, once last period's has been deleted."""
    people = release.people()
    same = release.config.grades == grades
    return dict(zip(people["id"], people["previous"], strict=True)) if same else {}


def leftovers(
    archive: Archive, config: Config, files: Mapping[str, str], people: Any
) -> Iterator[str]:
    """Notices that a config, carried into a new period, still names the old period's tables.

    Old decisions are an error. `people` is `Roster.people`.
    """
    own = {files[table.path] for table in config.input}
    decisions = _decisions(people)
    for period, release in other_periods(archive, config).items():
        if own == _inputs(release) and config.input[0].sheet == release.config.input[0].sheet:
            yield f"The input is the very one that was approved for {period}."
        if decisions and config.overrides and release.config.overrides:
            sealed = _decisions(release.people())
            if spent := sorted(decision[0] for decision in decisions & sealed):
                raise InputError(
                    f"{config.overrides.path}: the decisions for {some(spent)} "
                    f"were made for {period}. Start a new table for {config.period}."
                )


def _decisions(people: Any) -> set[tuple[str, ...]]:
    columns = (people[name] for name in ("id", "override_who", "override_when", "override_why"))
    return {row for row in zip(*columns, strict=True) if row[1]}
