"""A draft as a commented config.yaml."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from appraisal.config.settings import ROW_NUMBER
from appraisal.wizard.draft import Draft
from appraisal.wizard.speech import Speech
from appraisal.wizard.survey import Table

_NOTES = {
    "grades": "worst to best",
    "thresholds": "the score at which each grade starts",
    "score_out_of": "the score that full marks give",
    "adjustments": "points; a blank is none",
    "caps": "the best grade that is then possible, and the reason that the letter gives",
    "by_grade": "further columns for the results",
    "not_rated": "values that are no grade or result",
    "protected": "read for the fairness check alone",
}
_SCORINGS = {"marks": "the marks are added up", "levels": "people are compared with colleagues"}
_LISTED = ("columns", "indicators", "caps", "by_grade")


def config_text(draft: Draft, speech: Speech, path_of: Callable[[str], str]) -> str:
    return "\n".join(_lines(draft, speech, path_of)) + "\n"


def _lines(draft: Draft, speech: Speech, path_of: Callable[[str], str]) -> Iterator[str]:
    yield "# Written by `appraisal init`. `appraisal manual config` describes every setting."
    if not draft.confirmed:
        yield "\n# These were guessed. `appraisal run` refuses until you delete this block."
        yield "unconfirmed:"
        yield from (f"  {key}: {_text(text)}" for key, text in dict(_open(draft, speech)).items())
    yield f"\norganisation: {_text(draft.organisation)}"
    yield f"period: {_text(draft.period)}"
    yield f"language: {draft.language}  # en, de, es, fr, zh or zh-Hant"
    yield from _input(draft.tables, path_of)
    for key, value in draft.settings().items():
        note = _SCORINGS[value] if key == "scoring" else _NOTES.get(key)
        ending = f"  # {note}" if note else ""
        if key == "indicators":
            yield "\n# Weights are relative. You may add a `label`, a `unit`, or"
            yield "# `actionable: false` for what should never be given as advice."
            if not draft.by_marks:
                yield "# A fixed scale takes `levels`, worst to best, such as [1, 2, 3, 4, 5]."
        if key not in _LISTED:
            yield "\n" * (key in ("grades", "protected")) + f"{key}: {_flow(value)}{ending}"
            continue
        yield "\n" * (key == "columns") + f"{key}:{ending}"
        for name, each in value.items():
            unnumbered = "  # no id column was found, so keep the rows in this order"
            yield f"  {_text(name)}: {_flow(each)}{unnumbered * (each == ROW_NUMBER)}"
    if draft.left_out:
        yield "\n# Left out, and never read past the first step:"
        yield from (f"#   {name}: {why}" for name, why in draft.left_out.items())
    yield "\n# letter: {signatory: Name, contact: hr@example.org, logo: logo.png}"
    yield "# mail: {host: smtp.example.org, port: 587, sender: hr@example.org}"


def _open(draft: Draft, say: Speech) -> Iterator[tuple[str, str]]:
    """What the interview would have asked."""
    samples = (
        f"{role} = {draft.looks[name].sample[0][:40]}"
        for role in ("name", "email", "manager", "rater")
        if (name := draft.columns.get(role)) in draft.looks and draft.looks[name].sample
    )
    whose = "; ".join(samples)
    yield (
        "grades",
        say("Are `columns` right, and do `grades` run from worst to best?")
        + f" ({whose})" * bool(whose),
    )
    yield (
        "indicators",
        say("Are people judged on each of `indicators`, and is the right way better?"),
    )
    yield "heading", say("Are `organisation` and `period` as letters should give them?")
    for number, name in enumerate(draft.unused, 1):
        yield f"unused {number}", say("{name} is not used: it has none of these people.", name=name)
    if draft.order_unknown:
        yield "order", say("The order of `grades` is unknown, so it is a guess.")
    if draft.thresholds and draft.cuts_are_found:
        yield "cuts", say("Every grade follows from the score. Are `thresholds` your exact cuts?")
    elif draft.thresholds:
        yield (
            "cuts",
            say(
                "There is no rating, so grades are computed. Put in your own `grades` and "
                "`thresholds`."
            ),
        )
    if draft.scheme.get("scoring") == "levels":
        yield "scoring", say("The score compares people with their colleagues. Is that meant?")
    if len(draft.indicators) > 1 and not draft.weights_are_given:
        yield "weights", say("The weights are all equal. Are yours?")
    if draft.by_marks and any("blank" in each for each in draft.indicators.values()):
        yield "blanks", say("Some marks are blank. Does each `blank` say rightly what that means?")
    if draft.scheme.get("caps"):
        yield "caps", say("Is each `reason` under `caps` what the letter should say?")
    if "comment" in draft.columns:
        yield "comment", say("May each employee read their `columns.comment`?")
    if draft.leavers:
        asked = "Do leavers get letters? `columns.exclude: {name}` leaves them out."
        yield "leavers", say(asked, name=draft.leavers.name)
    for question in (question for table in draft.tables for question in table.questions):
        yield question.key, f"{question.situation}. See `{question.key}` under `input`."


def _input(tables: list[Table], path_of: Callable[[str], str]) -> Iterator[str]:
    entries = []
    for table in tables:
        guessed = {each.key for each in table.questions}
        settings = table.source.model_dump(exclude_defaults=True, exclude=guessed)
        if goals := table.source.goals:
            settings["goals"] = {"into": goals.into} | settings["goals"]
        settings["path"] = path_of(table.source.path)
        lines = [f"{key}: {_flow(value)}" for key, value in settings.items()]
        for question in table.questions:
            lines.append(
                "# If the file is right as it is, remove the # before the line that is true."
            )
            answers = question.answers.items()
            lines += [f"# {question.key}: {_text(value)}  # {what}" for value, what in answers]
        entries.append(lines if len(lines) > 1 else [_text(settings["path"])])
    if len(entries) == 1:
        (lines,) = entries
        yield f"input: {lines[0]}" if len(lines) == 1 else "\n  ".join(["input:", *lines])
    else:
        yield "input:  # the first says who is in the period"
        yield from ("  - " + "\n    ".join(lines) for lines in entries)


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_text(key)}: {_flow(each)}' for key, each in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    return _text(value) if isinstance(value, str) else f"{value:.12g}"


def _text(value: str) -> str:
    """Bare where every YAML reader takes it as written, and else quoted."""
    bare = re.fullmatch(
        r"(?!\d)[\w/][\w ./-]*(?<! )|(0|[1-9]\d{0,8})(\.\d*[1-9])?|\d{4}[QH]\d", value
    )
    special = value.lower() in ("y", "n", "yes", "no", "on", "off", "true", "false", "null")
    return value if bare and not special else json.dumps(value, ensure_ascii=False)
