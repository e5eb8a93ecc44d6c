import sys

from appraisal.base.errors import InputError, Remarks
from appraisal.base.storage import as_json
from appraisal.config.file import source_of
from appraisal.mining.tables import describe, mine, read_table


def main(table: str, decision: str, ignore: list[str], json: bool, **settings: str | None) -> None:
    if not table:
        raise InputError("Name the table to read.")
    remarks = Remarks()
    mined = mine(*read_table(source_of(table, settings), decision, ignore, remarks))
    for notice in remarks.notices:
        print(f"Note: {notice}", file=sys.stderr)
    if json:
        sys.stdout.buffer.write(as_json(mined) + b"\n")
    else:
        print("\n".join(describe(mined)))
