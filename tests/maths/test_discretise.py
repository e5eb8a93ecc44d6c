from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from appraisal.maths.discretise import band, equal_frequency, equal_width, k_means, mdl

samples = st.lists(st.integers(-500, 500), min_size=1, max_size=12).map(lambda v: np.array(v) / 10)


def test_equal_frequency_gives_even_bands_with_round_cuts():
    assert equal_frequency(np.arange(0.37, 1000), 5) == [200, 400, 600, 800]


def test_a_value_of_over_a_fifth_of_the_rows_is_its_own_band():
    values = np.r_[np.zeros(80), np.arange(1, 21)]
    assert np.bincount(band(values, equal_frequency(values, 5))).tolist() == [80, 5, 5, 5, 5]


@given(samples, st.integers(2, 6))
def test_no_band_is_empty(values, bands):
    for method in (equal_frequency, k_means):
        cuts = method(values, bands)
        assert len(cuts) < bands and len(set(band(values, cuts))) == len(cuts) + 1


def test_equal_width_divides_the_range():
    assert equal_width(np.array([10.0, 11, 50]), 4) == [20, 30, 40]


@given(samples)
def test_k_means_has_the_least_error_of_any_cuts(values):
    def error(cuts):
        bands = band(values, list(cuts))
        return sum(values[bands == b].var() * (bands == b).sum() for b in set(bands))

    starts = np.unique(values)[1:]
    least = min(map(error, combinations(starts, min(2, len(starts)))))
    assert error(k_means(values, 3)) == pytest.approx(least, abs=1e-6)


def test_mdl_cuts_where_the_class_changes_and_not_in_noise():
    values = np.arange(60.0)
    assert mdl(values, (values >= 20).astype(int)) == [19.5]
    assert mdl(values, values.astype(int) % 2) == []
