"""Interleaved timing, so that a machine's drift falls on every contestant alike."""

import time
from collections.abc import Callable, Iterable
from statistics import median


def interleaved(contestants: dict[str, Callable[[], object]], rounds: int = 5) -> dict[str, float]:
    """Each one's median CPU seconds, after a round to warm up."""
    times: dict[str, list[float]] = {name: [] for name in contestants}
    for _ in range(rounds + 1):
        for name, work in contestants.items():
            start = time.process_time()
            work()
            times[name].append(time.process_time() - start)
    return {name: median(each[1:]) for name, each in times.items()}


def heading(*cells: str) -> None:
    print()
    row(cells)
    row("---" for _ in cells)


def row(cells: Iterable[object]) -> None:
    shown = (f"{float(f'{cell:.3g}'):g}" if isinstance(cell, float) else cell for cell in cells)
    print("|", " | ".join(map(str, shown)), "|", flush=True)
