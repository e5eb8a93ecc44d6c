"""OpenDocument's number styles (ODF 1.3 part 3, 16.29), as the codes that Excel would have."""

from xml.etree.ElementTree import Element

from appraisal.ingest.tables import formats

_URN = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}"
OFFICE, TABLE, TEXT, STYLE, _NUMBER = (
    _URN % name for name in ("office", "table", "text", "style", "datastyle")
)
_FIXED = {
    "scientific-number": "0.00E+00", "fraction": formats.GENERAL, "text-content": "@",
    "hours": "h", "minutes": "mm", "seconds": "ss", "am-pm": "AM/PM",
}  # fmt: skip
_BY_SIGN = ([">=0"], [">0"], [">0", "<0"], [">=0", "<0"], [">0", "<0", "=0"])
_MOST_DIGITS = 30


class Styles:
    def __init__(self) -> None:
        self.styles: dict[tuple[str, str], Element] = {}

    def add(self, parent: Element) -> None:
        for each in parent:
            self.styles[each.get(STYLE + "family", "data"), each.get(STYLE + "name", "")] = each

    def hides_table(self, name: str) -> bool:
        properties = self.styles.get(("table", name), ())
        return any(each.get(TABLE + "display") == "false" for each in properties)

    def code(self, name: str) -> str | None:
        """The number format of a cell style, which it may inherit."""
        for _ in range(20):
            if (style := self.styles.get(("table-cell", name))) is None:
                break
            if (data := self._data(style.get(STYLE + "data-style-name"))) is not None:
                return self._sections(data)
            name = style.get(STYLE + "parent-style-name", "")
        return None

    def _data(self, name: str | None) -> Element | None:
        return self.styles.get(("data", name)) if name else None

    def _sections(self, style: Element) -> str:
        mapped = {
            each.get(STYLE + "condition", "").removeprefix("value()").replace("!=", "<>"): other
            for each in style.iterfind(STYLE + "map")
            if (other := self._data(each.get(STYLE + "apply-style-name"))) is not None
        }
        usual = list(mapped) in _BY_SIGN or any("E+308" in test for test in mapped)
        sections = [f"[{test}]" * (not usual) + _section(each) for test, each in mapped.items()]
        return ";".join([*sections, _section(style)])


def _section(style: Element) -> str:
    if style.tag == _NUMBER + "date-style":
        return formats.DATE
    if style.tag == _NUMBER + "boolean-style":
        return formats.BOOLEAN
    parts, elapsed = [], style.get(_NUMBER + "truncate-on-overflow") == "false"
    for part in style:
        kind, text = part.tag.removeprefix(_NUMBER), part.text or ""
        if kind == "number":
            parts.append(_digits(part))
        elif kind == "text" and style.tag == _NUMBER + "percentage-style":
            parts.append("%".join(map(_literal, text.split("%", 1))))
        elif kind in ("text", "currency-symbol"):
            parts.append(_literal(text))
        elif elapsed and kind in ("hours", "minutes", "seconds"):
            parts.append(f"[{_FIXED[kind]}]")
            elapsed = False
        else:
            parts.append(_FIXED.get(kind, ""))
    return "".join(parts) or '""'


def _literal(text: str) -> str:
    return '"' + text.replace('"', '"\\""') + '"'


def _digits(number: Element) -> str:
    def count(element: Element, name: str, default: int = 0) -> int:
        return min(int(element.get(_NUMBER + name, default)), _MOST_DIGITS)

    least, grouped = count(number, "min-integer-digits"), number.get(_NUMBER + "grouping") == "true"
    if _NUMBER + "decimal-places" not in number.attrib and least <= 1 and not grouped:
        return formats.GENERAL
    inside = {count(each, "position"): _literal(each.text or "") for each in number}
    places = range(max(least, 1 + 3 * grouped, *(place + 1 for place in inside)))
    whole = "".join(
        "#0"[place < least] + "," * (grouped and place == 3) + inside.get(place, "")
        for place in reversed(places)
    )
    most = count(number, "decimal-places")
    fraction = ("0" * count(number, "min-decimal-places", most)).ljust(most, "#")
    thousands = number.get(_NUMBER + "display-factor", "").partition(".")[0].count("000")
    scaled = "," * thousands
    return f"{whole}{'.' * bool(fraction)}{fraction}{scaled}"
