"""From HR's spreadsheets to an explained letter for each employee."""

from typing import TYPE_CHECKING, Any

from appraisal.base.version import __version__ as __version__

if TYPE_CHECKING:
    from appraisal.mining.frames import id3, reducts

__all__ = ["id3", "reducts"]


def __getattr__(name: str) -> Any:
    """pandas is imported on first use, so that commands and jobs that do not need it start fast."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from appraisal.mining import frames

    return getattr(frames, name)
