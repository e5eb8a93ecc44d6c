"""Letters' file names, safe and distinct on every common file system."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from appraisal.base.storage import digest

_SAFE = re.compile(r"\w(?:[\w .@+-]*\w)?")
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")


def letter_names(ids: Sequence[str]) -> list[str]:
    """`<id>.pdf`; or, where that is unsafe or would collide, a safe likeness, `~` and a hash."""
    keys = [unicodedata.normalize("NFKC", each).casefold() for each in ids]
    uses = Counter(keys)
    return [
        f"{each}.pdf" if uses[key] == 1 and _is_safe(each) else _likeness(each)
        for each, key in zip(ids, keys, strict=True)
    ]


def _is_safe(name: str) -> bool:
    return (
        bool(_SAFE.fullmatch(name))
        and not _WINDOWS_DEVICE.fullmatch(name)
        and len(name.encode()) <= 150
    )


def _likeness(name: str) -> str:
    return re.sub(r"\W", "_", name[:40]) + f"~{digest(name.encode())[:12]}.pdf"
