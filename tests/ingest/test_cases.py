"""From a project's files to what its letters say, for cells that are easily misread."""

import os
import pty
import re
import shutil
import subprocess

import pytest
import yaml
from PIL import Image
from project import BIN, SHARED, Project, needs_shared, staff
from sheets import by_openpyxl, by_xlwt

from appraisal.base.errors import InputError


def case(folder, name, **settings):
    shutil.copytree(SHARED / "cases" / name, folder / name, copy_function=shutil.copyfile)
    (folder / name).chmod(0o700)
    return Project(folder / name).configure(**settings) if settings else Project(folder / name)


def values(project):
    return [person.values for person in project.markup()[1].values()]


@needs_shared
def test_a_filled_down_formula_runs_to_letters(tmp_path):
    project = case(tmp_path, "shared-formula")
    project.command("run")
    attained = [re.search(r"Attainment (\S+)", project.letter(f"E{n}"))[1] for n in range(1, 7)]
    assert attained == ["1.2", "0.95", "0.6", "1.3", "0.9", "0.55"]


@needs_shared
@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("stray-quote", "row 2, column E: a stray quotation mark"),
        ("short-row", "row 3: fewer cells"),
        ("one-typo", r"'12,50' \(row 6\)"),
        ("dot-thousands", "decimals or thousands"),
        ("hidden-rows", "row 3: hidden"),
        ("fullwidth-config", r"line 6, `grades`.*full-width comma"),
    ],
)
def test_a_case_that_could_be_misread_is_refused(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        case(tmp_path, name).ingested()


@needs_shared
@pytest.mark.parametrize(
    ("name", "file", "column", "expected"),
    [
        ("other-encodings", "staff.csv", "name", "Łukasz Wąsik .* Győző Erős"),
        ("other-encodings", "cp1251.csv", "name", "Иван Лесков .* Вера Зорина"),
        ("id-format", "staff.xlsx", "id", "EMP-0007 EMP-0008 .*"),
        ("summary-rows", "staff.csv", "name", "Mira Holt .* Kai Moss"),
        ("signature-row", "t.xlsx", "id", "E0 E1 E2 E3 E4 E5"),
        ("signature-row", "t2.xlsx", "id", "E0 E1 E2 E3 E4 E5"),
        ("signature-row", "t3.xlsx", "id", "E0 E1 E2 E3 E4 E5"),
        ("html-xls", "t.xls", "name", "员工0 .* 员工5"),
        ("html-comment", "staff.csv", "comment", "(Great Q2 & thanks\n• Billing ?)+"),
        (
            "word-bullets",
            "staff.xlsx",
            "comment",
            "Highlights:\n• Led .*\n• Trained two hires ☺ ok",
        ),
    ],
)
def test_a_case_is_read_as_its_sheet_shows(tmp_path, name, file, column, expected):
    people = case(tmp_path, name, input=file).ingested().roster.people
    assert re.fullmatch(expected, " ".join(people[column]))


@needs_shared
def test_a_merged_team_result_counts_alike_in_ods_and_xlsx(tmp_path):
    project = case(tmp_path, "ods-merged")
    grades = project.outcome().people.set_index("id")["grade"]
    assert grades[["E2", "E5"]].tolist() == [1, 1]
    assert project.configure(input="staff.xlsx").outcome().people["grade"].tolist() == list(grades)


@needs_shared
def test_chinese_units_are_numbers(tmp_path):
    assert values(case(tmp_path, "chinese-units"))[:2] == [
        [100_000, 80, 0, 90],
        [125_000, 81, 1, 91],
    ]


def with_cells(project, name, cells, **settings):
    rows = [row | {name: cell} for row, cell in zip(staff(len(cells)), cells, strict=True)]
    roles = {role: role for role in ("id", "rating", "manager", "comment") if role in rows[0]}
    return project.start(rows, columns=roles, **settings)


def workbook(project, cells, write=by_openpyxl, **settings):
    rows = [["id", "sales", "rating"], *([f"E{n}", c, "CBA"[n % 3]] for n, c in enumerate(cells))]
    (project / "staff.xls").write_bytes(write(rows))
    columns = {"id": "id", "rating": "rating"}
    return project.start(
        input="staff.xls", columns=columns, **{"indicators": {"sales": {}}} | settings
    )


def test_names_that_differ_only_in_where_the_space_is_stay_apart(project):
    managers = [
        "Lin An",
        "Li Nan",
        "Nan",
        "Null",
        "lin  an",
        "Lin An",
        "nan",
        "张 三",
        "张三",
        "张三",
    ]
    people = with_cells(project, "manager", managers).ingested().roster.people
    assert people["manager"].tolist() == [
        "Lin An", "Li Nan", "Nan", "Null", "Lin An", "Lin An", "", "张三", "张三", "张三",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("<p>One<br>two</p><ol start=3><li><p>a</p></li><li>b</li></ol>", "One\ntwo\n3. a\n4. b"),
        (' <DIV style="x">a &lt;b&gt; <s>no</s><style>p {}</style>\nc', "a <b> c"),
        ("Use <b> for bold & <p> for text", "Use <b> for bold & <p> for text"),
        ("\uf0a7\tOne\no\tTwo\n\uf0fc Three", "• One\n• Two\n✓ Three"),
        (
            '<p>cost<budget, <i style="text-decoration:line-through">bad</i>ok</p>',
            "cost<budget, ok",
        ),
    ],
)
def test_a_comment_is_its_paragraphs_and_bullets(project, comment, expected):
    assert (
        with_cells(project, "comment", [comment]).ingested().roster.people["comment"][0] == expected
    )


@pytest.mark.parametrize("write", [by_openpyxl, by_xlwt])
def test_letters_and_explanations_take_the_currency_from_the_sheet(project, write):
    workbook(project, [(n * 1000.5, "#,##0.00 [$€-407]") for n in range(1, 7)], write)
    assert "€2,001" in project.html()["E1"]
    assert "2,001.00 €" in project.command("explain", "E1")
    with pytest.raises(InputError, match="letters would misstate"):
        project.configure(indicators={"sales": {"unit": "$"}}).html()


def test_durations_are_cut_and_printed_as_durations(project):
    cells = [(seconds / 86400, "mm:ss") for seconds in (185, 209, 210, 400)]
    workbook(project, cells, indicators={"sales": {"better": "lower", "cuts": ["3:30"]}})
    assert [person.levels for person in project.markup()[1].values()] == [[1], [1], [0], [0]]
    assert "from 6:40 to 6:20" in project.html()["E3"]


@pytest.mark.parametrize(
    ("cells", "indicator", "message"),
    [
        (["0:03:05", "0:04:00"], {"cuts": [3.5]}, "the cells have times like 0:00:00"),
        (["12.5万", "20万"], {"cuts": [15]}, "read in full, up to 200,000"),
        (["12.5万", "20万"], {"target": 15}, "read in full, up to 200,000"),
        (["12.5万元", "20万元"], {"unit": "万元"}, "letters would misstate"),
        (["950", "2500"], {"cuts": ["1.200"]}, "If 1200 is meant, write it so"),
        (["5", "6"], {"cuts": ["100，200"]}, "'100，200' is not a number"),
        (["5", "6"], {"cuts": ["80%"]}, "the cells have plain numbers, and the config percentages"),
    ],
)
def test_a_setting_in_another_unit_than_its_cells_is_refused(project, cells, indicator, message):
    with pytest.raises(InputError, match=message):
        with_cells(project, "sales", cells, indicators={"sales": indicator}).outcome()


def test_a_target_that_left_out_its_multiple_is_refused(project):
    rows = [row | {"sales": "10万", "goal": 12} for row in staff(3)]
    with pytest.raises(InputError, match="one goes up to 100,000, and another only to 12"):
        project.start(rows, indicators={"sales": {"target": "goal"}}).ingested()


def test_a_number_merged_across_two_indicators_is_not_taken_for_a_blank(project):
    workbook(project, [], indicators={"self": {}, "boss": {}})
    rows = [["id", "self", "boss", "rating"], ["E1", 4, "", "A"], ["E2", "On leave", "", ""]]
    (project / "staff.xls").write_bytes(by_openpyxl(rows, [(1, 1, 1, 2), (2, 1, 2, 3)]))
    with pytest.raises(
        InputError, match=r"^[^\n]*'boss': merged with the cell before: blank \(row 2"
    ):
        project.ingested()


def test_a_zero_excludes_nobody_however_it_is_written_and_an_error_is_named(project):
    rows = [row | {"out": cell} for row, cell in zip(staff(2), ["0.00", "leave"], strict=True)]
    project.start(rows, columns={"id": "id", "rating": "rating", "exclude": "out"})
    assert project.ingested().roster.people["status"].tolist() == ["assessed", "excluded: leave"]
    project.correct("E002", out="#REF!")
    with pytest.raises(InputError, match=r"a formula's error: '#REF!' \(row 3\)"):
        project.ingested()


def test_check_tries_a_corrected_letter_as_a_correction(project):
    project.template("{% if correction %}{{ corection }}{% endif %}{{ letter.name }}")
    project.start(staff(2)).command("run")
    project.command("approve", "--by", "Dana")
    project.correct("E001", name="Changed")
    assert "'corection' is undefined" in project.command("check", exits=2)


def test_history_in_another_currency_is_refused(project):
    project.write_table([row | {"sales": "$5"} for row in staff()], "old.csv")
    with pytest.raises(InputError, match=r"amounts in €, and another amounts in \$"):
        with_cells(project, "sales", ["€4", "€6"], history=["old.csv"]).ingested()


@pytest.mark.parametrize("cell", [(46388, "d-mmm"), (110101199003077000, "0")])
def test_an_id_that_became_a_date_or_lost_digits_is_refused(project, cell):
    workbook(project, [])
    (project / "staff.xls").write_bytes(by_openpyxl([["id", "sales", "rating"], [cell, 1, "A"]]))
    with pytest.raises(InputError, match="spoilt"):
        project.ingested()


def test_a_rating_too_large_for_a_number_is_named(project):
    with pytest.raises(InputError, match=r"too large: '1e999' \(row 3\)"):
        with_cells(project, "rating", ["1", "1e999"], rating_cuts=[2, 3]).ingested()


def test_check_says_what_it_read(project):
    said = workbook(project, range(6)).command("check")
    assert "Read staff.xls, sheet 'Sheet': header in row 1, and 6 rows below it." in said


def logo(project):
    Image.new("RGB", (90, 90), "red").save(project / "logo.png")
    (project / "logo.png").write_bytes((project / "logo.png").read_bytes()[:20])
    project.configure(letter={"logo": "logo.png"})


FOR_ONE = (
    '{%% extends "default/letter.html" %%}{%% block why %%}{%% if letter.id == "E011" %%}%s'
    "{%% endif %%}{%% endblock %%}"
)
UNDRAWN = "\U000f0001"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (logo, "The image 'logo.png' cannot be read"),
        (lambda p: p.template(FOR_ONE % '<img src="gone.png">'), "'gone.png', which is not in"),
        (lambda p: p.template(FOR_ONE % "{{ 1 / 0 }}"), "letter.html, line 1: division by zero"),
        (lambda p: p.template(FOR_ONE % "&#xF0001;"), r"'E011' holds U\+F0001"),
        (lambda p: p.template("p { background: url(gone.png) }", "letter.css"), "gone.png"),
        (lambda p: p.correct("E011", name=UNDRAWN), r"'E011' holds U\+F0001"),
        (lambda p: p.configure(meanings={"A": UNDRAWN}), r"holds U\+F0001"),
    ],
    ids=["logo", "image", "template", "entity", "style", "name", "config"],
)
def test_check_finds_what_would_stop_the_letters(project, spoil, message):
    spoil(project.start())
    assert re.search(message, project.command("check", exits=2))


LEGACY = "Id;Name;Sales;Rating;Note\n1;Ana Marić;1.200;A;x\n2;Ivo Kovač;950;B\n3;Eva Lee;800;C;y\n"


def test_init_asks_what_the_file_leaves_open_and_writes_the_answers(project):
    (project / "staff.csv").write_bytes(LEGACY.encode("cp1250"))
    ours, theirs = pty.openpty()
    os.write(ours, "\n".join(["", "cp1250", "1", "2", *[""] * 12]).encode())
    command = [BIN / "appraisal", "init", ".", "--from", "staff.csv"]
    subprocess.run(command, cwd=project.folder, stdin=theirs, stdout=theirs, check=True, timeout=60)
    assert "it reads 'Ana Marić'" in os.read(ours, 1 << 16).decode()
    assert yaml.safe_load((project / "config.yaml").read_bytes())["input"] == {
        "path": "staff.csv", "encoding": "cp1250", "decimal": ",", "short_rows": "pad",
    }  # fmt: skip
    assert values(project) == [[1200], [950], [800]]


def test_without_a_terminal_init_leaves_those_questions_open(project):
    (project / "staff.csv").write_bytes(LEGACY.encode("cp1250"))
    project.command("init", ".", "--from", "staff.csv", "--decimal", ",")
    config = yaml.safe_load((project / "config.yaml").read_bytes())
    assert {"encoding", "short_rows"} < set(config["unconfirmed"])
    assert config["input"] == {"path": "staff.csv", "decimal": ","}
    assert "# encoding: cp1250  # it reads 'Ana Marić'" in (project / "config.yaml").read_text()


def test_init_never_takes_a_hidden_column_for_the_comment(project):
    rows = [["Id", "Sales", "Comment", "Rating"], *([n, n, "Private", "CBA"[n]] for n in range(3))]
    (project / "t.xlsx").write_bytes(by_openpyxl(rows, hidden_columns=[2]))
    project.command("init", ".", "--from", "t.xlsx")
    text = (project / "config.yaml").read_text()
    assert (
        "comment" not in yaml.safe_load(text)["columns"] and "Comment: hidden in the sheet" in text
    )
