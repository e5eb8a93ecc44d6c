"""Reads the table that a project starts from, settling what only the user can say of it."""

from collections.abc import Callable
from dataclasses import dataclass

from appraisal.base.errors import Remarks
from appraisal.config.settings import Source
from appraisal.ingest.tables.numbers import numbers
from appraisal.ingest.tables.questions import Question
from appraisal.ingest.tables.sheet import Sheet, read_sheet
from appraisal.wizard.guessing import Draft


@dataclass
class Table:
    """Without `answer`, questions are left open in the config, where they stop a run."""

    data: bytes
    source: Source
    answer: Callable[[Question], str] | None

    def read(self) -> tuple[Sheet, Remarks]:
        remarks, guessed = Remarks(), self.source
        while True:
            try:
                sheet = read_sheet(self.data, guessed, remarks)
            except Question as question:
                if not self.answer and question.key != "encoding":
                    raise
                remarks.ask(question)
                # Any likely encoding will do for telling which column is which.
                guessed = guessed.model_copy(update={"encoding": next(iter(question.answers))})
                if not self.answer:
                    continue
            if not (self.answer and remarks.questions):
                return sheet, remarks
            self.settle(remarks)
            remarks, guessed = Remarks(), self.source

    def settle(self, remarks: Remarks) -> list[Question]:
        """Asks each kind of question once, and gives those that are still open."""
        questions = {each.key: each for each in remarks.questions if isinstance(each, Question)}
        if not self.answer:
            return list(questions.values())
        answers = {key: self.answer(question) for key, question in questions.items()}
        self.source = self.source.model_copy(update=answers)
        return []


def number_questions(sheet: Sheet, draft: Draft) -> Remarks:
    """On the columns that the draft reads as numbers."""
    remarks = Remarks()
    names = [name for name, each in draft.indicators.items() if not each.levels]
    for name in names + [draft.columns["rating"]] * bool(draft.rating_cuts):
        numbers(sheet.columns[name], remarks)
    return remarks
