"""Each person's own results in an earlier period, which their letter shows beside today's."""

import numpy as np
import pandas as pd

from appraisal.base.errors import Remarks
from appraisal.base.quantities import comparable
from appraisal.config.settings import Config
from appraisal.ingest.indicators import Measured
from appraisal.ingest.past import SealedRows, TableRows, other_people
from appraisal.records.model import SMALLEST_GROUP
from appraisal.records.roster import Recent


def recent_results(
    config: Config,
    family: str,
    measured: dict[str, Measured],
    people: pd.DataFrame,
    past: TableRows | SealedRows,
    period: str,
) -> Recent:
    """Only of the same person, in the same family, on an indicator that still means the same."""
    then = past.people(family).reset_index(drop=True)
    once = then[~then["id"].duplicated(keep=False)].reset_index(names="place").set_index("id")
    theirs = once.reindex(people["id"])
    same = theirs["place"].notna().to_numpy() & ~other_people(people, theirs)
    places, rows = theirs["place"].to_numpy()[same].astype(np.int64), people.index[same]
    values, goals = {}, [pd.DataFrame(columns=["row", "title", "attainment"])]
    for name, indicator in config.scheme(family).indicators.items() if same.any() else ():
        now, doubts = measured[name], Remarks()
        old = (
            past.measure(family, name, indicator, doubts, rated=False) if indicator.scored else None
        )
        if not old or doubts.problems or not _is_alike(now, old):
            continue
        values[name] = old.values[places]
        if old.goals is not None and now.goals is not None:
            own = old.goals.assign(row=old.goals["row"].map(dict(zip(places, rows, strict=True))))
            kept = now.goals.assign(row=people.index[now.goals["row"]])
            # Two goals of one name cannot be told apart.
            own, kept = (e.drop_duplicates(["row", "title"], keep=False) for e in (own, kept))
            own = own.dropna(subset=["row", "attainment"]).astype({"row": np.int64})
            goals.append(own[goals[0].columns].merge(kept[["row", "title"]]))
    return Recent(period, pd.DataFrame(values, rows), pd.concat(goals).astype(object))


def _is_alike(now: Measured, old: Measured) -> bool:
    """Values that have all left their old range have more likely changed their unit."""
    new, before = (each.values[~pd.isna(each.values)] for each in (now, old))
    is_apart = min(len(new), len(before)) >= SMALLEST_GROUP and (
        new.min() > before.max() or new.max() < before.min()
    )
    return comparable(now.unit, old.unit) and list(now.steps) == list(old.steps) and not is_apart
