"""The report's sentences, in the project's language where there is a catalogue for it."""

from collections.abc import Sequence

from appraisal.assess.grading import UNSCORED
from appraisal.base.languages import BUILT_IN, record_of
from appraisal.config.settings import Config
from appraisal.i18n.catalogues import CATALOGUES, SOURCE, Catalogue, parsed
from appraisal.i18n.phrases import phrasebook
from appraisal.records.model import Scale
from appraisal.records.roster import ABSENT, ASSESSED, EXCLUDED, NOT_RATED

_FOLDER = CATALOGUES / "report"


def report_language(config: Config) -> str:
    record = record_of(config.language, config.known_languages)
    own = (tag for tag, each in BUILT_IN.items() if record and each.catalogue == record.catalogue)
    return next(
        (tag for tag in own if (_FOLDER / f"{BUILT_IN[tag].catalogue}.po").exists()), SOURCE
    )


class Words:
    def __init__(self, config: Config) -> None:
        self.language = report_language(config)
        self.book, self.catalogue = phrasebook(self.language), Catalogue({})
        if self.language != SOURCE:
            path = _FOLDER / f"{self.book.record.catalogue}.po"
            self.catalogue = parsed(path.read_text("utf-8"), path.name)

    def gettext(self, message: str, /, **values: object) -> str:
        return self.catalogue.forms.get(message, (message,))[0].format_map(values)

    def ngettext(self, one: str, many: str, count: int, /, **values: object) -> str:
        form = self.catalogue.forms.get(one, (one, many))[self.catalogue.plural(count)]
        return form.format(count=f"{count:,}", **values)

    def some(self, items: Sequence[str], most: int = 5) -> str:
        _, shown = self.gettext, self.book.series(items[:most])
        if len(items) <= most:
            return shown
        return _("{items} and {number} more", items=shown, number=f"{len(items) - most:,}")

    def values(self, scale: Scale, values: Sequence[int]) -> str:
        _ = self.gettext
        return self.book.branch(scale, values, _("(missing)"))

    def standings(self) -> list[str]:
        """From a letter that has not gone, to an appeal that is decided."""
        _ = self.gettext
        answers = [_("Not sent"), _("Waiting"), _("Receipt confirmed"), _("Declined to sign")]
        return [*answers, _("Appeal open"), _("Appeal upheld"), _("Appeal rejected")]

    def status(self, status: str) -> str:
        _ = self.gettext
        if status.startswith(EXCLUDED):
            return _("excluded: {reason}", reason=status.removeprefix(EXCLUDED))
        if ABSENT in status:
            absent = _("not in {file}", file=status.partition(ABSENT)[2])
            is_unrated = status.startswith(NOT_RATED)
            return _("not rated: {reason}", reason=absent) if is_unrated else absent
        known = {ASSESSED: _("assessed"), NOT_RATED: _("not rated")}
        known[UNSCORED] = _("no score: over half of the weight is missing")
        return known.get(status) or _("no score")
