"""The step that prints one shard of the letters, except those that are in the cache."""

from pathlib import Path

from appraisal.archive.release import known_editions
from appraisal.assessment import read_assessments
from appraisal.editions import Editions, Editor
from appraisal.letters.markup import Markup
from appraisal.letters.press import Press, batches
from appraisal.model import Model
from appraisal.pipeline.jobs import tell
from appraisal.pipeline.letter_cache import LetterCache
from appraisal.pipeline.plan import Plan
from appraisal.store import load, save

_MOST_PROBLEMS = 20


def letters(
    plan: Plan, model: Path, assessed: Path, manifest: Path, shard: int, shards: int
) -> None:
    markup = Markup(plan.config, load(model, Model), plan.read_design())
    editor = Editor(markup, known_editions(plan.config.period) if plan.release() else {})
    cache = LetterCache(plan)
    with assessed.open("rb") as lines:
        total = sum(1 for _ in lines)

    editions: Editions = {}
    rendered, press = 0, Press(markup)
    for people in batches(read_assessments(assessed, shard - 1, shards)):
        tell(done=len(editions), total=total)
        drafts = [(person, editor.draft(person)) for person in people]
        hashes = {person.id: cache.find(draft.content) for person, draft in drafts}
        pdfs = press.pdfs(
            [(person, draft.html) for person, draft in drafts if not hashes[person.id]]
        )
        rendered += len(pdfs)
        for person, draft in drafts:
            if person.id in pdfs:
                hashes[person.id] = cache.add(draft.content, pdfs[person.id])
            editions[person.id] = editor.edition(person, draft, hashes[person.id])
        if len(press.findings.problems) >= _MOST_PROBLEMS:
            break
    press.findings.stop_on_problems()
    tell(done=len(editions), rendered=rendered)
    save(manifest, editions)
