import sys

from appraisal.config_file import source_of
from appraisal.errors import Findings, InputError
from appraisal.mine import describe, mine, read_table
from appraisal.store import as_json


def main(table: str, decision: str, json: bool, **settings: str | None) -> None:
    if not table:
        raise InputError("Name the table to read.")
    findings = Findings()
    mined = mine(*read_table(source_of(table, settings), decision, findings))
    for notice in findings.notices:
        print(f"Note: {notice}", file=sys.stderr)
    if json:
        sys.stdout.buffer.write(as_json(mined) + b"\n")
    else:
        print("\n".join(describe(mined)))
