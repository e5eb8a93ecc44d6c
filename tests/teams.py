"""A fictional company with a hierarchy, in which everyone's results and comment are their own."""

import re

import pypdfium2
from project import staff

ROLES = ("id", "name", "email", "rating", "manager_id", "department", "comment", "language")
# E002 and E003 are namesakes. E001 has no manager, and no rating.
BOSSES = {n: 1 if n < 5 else 2 + n % 3 for n in range(2, 17)}


def start(project, **settings):
    rows = staff(16)
    for n, row in enumerate(rows, 1):
        row |= {
            "name": "Michael Müller" if n in (2, 3) else row["name"],
            "manager_id": f"E{BOSSES[n]:03}" if n in BOSSES else "",
            "department": "North" if n < 11 else "South",
            "sales": 700 + 7 * n,
            "rating": "CBA"[n % 3] * (n > 1),
            "comment": f"Remark{n:03}.",
            "language": "de" if n == 4 else "en",
            "gender": "Fluid" if n == 5 else "Other",
            "pin": f"pin{n}",
        }
    return project.start(rows, columns={k: k for k in ROLES}, protected=["gender"], **settings)


def pages(pdf, password=None):
    read = pypdfium2.PdfDocument(pdf, password)
    return [" ".join(page.get_textpage().get_text_bounded().split()) for page in read]


def people_in(pdf, password=None):
    """The numbers of those of whom it has anything: an id, a result or a comment."""
    text = " ".join(pages(pdf, password))
    sales = {
        (int(each) - 700) // 7 for each in re.findall(r"\b[78]\d\d\b", text) if int(each) % 7 == 0
    }
    return {*map(int, re.findall(r"(?:\bE|Remark)(\d{3})\b", text))}, sales
