"""CPU for 10,000 letters, from assessment to PDF bytes, beside other engines.

python benchmarks/letters.py [STAFF]

We print every letter, with cold caches. The others take turns with us on a sample of the same
letters, warm, which favours them.
"""

import gc
import io
import json
import shutil
import sys
import tempfile
import time
from collections import Counter
from itertools import product
from pathlib import Path

import plutoprint
import typst
import weasyprint
from companies import company, with_brand, with_goals
from timing import heading, row
from weasyprint.text.fonts import FontConfiguration

from appraisal.base.project import Project
from appraisal.letters.issuing import batches
from appraisal.letters.markup import Markup
from appraisal.letters.pdf.printer import Printer
from appraisal.letters.proofs import Proofs
from appraisal.pipeline.outcome import Outcome
from appraisal.pipeline.plan import Plan
from appraisal.records.assessment import Assessment

HEADINGS = (
    "Your grade", "Your results", "Indicator", "Result", "Level", "Against the median", "Weight",
    "Points", "Score out of 100", "What went well", "Where there is room", "Next steps",
    "Your manager’s comment", "Questions and appeals", "Your goals", "Goal", "Result", "Target",
    "Weight", "Attained",
)  # fmt: skip
EVERY = {"PlutoPrint": 20, "Typst": 20, "Plain WeasyPrint": 500}  # of ours, to one of theirs
KINDS = {"Default": Path, "Branded": with_brand, "With goals": with_goals}


class Peers:
    def __init__(self, markup: Markup, first: Assessment, folder: Path) -> None:
        self.markup, self.language = markup, (language := first.language)
        self.base, is_branded = (
            f"{folder.absolute().as_uri()}/templates/",
            (folder / "templates").exists(),
        )
        self.compiler = typst.Compiler(shutil.copy(Path(__file__).with_name("letter.typ"), folder))
        self.style = f"<style>{markup.css(markup.style(first))}</style></head>"
        shared = markup.shared(language, markup.config.letter.dates, first.entity)
        self.words = {key: value for key, value in shared.items() if isinstance(value, str)} | {
            "headings": list(map(shared["_"], HEADINGS)),
            "language": language[:2],
            "fonts": ["Noto Serif"] * is_branded
            + ["Noto Sans" if language == "en" else "Noto Sans CJK SC"],
            "is_branded": is_branded,
        }
        self.engines = {
            "PlutoPrint": self.pluto,
            "Typst": self.typst,
            "Plain WeasyPrint": self.plain,
        }

    def html(self, person: Assessment) -> str:
        return self.markup.html(person).replace("</head>", self.style)

    def pluto(self, person: Assessment) -> bytes:
        book = plutoprint.Book(plutoprint.PAGE_SIZE_A4)
        book.load_html(self.html(person), base_url=self.base)
        book.write_to_pdf_stream(file := io.BytesIO())
        return file.getvalue()

    def typst(self, person: Assessment) -> bytes:
        letter = vars(self.markup.sentences(person.family, self.language).word(person))
        inputs = {"letter": json.dumps(self.words | letter, default=vars)}
        return self.compiler.compile(sys_inputs=inputs, pdf_standards=["a-3a"], timestamp=0)

    def plain(self, person: Assessment) -> bytes:
        source = weasyprint.HTML(string=self.html(person), base_url=self.base)
        return source.write_pdf(pdf_variant="pdf/a-3a", font_config=FontConfiguration())


def letters_of(folder: Path) -> tuple[Markup, list[Assessment]]:
    outcome = Outcome.planned(Plan.of(Project(folder)))
    return outcome.markup, list(outcome.assessments())


def race(folder: Path) -> tuple[dict[str, float], int]:
    """Milliseconds for each letter, and how many of ours were laid out whole."""
    markup, people = letters_of(folder)
    peers, spent, printed = Peers(markup, people[0], folder), Counter(), Counter()
    for engine in peers.engines.values():
        engine(people[-1])
    printer, proofs = Printer(markup), Proofs(markup)
    engines = {"Ours": lambda batch: printer.pdfs(list(map(proofs.latest, batch)))}
    engines |= {name: lambda batch, f=f: list(map(f, batch)) for name, f in peers.engines.items()}
    for first in range(0, len(people), 1000):
        for name, engine in engines.items():
            sample, start = people[first : first + 1000 : EVERY.get(name, 1)], time.process_time()
            for batch in batches(sample):
                assert len(engine(batch)) == len(batch)
            spent[name] += time.process_time() - start
            printed[name] += len(sample)
    return {name: 1000 * spent[name] / printed[name] for name in engines}, printer.slow.total()


if __name__ == "__main__":
    gc.set_threshold(50_000)  # as the workflow's jobs do
    staff = int(sys.argv[1]) if sys.argv[1:] else 10_100  # one in a hundred is not rated
    heading("CPU ms a letter", "Ours", *EVERY, "Faster peer ÷ ours", "Laid out whole")
    for (kind, change), language in product(KINDS.items(), ("en", "zh")):
        with tempfile.TemporaryDirectory() as scratch:
            times, slow = race(change(company(Path(scratch), staff, language)))
        ratio = min(times["PlutoPrint"], times["Typst"]) / times["Ours"]
        row([f"{kind}, {language}", *times.values(), ratio, slow])
