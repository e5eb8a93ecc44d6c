"""The password on the copy that is sent. It is read when it is needed, and never stored."""

import io
import re
import secrets
from dataclasses import replace

lazy import pikepdf

from appraisal.base.errors import InputError, Remarks
from appraisal.base.text import name_key
from appraisal.config.file import load_config
from appraisal.ingest.files import read_table
lazy from appraisal.archive.release import Release
lazy from appraisal.base.project import Project
lazy from appraisal.config.settings import Config
lazy from appraisal.ingest.directory import names_in
lazy from appraisal.ingest.join import Allowance, join
lazy from appraisal.ingest.reading import wanted_now
lazy from appraisal.ingest.tables.column import is_blank
lazy from appraisal.ingest.values import SPREADSHEET_ERRORS
lazy from appraisal.pipeline.plan import Plan


def read_passwords(plan: Plan, release: Release, heading: str) -> dict[str, str]:
    """By id. An earlier period whose tables are gone, or lack the column, has today's."""
    project, people = plan.project, release.people()
    try:
        if not plan.gone_among(plan.config.input):
            return {who: each for who, (_, each) in _read(project, plan.config, heading).items()}
    except InputError:
        if not project.earlier:
            raise
    today = _read(project, load_config(project.present), heading)
    named = zip(people["id"], people["name"], strict=True)
    return {
        who: today[who][1]
        for who, name in named
        if who in today and name and name_key(name) == name_key(today[who][0])
    }


def _read(project: Project, config: Config, heading: str) -> dict[str, tuple[str, str]]:
    """Each id's name, and password as the sheet shows it."""
    files = {k: v for each in config.input for k, v in read_table(project, each.path).items()}
    # The other columns tell a workbook's sheets apart, as they did for the run.
    wanted, remarks = wanted_now(config), Remarks()
    table = join(
        config.input, files, replace(wanted, texts=[*wanted.texts, heading]), remarks, Allowance()
    )
    column = table.require(heading, remarks)
    remarks.stop_on_problems()
    assert column
    texts = column.map(lambda t: "" if is_blank(t) or t in SPREADSHEET_ERRORS else t.strip())
    is_date = column.where(lambda each: each.kind == "number" and each.numeric[0].is_date)
    for i in is_date.nonzero()[0]:
        texts[i] = _date_as_shown(column.formats[column.styles[i]].code, texts[i])
    return dict(zip(table.ids, zip(names_in(table, config), texts, strict=True), strict=True))


def _date_as_shown(code: str, iso: str) -> str:
    """Blank, and so held, unless its format shows the same digits on every computer."""
    code = code.lower().replace("\\", "").removesuffix(";@")
    if "-" not in iso or "mmm" in code or "ddd" in code or not re.fullmatch("[dmy./ -]+", code):
        return ""
    year, month, day = iso[:10].split("-")
    parts = {"yyyy": year, "yy": year[2:], "mm": month, "dd": day}
    parts |= {"m": month.lstrip("0"), "d": day.lstrip("0")}
    return re.sub("|".join(parts), lambda found: parts[found[0]], code)


def protected(pdf: bytes, password: str) -> bytes:
    """With AES-256. PDF/A forbids encryption, so this copy no longer claims to be one."""
    with pikepdf.open(io.BytesIO(pdf)) as letter:
        with letter.open_metadata(set_pikepdf_as_editor=False, update_docinfo=False) as metadata:
            for claim in {"pdfaid:part", "pdfaid:conformance"}:
                metadata.pop(claim, None)
        encryption = pikepdf.Encryption(user=password, owner=secrets.token_hex(), R=6)
        letter.save(copy := io.BytesIO(), encryption=encryption)
    return copy.getvalue()
