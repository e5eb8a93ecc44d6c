"""CPU for 10,000 letters, from assessment to PDF bytes, beside other engines.

python benchmarks/letters.py [STAFF]

We print every letter, with cold caches. The others take turns with us on a sample of the same
letters, warm, which favours them.
"""

import gc
import io
import json
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import plutoprint
import typst
import weasyprint
from companies import company
from timing import heading, row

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
    "Your manager’s comment", "Questions and appeals",
)  # fmt: skip
EVERY = {
    "PlutoPrint": 20,
    "Typst": 20,
    "Plain WeasyPrint": 200,
}  # how many of ours to one of theirs


class Peers:
    def __init__(self, markup: Markup, first: Assessment) -> None:
        self.markup, self.language = markup, (language := first.language)
        self.compiler = typst.Compiler(str(Path(__file__).with_name("letter.typ")))
        self.style = f"<style>{markup.css(markup.style(first))}</style></head>"
        shared = markup.shared(language, markup.config.letter.dates, first.entity)
        self.words = {key: value for key, value in shared.items() if isinstance(value, str)} | {
            "headings": list(map(shared["_"], HEADINGS)),
            "language": language[:2],
            "fonts": ["Noto Sans" if language == "en" else "Noto Sans CJK SC"],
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
        book.load_html(self.html(person))
        book.write_to_pdf_stream(file := io.BytesIO())
        return file.getvalue()

    def typst(self, person: Assessment) -> bytes:
        letter = vars(self.markup.sentences(person.family, self.language).word(person))
        inputs = {"letter": json.dumps(self.words | letter, default=vars)}
        return self.compiler.compile(sys_inputs=inputs, pdf_standards=["a-3a"], timestamp=0)

    def plain(self, person: Assessment) -> bytes:
        return weasyprint.HTML(string=self.html(person)).write_pdf(pdf_variant="pdf/a-3a")


def letters_of(folder: Path) -> tuple[Markup, list[Assessment]]:
    outcome = Outcome.planned(Plan.of(Project(folder)))
    return outcome.markup, list(outcome.assessments())


def race(markup: Markup, people: list[Assessment]) -> dict[str, float]:
    """Milliseconds for each letter."""
    peers, spent, printed = Peers(markup, people[0]), Counter(), Counter()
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
    return {name: 1000 * spent[name] / printed[name] for name in engines}


if __name__ == "__main__":
    gc.set_threshold(50_000)  # as the workflow's jobs do
    staff = int(sys.argv[1]) if sys.argv[1:] else 10_100  # one in a hundred is not rated
    heading("CPU ms a letter", "Ours", *EVERY, "Faster peer ÷ ours", "Plain ÷ ours")
    for language in ("en", "zh"):
        with tempfile.TemporaryDirectory() as scratch:
            ours, pluto, typeset, plain = race(
                *letters_of(company(Path(scratch), staff, language))
            ).values()
        row([language, ours, pluto, typeset, plain, min(pluto, typeset) / ours, plain / ours])
