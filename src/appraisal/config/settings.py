"""Every setting, as one validated model. docs/config.md describes each."""

import re
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    model_validator,
)

from appraisal.base import limits
from appraisal.base.languages import BUILT_IN, TAG, in_language
from appraisal.base.languages import Language as Record
from appraisal.base.quantities import Quantity, read_quantity
from appraisal.config.kinds import (
    Amount,
    Language,
    Lines,
    Name,
    Names,
    Order,
    Percentage,
    PeriodName,
    Score,
    Section,
    Wording,
    a_number,
    matching,
    number_in,
    one_or_more,
)
from appraisal.config.letter import Entity, Letter, OwnLanguage
from appraisal.config.tables import File, Past, Sealed, Source, Tables

ROW_NUMBER = "(row number)"
PROJECT_WIDE = {"mail", "sharing"}  # they hold for every period, and change no output
EVERYONE = "all"  # the family's name where there are none


class Columns(Section):
    id: Name
    name: Name | None = None
    surname: Name | None = None
    rating: Name | None = None
    department: Name | None = None
    family: Name | None = None
    manager: Name | None = None
    email: Name | None = None
    comment: Names = []
    language: Name | None = None
    exclude: Name | None = None
    manager_id: Name | None = None
    rater: Name | None = None
    potential: Name | None = None
    score: Name | None = None
    entity: Name | None = None

    def named(self) -> list[tuple[str, str]]:
        """Each role that has a column, with that column."""
        single = [(role, name) for role, name in self if isinstance(name, str)]
        return single + [("comment", name) for name in self.comment]


class Indicator(Section):
    label: Wording | None = None
    unit: Wording | None = None
    advice: Wording | None = None
    weight: Amount | None = None
    better: Literal["higher", "lower", "none"] = "higher"
    actionable: bool = True
    levels: Order | None = None
    cuts: (
        Annotated[
            list[Annotated[str, AfterValidator(a_number)]],
            Field(min_length=1, max_length=limits.LEVELS - 1),
        ]
        | None
    ) = None
    method: Literal["equal_frequency", "equal_width", "k_means", "mdl"] | None = None
    bands: Annotated[int, Field(ge=2, le=limits.LEVELS)] | None = None
    raters: Annotated[dict[Name, Annotated[Amount, Field(gt=0)]], Field(min_length=1)] | None = None
    actual: Name | None = None
    target: Name | None = None
    per: Name | None = None
    out_of: Annotated[float, Field(gt=0, le=1e12)] | None = None
    cap: Percentage | None = None
    blank: (
        Annotated[
            Literal["0", "reweight"],
            BeforeValidator(str, json_schema_input_type=Literal[0, "0", "reweight"]),
        ]
        | None
    ) = None

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        banded = self.method or self.bands
        if sum(map(bool, (self.levels, self.cuts, banded))) > 1:
            raise ValueError("give only one of `levels`, `cuts`, and `method` with `bands`")
        if self.levels and self.better == "lower":
            raise ValueError("`levels` run from worst to best. Order them so, and remove `better`")
        if self.cuts and not ascending(self.cut_points):
            raise ValueError("`cuts` must rise, even where lower is better. Reorder them")
        if self.actual and not self.target:
            raise ValueError("`actual` needs a `target`: a column or a number")
        if self.per and not self.target:
            raise ValueError("`per` scales a `target`. Give one, or remove `per`")
        if self.target and self.out_of:
            raise ValueError("an attainment is out of its `target`. Remove `out_of`")
        if self.target and (self.raters or self.levels):
            raise ValueError("`target` cannot be combined with `raters` or `levels`. Remove one")
        return self

    @property
    def scored(self) -> bool:
        return self.better != "none" and self.weight != 0

    @property
    def categorical(self) -> bool:
        """Whether it has no order, and nothing says that its values are numbers or levels."""
        plain = self.model_dump(include={"label", "weight", "better", "actionable"})
        return self.better == "none" and self == Indicator(**plain)

    @property
    def cut_points(self) -> list[float]:
        return [read_quantity(cut).point for cut in self.cuts or []]

    @property
    def fixed_target(self) -> Quantity | None:
        """The target, where it is a number and not a column."""
        return number_in(self.target or "")

    def columns(self, name: str) -> list[str]:
        """The columns that the indicator called `name` is read from."""
        if self.raters:
            return list(self.raters)
        target = [self.target] if self.target and self.fixed_target is None else []
        return [self.actual or name, *target, *filter(None, [self.per])]


class Analysis(Section):
    prune: bool = True
    least_leaf: Annotated[int, Field(ge=1)] | None = None
    windowing: bool = False
    conflicts: Literal["keep", "set_aside"] = "keep"
    reduct: list[Name] | None = None
    guards: bool = True


class Weights(Section):
    objective: Literal["pairwise", "dependency"] = "pairwise"
    objective_share: Annotated[float, Field(ge=0, le=1)] = 0.6


class Scheme(Section):
    """How one job family is assessed. The top of the config is the default for every family."""

    indicators: Annotated[dict[Name, Indicator], Field(max_length=limits.INDICATORS)] = {}
    analysis: Analysis = Analysis()
    weights: Weights = Weights()
    thresholds: dict[Name, Score] | None = None

    @property
    def stated_weights(self) -> list[float]:
        """Management's relative weights, with 0 for what is not scored."""
        return [(each.weight or 1.0) * each.scored for each in self.indicators.values()]


class Cap(Section):
    when: Names
    grade: Name
    reason: Wording


class Microsoft(Section):
    tenant: Annotated[Name, matching(r"[\w.-]+", "Give the tenant's id, or its domain")]
    client_id: Name
    authority: Annotated[Name, matching(r"https://[\w.:-]+", "Write it like https://host")] = (
        "https://login.microsoftonline.com"
    )


class MailText(Section):
    subject: Wording | None = None
    text: Lines | dict[Language, Lines] | None = None


class Mail(Section):
    host: Name | None = None
    port: Annotated[int, Field(ge=1, le=65535)] | None = None
    sender: Name | None = None
    username: Name | None = None
    security: Literal["starttls", "tls", "none"] | None = None
    ca_file: str | None = None
    microsoft: Microsoft | None = None
    per_minute: Annotated[int, Field(ge=1)] | None = None
    per_day: Annotated[int, Field(ge=1)] | None = None
    password_column: Name | None = None
    letter: MailText = MailText()
    pack: MailText = MailText()
    reminder: MailText = MailText()

    @property
    def endpoint(self) -> tuple[str, int]:
        if self.microsoft:
            return self.host or "graph.microsoft.com", self.port or 443
        return self.host or "", self.port or 587

    @property
    def server(self) -> str:
        """What the ledger knows it by; or "", if there is none."""
        host, port = self.endpoint
        return host and f"{host.lower().rstrip('.')}:{port}"


def _is_tag(key: str) -> bool:
    return bool(re.fullmatch(TAG, key.replace("_", "-")))


def _by_sentence(given: Any) -> Any:
    """Sentences may also be grouped under their language."""
    if not isinstance(given, dict):
        return given
    found: dict[str, Any] = {}
    for key, value in given.items():
        if isinstance(value, dict) and _is_tag(key) and not all(map(_is_tag, value)):
            for sentence, text in value.items():
                others = found.get(sentence)
                found[sentence] = {**(others if isinstance(others, dict) else {}), key: text}
        else:
            found[key] = value
    return found


class Config(Scheme):
    organisation: Wording
    period: PeriodName
    language: Language = "en"
    input: Tables
    history: Annotated[list[Past], one_or_more(Past)] = []
    overrides: File | None = None
    columns: Columns
    grades: Order
    rating_cuts: list[float] | None = None
    meanings: dict[Name, Wording] = {}
    guideline: dict[Name, Amount] = {}
    grading: Literal["manager", "computed"] = "manager"
    scoring: Literal["levels", "marks"] | None = None
    score_out_of: Annotated[float, Field(gt=0, le=1e9)] = 100
    adjustments: dict[Name, Literal["add", "subtract"]] = {}
    caps: dict[Name, Cap] = {}
    by_grade: dict[Name, dict[Name, Name]] = {}
    not_rated: Names = []
    fields: dict[Annotated[Name, matching(r"[^\W\d]\w*", "Use letters, digits and _")], Name] = {}
    families: dict[Name, Scheme] = {}
    exclude: dict[Name, Name] = {}
    protected: Names = []
    letter: Letter = Letter()
    entities: dict[Name, Entity] = {}
    wording: Annotated[
        dict[Name, Wording],
        BeforeValidator(_by_sentence, json_schema_input_type=dict[str, str | dict[str, str]]),
    ] = {}
    languages: dict[
        Annotated[Language, matching(TAG, "Write it like nl or pt-BR")], OwnLanguage
    ] = {}
    mail: Mail = Mail()
    sharing: Literal["owner", "group"] = "owner"
    unconfirmed: dict[Name, Name] = {}

    def scheme(self, family: str) -> Scheme:
        """The family's own settings over the shared ones."""
        shared = self.model_dump(include=set(Scheme.model_fields), exclude_unset=True)
        own = self.families.get(family, Scheme()).model_dump(exclude_unset=True)
        for section in ("analysis", "weights"):
            own[section] = shared.get(section, {}) | own.get(section, {})
        for name, settings in own.get("indicators", {}).items():
            inherited = shared.get("indicators", {}).get(name, {})
            banding = {"levels", "cuts", "method", "bands"}
            replaced = banding if banding & set(settings) else set()
            own["indicators"][name] = {
                key: value for key, value in inherited.items() if key not in replaced
            } | settings
        return Scheme.model_validate(shared | own)

    def schemes(self) -> list[Scheme]:
        """The shared one, and each family's."""
        return list(map(self.scheme, ["", *self.families]))

    @property
    def by_marks(self) -> bool:
        return self.scoring == "marks"

    @property
    def has_own_score(self) -> bool:
        """Whether the score is the organisation's, and rests on no bands."""
        return self.by_marks or bool(self.columns.score)

    @property
    def shows_score(self) -> bool:
        """By default, only where the score is official or sets the grade."""
        shown = self.letter.show.score
        return self.has_own_score or self.grading == "computed" if shown is None else shown

    @property
    def known_languages(self) -> dict[str, Record]:
        return BUILT_IN | {tag: own.record(tag) for tag, own in self.languages.items()}

    def local(self, text: Wording | None, language: str) -> str:
        """A text for one reader: in their language, or else in the project's."""
        return in_language(text or "", language, self.language)

    def letterhead(self, entity: str) -> Entity:
        head = self.letter.of_entity(self.entities.get(entity, Entity()))
        return head.model_copy(update={"organisation": head.organisation or self.organisation})

    @property
    def goals(self) -> list[str]:
        """The columns that tables of goals make."""
        return [table.goals.into for table in self.input if table.goals]

    def is_attainment(self, name: str, indicator: Indicator) -> bool:
        return bool(indicator.target) or name in self.goals

    def measured_columns(self) -> list[str]:
        """Those of every family's indicators."""
        schemes = self.schemes()
        named = (each.columns(name) for s in schemes for name, each in s.indicators.items())
        return list(dict.fromkeys(column for columns in named for column in columns))

    @property
    def shared(self) -> bool:
        return self.sharing == "group"

    @property
    def history_tables(self) -> list[list[Source]]:
        return [each for each in self.history if not isinstance(each, Sealed)]

    @property
    def sources(self) -> list[Source]:
        overrides = [self.overrides] if self.overrides else []
        return [*self.input, *(table for each in self.history_tables for table in each), *overrides]


def ascending(numbers: list[float]) -> bool:
    return all(low < high for low, high in pairwise(numbers))
