import os
import pty
import re
import subprocess

import pytest
import yaml
from project import BIN, SHARED, Project, hashes, needs_shared, staff


def table(project, headers):
    """`headers` name: id, name, email, sales, care, rating, sex, pay, errors and a constant."""
    more = [{"s": "FM"[n % 2], "p": 900 + n, "e": n % 4, "c": 1} for n in range(30)]
    rows = [[*row.values(), *extra.values()] for row, extra in zip(staff(30), more, strict=True)]
    project.write_table([dict(zip(headers.split(","), row, strict=True)) for row in rows])
    return project / "staff.csv"


def config_of(project):
    return yaml.safe_load((project / "config.yaml").read_text("utf-8"))


def confirm(project):
    text = (project / "config.yaml").read_text("utf-8")
    (project / "config.yaml").write_text(re.sub(r"unconfirmed:\n(  .*\n)+", "", text), "utf-8")
    return project


ENGLISH = "Staff No.,Full name,E-mail,Average sales,Teamwork,FinalRating,Sex,Salary,Errors,Batch"


@pytest.mark.parametrize(
    ("headers", "language"),
    [(ENGLISH, "en"), ("工号,姓名,邮箱,销售额,团队合作,绩效等级,性别,月薪,差错次数,批次", "zh")],
)
def test_columns_are_guessed_and_nothing_runs_until_they_are_confirmed(project, headers, language):
    id, name, email, sales, care, rating, sex, pay, errors, constant = headers.split(",")
    project.command("init", ".", "--from", table(project, headers))
    config = config_of(project)
    assert config["columns"] == {"id": id, "name": name, "email": email, "rating": rating}
    assert (config["grades"], config["protected"], config["language"]) == (
        ["C", "B", "A"],
        [sex],
        language,
    )
    assert config["indicators"] == {
        sales: {"weight": 1, "better": "higher"},
        care: {"weight": 1, "levels": ["poor", "fair", "good"]},
        errors: {"weight": 1, "better": "lower"},
    }
    text = (project / "config.yaml").read_text("utf-8")
    assert f"{pay}: pay" in text and f"{constant}: the same for everyone" in text
    assert "unconfirmed.grades" in project.command("run", exits=2)
    assert len(confirm(project).html()) == 30


def test_in_a_terminal_it_asks_and_takes_the_answers(project):
    ours, theirs = pty.openpty()
    arguments = [BIN / "appraisal", "init", ".", "--from", table(project, ENGLISH)]
    roles, indicators = ["", "nowhere", "-", ""], ["", "sideways", "l", "", "", "no", "70", "30%"]
    answers = [*roles, "r", *indicators, "Acme: North", "2027H1"]
    os.write(ours, "\n".join([*answers, ""]).encode())
    subprocess.run(
        arguments, cwd=project.folder, stdin=theirs, stdout=theirs, check=True, timeout=60
    )
    config = config_of(project)
    assert "unconfirmed" not in config and list(config["indicators"]) == [
        "Average sales",
        "Teamwork",
    ]
    assert (config["grades"], config["indicators"]["Average sales"]["better"]) == (
        ["A", "B", "C"],
        "lower",
    )
    assert "email" not in config["columns"] and config["indicators"]["Teamwork"]["weight"] == 30
    assert (config["organisation"], config["period"]) == ("Acme: North", "2027H1")


def test_headers_stay_text_in_the_config(project):
    project.command(
        "init", ".", "--from", table(project, ENGLISH.replace("Average sales", "#a: {b} 'c\""))
    )
    assert "#a: {b} 'c\"" in confirm(project).outcome().config.indicators


def test_a_split_name_is_joined_and_an_unknown_order_of_grades_is_called_so(project):
    rows = [
        {
            "Id": n,
            "First Name": "Ann",
            "Last Name": "Lee",
            "Grade": n % 5,
            "Cost savings": n,
            "Q4 Rating": word,
        }
        for n, word in enumerate(["Star", "Solid", "Slipping"] * 3)
    ]
    project.write_table(rows)
    project.command("init", ".", "--from", "staff.csv")
    config = config_of(project)
    assert (
        config["columns"]["rating"] == "Q4 Rating" and "unknown" in config["unconfirmed"]["order"]
    )
    assert config["indicators"] == {"Cost savings": {"weight": 1, "better": "higher"}}
    assert set(confirm(project).outcome().people["name"]) == {"Ann Lee"}


def test_it_never_overwrites(project):
    before = hashes(project.start().folder)
    assert "never overwritten" in project.command("init", ".", exits=2)
    assert hashes(project.folder) == before


def from_public(folder, name):
    project = Project(folder)
    project.command("init", ".", "--from", SHARED / "data" / "hr" / f"{name}.csv")
    return confirm(project)


@needs_shared
@pytest.mark.parametrize(
    ("name", "assessed"),
    [
        ("salespeople", 350),
        ("emp_attrition", 1470),
        ("HR_comma_sep.semicolon_cr", 14999),
        ("tae", 151),
    ],
)
def test_public_files_need_only_confirming(tmp_path, name, assessed):
    assert (from_public(tmp_path, name).outcome().people["status"] == "assessed").sum() == assessed


@needs_shared
def test_the_managers_get_571_letters_with_their_ids_intact(tmp_path):
    project = from_public(tmp_path, "managers")
    project.command("run")
    assert len(hashes(project.reports / "letters")) == 571
    assert all(f"Employee no. {id}" in project.letter(id) for id in ("01462797", "66534e07"))


@needs_shared
def test_the_published_four_fifths_ratio_is_found(tmp_path):
    project = from_public(tmp_path, "employee_performance")
    women, men = project.outcome().report.fairness[0].groups
    assert [(each.rates[0].reached, each.people) for each in (men, women)] == [(45, 194), (51, 172)]
    assert men.rates[0].shown == "0.78"
