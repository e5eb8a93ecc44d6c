"""Writes the config's JSON schema from its model, with each setting's meaning from the manual."""

import json
import re
from pathlib import Path
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from appraisal.config.settings import Config

ROOT = Path(__file__).parents[1]
SCHEMA = ROOT / "workflow" / "schemas" / "config.schema.json"
SECTIONS = {
    "Tables": "Source",
    "History": "Sealed",
    "Caps": "Cap",
    "Columns": "Columns",
    "Indicators": "Indicator",
    "Entities": "Entity",
    "Languages": "OwnLanguage",
    "Messages": "MailText",
}


class ForEditors(GenerateJsonSchema):
    def str_schema(self, schema: Any) -> dict[str, Any]:
        """Every value is read as text, though an editor takes `2026` and `no` for other kinds."""
        return {"type": ["string", "number", "boolean"]}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def meanings() -> dict[tuple[str, str], str]:
    """By the model's name and the setting's, from the tables in docs/config.md."""
    found, model = {}, "Config"
    for line in (ROOT / "docs" / "config.md").read_text("utf-8").splitlines():
        if line.startswith("##"):
            model = SECTIONS.get(line.lstrip("# "), "Config")
        elif line.startswith("| `"):
            keys, *_, meaning = line.strip("| ").split(" | ")
            for section, key in re.findall(r"`(?:\w+\.)??(?:(\w+)\.)?(\w+)`", keys):
                found[section.title() or model, key] = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", meaning)
    return found


def text() -> str:
    schema, described = Config.model_json_schema(schema_generator=ForEditors), meanings()
    for name, model in {"Config": schema, **schema["$defs"]}.items():
        model.pop("description", None)
        for key, setting in model["properties"].items():
            if setting.get("default") is None or isinstance(setting["default"], dict):
                setting.pop("default", None)
            if meaning := described.get(("Config" if name == "Scheme" else name, key)):
                setting["description"] = meaning
    whole = {"$schema": ForEditors.schema_dialect, **schema}
    return json.dumps(whole, indent=1, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    SCHEMA.write_text(text(), "utf-8")
