"""From approval, through the managers, to acknowledgements and an appeal."""

import re
from collections import defaultdict
from datetime import datetime

import openpyxl
import pytest
import teams
from inbox import mail_server
from project import Project, hashes, pdf_text
from reports import rows_of
from teams import BOSSES, pages, people_in


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("teams"))
    decision = {"id": "E006", "grade": "A", "who": "Kim", "when": "2027-01-08", "why": "Secret"}
    project.write_table([decision], "overrides.csv")
    teams.start(project, overrides="overrides.csv").command("run")
    return project


def number(address):
    return int(re.search(r"\d+", address)[0])


def test_a_company_goes_from_packs_to_an_upheld_appeal_and_nobody_sees_anothers_letter(approved):
    project, bosses = approved, dict(BOSSES)
    with mail_server(project) as inbox:
        # E006 turns out to have moved from one Michael Müller to the other.
        project.correct("E006", manager_id="E003")
        bosses[6] = 3
        assert "their team has changed" in project.command("send", "--to", "managers", exits=1)
        assert sorted(map(number, inbox.recipients)) == [1, 4]
        assert "0 rendered" in project.command("run")
        project.command("approve", "--by", "Dana Lee")
        assert "Sent 2 packs" in project.command("send", "--to", "managers")

        assert "Give the id: E002, E003" in project.command(
            "send", "--team", "michael müller", exits=2
        )
        assert "Sent 3 letters" in project.command("send", "--team", "E002")
        assert "Michael Müller (E003): 5 not sent" in project.command("status")
        assert "Sent 4 letters" in project.command("send", "--department", "south")
        assert "Sent 8 letters" in project.command("send")

        project.command("acknowledge", "E002", "E003", "E004")
        form = [
            {"ID": n, "Completion time": f"{datetime.now():%m/%d/%y %H:%M:%S}", "Email": email,
             "Have you had your letter?": answer}
            for n, (email, answer) in enumerate({
                "E005@example.org": "I confirm receipt", "e008@example.org": "I decline to sign",
                "e009@example.org": "I wish to appeal", "e012@example.org": "I wish to appeal",
            }.items(), 1)
        ]  # fmt: skip
        project.write_table(form, "form.csv")
        said = project.command("acknowledge", "--from", "form.csv")
        assert "Recorded 1 confirmed, 1 declined to sign, 2 appeal open." in said
        before = len(inbox.messages)
        assert "Sent 8 reminders" in project.command("send", "--remind")
        assert "Sent 0 reminders" in project.command("send", "--remind")
        assert sorted(map(number, inbox.recipients[before:])) == [6, 7, 10, 11, 13, 14, 15, 16]

        project.command("appeal", "E012", "--reject", "--by", "Board", "--why", "No new facts")
        project.command("appeal", "E009", "--uphold", "b", "--by", "Board", "--why", "Secret")
        packs = hashes(project.reports / "teams")
        project.command("approve", "--by", "Dana Lee", exits=1)
        assert "1 rendered" in project.command("run")
        project.command("approve", "--by", "Dana Lee")
        assert {k for k, _ in hashes(project.reports / "teams").items() ^ packs.items()} == {
            "E002.pdf"
        }
        assert "Sent 1 pack " in project.command("send", "--to", "managers")
        assert "Sent 1 letter " in project.command("send")

    corrected = pdf_text(inbox.attachment(-1))
    assert "Your grade B" in corrected and "changed on appeal" in corrected
    assert "version 2" in corrected and "calibration" not in corrected
    got = defaultdict(set)
    for address, pdf in inbox.attachments():
        named, sales = people_in(pdf)
        got[number(address)] |= named
        assert sales >= named or number(address) == 4, "every result of theirs is seen"
        assert not re.search("Secret|Fluid|Kim", " ".join(pages(pdf)))
    assert got == {n: {n, *(k for k in bosses if bosses[k] == n)} - {1} for n in range(1, 17)}

    assert "nothing new" in project.command("acknowledge", "--from", "form.csv")
    history = re.findall(r"(?m)^  \d+ \w+ \d{4}: (.*?\.)", project.command("explain", "E009"))
    assert history == [
        "Version 1 was approved, with grade C.", "Version 1 was sent.",
        "An appeal was made against version 1.", "The appeal was upheld by Board.",
        "It was corrected.", "Version 2 was sent.",
    ]  # fmt: skip
    project.command("explain", "E009", "--pdf", "why.pdf")
    assert "upheld by Board" in pdf_text(project / "why.pdf")
    assert "Secret" not in pdf_text(project / "why.pdf")
    assert "9 waiting, 4 confirmed, 1 declined to sign, 1 appeal rejected" in project.command(
        "status", "--sheet"
    )
    book = openpyxl.load_workbook(project / "progress-2026Q4.xlsx")
    team = next(row for row in rows_of(book["Teams"]) if row["Team"].endswith("(E002)"))
    assert [team[k] for k in ("Pack sent", "People", "Waiting", "Appeal rejected")] == [
        "Yes",
        3,
        2,
        1,
    ]
    proof = project.command("verify", "--reproduce")
    assert "register.jsonl is intact, with 9 entries" in proof and "4 packs" in proof


def test_a_pack_has_the_team_and_then_each_brief_before_the_letter_itself(first_run):
    assert sorted(hashes(first_run.reports / "teams")) == [f"E00{n}.pdf" for n in (1, 2, 3, 4)]
    glance, *rest = pages(first_run.reports / "teams/E002.pdf")
    assert "Person006 · E006 – A calibrated" in glance and "Person009 · E009 – C " in glance + " "
    for who, brief, letter in zip(
        ("E006", "E009", "E012", "E015"), rest[::2], rest[1::2], strict=True
    ):
        assert brief.startswith(f"Person{who[1:]} · {who}") and letter == first_run.letter(who)
        assert all(
            each in brief for each in ("What changed", "to praise", "to raise", "Questions to")
        )
        assert ("Calibration changed this grade from C" in brief) == (who == "E006")
    german = pages(first_run.reports / "teams/E004.pdf")
    assert "Ihr Team im Überblick" in german[0] and "Your grade" in german[2]


def test_packs_have_their_own_text_and_the_managers_password(approved):
    text = {"en": "Hello {name},\n\nBook a room.", "de": "Guten Tag {name}"}
    settings = {"password_column": "pin", "pack": {"subject": "{period} for {name}", "text": text}}
    with mail_server(approved, settings | {"letter": {"subject": "Yours, {id}"}}) as inbox:
        approved.command("send", "--to", "managers")
        approved.command("send", "--team", "E001")
        approved.command("send", "--to", "managers", "--trial", "me@example.org")
    subjects = [each["Subject"] for _, each in inbox.messages]
    assert (subjects[1], subjects[4]) == ("2026Q4 for Michael Müller", "Yours, E002")
    english, german = (inbox.messages[n][1].get_body().get_content().splitlines() for n in (0, 3))
    assert english[:3] == ["Hello Person001,", "", "Book a room."] and "password" in english[-1]
    assert german[0] == "Guten Tag Person004" and "Passwort" in german[-1]
    assert people_in(inbox.attachment(0), "pin1")[0] == {2, 3, 4}
    with pytest.raises(Exception, match="password"):
        pages(inbox.attachment(0), "pin2")
    assert "Alex Example (fictional)" in pages(inbox.attachment(-1), "trial")[0]


def test_a_pack_is_held_if_its_manager_has_left_or_may_be_someone_else(published):
    names = {row["id"]: row["name"] for row in published.table()}
    rows = [row | {"boss": names.get(row["manager_id"], "")} for row in published.table()]
    rows[6]["boss"] = "Jo Bloggs"
    published.write_table(rows)
    columns = published.plan().settings["columns"] | {"manager": "boss", "comment": "comment"}
    published.configure(columns=columns, exclude={"E004": "left"}).close(send=False)
    with mail_server(published) as inbox:
        said = published.command("send", "--to", "managers", exits=1)
        assert (
            "E004: held, they may have left" in said
            and "E003: held, E007's manager is named" in said
        )
        assert list(map(number, inbox.recipients)) == [1, 2]
        assert "Sent 1 pack" in published.command("send", "--to", "managers", "--team", "E004")


def test_those_with_no_address_get_paper_on_sheets_of_their_own(published):
    for who in ("E006", "E009", "E007"):
        published.correct(who, email="")
    published.correct("E009", comment="Remark009.\n" * 50)
    published.close(send=False)
    assert "3 letters count as handed out" in published.command("send", "--paper", "print")
    assert sorted(hashes(published / "print")) == ["2026Q4 E002.pdf", "2026Q4 E003.pdf"]
    first, blank, *second = pages(published / "print/2026Q4 E002.pdf")
    assert (first, blank, " ".join(second)) == (
        published.letter("E006"),
        "",
        published.letter("E009"),
    )
    assert "0 letters count" in published.command("send", "--paper", "print")
    with mail_server(published):
        assert "Sent 12 letters" in published.command("send")
        assert "Sent 12 reminders" in published.command("send", "--remind")
    published.command("acknowledge", "E006")
    assert "handed out on paper" in published.command("explain", "E006")
