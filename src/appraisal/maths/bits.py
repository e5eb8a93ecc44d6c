"""Sets as rows of 64-bit words, so that one array operation intersects many of them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from appraisal.maths.table import Flags, Ints

Bits = NDArray[np.uint64]


def pack(flags: NDArray[Any]) -> Bits:
    """Turn the last axis from one flag for each member into words."""
    packed = np.packbits(flags, axis=-1, bitorder="little")
    words = np.zeros((*packed.shape[:-1], max(1, -(-packed.shape[-1] // 8)) * 8), np.uint8)
    words[..., : packed.shape[-1]] = packed
    return words.view(np.uint64)


def unpack(sets: Bits, members: int) -> Flags:
    """The inverse of `pack`."""
    octets = np.ascontiguousarray(sets).view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=members, bitorder="little").view(np.bool_)


def count(sets: Bits) -> Ints:
    """The size of each set."""
    sizes: Ints = np.bitwise_count(sets).sum(axis=-1, dtype=np.int64)
    return sizes
