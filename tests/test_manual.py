"""The manual, followed as a reader would."""

import json
import re
import shlex

import pytest
from project import ROOT, hashes, interviewed, pdf_text

from appraisal.base import system

PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]


def blocks(text):
    return re.findall(r"(?ms)^```(\w+) ?(\S*)\n(.*?)^```", text)


def test_the_tutorial_works_as_it_is_written(project):
    said, ready = "", []
    for kind, name, text in blocks((ROOT / "docs/tutorial.md").read_text("utf-8")):
        if name:
            with (project / name).open("a", encoding="utf-8") as file:
                file.write(text)
        elif kind == "text":
            assert all(line in said for line in text.splitlines()), said
        else:
            for _, *words in map(shlex.split, text.splitlines()):
                is_asked = words[:3] == ["init", ".", "--from"]
                said = interviewed(project, words[3], {}) if is_asked else project.command(*words)
                if words == ["run"]:
                    ready.append(
                        json.loads((project.reports / "findings.json").read_text())["ready"]
                    )
    assert ready[:2] == [False, True] and len(hashes(project / "outbox")) == 52 + 4
    later = pdf_text(project / "reports/2027Q1/letters/E0030.pdf")
    assert "2026Q4" in later and "last period" in later and "Alex Morgan" in later


@pytest.mark.parametrize(
    "recipe", re.split(r"(?m)^## ", (ROOT / "docs/recipes.md").read_text("utf-8"))[1:],
    ids=lambda text: text.splitlines()[0],
)  # fmt: skip
def test_each_recipe_reads_its_own_tables(project, recipe):
    files = {name or "config.yaml": text for _, name, text in blocks(recipe)}
    shared = blocks((ROOT / "docs/recipes.md").read_text("utf-8"))[0][2]
    for name, text in (files | {"config.yaml": shared + files["config.yaml"]}).items():
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).write_text(text, "utf-8")
    letter = " ".join(re.sub("<[^>]*>", " ", project.html()["E1"]).split())
    assert all(each in letter for each in re.findall("“(.*?)”", recipe) or [None]), letter


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", e).replace(" ", "-") for e in headings]


def test_the_command_shows_a_page_and_overwrites_no_workbook(project):
    assert "glossary" in project.command("manual")
    assert project.command("manual", "docs/config.md").startswith("# Settings")
    assert "config" in project.command("manual", "confg", exits=2)
    (project / "2027Q1.xlsx").write_text("mine")
    project.command("manual", "--workbooks", exits=2)
    assert (project / "2027Q1.xlsx").read_text() == "mine"


@pytest.mark.parametrize(("machine", "is_told"), [("arm64", True), ("x86_64", False)])
def test_apple_silicon_is_told_where_homebrew_keeps_pango(monkeypatch, machine, is_told):
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    monkeypatch.setattr("platform.machine", lambda: machine)
    monkeypatch.setattr(system, "missing", lambda: ["Pango"])
    assert (
        "DYLD_FALLBACK_LIBRARY_PATH=/opt/homebrew/lib" in system.lacking_for_letters()
    ) == is_told
