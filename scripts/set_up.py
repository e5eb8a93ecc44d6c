"""Installs the system libraries and fonts that letters need, where any is missing."""

import subprocess

from appraisal import system

if missing := system.missing():
    print(f"Installing {', '.join(missing)} with the system's package manager.", flush=True)
    for command in system.install_commands(missing):
        print(" ".join(command), flush=True)
        subprocess.run(command, check=True)
