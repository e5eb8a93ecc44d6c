from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from appraisal.base.software import TEMPLATES
from appraisal.config.settings import Config
from appraisal.report.words import Words

# Worst to best. Orange against blue can be told apart with any kind of colour vision.
_PALETTE = np.array(
    [[217, 119, 34], [246, 196, 140], [205, 211, 219], [140, 184, 222], [37, 99, 160]]
)


def render(template: str, config: Config, words: Words, **values: Any) -> str:
    pages = Environment(
        loader=FileSystemLoader(TEMPLATES / "report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    pages.filters |= {"count": "{:,}".format, "percent": "{:.0%}".format, "fine": "{:.1%}".format}
    pages.filters |= {"exact": lambda number: f"{round(number, 3) + 0.0:.3f}"}
    pages.globals |= {
        "_": words.gettext,
        "ngettext": words.ngettext,
        "words": words,
        "config": config,
        "organisation": config.local(config.organisation, words.language),
        "colours": _colours(len(config.grades)),
    }
    return pages.get_template(template).render(values)


def _colours(grades: int) -> list[str]:
    places = np.linspace(0, len(_PALETTE) - 1, grades)
    shades = np.array([np.interp(places, range(len(_PALETTE)), part) for part in _PALETTE.T]).T
    return ["#" + bytes(shade.round().astype(int).tolist()).hex() for shade in shades]
