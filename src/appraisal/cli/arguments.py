"""The commands and their options."""

import argparse

from appraisal.base.version import __version__

EXAMPLES = ("company", "sales-team", "hr-evaluation")


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _table_options(command: argparse.ArgumentParser) -> None:
    table = command.add_argument_group("how to read the table, where the file leaves it open")
    table.add_argument("--sheet", help="the workbook's sheet to read")
    table.add_argument("--encoding", help="such as gbk or cp1250")
    table.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="a point or a comma")
    table.add_argument("--hidden-rows", choices=("include", "skip"))
    table.add_argument("--short-rows", choices=("pad",), help="rows may lack their last blanks")


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="appraisal",
        description="From HR's spreadsheets to an explained letter for each employee. Commands "
        "work on the project in the current folder.",
        epilog="Exit codes: 0 done, 1 failed, 2 bad input or usage.",
    )
    top.add_argument("--version", action="version", version=f"appraisal {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose.capitalize() + ".")

    refit = "fit the model again, though the period is approved"

    init = command("init", "start a project, from an example or from your own table")
    init.add_argument("folder", metavar="DIR")
    origin = init.add_mutually_exclusive_group()
    origin.add_argument("--example", choices=EXAMPLES, help="the default is company")
    origin.add_argument("--from", dest="table", help="a CSV, TSV, xlsx, xls or ods file")
    _table_options(init)

    check = command("check", "list every problem in the config and the inputs")
    check.add_argument("--refit", action="store_true", help="allow a change to an approved scheme")

    run = command("run", "make the letters, the results and the report")
    run.add_argument("--cores", type=_positive, metavar="N", help="the default is all")
    run.add_argument("--no-letters", action="store_true", help="make all but the letters")
    run.add_argument("--refit", action="store_true", help=refit)
    run.add_argument("--slurm", action="store_true", help="run the jobs on a SLURM cluster")
    run.add_argument("extra", nargs="*", metavar="-- SNAKEMAKE ARGS")

    mine = command("mine", "find the core, reducts, rules and ID3 tree of any nominal table")
    mine.add_argument("table", metavar="TABLE")
    mine.add_argument("--decision", required=True, metavar="COL")
    mine.add_argument("--json", action="store_true", help="print everything, as JSON")
    _table_options(mine)

    preview = command("preview", "print one letter as self-contained HTML")
    preview.add_argument("id", metavar="ID")

    explain = command("explain", "trace one person from source cell to grade")
    explain.add_argument("id", metavar="ID")
    explain.add_argument("--pdf", nargs="?", const="", metavar="FILE", help="write it as a PDF too")
    explain.add_argument("--release", type=_positive, metavar="N", help="as it was in this release")
    explain.add_argument("--period", help="an earlier period in the archive")

    approve = command("approve", "seal the outputs as the period's next release")
    approve.add_argument("--by", required=True, metavar="NAME")

    command("diff", "show whose values, grades and letters differ from the last release")

    verify = command("verify", "check that the releases are as they were signed")
    verify.add_argument("folder", nargs="?", metavar="FOLDER", help="an archive, period or release")
    verify.add_argument("--reproduce", action="store_true", help="recompute the last release too")
    verify.add_argument(
        "--key", action="append", default=[], metavar="FILE", help="trust only these public keys"
    )
    verify.add_argument("--expect", metavar="HASH", help="a hash that approve printed")

    send = command("send", "mail the last release's letters, each once")
    send.add_argument(
        "--dry-run", action="store_true", help="list the recipients, and send nothing"
    )
    send.add_argument("--retry-refused", action="store_true", help="try refused addresses again")
    for flag, meaning in (
        ("--resend", "send these people's letters again"),
        ("--received", "record that these letters of unknown fate did arrive"),
    ):
        send.add_argument(flag, nargs="+", default=[], metavar="ID", help=meaning)
    return top
