"""What totals, averages and signatures are called, and the arithmetic that gives them away."""

import re
from collections.abc import Iterator

import numpy as np

from appraisal.ingest.tables.column import is_blank
from appraisal.maths.table import Floats

_END = r"( ?[(（].{0,30}[)）])? ?[:：]?"
_OF = r"(marks?|scores?|points?|ratings?|values?|possible)"
SURELY = re.compile(
    r"(?i)(?:(\S.{0,80} )?(sub-? ?)?totals?|(sub-? ?)?totals? \S.{0,80}|(gesamt|zwischen)?summe"
    r"|(gesamt|\S.{0,80} )?ergebnis|gesamt"
    r"|(?!.*\b(above|below|high|low|than) )\S.{0,80} (average|avg\.?)"
    rf"|(team|group|overall|company|department) (mean|median)|(average|avg\.?|mean) ({_OF}|of .*)"
    rf"|(max\.?|min\.?|maximum|minimum|full|pass|target) {_OF}|out of|weight(s|age|ings?)?"
    r"|durchschnitt|mittelwert|moyenne|promedio"
    r"|(?!.平均$|.*[高低]于).{0,40}([合总總小共累] ?[计計]|汇总|匯總|平均[值分数數]?)"
    rf"|[满滿]分值?|[权權]重|分值|最[高低][分值]|最[大小]值|目[标標]值?|中位[数數]){_END}"
)
PERHAPS = re.compile(
    r"(?i)(?:sum|average|avg\.?|mean|median|max|min|maximum|minimum|count|targets?|overall"
    rf"|benchmark|all( staff| employees)?|[Ø∑Σ⌀]){_END}"
)
HINT = re.compile(
    r"total|sum|gesamt|av[eg]|mean|median|max|min|full|pass|target|out of|weight|durchschnitt"
    r"|mittelwert|moyenne|promedio|count|overall|benchmark|all| by|sign|[øσ∑⌀]"
    r"|[计計总總均满滿权權值最目中制製填审審复複覆批签簽核负負日备備]"
)
SIGN_OFF = re.compile(
    r"(?i)((prepared|checked|reviewed|approved|authori[sz]ed|signed|compiled) by|signature)\b.*"
    r"|([制製填] ?[表报報]|[审審复複覆] ?核|[审審] ?批|批 ?准"
    r"|[签簽] ?[字名]|核准|[负負][责責]|日期|[备備][注註])"
    r"(人|日期|[时時][间間])? ?([:： ].*)?"
)
SENTENCE = re.compile(r"[:：*。，、；]|^\(.+\)$|\S \S+ \S+ \S|[一-鿿]{8}")


def fits(value: float, others: Floats, label: str) -> Iterator[bool | np.bool_]:
    """With no label, a sum and a mean both fit."""
    if len(others := others[~np.isnan(others)]) < 2:
        return
    places = len(f"{value:.9f}".rstrip("0").partition(".")[2])
    rounding = 0.5001 / 10**places if places else 1e-9
    if label.startswith(("max", "min")):
        yield value >= others.max() if label.startswith("max") else value <= others.min()
    elif label.startswith(("median", "count")):
        yield abs(value - (np.median(others) if label[0] == "m" else len(others))) <= rounding
    else:
        yield not label.startswith(("av", "mean")) and abs(value - others.sum()) <= rounding
        yield "sum" not in label and abs(value - others.mean()) <= rounding


def is_label(text: str) -> bool:
    return bool(HINT.search(text.lower()) and (SURELY.fullmatch(text) or PERHAPS.fullmatch(text)))


def is_name(text: str) -> bool:
    return "@" in text or (
        any(map(str.isalpha, text)) and not re.search(r"\d", text) and not is_blank(text)
    )
