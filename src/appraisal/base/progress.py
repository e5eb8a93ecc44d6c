"""How long work lets its caller show how far it is."""

from collections.abc import Iterable
from typing import Protocol


class Progress(Protocol):
    def __call__[T](self, items: Iterable[T], total: int, /) -> Iterable[T]:
        """The same items, counted as they are taken."""
