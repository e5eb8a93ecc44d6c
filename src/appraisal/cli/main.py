"""Runs a command, and turns how it ended into a message and an exit code."""

import os
import sys
from importlib import import_module

from appraisal.base import process
from appraisal.base.errors import Failure, as_failure
from appraisal.cli.arguments import parser


def main(argv: list[str] | None = None) -> int:
    arguments = vars(parser().parse_args(argv))
    name = arguments.pop("command")
    process.set_up()
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        # Each command's code is imported only when it is run.
        import_module(f"appraisal.cli.commands.{name}").main(**arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (Failure, OSError, MemoryError) as error:
        failure = as_failure(error)
        print(failure, file=sys.stderr)
        return failure.exit_code
    except KeyboardInterrupt:
        print("Interrupted. Run the same command to go on.", file=sys.stderr)
        return 130
    return 0
