"""Who manages whom, and who gave each grade."""

import pandas as pd

from appraisal.base.text import name_key


def managers(people: pd.DataFrame) -> pd.Series[str]:
    """A key for each person's manager: the id, or else the name."""
    ids = people.reindex(columns=["manager_id"], fill_value="")["manager_id"]
    return ids.where(ids != "", people["manager"])


def other_raters(people: pd.DataFrame) -> pd.Series[str]:
    """The rater's name, where that is not the manager."""
    raters = people.reindex(columns=["rater"], fill_value="")["rater"]
    pairs = zip(raters.tolist(), people["manager"].tolist(), strict=True)
    is_other = [bool(one) and one != two and name_key(one) != name_key(two) for one, two in pairs]
    return raters.where(pd.Series(is_other, people.index, bool), "")


def givers(people: pd.DataFrame) -> pd.Series[str]:
    """A key for whoever rated each person, which holds from one period to the next."""
    raters = other_raters(people)
    return raters.where(raters != "", managers(people))


def manager_names(people: pd.DataFrame) -> pd.Series[str]:
    """With the id, where namesakes need telling apart."""
    names, keys = people["manager"], managers(people)
    known = names.where(names != "").groupby(keys).transform("first").fillna("").astype(object)
    has_id = keys != names
    is_shared = (keys.where(has_id).groupby(known).transform("nunique") > 1) | (known == "")
    return known.mask(is_shared & has_id, (known + " (" + keys + ")").str.strip())
