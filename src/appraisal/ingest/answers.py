"""A table of what people answered to their letters, such as a form's export."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime

import numpy as np

from appraisal.base.addresses import mailbox
from appraisal.base.dates import in_one_form, moments
from appraisal.base.errors import InputError, Remarks, did_you_mean, quoted, some
from appraisal.base.text import fold, tidy
from appraisal.config.settings import Columns
from appraisal.config.tables import Source
from appraisal.ingest.tables.column import Column, is_blank
from appraisal.ingest.tables.sheet import Sheet, read_sheet

ANSWERS = ("confirmed", "declined", "appealed")
_HEADINGS = {
    "id": r"(employee|staff|personnel|your)(id|no\.?|number)|工[号號]|personalnummer|matricule",
    "email": r"(your|work)?e-?mail(address|adresse)?|username|[邮郵]箱|[电電]子[邮郵]件",
    "answer": "answer|response|status|acknowledge?ment|antwort|réponse|respuesta|[状狀][态態]",
    "when": (
        "when|date|completiontime|timestamp|submitted(at|on)?|datum|zeitstempel|fecha|日期|"
        "提交[时時][间間]"
    ),
    "note": "notes?|comments?|reason|why|[备備][注註]|原因|理由",
    "version": "version|版本",
}
_DECLINED = r"^((i)?(decline|refuse)[ds]?(tosign)?|拒[绝絕]?[签簽][字收名]?|verweigert|refusé)\.?$"
# An answer with a negation in it is never guessed at.
_NEGATION = (
    r"\b(no|not|never|nicht|kein\w*|pas|non|sin)\b|n['’]t\b|disagree|declin|refus|unconfirm|"
    "[不未没沒无無拒待?？]"
)
_MEANINGS = {
    "appealed": "appeal|einspruch|widerspruch|recours|reclama|申[诉訴]|[异異][议議]",
    "confirmed": (
        r"\b(confirm(ed)?|acknowledged?|received|signed)\b|^(yes|y|ja|oui|sí|是)$|bestätig[et]|"
        "erhalten|reçu|recibido|[确確][认認]|收到|已[签簽]"
    ),
}
_ZONE = re.compile(r"\s*(?:(?:GMT|UTC)\S*|(?<=[AP]M) [A-Z]{3,4}|Z|(?<=:\d\d)[+-]\d\d:?\d\d)$")


@dataclass(frozen=True)
class Answer:
    id: str
    event: str
    when: str  # in ISO 8601, with a time only if it has one; or ""
    note: str
    version: int | None
    place: str = ""  # in its table


@dataclass(frozen=True)
class Reading:
    """What the user has said of the table, and what its cells are read against."""

    roles: Columns
    emails: Mapping[str, str]  # by id
    since: date  # of the first approval
    column: str | None
    meanings: Mapping[str, str]
    otherwise: str | None  # the answer of a row that gives none

    def answers(self, data: bytes, source: Source, remarks: Remarks) -> list[Answer]:
        sheet = read_sheet(data, source, remarks)
        found = self._columns(sheet)
        blanks = [""] * len(sheet.rows)
        ids, events = (
            self._ids(found, remarks),
            self._events(found.get("answer"), len(blanks), remarks),
        )
        times = self._times(found["when"], remarks) if "when" in found else blanks
        notes, versions = (
            found[k].map(tidy) if k in found else blanks for k in ("note", "version")
        )
        if "version" in found:
            odd = np.array([not re.fullmatch(r"(\d{1,4}(\.0)?)?", each) for each in versions])
            found["version"].report(remarks, odd, "not a version", "Write it like 1 or 2.")
        remarks.stop_on_problems()
        numbers = [int(float(each or 0)) or None for each in versions]
        return [
            Answer(who, event, when, note, version, f"{sheet.name}, row {row}: ")
            for who, event, when, note, version, row in zip(
                ids, events, times, notes, numbers, sheet.rows.tolist(), strict=True
            )
            if event
        ]

    def _columns(self, sheet: Sheet) -> dict[str, Column]:
        by_heading = {fold(name).rstrip(":?"): each for name, each in sheet.columns.items()}
        found = {
            role: by_heading[name]
            for role, pattern in _HEADINGS.items()
            for name in reversed(by_heading)
            if re.fullmatch(pattern, name)
        }
        if self.roles.email and fold(self.roles.email) in by_heading:
            found["email"] = by_heading[fold(self.roles.email)]
        # A form numbers its own responses under "ID".
        is_form = {"starttime", "completiontime"} & by_heading.keys()
        for name in ("id", fold(self.roles.id)):
            if name in by_heading and not (name == "id" and (is_form or "id" in found)):
                found["id"] = by_heading[name]
        if not {"id", "email"} & found.keys():
            raise InputError(
                f"{sheet.name}: no column says who answered. Name one {quoted(self.roles.id)} or "
                f"'Email'. It has {some(sheet.headings, 20)}."
            )
        if self.column and fold(self.column).rstrip(":?") not in by_heading:
            hint = (
                did_you_mean(self.column, sheet.headings) or f" It has {some(sheet.headings, 20)}."
            )
            raise InputError(f"{sheet.name}: there is no column {quoted(self.column)}.{hint}")
        if self.column:
            found["answer"] = by_heading[fold(self.column).rstrip(":?")]
        elif "answer" not in found:
            found |= self._by_values(
                sheet, [e for e in by_heading.values() if e not in found.values()]
            )
        return found

    def _by_values(self, sheet: Sheet, columns: list[Column]) -> dict[str, Column]:
        """A form's heading is its question. A bare yes says nothing until that is known."""
        likely = [
            each
            for each in columns
            if any(len(t) > 3 and self._meaning(t) for t in each.distinct[1])
        ]
        if len(likely) > 1 or not (likely or self.otherwise):
            raise InputError(
                f"{sheet.name}: it is not clear which column has the answers. Name it with "
                f"--column, or say with --as what every row means. "
                f"It has {some(sheet.headings, 20)}."
            )
        return {"answer": likely[0]} if likely else {}

    def _meaning(self, text: str) -> str:
        if stated := self.meanings.get(fold(text)):
            return stated
        if re.search(_DECLINED, fold(text)):
            return "declined"
        words = tidy(text).casefold()
        meant = (event for event, pattern in _MEANINGS.items() if re.search(pattern, words))
        return "" if re.search(_NEGATION, words) else next(meant, "")

    def _events(self, column: Column | None, rows: int, remarks: Remarks) -> list[str]:
        if not column:
            return [self.otherwise or ""] * rows
        events, blank = column.map(self._meaning), column.map(is_blank, bool)
        remedy = f"Say which, like --means 'THE ANSWER={ANSWERS[0]}'."
        column.report(remarks, (events == "") & ~blank, f"not one of {some(ANSWERS)}", remedy)
        return list(np.where(blank, self.otherwise or "", events).tolist())

    def _ids(self, found: dict[str, Column], remarks: Remarks) -> list[str]:
        owners: dict[str, list[str]] = {}
        for who, text in self.emails.items():
            owners.setdefault(_address(text), []).append(who)
        by_address = {k: each[0] for k, each in owners.items() if k and len(each) == 1}
        mailed = (
            found["email"].map(lambda t: by_address.get(_address(t), ""))
            if "email" in found
            else None
        )
        if "id" not in found:
            assert mailed is not None, "one of the two columns is there"
            remedy = "Correct it, or add a column with their ids."
            found["email"].report(remarks, mailed == "", "not one person's address", remedy)
            return list(mailed.tolist())
        known = _spellings(self.emails)
        ids = found["id"].map(lambda text: known.get(tidy(text), ""))
        found["id"].report(remarks, ids == "", "nobody's id in this period", "Correct it.")
        if mailed is not None:
            wrong = (mailed != "") & (ids != "") & (mailed != ids)
            found["id"].report(remarks, wrong, "not the id of that address's owner", "Correct it.")
        return list(ids.tolist())

    def _times(self, column: Column, remarks: Remarks) -> list[str]:
        readings = column.map(lambda text: possible(tidy(text), self.since)).tolist()
        times = [set(each.values()) for each in in_one_form(readings)]
        wrong = np.array([len(each) != 1 for each in times]) & ~column.map(is_blank, bool)
        fault = f"not plainly a day from {self.since} to today"
        column.report(remarks, wrong, fault, "Write it like 2027-01-31, and check the period.")
        return [min(each, default="") for each in times]


def possible(text: str, since: date) -> dict[str, str]:
    """What it may mean by each form of date, of the days since then. Zones differ by a day."""
    return {
        form: at.isoformat(timespec="seconds") if ":" in text else at.date().isoformat()
        for form, at in moments(_ZONE.sub("", text)).items()
        if (at.date() - since).days >= -1 and (at - datetime.now()).days < 1
    }


def _address(text: str) -> str:
    return (mailbox(tidy(text)) or "").lower()


def _spellings(ids: Mapping[str, str]) -> dict[str, str]:
    """A spreadsheet drops leading zeros, and people type in either case."""
    loose: dict[str, set[str]] = {}
    for who in ids:
        for spelling in (who.lstrip("0"), who.lower(), who.upper()):
            loose.setdefault(spelling, set()).add(who)
    return {k: min(each) for k, each in loose.items() if k and len(each) == 1} | {k: k for k in ids}
