"""summary.html, in real browsers."""

import re
import shutil
from datetime import datetime
from functools import partial

import pytest
from playwright.sync_api import expect
from project import needs, pdf_text, staff
from reports import COLUMNS, HOSTILE, browser, findings, summary, violations
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

LONG = "Wolfeschlegelsteinhausen-Bergerdorff von und zu Liechtenstein"


@pytest.fixture
def browse():
    with browser() as opened:
        yield opened


@pytest.fixture
def company(example, tmp_path):
    return example("company").copy(tmp_path / "company")


def listed(page):
    """The ids in the list of people, all of them."""
    while (more := page.locator("#people").get_by_role("button", name="Show more")).is_visible():
        more.click()
    return page.locator("#people-table td[data-label=Id]").all_inner_texts()


def open_card(page, who):
    page.get_by_role("searchbox").fill(who)
    page.locator("#people-table tbody th button").click()
    expect(card := page.locator("#card")).to_contain_text(who)
    return card


def decide(page, who, grade, why="Agreed"):
    card = open_card(page, who)
    card.locator("select").select_option(label=grade)
    card.locator("textarea").fill(why)
    card.locator("input").fill("Panel")
    card.locator(".primary").click()
    expect(card).to_contain_text("Undo")
    card.get_by_role("button", name="Close").click()


def download(page, project):
    with page.expect_download() as started:
        page.get_by_role("button", name="Download decisions").click()
    started.value.save_as(project / started.value.suggested_filename)
    return project.configure(overrides=started.value.suggested_filename)


def test_everyone_can_be_found_and_every_count_leads_to_its_people(example, browse):
    project = example("company")
    page, rows = browse(project.reports / "summary.html"), project.table("data/company/2026Q4.csv")

    def ids(test):
        return [row["Employee no."] for row in rows if test(row)]

    assert listed(page) == ids(bool)
    for words, wanted in {
        "retail": lambda row: row["Department"] == "Retail",
        "Petrov Amir": lambda row: "Amir Petrov" in (row["Name"], row["Manager"]),
        "garcia": lambda row: "García" in row["Name"] + row["Manager"],
    }.items():
        page.get_by_role("searchbox").fill(words)
        assert listed(page) == ids(wanted) != []
    page.locator("#department-table").get_by_title("Online: A").click()
    assert listed(page) == ids(lambda row: (row["Department"], row["Rating"]) == ("Online", "A"))
    page.locator("#manager-table").get_by_role("button", name="Chen Lin").click()
    page.locator("#filters").get_by_label("Grade").select_option(label="C")
    assert listed(page) == ids(lambda row: (row["Manager"], row["Rating"]) == ("Chen Lin", "C"))
    page.get_by_role("button", name="See who").click()
    assert listed(page) == ids(lambda row: not row["Rating"])


def test_a_card_has_the_results_the_letter_and_conflicts_on_the_values_themselves(example, browse):
    project = example("company")
    page = browse(project.reports / "summary.html")
    card = open_card(page, "E0137")
    text = card.inner_text()
    assert re.search(
        r"no better results and a higher grade \(2\): Hana Sato \(A\), Uma Petrov", text
    )
    assert all(each in text for each in ("€200,359", "€199,371", "A steady quarter", "2026Q3: B"))
    said = " ".join(card.locator("[lang=en] p").all_inner_texts())
    assert all(word in project.letter("E0137") for word in re.split(r"(?<=[.:]) ", said))
    link = card.get_by_role("link", name="Open the letter").get_attribute("href")
    assert link == "letters/E0137.pdf"
    page.keyboard.press("Escape")
    assert "Teamwork" in open_card(page, "E0100").inner_text(), "the sheet's own, for the unrated"


def test_a_team_takes_in_those_below_it_and_potential_makes_a_nine_box_grid(project, browse):
    bosses = ["", "E001", "E001", "E002", "E004", "E003", "E008", "E007"]
    rows = [
        row | {"boss": boss, "rating": "CBA"[n % 3], "potential": ["High", "Low"][n % 2]}
        for n, (row, boss) in enumerate(zip(staff(8), bosses, strict=True))
    ]
    columns = {k: k for k in ("id", "name", "rating", "potential")} | {"manager_id": "boss"}
    page = browse(summary(project.start(rows, columns=columns)))
    for boss, below in {"Person002": "45", "Person001": "23456", "Person007": "78"}.items():
        page.get_by_label("Team, with").select_option(label=boss)
        assert listed(page) == [f"E00{n}" for n in below]
    grid = page.locator("#nine-box tbody tr").all_inner_texts()
    assert [row.split() for row in grid] == [["High", "2", "1", "1"], ["Low", "1", "2", "1"]]
    page.locator("#nine-box").get_by_title("High · C").click()
    assert listed(page) == ["E001", "E007"]


def test_a_meeting_is_run_by_keyboard_and_its_download_makes_the_grades_ready(company, browse):
    page, grades = browse(company.reports / "summary.html"), company.results()
    first = page.locator("#review-table tbody th button").first
    first.focus()
    for n in range(findings(company).still_open):
        page.keyboard.press("Enter")
        expect(page.locator("#card-title")).to_be_focused()
        for _ in range(20):
            if page.evaluate("document.activeElement.name") == "why":
                break
            page.keyboard.press("Tab")
        page.keyboard.type("=Known; -well")
        page.keyboard.press("Tab")
        page.keyboard.type("" if n else "Dana")
        page.keyboard.press("Enter")
        expect(page.locator("#card")).to_contain_text("Confirmed as")
    page.keyboard.press("Escape")
    expect(first).to_be_focused()
    expect(page.locator("#readiness")).to_contain_text("All is settled")
    assert "0 rendered" in download(page, company).command("run") and company.results() == grades
    assert {made[0][1::2] for made in company.outcome().roster.decisions.values()} == {
        ("Dana", "=Known; -well")
    }
    assert "ready to approve" in browse(company.reports / "summary.html").inner_text("#readiness")


def test_work_survives_a_reload_is_kept_apart_and_leaves_with_the_download(project, browse):
    rows = [row | {"rating": "B", "unit": "XY"[n % 2]} for n, row in enumerate(staff(20))]
    rows[1]["rating"] = ""
    today = f"{datetime.now():%Y-%m-%d}"
    earlier = [
        {"id": f"E00{n}", "grade": "C", "who": "K", "when": today, "why": 'A "b", c'}
        for n in (1, 5)
    ]
    project.write_table(earlier, "overrides.csv")
    columns = {"id": "id", "name": "name", "rating": "rating", "department": "unit"}
    project.start(
        rows, columns=columns, overrides="overrides.csv", guideline={"A": 20, "B": 60, "C": 20}
    )
    page = browse(summary(project))

    def counts():
        return page.locator("#department-table tbody tr").nth(1).inner_text().split()

    assert counts() == ["X", "10", "2", "(2)", "8", "(6)", "0", "(2)"]
    decide(page, "E001", "A")
    decide(page, "E002", "C")
    page.reload()
    assert counts() == ["X", "10", "1", "(2)", "8", "(6)", "1", "(2)"]
    assert not browse(summary(project.configure(period="2027Q1"))).locator("#tray").is_visible()
    project.configure(period="2026Q4").correct("E009", sales=111)
    browse(summary(project))
    assert counts()[-2] == "0"
    page.get_by_role("button", name="Bring in").click()
    download(page, project)
    assert page.evaluate("localStorage.length") == 0
    people = project.outcome().people.set_index("id")
    assert people["grade"][["E001", "E002", "E005"]].tolist() == [2, 0, 0]
    assert project.outcome().roster.decisions["E001"][0].why == 'A "b", c'
    page.reload()
    expect(page.locator("#tray")).to_contain_text("a new download would lack them")


def test_users_text_stays_text(project, browse):
    rows = [
        row | {"id": f"E{n}<i>", "name": text, "manager": text, "comment": text}
        for n, (row, text) in enumerate(zip(staff(), HOSTILE, strict=False))
    ]
    page = browse(summary(project.start(rows, columns=COLUMNS | {"comment": "comment"})))
    assert set(page.locator("#manager-table tbody th").all_inner_texts()) == set(HOSTILE)
    decide(page, "E8<i>", "A", HOSTILE[-1])
    assert open_card(page, "E8<i>").inner_text().count(HOSTILE[-1]) >= 4
    assert page.locator("img").count() == 0
    assert page.evaluate("overridesCsv([])") == "\ufeffid,name,was,grade,who,when,why\r\n"
    assert page.evaluate("['=1', 'a;@b', 'a-b', '\"'].map(csvCell)") == [
        '"\'=1"',
        '"a;\'@b"',
        '"a-b"',
        '""""',
    ]


@pytest.fixture
def awkward(project):
    rows = staff(180)
    for n, row in enumerate(rows):
        row |= {
            "name": f"{LONG} {n}",
            "manager": f"{LONG} Senior {n % 20}",
            "family": f"Family{n % 3}",
        }
        row |= {"gender": "fm"[n % 2], "potential": "123"[n % 3]}
    columns = COLUMNS | {"family": "family", "department": "manager", "potential": "potential"}
    return project.start(rows, columns=columns | {"department": "care"}, protected=["gender"])


def test_axe_finds_nothing_and_nothing_is_wider_than_a_phone(awkward, example, browse):
    for path in (summary(awkward), example("hr-evaluation").reports / "working.html"):
        page = browse(path)
        for width in (1200, 390):
            page.set_viewport_size({"width": width, "height": 800})
            assert violations(page) == {}
            assert page.evaluate("document.documentElement.scrollWidth") <= width
    page = browse(awkward / "summary.html")
    decide(page, "E007", "A")
    assert violations(page) == {}
    card = open_card(page, "E007")
    assert violations(page) == {} and card.evaluate("card => card.scrollWidth <= card.clientWidth")


def test_print_has_every_family_row_and_column(awkward, browse):
    text = pdf_text(browse(summary(awkward)).pdf())
    assert all(f"E{n:03} " in text for n in range(1, 181))
    assert text.count("Everyone rated") == 3 and text.count("Nothing stands out") >= 19
    assert text.count("Wolfeschlegelsteinhausen") >= 2 * 180


def test_the_report_follows_the_projects_language(example, browse):
    project = example("scorecard")
    for name in ("working.html", "summary.html"):
        page = browse(project.reports / name)
        assert not re.findall(
            r"\b(?:the|of|and|grade|people)\b", page.inner_text("body"), re.IGNORECASE
        )
    page.locator("#people-table tbody th button").first.click()
    expect(page.locator("#card")).to_contain_text("通知书内容")
    assert not re.findall(
        "[a-z]{3}", page.inner_text("#card") + pdf_text(project.reports / "overview.pdf")
    )


def test_a_large_report_draws_only_a_part_of_its_tables(project, browse):
    rows = [row | {"manager": f"M{n // 10}"} for n, row in enumerate(staff(10_000))]
    page = browse(summary(project.start(rows, columns=COLUMNS)))
    assert "Person9999" in open_card(page, "E9999").inner_text()
    assert page.locator("tr").count() < 100


@needs(shutil.which("firefox-esr") and shutil.which("geckodriver"), "Firefox is not installed")
def test_firefox_keeps_a_decision_and_downloads_it(company):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(company.folder))
    with webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver"))) as fox:
        fox.implicitly_wait(20)
        find = partial(fox.find_element, "css selector")
        fox.get((company.reports / "summary.html").as_uri())
        find("[type=search]").send_keys("bola park E0137")
        find("#people-table tbody th button").click()
        for field, typed in {
            "select": "A",
            "textarea": "Agreed",
            "input": "Panel" + webdriver.Keys.ENTER,
        }.items():
            find(f"#card {field}").send_keys(typed)
        assert find("#card .next") and "€199,371" in find("#card").text
        fox.refresh()
        find("#tray .primary").click()
        saved = company / "overrides-2026Q4.csv"
        WebDriverWait(fox, 20).until(lambda _: saved.exists() and saved.stat().st_size)
    assert company.configure(overrides=saved.name).outcome().roster.decisions["E0137"][0].grade == 2
