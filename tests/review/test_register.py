import shutil
from datetime import date, datetime, timedelta

import openpyxl
import pytest
from project import staff

from appraisal.archive.register import Register
from appraisal.base.errors import InputError, Remarks
from appraisal.config.settings import Columns
from appraisal.config.tables import Source
from appraisal.ingest.answers import Reading

TODAY = date.today()
DECIDED = ("--by", "Board", "--why", "Heard")


@pytest.fixture
def sent(approved):
    approved.command("send", "--drafts", "outbox")
    return approved


def entries(project):
    return Register(project.plan().archive.releases("2026Q4")).entries()


def read(text, path="form.csv", column=None, meanings=None, otherwise=None):
    emails = {"007": "a@example.org", "008": "b@example.org", "2": "c@example.org"}
    reading = Reading(
        Columns(id="Staff code"), emails, TODAY - timedelta(3), column, meanings or {}, otherwise
    )
    data = text if isinstance(text, bytes) else text.encode()
    return [(e.id, e.event, e.when) for e in reading.answers(data, Source(path=path), Remarks())]


@pytest.mark.parametrize(
    "table",
    [
        "Staff code,Answer,Date\n007,confirmed,{iso}\n008,appealed,{iso}\n",
        "Receipts\n\nSTAFF CODE;status;when\n7;Received;{german}\n\n8; Einspruch ;{german}\n2;;\n",
        "ID,Start time,Email,Your reply,Date\n1,,A@example.org,I confirm,{us}\n"
        "2,,b@example.org,I appeal,{us}\n",
        "工号,状态,日期\n007,已确认,{chinese}\n008,申诉,{chinese}\n",
    ],
)
def test_a_table_of_answers_is_read_however_it_is_written(table):
    forms = {"iso": "%Y-%m-%d", "german": "%d.%m.%Y", "us": "%m/%d/%Y", "chinese": "%Y年%m月%d日"}
    found = read(table.format(**{k: TODAY.strftime(form) for k, form in forms.items()}))
    assert found == [("007", "confirmed", str(TODAY)), ("008", "appealed", str(TODAY))]


def test_a_workbooks_own_dates_and_a_forms_zone_are_read(tmp_path):
    book, now = openpyxl.Workbook(), datetime.now().replace(microsecond=0, second=0)
    for row in (
        ["Email", "Timestamp"],
        ["a@example.org", now],
        ["b@example.org", f"{now:%Y/%m/%d %I:%M:%S %p} GMT+1"],
    ):
        book.active.append(row)
    book.save(tmp_path / "form.xlsx")
    found = read((tmp_path / "form.xlsx").read_bytes(), "form.xlsx", otherwise="confirmed")
    assert [when for *_, when in found] == [now.isoformat()] * 2


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,answer\n007,Not received\n", "column B 'answer'.*not one of.*row 2.*--means"),
        ("id,answer\n007,I do not wish to appeal\n", "not one of"),
        ("id,answer\n009,confirmed\n", "nobody's id"),
        ("id,email,answer\n007,b@example.org,confirmed\n", "not the id of that address's owner"),
        ("id,answer,date\n007,confirmed,2020-01-01\n", "check the period"),
        ("id,Do you appeal?\n007,yes\n", "which column has the answers"),
        ("name,answer\nAda,confirmed\n", "no column says who answered"),
    ],
)
def test_an_answer_that_is_in_doubt_is_never_guessed(table, message):
    with pytest.raises(InputError, match=message):
        read(table)


def test_the_user_can_say_what_a_cell_means():
    meanings = {"yes": "appealed", "no": "confirmed"}
    found = read("id,Do you appeal?\n007,Yes\n008,No\n", column="do you appeal", meanings=meanings)
    assert [event for _, event, _ in found] == ["appealed", "confirmed"]


def test_an_answer_is_bound_to_the_version_that_they_got(approved):
    assert "has been sent no letter" in approved.command("acknowledge", "E001", exits=2)
    approved.command("send", "--drafts", "outbox")
    approved.correct("E001", name="Ada")
    approved.close(send=False)
    assert "has yet to answer 2" in approved.command("acknowledge", "E001")
    approved.command("send", "--drafts", "outbox")
    assert "Give the time too" in approved.command("acknowledge", "E001", "--on", TODAY, exits=2)
    assert "12 waiting" in approved.command("status")
    approved.command("acknowledge", "E001")
    letters = [
        each.editions()["E001"].sha256 for each in approved.plan().archive.releases("2026Q4")
    ]
    assert [(e.version, e.letter) for e in entries(approved)] == list(enumerate(letters, 1))


def test_the_register_only_grows_and_verify_finds_any_other_change(sent, tmp_path):
    path, signature = sent.archive / "register.jsonl", sent.archive / "register.jsonl.sig"
    sent.command("acknowledge", "E001", "--as", "declined")
    first, old = path.read_bytes(), signature.read_bytes()
    sent.command("acknowledge", "E002", "--as", "appealed")
    whole, new = path.read_bytes(), signature.read_bytes()
    assert whole.startswith(first)
    for data, seal, words in (
        (whole.replace(b"declined", b"rejected"), new, "was edited"),
        (first, new, "was edited"),
        (whole, b"", "lost its signature"),
        (first, old, "older copy"),
        (whole + first, new, "nobody signed"),
    ):
        path.write_bytes(data)
        signature.write_bytes(seal)
        assert words in sent.command("verify", exits=1)
    sent.command("acknowledge", "E003")  # as after a kill
    assert [each.id for each in entries(sent)] == ["E001", "E002", "E003"]
    shutil.copytree(sent.archive, tmp_path / "handed over")
    assert "3 entries" in sent.command("verify", tmp_path / "handed over")


def test_an_appeal_can_restore_the_first_grade_and_a_later_decision_can_change_it(project):
    decision = {"id": "E001", "grade": "C", "who": "Panel", "when": "2020-01-01", "why": "Low"}
    project.write_table([decision], "overrides.csv")
    project.start([row | {"rating": "B"} for row in staff(2)], overrides="overrides.csv").close(
        send=False
    )
    project.command("send", "--drafts", "outbox")
    assert "no open appeal" in project.command("appeal", "E001", "--reject", *DECIDED, exits=2)
    project.command("acknowledge", "E001", "--as", "appealed", "--note", "Unfair")
    assert "1 appeal is open" in project.command("appeal")
    assert "not one of" in project.command("appeal", "E001", "--uphold", "Z", *DECIDED, exits=2)
    project.command("appeal", "E001", "--uphold", "B", *DECIDED)
    assert project.markup()[1]["E001"].grade == 1 and "on appeal" in project.html()["E001"]
    assert "E001: grade C → B" in project.command("diff")
    project.write_table(
        [decision, decision | {"grade": "A", "when": "2099-01-01"}], "overrides.csv"
    )
    assert project.markup()[1]["E001"].grade == 2 and "on appeal" not in project.html()["E001"]
