"""CPU of whole runs on one core: for each further employee, and for managers' packs.

python benchmarks/runs.py

PlutoPrint takes turns with the runs, and only draws the same letters.
"""

import os
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from commands import Clock
from companies import company, with_teams
from letters import Peers, letters_of
from timing import heading, row

FEW, MANY, ROUNDS = 1_000, 11_000, 3


def cpu(folder: Path, *options: str) -> float:
    (clock := Clock(folder)).afresh("run", "--cores", 1, *options)
    return clock.cpu


def main(scratch: Path) -> None:
    os.environ["XDG_CONFIG_HOME"] = str(scratch / "keys")
    few, many = (company(scratch / str(staff), staff) for staff in (FEW, MANY))
    teams = with_teams(Path(shutil.copytree(many, scratch / "teams")))
    markup, people = letters_of(few)
    peers, rounds = Peers(markup, people[0], few), []
    peers.pluto(people[-1])

    def drawn() -> float:
        start = time.process_time()
        count = len(list(map(peers.pluto, people[:300])))
        return (time.process_time() - start) / count

    for _ in range(ROUNDS):
        before, small, whole, after = drawn(), cpu(few), cpu(many), drawn()
        letters, packs = whole - cpu(many, "--no-letters"), cpu(teams) - whole
        further, pluto = (whole - small) / (MANY - FEW), (before + after) / 2
        rounds.append((1000 * further, 1000 * pluto, pluto / further, packs / letters))
    heading("CPU ms, each further employee", "PlutoPrint", "PlutoPrint ÷ ours", "Packs ÷ letters")
    row(map(median, zip(*rounds, strict=True)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
