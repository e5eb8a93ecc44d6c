"""The commands and their options."""

import argparse

from appraisal.base.version import __version__

EXAMPLES = ("company", "sales-team", "hr-evaluation", "scorecard", "goals")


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

    def command(name: str, purpose: str, in_a_period: bool = True) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=purpose.capitalize() + ".")
        if in_a_period:
            added.add_argument("--period", metavar="NAME", help="go back to an earlier period")
        return added

    refit = "fit the model again, though the period is approved"

    init = command("init", "start a project, from an example or from your own table", False)
    init.add_argument("folder", metavar="DIR")
    origin = init.add_mutually_exclusive_group()
    origin.add_argument("--example", choices=EXAMPLES, help="the default is company")
    origin.add_argument(
        "--from", dest="tables", action="extend", nargs="+", default=[], metavar="TABLE",
        help="CSV files or workbooks, or a folder of them",
    )  # fmt: skip
    init.add_argument("--language", choices=("en", "zh"), help="of its questions")
    _table_options(init)

    status = command("status", "say where each period stands, and what to do next")
    status.add_argument(
        "--sheet", nargs="?", const="", metavar="FILE", help="write each team's progress as xlsx"
    )

    following = command("next", "start the next period, once this one is approved", False)
    following.add_argument("name", metavar="PERIOD")
    following.add_argument(
        "--from", dest="tables", action="append", default=[], metavar="TABLE",
        help="its table, or a folder of them; repeat it for several",
    )  # fmt: skip

    check = command("check", "list every problem in the config and the inputs")
    check.add_argument("--refit", action="store_true", help="allow a change to an approved scheme")

    run = command("run", "make the letters, the results and the report")
    run.add_argument("--cores", type=_positive, metavar="N", help="the default is all")
    run.add_argument("--no-letters", action="store_true", help="make all but the letters")
    run.add_argument("--refit", action="store_true", help=refit)
    run.add_argument(
        "--reissue", action="store_true", help="make approved letters again, as new versions"
    )
    run.add_argument("--slurm", action="store_true", help="run the jobs on a SLURM cluster")
    run.add_argument("extra", nargs="*", metavar="-- SNAKEMAKE ARGS")

    mine = command("mine", "find the core, reducts, rules and ID3 tree of any nominal table", False)
    mine.add_argument("table", metavar="TABLE")
    mine.add_argument("--decision", required=True, metavar="COL")
    mine.add_argument(
        "--ignore", action="extend", nargs="+", default=[], metavar="COL", help="such as an id"
    )
    mine.add_argument("--json", action="store_true", help="print everything, as JSON")
    _table_options(mine)

    preview = command("preview", "show one letter, as self-contained HTML or as its PDF")
    preview.add_argument("id", metavar="ID")
    preview.add_argument("--pdf", nargs="?", const="", metavar="FILE", help="write its PDF instead")

    wording = command("wording", "list the letters' sentences, to reword or to translate", False)
    wording.add_argument("language", nargs="?", metavar="LANGUAGE", help="by default the project's")
    wording.add_argument("--catalogue", action="store_true", help="as a .po file to translate")

    manual = command("manual", "list the manual's pages, or show one", False)
    wanted = manual.add_mutually_exclusive_group()
    wanted.add_argument("page", nargs="?", metavar="PAGE", help="such as tutorial or config")
    wanted.add_argument("--workbooks", action="store_true", help="copy the tutorial's here")

    explain = command("explain", "trace one person from source cell to grade")
    explain.add_argument("id", metavar="ID")
    explain.add_argument("--pdf", nargs="?", const="", metavar="FILE", help="write it as a PDF too")
    explain.add_argument("--release", type=_positive, metavar="N", help="as it was in this release")

    approve = command("approve", "seal the outputs as the period's next release")
    approve.add_argument("--by", required=True, metavar="NAME")

    command("diff", "show whose values, grades and letters differ from the last release")

    verify = command("verify", "check that the releases are as they were signed")
    verify.add_argument("folder", nargs="?", metavar="FOLDER", help="an archive, period or release")
    verify.add_argument("--reproduce", action="store_true", help="recompute the last release too")
    verify.add_argument(
        "--archived-software", action="store_true", help="do that with the software that made it"
    )
    verify.add_argument(
        "--key", action="append", default=[], metavar="FILE", help="trust only these public keys"
    )
    verify.add_argument("--expect", metavar="HASH", help="a hash that approve printed")

    trust = command("trust", "trust a colleague's key, or releases whose key is lost", False)
    trust.add_argument("what", nargs="*", metavar="KEY|HASH", help="none lists what is untrusted")

    _send_options(command("send", "mail the last release's letters or packs, each once"))
    _answer_options(command("acknowledge", "record who confirmed, declined to sign or appealed"))

    appeal = command("appeal", "list the appeals, or decide one")
    appeal.add_argument("id", nargs="?", metavar="ID")
    outcome = appeal.add_mutually_exclusive_group()
    outcome.add_argument("--uphold", metavar="GRADE", help="with the grade that they now get")
    outcome.add_argument("--reject", action="store_true")
    appeal.add_argument("--by", default="", metavar="NAME", help="who decided")
    appeal.add_argument("--why", default="", metavar="TEXT", help="no letter or pack gives this")
    return top


def _answer_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("ids", nargs="*", metavar="ID")
    command.add_argument(
        "--as", dest="answer", choices=("confirmed", "declined", "appealed"),
        help="for ids, the default is confirmed",
    )  # fmt: skip
    command.add_argument("--on", metavar="DATE", help="the default is now")
    command.add_argument("--note", default="", metavar="TEXT", help="for HR alone")
    command.add_argument("--version", type=_positive, metavar="N", help="of the letter")
    command.add_argument("--from", dest="table", metavar="TABLE", help="such as a form's export")
    command.add_argument("--column", metavar="COL", help="the one that has the answers")
    command.add_argument(
        "--means", action="append", default=[], metavar="TEXT=ANSWER", help="what a cell stands for"
    )
    _table_options(command)


def _send_options(send: argparse.ArgumentParser) -> None:
    what = send.add_mutually_exclusive_group()
    what.add_argument(
        "--to",
        choices=("staff", "managers"),
        default="staff",
        help="managers get their team's pack",
    )
    what.add_argument("--remind", action="store_true", help="write once to those yet to answer")
    what.add_argument(
        "--paper", metavar="FOLDER", help="write files to print, for those with no address"
    )
    for flag, name, meaning in (
        ("team", "MANAGER", "only these managers' direct reports, by id or name"),
        ("department", "NAME", "only these departments"),
    ):
        send.add_argument(
            f"--{flag}",
            dest=f"{flag}s",
            action="extend",
            nargs="+",
            default=[],
            metavar=name,
            help=meaning,
        )
    send.add_argument("--trial", metavar="ADDRESS", help="send a few fictional letters there")
    send.add_argument("--drafts", metavar="FOLDER", help="write .eml files, and use no server")
    send.add_argument(
        "--dry-run", action="store_true", help="list the recipients, and send nothing"
    )
    send.add_argument("--retry-refused", action="store_true", help="try refused addresses again")
    for flag, meaning in (
        ("--resend", "send these people's letters again"),
        ("--received", "record that these letters of unknown fate did arrive"),
    ):
        send.add_argument(flag, nargs="+", default=[], metavar="ID", help=meaning)
    answer = send.add_mutually_exclusive_group()
    for flag, arrived, meaning in (
        ("--arrived", True, "people got the letters that an earlier server took"),
        ("--not-arrived", False, "they did not, so send those again"),
    ):
        answer.add_argument(flag, dest="arrived", action="store_const", const=arrived, help=meaning)
    send.add_argument(
        "--take-as", choices=("sent", "unsent"), help="what became of letters whose record is lost"
    )
