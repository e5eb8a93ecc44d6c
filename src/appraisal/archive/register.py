"""What people answered to their letters, and how appeals were decided. Lines are only ever added.

The signature covers the file up to a stated size. So a command that is killed before it signs has
recorded nothing, and no line can be changed or cut off without the key.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from appraisal.archive import keys
from appraisal.archive.release import PUBLIC_KEY, Release
from appraisal.archive.verification import signature_faults
from appraisal.base.errors import Failure
from appraisal.base.storage import adapter, as_json, digest, load, save

Event = Literal["confirmed", "declined", "appealed", "upheld", "rejected"]
REGISTER = "register.jsonl"


@dataclass(frozen=True)
class Entry:
    id: str
    event: Event
    version: int
    letter: str  # the SHA-256 of the one that they got
    when: str  # as it was stated, in ISO 8601; or "", if it was not
    recorded: str
    note: str = ""  # for HR alone
    by: str = ""  # who decided the appeal
    grade: str = ""  # and the grade that it changed the letter's to

    @property
    def day(self) -> str:
        return (self.when or self.recorded)[:10]


@dataclass(frozen=True)
class _Seal:
    size: int
    proof: str  # a signature; or, in the user's own note, a hash


class Register:
    def __init__(self, chain: Sequence[Release]) -> None:
        """`chain` holds a period's releases, of which there is at least one."""
        self.chain, self.path = chain, chain[0].folder.parent / REGISTER
        self.signature = self.path.with_name(f"{REGISTER}.sig")

    @property
    def _seen(self) -> Path:
        return keys.folder() / "seen" / f"{self.chain[0].hash[:32]}.register"

    @cached_property
    def _stored(self) -> bytes:
        return self.path.read_bytes() if self.path.is_file() else b""

    @cached_property
    def _seal(self) -> _Seal | None:
        return _seal_in(self.signature)

    @property
    def _signed(self) -> bytes:
        return self._stored[: self._seal.size if self._seal else 0]

    def _message(self, data: bytes) -> bytes:
        return f"appraisal register of {self.chain[0].hash}: {digest(data)}".encode()

    def faults(self, trusted: keys.Trust) -> Iterator[str]:
        restore = f"Restore it, with {self.signature.name}, from a backup."
        if self._seal and not self._is_vouched_for(self._seal, trusted):
            yield (
                f"{self.path} was edited or removed, or is not signed by a trusted key. {restore} "
                "If a colleague keeps it, give their public key to `appraisal trust`."
            )
        elif not self._seal and (self._stored or self.signature.exists()):
            yield f"{self.path} has lost its signature. {restore}"
        elif (seen := _seal_in(self._seen)) and digest(self._signed[: seen.size]) != seen.proof:
            yield (
                f"{self.path} lacks lines that you recorded. It was deleted, or this is an older "
                f"copy. {restore} With none, delete {self._seen}, and record them again."
            )

    def _is_vouched_for(self, seal: _Seal, trusted: keys.Trust) -> bool:
        """A key that was lost still counts, through a trusted release that holds it."""
        signed = self._message(self._signed), bytes.fromhex(seal.proof)
        approved = (each for each in self.chain if not any(signature_faults(each, trusted)))
        held = (each.read(PUBLIC_KEY) for each in approved if each.approval.format > 1)
        return trusted.covers(*signed) or any(keys.only(pem).covers(*signed) for pem in held)

    @property
    def size(self) -> int:
        return self._signed.count(b"\n")

    @property
    def has_unsigned_lines(self) -> bool:
        return len(self._stored) > len(self._signed)

    def entries(self, event: Event | None = None) -> list[Entry]:
        """Oldest first. Raises what is wrong with the file."""
        if (self._stored or self._seal or self._seen.exists()) and (
            problems := list(self.faults(keys.trusted()))
        ):
            raise Failure(*problems)
        wanted = as_json({"event": event})[1:-1] if event else b""
        lines = (line for line in self._signed.split(b"\n") if line and wanted in line)
        return list(map(adapter(Entry).validate_json, lines))

    def add(self, entries: Sequence[Entry]) -> None:
        """Once `entries` has found it sound."""
        if not self._seal:
            self._sign(b"")
        data = self._signed + b"".join(as_json(each) + b"\n" for each in entries)
        with self.path.open("ab") as file:
            file.truncate(len(self._signed))
            file.write(data[len(self._signed) :])
            file.flush()
            os.fsync(file.fileno())
        self._sign(data)
        with keys.privately(), suppress(OSError):
            save(self._seen, _Seal(len(data), digest(data)))

    def _sign(self, data: bytes) -> None:
        self._seal = _Seal(len(data), keys.signing_key().sign(self._message(data)).hex())
        self._stored = data
        save(self.signature, self._seal)


def _seal_in(path: Path) -> _Seal | None:
    with suppress(FileNotFoundError, ValueError):
        seal = load(path, _Seal)
        return seal if bytes.fromhex(seal.proof) else None
    return None
