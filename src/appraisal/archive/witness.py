"""Notes of how far a period has got, by which a lost ledger or an older copy is noticed.

One is beside the ledger, and the others in the user's own folder. They hold hashes and counts.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from appraisal.archive import keys
from appraisal.archive.release import Archive
from appraisal.base.periods import words
from appraisal.base.storage import digest, fingerprint, load, save

_SAMPLE = 20


@dataclass(frozen=True)
class Seen:
    releases: list[str]
    rows: int = 0  # of the ledger
    last: str = ""  # a hash of the last of them
    mailed: int = 0  # how many of the releases there were then


class Witnesses:
    def __init__(self, archive: Archive, period: str) -> None:
        # The first release is in every later copy of the project, and in no other project.
        self.first = "".join(each.hash[:32] for each in archive.releases(period)[:1])
        self.period, self.own = period, keys.folder() / "seen" / f"{self.first}.json"
        self.beside = archive.folder / period / "delivery.json"

    def accounts(self) -> Iterator[Seen]:
        for path in (self.own, self.beside):
            with suppress(FileNotFoundError, ValueError):
                yield load(path, Seen)

    def tell(self, seen: Seen) -> None:
        if seen.rows or self.beside.exists():
            save(self.beside, seen)
        with keys.privately():
            save(self.own, seen)

    def add_release(self, sha256: str) -> None:
        seen = Seen([])
        with suppress(FileNotFoundError, ValueError):
            seen = load(self.own, Seen)
        with keys.privately():
            save(self.own, replace(seen, releases=[*seen.releases, sha256]))

    # A copy from before the first approval has other releases. It is known by whom it would mail.

    def _mailings(self, server: str) -> Path:
        return keys.folder() / "seen" / fingerprint([words(self.period), server])[:32]

    def tell_of_mailing(self, server: str, addresses: Iterable[str]) -> None:
        if sample := sorted(_hashed(addresses))[:_SAMPLE]:
            with keys.privately():
                save(self._mailings(server) / self.first, sample)

    def twins(self, server: str, addresses: Iterable[str]) -> list[Path]:
        """Notes of other projects that sent this period to these people, through this server."""
        others = [path for path in self._mailings(server).glob("[!.]*") if path.name != self.first]
        ours = _hashed(addresses) if others else set()
        samples = {path: load(path, list[str]) for path in others}
        return [path for path, each in samples.items() if 2 * len(ours & {*each}) > len(each)]


def _hashed(addresses: Iterable[str]) -> set[str]:
    return {digest(address.encode())[:8] for address in addresses}
