"""Files that are either whole or absent."""

import hashlib
import os
import re
import stat
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import IO, Any, cast

from pydantic import TypeAdapter
from pydantic_core import to_json

_LITTER = re.compile(
    r"(?i)\.DS_Store|\._.+|\.directory|Thumbs\.db|desktop\.ini|~\$.+|\.~lock\..+#|.+:Zone\.Identifier"
)


def is_litter(path: str) -> bool:
    """Whether a file manager or an office program leaves such a file in a folder that it shows."""
    return bool(_LITTER.fullmatch(path.rpartition("/")[2]))


@contextmanager
def replacing(path: Path, durable: bool = True) -> Iterator[IO[bytes]]:
    """A file that appears at `path` only once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with partial.open("wb") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write(path: Path, data: bytes, durable: bool = True) -> None:
    with replacing(path, durable) as file:
        file.write(data)


def as_json(value: Any, indent: int | None = None) -> bytes:
    return to_json(value, indent=indent, inf_nan_mode="null")


def save(path: Path, value: Any) -> None:
    write(path, as_json(value))


@cache
def adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def load[T](path: Path, kind: type[T]) -> T:
    return parse(path.read_bytes(), kind)


def parse[T](data: bytes, kind: type[T]) -> T:
    loaded: T = adapter(cast(Any, kind)).validate_json(data)
    return loaded


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def fingerprint(value: Any) -> str:
    return digest(as_json(value))


def file_digests(paths: Sequence[str]) -> list[str | None]:
    """On every core, with None for what is not a plain file."""

    def plain_digest(path: str) -> str | None:
        try:
            return file_digest(path) if stat.S_ISREG(os.lstat(path).st_mode) else None
        except FileNotFoundError, NotADirectoryError:
            return None

    def some(part: Sequence[str]) -> list[str | None]:
        return list(map(plain_digest, part))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        parts = pool.map(some, (paths[i : i + 500] for i in range(0, len(paths), 500)))
        return [each for part in parts for each in part]


def file_digest(path: Path | str) -> str:
    with open(path, "rb", buffering=0) as file:
        return digest(file.read())
