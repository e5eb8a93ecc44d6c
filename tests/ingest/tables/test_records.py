"""Only people are people, and all of them."""

import pytest
from sheets import shown, table

from appraisal.base.errors import InputError

NAMED = ["Mira Holt,4,4,4.0", "Tomas Reed,3,4,3.5", "Ines Park,2,2,2.0", "Kai Moss,1,2,1.5"]
NUMBERED = ["E1,Mira,4,A", "E2,Tomas,3,B", "E3,Ines,2,C", "E4,Kai,1,B"]


def names(rows, **source):
    text = "\n".join(["Name,Quality,Speed,Overall", *rows])
    return shown(text, "Name", names=["Name"], **source)


def ids(rows, header="Id,Name,Sales,Rating", **source):
    return shown("\n".join([header, *rows]), "Id", key="Id", names=["Name"], **source)


@pytest.mark.parametrize(
    "row",
    [
        "Max marks,5,5,5", "Team average,2.5,3,2.8", "Average,2.5,3.0,2.75",
        "Weight,60%,40%,", "Total (4),10,12,11", "Median,2.5,3,2.75",
        "满分,5,5,5", "部门平均分,2.5,3,2.8", "Prepared by: Dana,,,", "Name,Quality,Speed,Overall",
    ],
)  # fmt: skip
@pytest.mark.parametrize("at", [0, 4])
def test_in_a_table_of_names_a_summary_is_nobody(row, at):
    assert names([*NAMED[:at], row, *NAMED[at:]]) == [each.split(",")[0] for each in NAMED]


@pytest.mark.parametrize(
    "name", ["Max", "Min Li", "Max Weber", "Jo Mean", "Sum Ting", "李平均", "Mary Ann Lee"]
)
def test_a_name_that_looks_like_a_summary_is_somebody(name):
    assert names([*NAMED, f"{name},3,3,3.0"])[-1] == name


@pytest.mark.parametrize(
    "rows",
    [
        ["制表：张三,审核：李四,,"],
        ["制表：张三,,审核：李四,"],
        ["注：试用期员工不参加考核,,,", "制表人,张三,审核人,李四"],
        [",Approved by: Dana,,2027-01-04"],
        ["SUM,,10,"],
        ["Total,All staff,10,"],
        ["Vertrieb Ergebnis,,10,", "(4 rows affected)"],
        ["Total,4 people,10,"],
        [",Average,2.5,", "Confidential,,,"],
    ],
)
def test_in_a_table_of_ids_the_foot_is_nobody(rows):
    assert ids([*NUMBERED, *rows]) == ["E1", "E2", "E3", "E4"]


@pytest.mark.parametrize(
    "row", ["SUM,Sue Mills,3,B", "SUM,Sue Mills,10,", "Total,Al Ott,3,B", "E9,Max Marks,3,B"]
)
@pytest.mark.parametrize("at", [1, 4])
def test_an_id_that_looks_like_a_summary_is_somebody(row, at):
    assert ids([*NUMBERED[:at], row, *NUMBERED[at:]])[at] == row.split(",")[0]


def test_without_names_an_id_is_somebody_if_it_has_a_grade():
    assert ids(["ABE,4,A", "KIM,3,B", "SUM,7,C"], "Id,Sales,Rating") == ["ABE", "KIM", "SUM"]


@pytest.mark.parametrize(
    "rows",
    [
        "Average,1,0 High,2,1 Low,1,0 Average,3,1",
        "High,2,1 Low,1,0 Average,3,1",
        "Low,1,0 High,2,1 高于平均,4,2",
        "low,a,x high,b,y shift:late,a,y",
        "None,1,0 Total,2,1 Partial,1,0 Total,3,1",
    ],
)
def test_a_level_that_looks_like_a_summary_is_kept(rows):
    assert len(table("\n".join(["level,size,G", *rows.split()])).rows) == len(rows.split())


@pytest.mark.parametrize("row", ["Max,5,5,5", "Min,1,1,1"])
def test_the_best_or_worst_row_is_never_dropped_for_its_name(row):
    with pytest.raises(InputError, match=r"row 6: .* may be a total"):
        names([*NAMED, row])


@pytest.mark.parametrize(
    "row", ["Highest,,4,", "示例,,3,", "Points available,,5,", "5,Average,2.5,"]
)
def test_a_row_that_is_unlike_anybody_is_asked_about(row):
    with pytest.raises(InputError, match=r"row 4: .* may be a total"):
        ids([*NUMBERED[:2], row, *NUMBERED[2:]])


def test_an_id_that_may_be_a_name_is_never_dropped_for_being_best():
    with pytest.raises(InputError, match=r"'Max' may be a total"):
        ids(["Ann,100", "Bo,200", "Max,450"], "Id,Sales")


def test_a_row_that_may_be_either_is_asked_about():
    rows = [*NUMBERED, "Firm,,2.5,"]
    with pytest.raises(InputError, match="row 6: 'Firm' may be a total or an average"):
        ids(rows)
    assert (ids(rows, skip_rows=["Firm"])[-1], ids(rows, keep_rows=["Firm"])[-1]) == ("E4", "Firm")
