"""Settings that are each valid, and do not fit together."""

from collections.abc import Collection, Iterator

from appraisal.base import limits
from appraisal.base.errors import InputError, did_you_mean, quoted, some
from appraisal.base.text import fold
from appraisal.config.settings import ROW_NUMBER, Config, Scheme, ascending
from appraisal.config.tables import Sealed
from appraisal.config.texts import text_faults

Fault = tuple[str, str]  # a top-level key, and what to do about it
_USUAL_CUTS = 4
RESULT_COLUMNS = (
    "id", "name", "family", "status", "grade", "grade_source", "score", "computed_grade",
    "tree_grade", "original_grade", "department", "manager", "letter", "manager_id", "rater",
    "potential",
)  # fmt: skip


def contradictions(config: Config) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each fault's place in the config, and its message."""
    for key, question in config.unconfirmed.items():
        yield ("unconfirmed", key), f"{question} Check it, then delete this line."
    shared = () if config.families else scheme_faults(config, config.scheme(""))
    for key, message in (*_project_faults(config), *shared):
        yield (key,), message
    for family in config.families:
        try:
            faults = [
                f"{key}: {text}" for key, text in scheme_faults(config, config.scheme(family))
            ]
        except ValueError:
            faults = ["an indicator here contradicts its shared settings. Remove it from those."]
        for message in faults:
            yield ("families", family), message


def _project_faults(config: Config) -> Iterator[Fault]:
    columns, grades, tables = config.columns, config.grades, config.history_tables
    if not columns.rating and (config.grading == "manager" or tables):
        yield (
            "columns",
            "name the `rating` column, or use `grading: computed` with no table in `history`.",
        )
    if config.families and not columns.family:
        yield "columns", "name the `family` column, since `families` are given."
    if columns.id == ROW_NUMBER and any(len(each) > 1 for each in [config.input, *tables]):
        yield "input", "tables cannot be joined on row numbers. Give them an id column."
    earlier = {(table.path, table.part) for each in tables for table in each}
    if all((table.path, table.part) in earlier for table in config.input):
        yield "history", "this is the input itself. List earlier periods only."
    released = [each.release for each in config.history if isinstance(each, Sealed)]
    if twice := [name for name in released if [*released, config.period].count(name) > 1]:
        yield "history", f"{twice[0]} is this period, or is listed twice. List earlier ones, once."
    cuts = config.rating_cuts
    if cuts is not None and (
        len(cuts) != len(grades) - 1 or not (ascending(cuts) or ascending(cuts[::-1]))
    ):
        yield (
            "rating_cuts",
            f"give {len(grades) - 1} numbers in order, one between each two grades.",
        )
    for key, named in (("meanings", config.meanings), ("guideline", config.guideline)):
        for name in (name for name in named if name not in grades):
            yield key, f"{quoted(name)} is not one of `grades`.{did_you_mean(name, grades)}"
    issued, appeal_by = config.letter.issued, config.letter.appeal_by
    if issued and appeal_by and appeal_by < issued:
        yield "letter", "`appeal_by` is before `issued`. Correct one of them."
    for role, column in [*columns.named(), *(("fields", each) for each in config.fields.values())]:
        if fold(column) in map(fold, config.protected):
            yield "protected", f"{quoted(column)} is also under `{role}`. Remove it from one."
    yield from _arithmetic_faults(config)
    yield from text_faults(config)
    mail = config.mail
    if (mail.host or mail.microsoft) and not mail.sender:
        yield "mail", "`sender` is missing. Add it."
    if mail.password_column and fold(mail.password_column) in map(fold, _sealed_columns(config)):
        yield "mail", "a release holds that column, so it cannot be the `password_column`."


def _arithmetic_faults(config: Config) -> Iterator[Fault]:
    grades, columns = config.grades, config.columns
    for key in ("adjustments", "score_out_of"):
        if getattr(config, key) != Config.model_fields[key].default and not config.by_marks:
            yield key, "this is a part of `scoring: marks`. Set that, or remove this."
    for cap in (cap for cap in config.caps.values() if cap.grade not in grades):
        yield (
            "caps",
            f"{quoted(cap.grade)} is not one of `grades`.{did_you_mean(cap.grade, grades)}",
        )
    for name, values in config.by_grade.items():
        if set(values) != set(grades):
            yield "by_grade", f"give {quoted(name)} a value for each of {', '.join(grades)}."
    added = [*RESULT_COLUMNS, *config.by_grade, *config.fields]
    for key in ("by_grade", "fields"):
        for name in (name for name in getattr(config, key) if added.count(name) > 1):
            yield key, f"the results have a column {quoted(name)} already. Choose another name."
    shown = [*config.fields.values(), *columns.comment, *_measured(config)]
    if columns.potential and fold(columns.potential) in map(fold, shown):
        yield "columns", "`potential` never reaches a letter, so remove that column elsewhere."
    for column in (*config.adjustments, *config.caps):
        if fold(column) in map(fold, config.protected):
            yield "protected", f"{quoted(column)} sets the score or the grade. Remove it from one."


def _marks_faults(config: Config, scheme: Scheme) -> Iterator[Fault]:
    for name, each in scheme.indicators.items():
        is_attainment = config.is_attainment(name, each)
        if each.cap and not (is_attainment or each.out_of):
            yield "indicators", f"{quoted(name)} has a `cap`, but no `target` or `out_of`."
        if name in config.adjustments:
            yield "indicators", f"{quoted(name)} is also under `adjustments`. Remove it from one."
        if not config.by_marks or not each.scored or is_attainment:
            continue
        if not each.out_of:
            yield "indicators", f"{quoted(name)} needs `out_of`, its full marks, or a `target`."
        elif each.better == "lower":
            remedy = "Give it a `target`, or move it to `adjustments`."
            yield "indicators", f"{quoted(name)} is a mark, so higher is better. {remedy}"


def _sealed_columns(config: Config) -> Iterator[str]:
    yield from (column for _, column in config.columns.named())
    yield from (*config.fields.values(), *config.adjustments, *config.caps)
    yield from _measured(config)


def _measured(config: Config) -> Iterator[str]:
    """As each family writes them, since its settings may not yet fit the shared ones."""
    for scheme in (config, *config.families.values()):
        yield from (c for name, each in scheme.indicators.items() for c in each.columns(name))


def scheme_faults(config: Config, scheme: Scheme) -> Iterator[Fault]:
    barred = {fold(name): "protected" for name in config.protected}
    barred |= {fold(config.columns.id): "the id", fold(config.columns.rating or ""): "the rating"}
    barred |= {fold(config.columns.score or ""): "the score"}
    yield from _marks_faults(config, scheme)
    for name, indicator in scheme.indicators.items():
        for column in indicator.columns(name):
            if why := barred.get(fold(column)):
                yield "indicators", f"{quoted(column)} is {why}, so it cannot be one. Remove it."
        if indicator.fixed_target and indicator.fixed_target.point <= 0:
            yield "indicators", f"{quoted(name)} has a target of 0. Use `cuts` instead."
    weights = {k: each.weight for k, each in scheme.indicators.items() if each.better != "none"}
    if any(weights.values()):
        for name in (name for name, weight in weights.items() if weight is None):
            yield "indicators", f"{quoted(name)} has no `weight`. Give one to all, or to none."
    if not any(scheme.stated_weights):
        yield "indicators", "list at least one that has an order and a weight above 0."
    for name in scheme.analysis.reduct or []:
        if name not in scheme.indicators:
            hint = did_you_mean(name, scheme.indicators)
            yield "analysis", f"{quoted(name)} in `reduct` is not an indicator.{hint}"
    lowest, *higher = config.grades
    if (starts := scheme.thresholds) is None:
        if config.grading == "computed" and not config.columns.rating:
            yield "thresholds", "state them, since there are no ratings to learn them from."
        elif config.grading == "computed" and config.has_own_score:
            yield "thresholds", "state the scores at which your grades start."
    elif (
        set(starts) - {lowest} != set(higher)
        or starts.get(lowest)
        or not ascending([starts[grade] for grade in higher])
        or (max(starts.values()) > 100 and not config.has_own_score)
    ):
        yield "thresholds", f"give the rising scores at which {', '.join(higher)} start."


def check_new_fit(config: Config, families: Collection[str]) -> None:
    """What an approved period is spared."""
    _check_size(config, families)
    if config.grading != "computed" or config.scoring or config.columns.score:
        return
    schemes = (scheme for scheme in map(config.scheme, families) if scheme.thresholds)
    if learned := [
        quoted(name)
        for scheme in schemes
        for name, each in scheme.indicators.items()
        if each.scored and not (each.levels or each.cuts)
    ]:
        raise InputError(
            "config.yaml: `thresholds` would turn scores into grades, but the score would rank "
            f"people on {some(list(dict.fromkeys(learned)))} in bands that you did not choose. Say "
            "which score you mean. `scoring: marks`, with each indicator's `out_of`, adds up the "
            "marks as your sheet does. `scoring: levels` compares people with their colleagues. "
            "Or state each indicator's `levels` or `cuts`."
        )


def _check_size(config: Config, families: Collection[str]) -> None:
    """Fitting takes time by the square of a family's levels. An approved model needs none."""
    sizes = {
        family: sum(
            len(each.levels or []) or each.bands or len(each.cuts or [0] * _USUAL_CUTS) + 1
            for each in config.scheme(family).indicators.values()
        )
        for family in families
    }
    remedy = "Use fewer indicators, or fewer `levels`, `cuts` or `bands`"
    for what, found, limit, cure in (
        (
            "there are {} `grades`",
            len(config.grades),
            limits.GRADES,
            "Band them with `rating_cuts`",
        ),
        (
            "one family's indicators have {} levels",
            max(sizes.values(), default=0),
            limits.LEVELS_IN_A_FAMILY,
            remedy,
        ),
        (
            "all families' indicators have {} levels",
            sum(sizes.values()),
            limits.LEVELS_IN_ALL,
            remedy + ", or group the families",
        ),
    ):
        if found > limit:
            raise InputError(
                f"config.yaml: {what.format(f'{found:,}')}, and the limit is {limit:,}. {cure}."
            )
