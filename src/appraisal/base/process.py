"""How the process is set up, whether our command started it or Snakemake did."""

import atexit
import gc
import os

from appraisal.base import access


def set_up() -> None:
    access.restrict()
    # The arrays are small, and idle threads would only slow the jobs that run side by side.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # or Python spends half a second on tidying the libraries' objects
