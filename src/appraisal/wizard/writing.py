"""A draft as a commented config.yaml."""

import json
import re
from collections.abc import Iterable, Iterator

from appraisal.config.settings import ROW_NUMBER
from appraisal.wizard.guessing import Draft

_QUESTIONS = {
    "grades": "Are `columns` right, and do `grades` run from worst to best?",
    "indicators": "Are people judged on each of `indicators`, and is the right way better?",
    "heading": "Are `organisation` and `period` as letters should give them?",
}


def config_text(draft: Draft) -> str:
    return "\n".join(_lines(draft)) + "\n"


def _lines(draft: Draft) -> Iterator[str]:
    yield "# Written by `appraisal init`. Every setting is described in docs/config.md."
    if not draft.confirmed:
        yield "\n# These were guessed. `appraisal run` refuses until you delete this block."
        yield "unconfirmed:"
        yield from (f"  {key}: {_text(question)}" for key, question in _QUESTIONS.items())
        if draft.order_unknown:
            yield "  order: The order of `grades` is unknown, so they are listed alphabetically."
        yield from (
            f"  {each.key}: {_text(f'{each.situation}. See `{each.key}` under `input`.')}"
            for each in draft.questions
        )
        if "comment" in draft.columns:
            yield "  comment: May each employee read their `columns.comment`?"
    yield f"\norganisation: {_text(draft.organisation)}"
    yield f"period: {_text(draft.period)}"
    yield f"language: {draft.language}  # en, zh or zh-Hant"
    yield from _input(draft)
    yield "\ncolumns:"
    for role, name in draft.columns.items():
        note = "  # no id column was found, so keep the rows in this order" * (name == ROW_NUMBER)
        yield f"  {role}: {_text(name)}{note}"
    yield f"\ngrades: {_list(draft.grades)}  # worst to best"
    if draft.rating_cuts:
        cuts = _list(f"{cut:.12g}" for cut in draft.rating_cuts)
        yield f"rating_cuts: {cuts}  # between the grades; falling, if a lower rating is better"
    yield "\n# Weights are relative, and `levels` run from worst to best. You may add a `label`, a"
    yield "# `unit`, `cuts`, or `actionable: false` for what should never be given as advice."
    yield "# For a fixed scale, give its `levels`, such as [1, 2, 3, 4, 5]. Others are relative."
    yield "indicators:"
    for name, each in draft.indicators.items():
        better = f"better: {'lower' if each.lower_is_better else 'higher'}"
        order = f"levels: {_list(each.levels)}" if each.levels else better
        yield f"  {_text(name)}: {{weight: 1, {order}}}"
    if draft.left_out:
        yield "\n# Left out, and never read past the first step:"
        yield from (f"#   {name}: {why}" for name, why in draft.left_out.items())
    yield f"\nprotected: {_list(draft.protected)}  # read for the fairness check alone"
    yield "\n# letter: {signatory: Name, contact: hr@example.org, logo: logo.png}"
    yield "# mail: {host: smtp.example.org, port: 587, sender: hr@example.org}"


def _input(draft: Draft) -> Iterator[str]:
    settings = draft.source.model_dump(exclude_defaults=True)
    if len(settings) == 1 and not draft.questions:
        yield f"input: {_text(draft.source.path)}"
        return
    yield "input:"
    yield from (f"  {key}: {_text(value)}" for key, value in settings.items())
    for question in draft.questions:
        yield "  # If the file is right as it is, remove the # before the line that is true."
        for value, meaning in question.answers.items():
            yield f"  # {question.key}: {_text(value)}  # {meaning}"


def _list(values: Iterable[str]) -> str:
    return f"[{', '.join(map(_text, values))}]"


def _text(value: str) -> str:
    """Bare where every YAML reader takes it as written, and else quoted."""
    bare = re.fullmatch(
        r"(?!\d)[\w/][\w ./-]*(?<! )|(0|[1-9]\d{0,8})(\.\d*[1-9])?|\d{4}[QH]\d", value
    )
    special = value.lower() in ("y", "n", "yes", "no", "on", "off", "true", "false", "null")
    return value if bare and not special else json.dumps(value, ensure_ascii=False)
