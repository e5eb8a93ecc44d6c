"""Each family's weights beside the earlier ones, and the settings that would adopt the fused."""

from typing import Any

import numpy as np
import pandas as pd
import yaml

from appraisal.assess.scoring import apportion
from appraisal.report.period import Report


def weights_table(report: Report, family: str) -> pd.DataFrame:
    """By indicator. Earlier periods' columns have their names."""
    _, model = report.words.gettext, report.model[family]
    weights, names = model.weighting, [scale.indicator for scale in model.scales]
    earlier = {e.name: e.weights[family] for e in report.earlier if family in e.weights}
    now = {
        _("Management"): weights.subjective,
        _("From the ratings"): weights.objective,
        _("Fused"): weights.fused,
    }
    return pd.DataFrame(earlier, names, dtype=np.float64).join(pd.DataFrame(now, names))


def adoption(report: Report) -> str:
    """YAML that states the fused weights and keeps every other setting; or "" if none is fused."""
    config, fused = report.config, {}
    for family, model in report.model.items():
        if not model.weighting.distrust:
            shares = np.array(model.weighting.fused)[:, None]
            whole = apportion(100 * shares, np.array([100]))[:, 0].tolist()
            # A weight of 0 would stop it from being scored at all.
            fused[family] = {
                scale.indicator: max(weight, 1) if scale.scored else 0
                for scale, weight in zip(model.scales, whole, strict=True)
            }
    if not fused:
        return ""
    key = "families" if config.columns.family else "indicators"
    settings: dict[str, Any] = config.model_dump(mode="json", exclude_unset=True).get(key, {})
    for family, weights in fused.items():
        own = settings
        if config.columns.family:
            own = settings.setdefault(family, {}).setdefault("indicators", {})
        for name, weight in weights.items():
            own[name] = own.get(name, {}) | {"weight": weight}
    return yaml.safe_dump(
        {key: settings}, sort_keys=False, allow_unicode=True, default_flow_style=None, width=1000
    )
