"""Where a period stands, and what to do next."""

import shlex
from collections import Counter
from dataclasses import dataclass

from appraisal.archive.ledger import GONE, Parcel, open_ledger
from appraisal.archive.release import Release
from appraisal.base.errors import Failure, InputError, counted
from appraisal.base.project import Project
from appraisal.pipeline.periods import in_period
from appraisal.pipeline.plan import Plan
from appraisal.pipeline.receipt import current_plan, intact_receipt, is_released
lazy from appraisal.review.checking import check


@dataclass(frozen=True)
class Standing:
    stage: str
    detail: str
    command: str = ""  # the next one, without its period
    advice: str = ""


def standing(project: Project, period: str) -> Standing:
    try:
        found = _standing(current_plan(project := in_period(project, period)))
    except InputError as error:
        found = Standing("not ready", f"{counted(len(error.args), 'problem')} to mend.", "check")
    except Failure as failure:
        return Standing("unclear", str(failure))
    if not found.command:
        return found
    back = f" --period {shlex.quote(period)}" * bool(project.earlier)
    return Standing(found.stage, found.detail, f"appraisal {found.command}{back}", found.advice)


def _standing(plan: Plan) -> Standing:
    release = plan.release()
    if release and is_released(plan, release):
        return _delivery(plan, release)
    since = f" This differs from release {release.number}, as `diff` shows." if release else ""
    if intact_receipt(plan):
        detail = f"The outputs in {plan.published} are up to date.{since}"
        return Standing("run", detail, "approve --by NAME", "once you have reviewed them")

    check(plan)
    return Standing("checked", f"The config and the tables have no problems.{since}", "run")


def _delivery(plan: Plan, release: Release) -> Standing:
    editions, approval = release.editions(), release.approval
    with open_ledger(plan.archive, approval.period) as ledger:
        ledger.require_releases()
        if why := ledger.behind():
            return Standing("unclear", why, "send --dry-run")
        entries = [
            entry
            for who, each in editions.items()
            if (entry := ledger.entries.get(Parcel.of(who, each)))
        ]
    states = Counter("gone" if each.state in GONE else each.state for each in entries)
    servers = sorted({each.server for each in entries if each.state == "sent" and each.server})
    detail = (
        f"Release {release.number} was approved by {approval.by} on {approval.at[:10]}. "
        f"{states['gone']:,} of {counted(len(editions), 'letter has', 'letters have')} gone"
        f"{' through ' * bool(servers)}{' and '.join(servers)}."
    )
    if states["sending"] or states["refused"]:
        detail += f" Of unknown fate: {states['sending']:,}. Refused: {states['refused']:,}."
    if states["gone"] == len(editions):
        following = "" if plan.project.earlier else "next PERIOD --from TABLE"
        return Standing("sent", detail, following, "when the next period's results are in")
    if not release.config.columns.email:
        return Standing("approved", f"{detail} It has no addresses, so hand them out yourself.")
    return Standing("partly sent" if states["gone"] else "approved", detail, "send")
