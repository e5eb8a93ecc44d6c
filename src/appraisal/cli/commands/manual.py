import pydoc
from pathlib import Path

from appraisal.base.errors import InputError, did_you_mean, quoted
from appraisal.base.software import BUNDLE
from appraisal.base.storage import write

_DOCS = BUNDLE / "docs"


def main(page: str | None, workbooks: bool) -> None:
    pages = {path.stem: path.read_text("utf-8") for path in sorted(_DOCS.glob("*.md"))}
    if workbooks:
        _copy(sorted((_DOCS / "tutorial").glob("*.xlsx")))
    elif page is None:
        titles = (f"{name:14}{text.splitlines()[0].lstrip('# ')}" for name, text in pages.items())
        print(*titles, f"\nRead one with `appraisal manual PAGE`. They are in {_DOCS}.", sep="\n")
    elif (name := Path(page).stem.lower()) in pages:
        pydoc.pager(pages[name])
    else:
        hint = did_you_mean(name, pages) or " `appraisal manual` lists them."
        raise InputError(f"The manual has no page {quoted(page)}.{hint}")


def _copy(paths: list[Path]) -> None:
    if taken := next((path.name for path in paths if Path(path.name).exists()), None):
        raise InputError(f"{taken} exists, and is never overwritten. Go to an empty folder.")
    for path in paths:
        write(Path(path.name), path.read_bytes())
        print(f"Wrote {path.name}.")
