"""Installs the system libraries and fonts that are missing. With --tests, Poppler as well."""

import shutil
import subprocess
import sys

from appraisal.base import system

missing = {name: system.PACKAGES[name] for name in system.missing()}
if "--tests" in sys.argv and not shutil.which("pdftoppm"):
    missing["Poppler"] = ("poppler-utils", "poppler-utils", "poppler")
if missing:
    print(f"Installing {', '.join(missing)} with the system's package manager.", flush=True)
    for command in system.install_commands(list(missing.values())):
        print(" ".join(command), flush=True)
        subprocess.run(command, check=True)
