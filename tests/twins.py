"""Slow, obvious twins of the fast algorithms. A row is a tuple whose last item is the decision."""

import math
from collections import Counter
from itertools import combinations

import pandas as pd
from hypothesis import strategies as st


@st.composite
def tables(draw, most_rows=14, most_columns=6):
    """Small enough that conflicts, duplicates, constant columns and one class are all common."""
    sizes = draw(st.lists(st.integers(1, 4), min_size=2, max_size=most_columns + 1))
    row = st.tuples(*(st.integers(0, size - 1) for size in sizes))
    return draw(st.lists(row, min_size=1, max_size=most_rows))


def frame(rows):
    return pd.DataFrame(rows, columns=[*range(len(rows[0]) - 1), "d"])


def subsets(items):
    return [each for size in range(len(items) + 1) for each in combinations(items, size)]


def minimal(sets):
    return [each for each in sets if not any(set(other) < set(each) for other in sets)]


def is_certain(rows, row, columns):
    return all(other[-1] == row[-1] for other in rows if all(other[a] == row[a] for a in columns))


def positive_region(rows, columns):
    return [is_certain(rows, row, columns) for row in rows]


def reducts(rows):
    columns = range(len(rows[0]) - 1)
    whole = positive_region(rows, columns)
    return minimal([each for each in subsets(columns) if positive_region(rows, each) == whole])


def minimal_rules(rows):
    options = subsets(range(len(rows[0]) - 1))
    return {
        (tuple((a, row[a]) for a in columns), row[-1])
        for row in rows
        for columns in minimal([each for each in options if is_certain(rows, row, each)])
    }


def entropy(rows):
    shares = [count / len(rows) for count in Counter(row[-1] for row in rows).values()]
    return -sum(share * math.log2(share) for share in shares)


def parts(rows, a):
    return {row[a]: [other for other in rows if other[a] == row[a]] for row in rows}


def gain(rows, a):
    return entropy(rows) - sum(len(p) / len(rows) * entropy(p) for p in parts(rows, a).values())


def id3_decision(rows, case):
    counts = Counter(row[-1] for row in rows)
    gains = [round(gain(rows, a), 10) for a in range(len(rows[0]) - 1)]
    a = gains.index(max(gains))
    if gains[a] < 1e-6 or case[a] not in parts(rows, a):
        return min(counts, key=lambda decision: (-counts[decision], decision))
    return id3_decision(parts(rows, a)[case[a]], case)
