"""Earlier periods, as the report shows them beside this one."""

from dataclasses import dataclass


@dataclass(frozen=True)
class EarlierPeriod:
    """Lists run parallel to this period's people."""

    name: str
    is_final: bool  # these are the grades that people were told
    grades: list[int]
    ratings: list[int]  # as they were first given
    givers: list[str]  # and by whom, as `teams.givers` has it
    weights: dict[str, dict[str, float]]  # by family and indicator, where it was approved
