import csv
import io
from decimal import Decimal

import pytest
from babel.numbers import format_currency, format_decimal
from hypothesis import given
from hypothesis import strategies as st
from sheets import figures, table

from appraisal.base.errors import InputError
from appraisal.base.quantities import THREE_PARTS, TWO_PARTS, read_quantity, write_duration


def column(cells, separator=",", beside=None, **source):
    rows = zip(range(len(cells)), cells, beside or ["x"] * len(cells), strict=True)
    csv.writer(text := io.StringIO(), delimiter=separator).writerows([["Id", "N", "Other"], *rows])
    return figures(table(text.getvalue(), **source).columns["N"])


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["9,800", "950", "1,200"], [9800, 950, 1200], ""),
        (["1.200,50", "980,25", "1.000"], [1200.5, 980.25, 1000], ""),
        (["1.125", "2.5", "3.25"], [1.125, 2.5, 3.25], ""),
        (["(12)", "−3", "4-", "1 200", "1'500"], [-12, -3, -4, 1200, 1500], ""),
        (["€980", "12 EUR", "-€5", "7", "N/A"], [980, 12, -5, 7, None], "€"),
        (["SEK 10", "20 SEK"], [10, 20], "SEK"),
        (["90％", "9.5 %", "0"], [90, 9.5, 0], "%"),
        (["12.5万元", "1.2亿元", "9800元", ""], [125_000, 120_000_000, 9800, None], "元"),
        (["80分", "81.5分", "79"], [80, 81.5, 79], "分"),
        (["1次", "无", "3 次"], [1, 0, 3], "次"),
        (
            ["00:03:05", "1:00:00", "3分5秒", "1h 30m", "45 min"],
            [185, 3600, 185, 5400, 2700],
            "0:00:00",
        ),
        (["£1.2m", "£800k", "2M"], [1_200_000, 800_000, 2_000_000], "£"),
        (["CHF 980.-", "CHF 1'200.–"], [980, 1200], "CHF"),
        (["3:05", "30:00"], [185, 1800], "0:00"),
    ],
)
def test_numbers_as_people_write_them(cells, values, unit):
    assert column(cells) == (values, unit)


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        (["9,800", "1,200", "950", "12,50"], {}, r"for decimals: '12,50' \(row 5\)\. "),
        (["9,800", "1,200", "950", "12,50"], {"decimal": "."}, r"decimals: '12,50' \(row 5\)\. "),
        (["9,800", "1,200", "7,400", "12,50", "3,5"], {}, r"'12,50' \(row 5\), '3,5' \(row 6\)"),
        (["1.5", "2.5", "3.5"], {"decimal": ","}, r"'1.5' \(row 2\)"),
        (["1.200", "950", "12.400"], {}, "decimals or thousands"),
        (["1.200", "950", "12.400", "3.5"], {}, "decimals or thousands"),
        (["1.200", "950", "12.400"], {"beside": ["3.5", "4.25", "1.5"]}, "decimals or thousands"),
        (["9,800", "1,200"], {"separator": ";", "beside": ["1,5", "x"]}, "decimals or thousands"),
        (["1.200", "12.400"], {"separator": ";", "beside": ["3.5", "4.25"]}, "or thousands"),
        (["1.2m", "800k"], {}, r"not a number: '1.2m'"),
        (["95¹", "85①", "70"], {}, r"not a number: '95¹' \(row 2\), '85①'"),
        (["9,800", "12,50", "11,25", "950"], {}, "decimals or thousands"),
        (["3.5", "4.25", "1.200", "2.75"], {}, r"or thousands: '1.200' \(row 4\)"),
        (["2.300", "1.200"], {"beside": ["01.2020", "02.2020"]}, "decimals or thousands"),
        (["80分", "无", "70分"], {}, r"not a number: '无' \(row 3\)"),
        (["12.5万", "15", "20万"], {}, r"no unit: '15' \(row 3\)"),
        (["$5", "€6", "$7"], {}, r"not in \$ like others: '€6'"),
        (["1:02:03", "59:10", "1:00:00"], {}, r"'59:10' \(row 3\)"),
        (["1", "1e999"], {}, r"too large: '1e999' \(row 3\)"),
        (["1", "1_000", "0x1F", "1-2", "(-3)", "TRUE", "5 or 6"], {}, "'1_000'.*'5 or 6'"),
    ],
)
def test_a_cell_that_could_be_misread_is_named(cells, options, message):
    with pytest.raises(InputError, match=message):
        column(cells, **options)


def test_other_columns_or_the_config_settle_the_mark():
    assert column(["1.200", "950"], ";", beside=["3,5", "4,25"])[0] == [1200, 950]
    assert column(["1.200", "950"], decimal=",")[0] == [1200, 950]
    assert column(["1.200", "950"], decimal=".")[0] == [1.2, 950]


AMOUNTS = st.decimals(-(10**9), 10**9, places=2)


@given(AMOUNTS, st.sampled_from(["en_US", "de_DE", "fr_FR", "de_CH", "en_IN", "sv_SE", "zh_CN"]))
def test_what_a_locale_writes_is_read_back(amount, locale):
    comma = "," in format_decimal(Decimal("1.5"), locale=locale)
    for text, unit in (
        (format_decimal(amount, locale=locale), ""),
        (format_currency(amount, "EUR", locale=locale), "€"),
    ):
        read = read_quantity(text)
        assert (read.comma if comma else read.point, read.unit) == (float(amount), unit)


@given(st.integers(-(10**7), 10**7), st.sampled_from([TWO_PARTS, THREE_PARTS]))
def test_a_duration_is_read_as_it_is_written(value, unit):
    assert read_quantity(write_duration(value, unit))[1:3] == (value, unit)


WRITTEN = st.from_regex(r"[1-9][0-9]{0,2}([.,][0-9]{1,3})?", fullmatch=True)


@given(st.lists(WRITTEN, min_size=1, max_size=6), WRITTEN, st.sampled_from(",;\t"))
def test_one_more_cell_never_changes_how_the_others_are_read(cells, odd, separator):
    try:
        before, after = column(cells, separator)[0], column([*cells, odd], separator)[0]
    except InputError:
        return
    assert after[:-1] == before
