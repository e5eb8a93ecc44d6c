"""Letters about nobody, in the project's style, for trying out the mail."""

from dataclasses import replace
from itertools import cycle
from typing import Any

import pandas as pd

from appraisal.assess import marks
from appraisal.base.merging import FIELD
from appraisal.base.storage import as_json
from appraisal.letters.packing import Packer
from appraisal.letters.pdf.printer import Printer
from appraisal.letters.proofs import Proofs
from appraisal.pipeline.outcome import Outcome
from appraisal.pipeline.plan import Plan
from appraisal.records.edition import Edition
from appraisal.records.files import MODEL, ROSTER
from appraisal.records.model import Scale
from appraisal.records.packs import Pack, Team
from appraisal.records.roster import ASSESSED, GRADES, NO_GRADE, TEXTS, Roster

_PEOPLE = {"Alex Example": 1.0, "Billie Sample": 0.5, "Charlie Specimen": 0.0}  # how well each did


def fictional_mail(plan: Plan, as_pack: bool) -> list[tuple[dict[str, Any], Edition | Pack, bytes]]:
    """Each one's recipient, and what they get."""
    real = Outcome.planned(plan)
    stored = {ROSTER: lambda: as_json(_roster(real).to_json()), MODEL: lambda: as_json(real.model)}
    outcome = replace(real, stored=stored)
    proofs = list(map(Proofs(outcome.markup).first, outcome.assessments()))
    pdfs = (printer := Printer(outcome.markup)).all_of(proofs)
    if not as_pack:
        return [(vars(person), edition, pdfs[person.id]) for person, _, edition in proofs]
    people, packer = [proof.person for proof in proofs], Packer(printer, pdfs.__getitem__)
    boss = replace(people[0], id="TRIAL", name="Robin Example (fictional)", manager="")
    team = Team(boss.id, "TRIAL.pdf", boss.name, "", boss.language, boss.entity, "", {})
    pack = Pack(team.file, 1, team.language, "", "", {}, "", "", "", 0)
    return [(vars(boss), pack, packer.pdf(team, people, packer.html(team, people, 1)))]


def _roster(real: Outcome) -> Roster:
    """In the largest family, and in the languages that most people read."""
    family, cohort = max(real.roster.cohorts.items(), key=lambda each: len(each[1].values))
    languages = real.roster.people["language"].loc[cohort.values.index].value_counts().index
    top, roles = len(real.config.grades) - 1, real.config.columns
    people = pd.DataFrame(
        dict.fromkeys(TEXTS, "") | dict.fromkeys(GRADES, NO_GRADE) | {
            "id": f"TRIAL-{n}", "name": f"{name} (fictional)", "family": family,
            "department": "Example team" * bool(roles.department),
            "manager": "Robin Example" * bool(roles.manager),
            "comment": "This letter is a trial, and is about nobody." * bool(roles.comment),
            "language": language, "status": ASSESSED, "rating": round(standing * top),
        }
        for n, ((name, standing), language) in enumerate(zip(_PEOPLE.items(), cycle(languages)), 1)
    )  # fmt: skip
    values = {
        scale.indicator: [_value(scale, standing) for standing in _PEOPLE.values()]
        for scale in real.model[family].scales
    }
    own, none = pd.DataFrame(values), pd.DataFrame()
    cohorts = {
        family: replace(
            cohort, values=own, history=none, counts={}, goals={}, targets={}, recent=[]
        )
    }
    people = people.assign(**{FIELD + key: "Example" for key in real.config.fields})
    if real.config.entities:
        people = people.assign(
            entity=real.roster.people["entity"].loc[cohort.values.index].mode()[0]
        )
    if roles.score and not real.config.by_marks:
        starts = marks.stated_thresholds(real.config, family) or [50.0]
        people = people.assign(official=[starts[-1], starts[0], starts[0] / 2], decimals=1)
    return Roster(people, cohorts, [], {}, {})


def _value(scale: Scale, standing: float) -> float | str:
    """From the levels' own edges, so that it is nobody's figure."""
    place = round((1 - standing if scale.better == "lower" else standing) * (scale.size - 1))
    if scale.kind != "numbers":
        return float(place) if scale.kind == "levels" else next(iter(scale.names), "")
    if not scale.cuts:
        return 0.0
    first = scale.cuts[0]
    return [float(first // 2 if first > 0 else first - 1), *scale.cuts][place]
