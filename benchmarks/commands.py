"""Wall-clock time of whole commands, on fictional companies. 100,000 staff need 12 GB of disk.

python benchmarks/commands.py [STAFF ...]
"""

import csv
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from companies import ROOT, company
from timing import heading, row

BIN = Path(sys.executable).parent
PLAIN_LOOP = """
from pathlib import Path
from letters import Peers, letters_of
import time
markup, people = letters_of(Path())
peers, start = Peers(markup, people[0], Path()), time.perf_counter()
for person in people:
    Path("plain.pdf").write_bytes(peers.plain(person))
print(time.perf_counter() - start)
"""


class Clock:
    def __init__(self, folder: Path) -> None:
        self.folder, self.peak, self.said, self.cpu = folder, 0, "", 0.0

    def __call__(self, *command: object, program: str = "appraisal", rounds: int = 1) -> float:
        times = []
        for _ in range(rounds):
            with tempfile.TemporaryFile("w+") as said:
                start = time.perf_counter()
                process = subprocess.Popen(
                    [BIN / program, *map(str, command)], cwd=self.folder, stdout=said, stderr=said
                )
                _, status, usage = os.wait4(process.pid, 0)
                times.append(time.perf_counter() - start)
                self.cpu = usage.ru_utime + usage.ru_stime
                said.seek(0)
                self.said, self.peak = said.read(), max(self.peak, usage.ru_maxrss >> 10)
            assert not status, self.said
        return median(times)

    def afresh(self, *command: object, program: str = "appraisal") -> float:
        for made in (".appraisal", ".snakemake", "reports"):
            shutil.rmtree(self.folder / made, ignore_errors=True)
        os.sync()
        return self(*command, program=program)


def quarter(folder: Path, staff: int, port: int) -> dict[str, object]:
    # The companies share their people, and one account would refuse to mail them twice.
    os.environ["XDG_CONFIG_HOME"] = f"{folder}-keys"
    clock = Clock(company(folder, staff))
    config, table = folder / "config.yaml", folder / "data" / "company" / "2026Q4.csv"
    config.write_text(config.read_text().replace("1025", str(port)))
    times: dict[str, object] = {
        "init --from": clock("init", "new", "--from", table),
        "check": clock("check", rounds=3),
        "run --no-letters": clock.afresh("run", "--no-letters"),
        "run --cores 1": clock.afresh("run", "--cores", 1),
        "run --cores 2": clock.afresh("run", "--cores", 2),
        "run, nothing to do": clock("run", rounds=3),
        "snakemake, nothing to do": clock(
            "-s", ROOT / "Snakefile", "-c2", program="snakemake", rounds=3
        ),
        "preview --pdf": clock("preview", "E0007", "--pdf"),
        "explain": clock("explain", "E0007", rounds=3),
        "approve": clock("approve", "--by", "Benchmark"),
        "verify": clock("verify"),
        "send --dry-run": clock("send", "--dry-run"),
        "status": clock("status"),
    }
    with table.open(encoding="utf-8", newline="") as file:
        times["send --team"] = clock("send", "--team", next(csv.DictReader(file))["Manager"])
    if staff <= 10_000:  # these two take the same for each further letter
        times["verify --reproduce"] = clock("verify", "--reproduce")
        times["send"] = clock("send")
    times["acknowledge"] = clock("acknowledge", "E0007", "--as", "appealed")
    times["appeal"] = clock("appeal", "E0007", "--reject", "--by", "Benchmark", "--why", "None")
    times["status --sheet"] = clock("status", "--sheet")
    table.write_bytes(table.read_bytes().replace(b"E0007,", b"E0007,Dr ", 1))
    times["diff, before a run"] = clock("diff")
    times["run, one correction"] = clock("run")
    assert "1 rendered" in clock.said
    times["diff, after a run"] = clock("diff")
    times["approve, one correction"] = clock("approve", "--by", "Benchmark")
    if staff <= 1000:
        environment = os.environ | {"PYTHONPATH": str(ROOT / "benchmarks")}
        loop = subprocess.check_output(
            [sys.executable, "-c", PLAIN_LOOP], cwd=folder, env=environment
        )
        times["A plain WeasyPrint loop"] = float(loop)
    times["next"] = clock("next", "2027Q1", "--from", shutil.copy(table, folder / "2027Q1.csv"))
    times["Largest process, MB"] = clock.peak
    return times


def main(scratch: Path, sizes: list[int]) -> None:
    os.environ["XDG_CONFIG_HOME"] = str(scratch / "keys")
    (scratch / "Snakefile").write_text("rule all:\n    input: []\n")
    clock = Clock(scratch)
    heading("Start-up", "Seconds")
    clock("init", "example")
    example, times = Clock(scratch / "example"), []
    for _ in range(5):
        plain = ("-s", ROOT / "Snakefile", "-c2")
        empty = clock("-c2", program="snakemake")
        times.append((empty, example.afresh("run"), example.afresh(*plain, program="snakemake")))
    names = ("snakemake, an empty workflow", "the example", "the example, through snakemake")
    for name, seconds in zip(names, zip(*times, strict=True), strict=True):
        row([name, median(seconds)])
    row(["appraisal --help", clock("--help", rounds=5)])
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    sink = ["-m", "aiosmtpd", "-n", "-l", f"127.0.0.1:{port}", "-c", "aiosmtpd.handlers.Sink"]
    with subprocess.Popen([sys.executable, *sink]) as server:
        try:
            columns = [quarter(scratch / str(staff), staff, port) for staff in sizes]
        finally:
            server.terminate()
    heading("Seconds", *(f"{staff:,} staff" for staff in sizes))
    for name in columns[0]:
        row([name, *(column.get(name, "") for column in columns)])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), list(map(int, sys.argv[1:])) or [300, 100_000])
