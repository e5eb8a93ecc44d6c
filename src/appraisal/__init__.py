"""From HR's spreadsheets to an explained letter for each employee."""

from appraisal.base.version import __version__ as __version__
lazy from appraisal.mining.frames import id3, reducts

__all__ = ["id3", "reducts"]
