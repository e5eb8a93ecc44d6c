import pytest
from sheets import shown, table

from appraisal.base.errors import InputError

HEADER = "Id,Name,Sales,Rating,Comment\n"
REST = "E4,Olu Finch,8,A,Fine\nE5,Bea Lund,6,B,Fine\n"


@pytest.mark.parametrize(
    "rows",
    [
        'E1,Mira,9,A,"Strong year\nE2,Tom,5,B,Needs focus\nE3,Ines,2,C,Sold the new 27"\n',
        'E1,Mira,9,A,"Strong, steady year\nE2,Tom,5,B,Sold the new 27"\n',
        'E1,"Mira,9,A,Fine\nE2,Tom",5,B,Fine\n',
        '"E1,Mira,9,A,Fine\nE2",Tom,5,B,Fine\n',
        'E1, Mira, 9, A, "Strong year\nE2, Tom, 5, B, Sold the new 27"\n',
    ],
)
def test_a_stray_quote_that_takes_in_colleagues_is_named(rows):
    with pytest.raises(InputError, match=r"row 2, column .: a stray quotation mark"):
        table(HEADER + rows + REST)


@pytest.mark.parametrize(
    "comment",
    [
        "Strong year.\nGood at sales, care, speed, detail, and planning.",
        "Good year.\nSkills: Excel,SQL,Python,R,Go",
        "Thanks.\nIn Q1, you led, and it showed, as 9, or 10, said.",
        "Goals:\n1, 2, 3, 4 and 5 were met, well\nSales of 1,200,300 and 4,500,600",
    ],
)
def test_a_comment_of_several_lines_with_commas_is_a_comment(comment):
    assert shown(f'{HEADER}E1,Mira,9,A,"{comment}"\n{REST}', "Comment")[0] == " ".join(
        comment.split()
    )


@pytest.mark.parametrize("row", ["E2,Tom,B,Steady", "E2,Tom", "E2"])
def test_a_short_row_is_refused_until_the_config_says_that_blanks_are_left_out(row):
    text = f"{HEADER}E1,Mira,9,A,Fine\n{row}\n{REST}"
    with pytest.raises(InputError, match=r"row 3: fewer cells(?s:.*)short_rows: pad"):
        table(text)
    assert shown(text, "Comment", short_rows="pad") == ["Fine", "", "Fine", "Fine"]


def test_a_stray_quote_is_seen_in_a_table_with_no_figures():
    with pytest.raises(InputError, match="stray quotation mark"):
        table('Id, Name, Care, Rating, Note\nann, Ann, good, A, "Good\nbo, Bo, poor, C, Poor"\n')


def test_text_that_spills_under_a_headers_last_comma_is_named():
    with pytest.raises(InputError, match="row 2: more cells"):
        table(f"{HEADER.strip()},\nE1,Mira,9,A,Good, but slow\n{REST}")


def test_a_lost_cell_is_seen_though_every_row_has_empty_columns():
    text = f"{HEADER}E2,Tom,B,Steady\n{REST}".replace("\n", ",,,\n")
    with pytest.raises(InputError, match="row 2: fewer cells"):
        table(text)


@pytest.mark.parametrize(
    "text",
    [
        HEADER + REST + "\x1a",
        HEADER + REST.strip() + "\x1a",
        HEADER + REST + ",,,,\n" * 300_000,
        "sep=;\n" + (HEADER + REST).replace(",", ";"),
        HEADER + REST.replace("E4", '="E4"').replace("E5", '"=""E5"""'),
        (HEADER + REST).replace("\n", "," * 100 + "\n"),
    ],
    ids=range(6),
)
def test_what_programs_add_to_a_file_is_not_read(text):
    assert (shown(text, "Id"), shown(text, "Comment")) == (["E4", "E5"], ["Fine", "Fine"])


def staff(names, encoding):
    return "".join(f"{n},{name}\r\n" for n, name in [("Id", "Name"), *enumerate(names)]).encode(
        encoding
    )


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", "Zoë Müller,José Núñez"),
        ("cp1252", "Søren Åberg,João Gonçalves,Agnès Noël,Ann O’Neil"),
        ("cp1252", "Ann," * 30_000 + "José"),
        ("utf-8", "Ann," * 30_000 + "Łukasz"),
        ("gbk", "张伟,王芳,李秀英"),
        ("gbk", "Ann," * 30_000 + "张伟,王芳,李秀英,刘洋"),
        ("cp950", "陳大文"),
        ("cp950", "陳大文,林志玲,王小明"),
        ("utf-16-le", "Zoë,Ann,Bob"),
    ],
    ids=lambda each: each[-12:],
)
def test_western_and_chinese_lists_are_read_unasked(encoding, names):
    assert shown(staff(names.split(","), encoding), "Name") == names.split(",")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Łukasz Wąsik", "Jiří Dvořák", "Győző Erős"]),
        ("cp1250", ["Łukasz Wąsik"]),
        ("cp1250", ["Ana Marić", "Ivo Kovač"]),
        ("cp1250", ["Jan Kamiński"]),
        ("mac_roman", ["José García", "Zoë Müller"]),
        ("cp850", ["José García", "Zoë Müller"]),
        ("cp1251", ["Иван Лесков"]),
        ("cp1253", ["Γιώργος"]),
        ("cp1254", ["Şule Yılmaz", "Çağrı Doğan"]),
        ("cp949", ["김민수", "이영희"]),
        ("cp932", ["山田太郎", "佐藤花子"]),
        ("gbk", ["张伟"]),
    ],
)
def test_another_encoding_is_read_rightly_or_is_offered_with_a_cell(encoding, names):
    data = staff(names, encoding)
    try:
        assert shown(data, "Name") == names
    except InputError as question:
        offered = [key for key, text in question.answers.items() if any(n in text for n in names)]
        assert all(f"encoding: {key}  (it reads" in str(question) for key in question.answers)
        assert shown(data, "Name", encoding=offered[0]) == names


@pytest.mark.parametrize(
    ("names", "legacy"), [(["Zoé", "Jürgen"], "cp1252"), (["张伟", "王芳"], "gbk")]
)
def test_a_file_in_two_encodings_is_called_so(names, legacy):
    with pytest.raises(InputError, match="line 4: the file mixes two encodings"):
        table(staff(names, "utf-8") + f"9,{names[1]}\r\n".encode(legacy))


def test_a_stated_encoding_that_does_not_fit_names_the_line():
    with pytest.raises(InputError, match="line 3: this is not utf-8 text"):
        table(staff(["Ann", "Zoë"], "cp1252"), encoding="utf-8")
