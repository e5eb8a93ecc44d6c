"""What was sent to whom. Each entry is on disk before the step that it records can matter."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from appraisal.archive.release import Archive
from appraisal.base.errors import Failure

FORMAT = 1

# "sending" is written just before a message is handed over. If nothing follows, its fate is
# unknown.
State = Literal["sending", "sent", "deferred", "refused"]


class Parcel(NamedTuple):
    """One letter for one address. A letter that is only rendered again is the same letter."""

    id: str
    content: str
    address: str


class Entry(NamedTuple):
    state: State
    detail: str


class Ledger:
    """Rows are only ever added, and a parcel's last row is its state."""

    def __init__(self, database: sqlite3.Connection, release: str) -> None:
        self.database, self.release = database, release
        rows = database.execute(
            "SELECT id, content, address, state, detail FROM log ORDER BY rowid"
        )
        self.entries = {Parcel(*row[:3]): Entry(*row[3:]) for row in rows}

    def record(self, parcel: Parcel, state: State, detail: str = "") -> None:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        row = (*parcel, state, detail, self.release, now)
        self.database.execute("INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        self.entries[parcel] = Entry(state, detail)


@contextmanager
def open_ledger(archive: Archive, period: str, release: str, create: bool) -> Iterator[Ledger]:
    path = archive.folder / period / "sent.sqlite"
    try:
        place = path if create or path.exists() else ":memory:"
        with closing(sqlite3.connect(place, isolation_level=None)) as database:
            # Holding the file lets the write-ahead log work on network disks too.
            database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; "
                "PRAGMA synchronous = FULL"
            )
            (found,) = database.execute("PRAGMA user_version").fetchone()
            if found > FORMAT:
                raise Failure(f"{path} is in format {found}. Upgrade appraisal to open it.")
            if not found:
                database.executescript(
                    "BEGIN; CREATE TABLE log (id, content, address, state, detail, release, at); "
                    f"PRAGMA user_version = {FORMAT}; COMMIT"
                )
            _require_releases(database, archive, period)
            yield Ledger(database, release)
    except sqlite3.Error as error:
        raise Failure(
            f"{path}: {error}. Nothing more was sent. If the disk is full, free some space and run "
            "the command again. If the file is damaged, restore it from a backup."
        ) from None


def _require_releases(database: sqlite3.Connection, archive: Archive, period: str) -> None:
    """Without a release that was mailed, nobody knows which letter an employee last got."""
    used = {release for (release,) in database.execute("SELECT DISTINCT release FROM log")}
    if gone := used - {release.hash for release in archive.releases(period)}:
        raise Failure(
            f"Letters were sent from a release that is gone from {archive.folder / period}, with "
            f"the hash {min(gone)}. Restore it from a backup."
        )
