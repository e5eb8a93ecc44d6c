"""Whether the sheet's own totals and grades are what the scheme makes of its marks."""

import numpy as np

from appraisal.assess import marks
from appraisal.base.errors import Remarks, counted, quoted, some
from appraisal.config.settings import Config
from appraisal.ingest.join import Joined
from appraisal.records.roster import NO_GRADE, Roster


def compare_with_sheet(config: Config, roster: Roster, table: Joined) -> list[str]:
    """Raises where a total differs, which shows a broken formula. Gives a notice on grades."""
    people, name = roster.people, config.columns.score or ""
    if config.by_marks and (source := table.gathered.get(name) or table.columns.get(name)):
        ours, theirs = marks.added_up(config, roster), people["official"].to_numpy(np.float64)
        places = people["decimals"].to_numpy()
        wrong = np.abs(ours - theirs) > 0.5 / 10.0**places + 1e-7
        # The cell may store more than it shows.
        for i in np.flatnonzero(wrong):
            wrong[i] = marks.rounded(ours[i], places[i]) != marks.rounded(theirs[i], places[i])
        amiss = np.flatnonzero(wrong).tolist()
        sums = some([f"{ours[i]:.{places[i] + 1}f} for {people['id'][i]}" for i in amiss], 10)
        remedy = f"The marks give {sums}. Mend the sheet's formula, or the weights in config.yaml."
        source.report(remarks := Remarks(), wrong, "not what the marks add up to", remedy)
        remarks.stop_on_problems()
    if config.grading != "computed":
        return []
    grades, scores = np.full(len(people), NO_GRADE), marks.own_scores(config, roster)
    for family, cohort in roster.cohorts.items():
        rows = cohort.values.index
        grades[rows] = marks.grades_of(marks.stated_thresholds(config, family), scores[rows])
    grades, rating = marks.capped(config, people, grades), people["rating"].to_numpy()
    differs = (grades != rating) & (np.minimum(grades, rating) >= 0) & (people["override"] < 0)
    if not differs.any():
        return []
    who = some(people["id"][differs].tolist())
    return [
        f"{counted(int(differs.sum()), 'person has', 'people have')} another grade under "
        f"{quoted(config.columns.rating)} than their score gives: {who}. "
        "Letters give the score's. If the column is right, use overrides or `grading: manager`."
    ]
