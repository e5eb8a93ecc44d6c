import json
import re
import runpy

import jsonschema
import pytest
import yaml
from project import ROOT

from appraisal.base.errors import InputError
from appraisal.base.project import Project
from appraisal.config import settings as sections
from appraisal.config.file import load_config

BASE = """organisation: Example
period: 2026.10
input: staff.csv
columns: {id: id, rating: rating}
grades: [no, 01, yes]
indicators:
  sales: {weight: 2}
"""


def load(folder, text, encoding="utf-8"):
    (folder / "config.yaml").write_bytes(text.encode(encoding))
    return load_config(Project(folder))


def test_values_stay_as_they_are_written(tmp_path):
    config = load(tmp_path, BASE)
    assert (config.period, config.grades) == ("2026.10", ["no", "01", "yes"])


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("utf-8-sig", "示例公司"),
        ("utf-16", "示例公司"),
        ("gbk", "示例有限公司"),
        ("gbk", "星辰科技"),
        ("cp1252", "Società Caffè"),
        ("cp1252", "Müller & Söhne"),
    ],
)
def test_a_config_saved_on_windows_reads_the_same(tmp_path, encoding, name):
    text = BASE.replace("Example", name).replace("\n", "\r\n")
    assert load(tmp_path, text, encoding).organisation == name


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("gradng: manager", "line 8, `gradng`: there is no such setting. Did you mean 'grading'?"),
        ("  care: {wieght: 1}", "Did you mean 'weight'?"),
        ("weights: {objective_shar: 1}", "Did you mean 'objective_share'?"),
        ("  sales: {weight: 3}", "lines 7 and 8: 'sales' is set twice"),
        ("\tcare: {}", "line 8"),
        ("  care: {weight: -1}", "greater than or equal to 0"),
        ("  care: {}", "'care' has no `weight`"),
        ("  care: {weight: 1, cuts: [5, 2]}", "must rise"),
        ("protected: [Sales]", "'sales' is protected"),
        ("letter: {issued: 01/02/2027}", "may mean two days"),
        ("language: nl", "cannot be written in 'nl'"),
        ("history: [staff.csv]", "the input itself"),
        ("thresholds: {01: 80, yes: 50}", "rising scores"),
        ("meanings: {no：Low}", "full-width colon"),
        ("language：en", "line 8: could not find expected ':'. It holds a full-width colon"),
        ("\xa0\xa0care: {}", "no-break space"),
        ("language:\xa0en\ngrading: manager", "no-break space"),
        ("  care: {weight: 1, levels: [差，好]}", "full-width comma"),
        ("letter: {colour: 'red;}'}", "#1f4e79"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(tmp_path, more, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load(tmp_path, BASE + more)


@pytest.mark.parametrize("day", ["2027-02-23", "23/02/2027", "2/23/2027", "23 Feb 2027"])
def test_a_date_that_can_mean_one_day_is_that_day(tmp_path, day):
    assert str(load(tmp_path, BASE + f"letter: {{issued: {day}}}").letter.issued) == "2027-02-23"


def test_a_period_cannot_leave_the_reports_folder(tmp_path):
    with pytest.raises(InputError, match="It names a folder"):
        load(tmp_path, BASE.replace("2026.10", "../x"))


def test_the_manual_names_every_setting():
    manual = (ROOT / "docs" / "config.md").read_text("utf-8")
    names = {
        name
        for kind in [*sections.Section.__subclasses__(), sections.Config]
        for name in kind.model_fields
    }
    assert {name for name in names if not re.search(rf"[`.]{name}`", manual)} == set()


def test_the_schema_is_the_models_and_describes_every_setting():
    made = runpy.run_path(ROOT / "scripts" / "make_schema.py")
    assert made["SCHEMA"].read_text("utf-8") == made["text"](), "Run `make schema`."
    schema = json.loads(made["text"]())
    models = [schema, *schema["$defs"].values()]
    assert [k for m in models for k, v in m["properties"].items() if "description" not in v] == []


def test_the_schema_takes_real_configs_and_refuses_a_misspelt_key():
    schema = json.loads((ROOT / "workflow/schemas/config.schema.json").read_bytes())
    paths = [ROOT / "config.yaml", *ROOT.glob("data/*/config.yaml")]
    more = (
        "history: [[a.csv, {path: b.csv, hidden_rows: skip}]]\nprotected: sex\nguideline: {A: 9%}"
    )
    for text in [BASE + more, *(path.read_text("utf-8") for path in paths)]:
        jsonschema.validate(json.loads(json.dumps(yaml.safe_load(text), default=str)), schema)
    with pytest.raises(jsonschema.ValidationError, match="wieght"):
        jsonschema.validate(yaml.safe_load(BASE.replace("weight", "wieght")), schema)


def test_a_misspelt_key_of_a_message_is_offered_its_own_keys(project):
    with pytest.raises(InputError, match="mean 'subject'"):
        project.start(mail={"letter": {"subjet": "Yours"}}).plan()
