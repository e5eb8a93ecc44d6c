"""What commands share: the project in the current folder, notes, and progress bars."""

import os
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

lazy from tqdm import tqdm

from appraisal.base.progress import Progress
from appraisal.base.project import Project
lazy from appraisal.pipeline.status import statuses

HERE = Project(Path())


def note(text: str) -> None:
    print(f"Note: {text}", file=sys.stderr)


def bar(what: str) -> Progress:
    def counting[T](items: Iterable[T], total: int, /) -> Iterable[T]:
        return tqdm(items, what, total, leave=False, disable=None)

    return counting


@contextmanager
def following(project: Project) -> Iterator[None]:
    """In a terminal, shows the workflow's step and then its letters."""
    if not sys.stderr.isatty():
        yield
        return

    finished = threading.Event()

    def follow() -> None:
        waiting = "{desc}… {elapsed}"
        with tqdm(
            desc="starting", unit=" letters", file=terminal, leave=False, bar_format=waiting
        ) as shown:
            while not finished.wait(0.1):
                told = statuses(project)
                if shards := [each for each in told if each.total]:
                    shown.total, shown.bar_format = shards[0].total, None
                    shown.update(sum(each.done for each in shards) - shown.n)
                shown.set_description_str(told[-1].step if told else "starting")

    with open(os.dup(2), "w") as terminal:  # standard error is about to go to the log
        follower = threading.Thread(target=follow, daemon=True)
        follower.start()
        try:
            yield
        finally:
            finished.set()
            follower.join()


def asked(question: str) -> bool | None:
    """Yes or no; or None, where there is nobody to ask."""
    while sys.stdin.isatty() and sys.stdout.isatty():
        try:
            answer = input(f"{question} [yes/no] ").strip().lower()
        except EOFError:
            break
        if answer in ("y", "yes", "n", "no"):
            return answer.startswith("y")
    return None
