"""What was sent to whom. Each entry is on disk before the step that it records can matter."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from appraisal.archive.release import Archive
from appraisal.archive.witness import Seen, Witnesses
from appraisal.base.addresses import mailbox
from appraisal.base.errors import Failure
from appraisal.base.storage import fingerprint
from appraisal.records.edition import Edition
from appraisal.records.packs import Pack

FORMAT = 2
_FORMAT_1 = "id, content, address, state, detail, release, at"

# "sending" is written just before a message is handed over. If nothing follows, its fate is
# unknown. "arrived", "lost" and "again" are the user's word on a letter.
State = Literal[
    "sending", "sent", "drafted", "printed", "arrived", "deferred", "refused", "lost", "again"
]
GONE = ("sent", "drafted", "printed", "arrived")
MAY_HAVE_GONE = (*GONE, "sending", "again")

Kind = Literal["", "team: ", "reminder: "]  # what stands before a parcel's id
LETTER: Kind = ""
PACK: Kind = "team: "
REMINDER: Kind = "reminder: "


class Parcel(NamedTuple):
    """One letter, pack or reminder for one address."""

    id: str
    content: str
    address: str

    @classmethod
    def of(cls, who: str, edition: Edition | Pack, kind: Kind = LETTER) -> Parcel:
        return cls(kind + who, edition.content, (mailbox(edition.email) or "").lower())

    @property
    def kind(self) -> Kind:
        return next(each for each in (PACK, REMINDER, LETTER) if self.id.startswith(each))

    @property
    def who(self) -> str:
        return self.id.removeprefix(self.kind)


class Entry(NamedTuple):
    state: State
    detail: str  # the server's reply, or the draft's path
    at: str
    server: str | None  # its host and port; "" for none; None while the ledger is in format 1


class Ledger:
    """Rows are only ever added, and a parcel's last row is its state."""

    def __init__(self, database: sqlite3.Connection, archive: Archive, period: str) -> None:
        self.database, self.path = database, ledger_path(archive, period)
        self.releases = [release.hash for release in archive.releases(period)]
        self.witnesses, self.has_written = Witnesses(archive, period), False
        (self.format,) = database.execute("PRAGMA user_version").fetchone()
        if self.format > FORMAT:
            raise Failure(f"{self.path} is in format {self.format}. Upgrade appraisal to open it.")
        self.present = ""  # the server that rows of format 1 count as having used
        server = "server" if self.format == FORMAT else "NULL"
        query = f"SELECT {_FORMAT_1}, {server} FROM log ORDER BY rowid"
        self.rows = database.execute(query).fetchall() if self.format else []
        self.entries = {Parcel(*row[:3]): Entry(*row[3:5], *row[6:]) for row in self.rows}

    def _upgrade(self) -> None:
        """Only when there is a row to add. Those of format 1 are given the present server."""
        if self.format < FORMAT:
            with self.database:
                self.database.execute("BEGIN")
                self.database.execute(f"CREATE TABLE IF NOT EXISTS log ({_FORMAT_1})")
                self.database.execute("ALTER TABLE log ADD COLUMN server")
                self.database.execute("UPDATE log SET server = ?", [self.present])
                self.database.execute(f"PRAGMA user_version = {FORMAT}")
            self.format = FORMAT

    def record(self, parcel: Parcel, state: State, detail: str, server: str) -> None:
        self._upgrade()
        now = datetime.now(UTC).isoformat(timespec="seconds")
        row = (*parcel, state, detail, self.releases[-1], now, server)
        self.database.execute("INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        self.rows.append(row)
        self.entries[parcel] = Entry(state, detail, now, server)
        if not (self.has_written or self.database.in_transaction):
            self.bear_witness()  # at once, in case this command is killed

    def bear_witness(self) -> None:
        """A witness that lags does no harm, so a full disk does not stop a letter half-way."""
        self.has_written = True
        with suppress(OSError):
            self.witnesses.tell(self.seen())
            self.witnesses.tell_of_mailing(self.present, (
                parcel.address
                for parcel, entry in self.entries.items()
                if entry.server and entry.server == self.present and entry.state in MAY_HAVE_GONE
            ))  # fmt: skip

    def record_all(self, parcels: list[Parcel], state: State, detail: str) -> None:
        """The user's word on several letters, which is taken whole or not at all."""
        if not parcels:
            return
        self._upgrade()
        with self.database:
            self.database.execute("BEGIN")
            for parcel in parcels:
                self.record(parcel, state, detail, "")

    def seen(self, rows: int | None = None) -> Seen:
        """Its state now, or when it had so many rows."""
        rows = len(self.rows) if rows is None else rows
        last = fingerprint(self.rows[rows - 1][:7]) if 0 < rows <= len(self.rows) else ""
        used = self.rows[-1][5] if self.rows else None
        mailed = self.releases.index(used) + 1 if used in self.releases else 0
        return Seen(self.releases, rows, last, mailed)

    def require_releases(self) -> None:
        """Without a release that was mailed, nobody knows which letter an employee last got."""
        if gone := {row[5] for row in self.rows} - set(self.releases):
            raise Failure(
                f"Letters were sent from a release that is gone from {self.path.parent}, with "
                f"the hash {min(gone)}. Restore it from a backup."
            )

    def behind(self) -> str:
        """Why this folder is not the latest state of the period, if it is not."""
        for seen in self.witnesses.accounts():
            if self.seen(seen.rows).last != seen.last:
                return (
                    f"Letters have gone that {self.path} does not list. It was deleted, emptied or "
                    "restored, or this folder is an older copy of the project."
                )
            if not set(seen.releases) <= set(self.releases):
                return (
                    f"A release was approved that is not in {self.path.parent}. It was deleted, or "
                    "this folder is an older copy of the project."
                )
        return ""


def ledger_path(archive: Archive, period: str) -> Path:
    return archive.folder / period / "sent.sqlite"


@contextmanager
def open_ledger(archive: Archive, period: str, writing: bool = False) -> Iterator[Ledger]:
    path = ledger_path(archive, period)
    if writing and not path.exists():
        path.touch()  # SQLite would make it for its owner alone to write
    try:
        place = path if path.exists() else ":memory:"
        with closing(sqlite3.connect(place, timeout=1, isolation_level=None)) as database:
            # Holding the file lets the write-ahead log work on network disks too.
            database.execute("PRAGMA locking_mode = EXCLUSIVE")
            if writing:
                database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
            yield Ledger(database, archive, period)
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise Failure(f"Letters of {period} are being sent. Wait for that to end.") from None
        raise Failure(
            f"{path}: {error}. Nothing more was sent. If the disk is full, free some space and run "
            "the command again. If the file is damaged, restore it from a backup."
        ) from None
