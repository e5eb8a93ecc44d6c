"""The config a part at a time, so that a step can depend on no more than it reads."""

from functools import cached_property
from typing import Any

from pydantic_core import to_jsonable_python

from appraisal.config.checks import scheme_faults
from appraisal.config.settings import Config, Scheme


class Parts:
    """A family's own settings go with the shared ones."""

    def __init__(self, config: Config) -> None:
        self.config = config

    @cached_property
    def schemes(self) -> dict[str, Scheme]:
        return {name: self.config.scheme(name) for name in ["", *self.config.families]}

    def __getitem__(self, path: str) -> Any:
        """Such as `grades`, `analysis.prune`, or every indicator's `indicators.cuts`."""
        key, _, part = path.partition(".")
        if key == "families":
            complete = not any(scheme_faults(self.config, self.schemes[""]))
            return {"listed": list(self.config.families), "others are assessed": complete}
        if path == "entities.names":
            return list(self.config.entities)
        if key == "own_score":  # the weights and thresholds, where grades need no fitting
            is_own = self.config.has_own_score or self.config.grading == "computed"
            return [self["indicators.weight"], self["thresholds"]] if is_own else None
        if key not in Scheme.model_fields:
            return to_jsonable_python(_part(getattr(self.config, key), part))
        found = {name: _part(getattr(each, key), part) for name, each in self.schemes.items()}
        return to_jsonable_python(found if len(found) > 1 else found[""])


def _part(section: Any, part: str) -> Any:
    if part and isinstance(section, dict):
        return {name: getattr(each, part) for name, each in section.items()}
    return getattr(section, part) if part else section
