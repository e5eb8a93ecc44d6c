"""Writes messages as files, which a mail program opens ready to send."""

from collections.abc import Callable
from itertools import count
from pathlib import Path

from appraisal.base.errors import as_failure
from appraisal.base.storage import write
from appraisal.mail.carrier import Message, Reply


def unused_path(folder: Path, stem: str, suffix: str, taken: set[str]) -> Path:
    """Numbered, if a file has that name or once had."""
    names = (f"{stem}{f' ({n})' * (n > 1)}{suffix}" for n in count(1))
    paths = ((folder / name).absolute() for name in names)
    return next(each for each in paths if not each.exists() and str(each) not in taken)


class Drafts:
    name = ""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.taken: set[str] = set()  # the paths of earlier drafts, though they may be deleted

    def deliver(self, message: Message, handing_over: Callable[[], None]) -> Reply:
        path = unused_path(self.folder, message.title, ".eml", self.taken)
        handing_over()
        try:
            write(path, b"X-Unsent: 1\r\n" + message.data)
        except OSError as error:
            return Reply("stop", str(as_failure(error)))
        return Reply("drafted", str(path))

    def close(self) -> None:
        """No file is left open."""
