"""How long summary.html takes in Chromium, in seconds.

python benchmarks/report.py [STAFF ...]
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from companies import company
from playwright.sync_api import Page, sync_playwright
from timing import heading, row


def steps(page: Page, path: Path) -> dict[str, Callable[[], object]]:
    def card() -> None:
        page.locator("#people-table tbody th button").first.click()
        page.fill("#card textarea", "Agreed")
        page.fill("#card input", "Panel")

    return {
        "Open": lambda: page.goto(path.as_uri()),
        "First search": lambda: page.fill("[type=search]", "gar"),
        "Next search": lambda: page.fill("[type=search]", "garcia"),
        "Open a card, and fill it in": card,
        "Decide": lambda: page.locator("#card .primary").click(),
    }


if __name__ == "__main__":
    for n, staff in enumerate(list(map(int, sys.argv[1:])) or [10_000, 100_000]):
        with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
            running = [Path(sys.executable).with_name("appraisal"), "run", "--no-letters"]
            subprocess.run(
                running, cwd=company(Path(scratch), staff), check=True, capture_output=True
            )
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            path, times = Path(scratch, "reports/2026Q4/summary.html"), {}
            for name, step in steps(page, path).items():
                start = time.perf_counter()
                step()
                page.evaluate("new Promise(requestAnimationFrame)")
                times[name] = time.perf_counter() - start
            if not n:
                heading("Staff", "MB", *times)
            row([f"{staff:,}", path.stat().st_size / 1e6, *times.values()])
