"""The step that prints one shard of the letters, except those that are in the cache."""

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from appraisal.archive.release import known_editions
from appraisal.assessment import read_assessments
from appraisal.editions import Edition, Editor
from appraisal.errors import Findings
from appraisal.letters.markup import Markup
from appraisal.model import Model
from appraisal.pipeline.jobs import tell
from appraisal.pipeline.plan import Plan
from appraisal.store import digest, file_digest, fingerprint, load, save, write

if TYPE_CHECKING:
    from appraisal.letters.printer import Printer

_MOST_PROBLEMS = 20


def cache_key(renderer: str, content: str) -> str:
    return digest((renderer + content).encode())[:32]


def cached_letter(plan: Plan, renderer: str, edition: Edition) -> str:
    """The name holds the file's own hash, so that a damaged one is never taken for whole."""
    return f"{plan.letter_cache}/{cache_key(renderer, edition.content)}-{edition.sha256}.pdf"


def letters(
    plan: Plan, model: Path, assessed: Path, manifest: Path, shard: int, shards: int
) -> None:
    markup = Markup(plan.config, load(model, Model), plan.read_design())
    editor = Editor(markup, known_editions(plan.config.period) if plan.release() else {})
    folder, renderer = plan.letter_cache, fingerprint(plan.renderer)
    folder.mkdir(parents=True, exist_ok=True)
    cached = {name[:32]: name[33:-4] for name in os.listdir(folder) if name.endswith(".pdf")}
    with assessed.open("rb") as lines:
        total = sum(1 for _ in lines)

    @cache
    def printer(language: str) -> "Printer":
        from appraisal.letters.printer import Printer  # slow, and not needed if all are cached

        return Printer(markup, language)

    editions, rendered, findings = {}, 0, Findings()
    for done, person in enumerate(read_assessments(assessed, shard - 1, shards)):
        if done % 50 == 0:
            tell(done=done, total=total)
        draft = editor.draft(person)
        key = cache_key(renderer, draft.content)
        sha256 = cached.get(key)
        if not sha256 or file_digest(f"{folder}/{key}-{sha256}.pdf") != sha256:
            sha256 = None
            with findings.collecting():
                pdf = printer(person.language).pdf(draft.html, person.id)
                sha256, rendered = digest(pdf), rendered + 1
                write(folder / f"{key}-{sha256}.pdf", pdf, durable=False)
        if sha256:
            editions[person.id] = editor.edition(person, draft, sha256)
        elif len(findings.problems) >= _MOST_PROBLEMS:
            break
    findings.stop_on_problems()
    tell(done=len(editions), rendered=rendered)
    save(manifest, editions)
