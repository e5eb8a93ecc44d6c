"""Where a period stands, and what to do next."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from appraisal.archive.ledger import GONE, Ledger, Parcel, open_ledger
from appraisal.archive.progress import Progress
from appraisal.archive.release import Release
from appraisal.base.errors import Failure, InputError, counted
from appraisal.base.project import Project
from appraisal.pipeline.periods import in_period
from appraisal.pipeline.plan import Plan
from appraisal.pipeline.receipt import current_plan, intact_receipt, is_released
from appraisal.review import tracking
lazy from appraisal.review.checking import check

_MOST_TEAMS = 20


@dataclass(frozen=True)
class Standing:
    stage: str
    detail: str
    command: str = ""  # the next one, without its period
    advice: str = ""
    teams: Sequence[str] = ()  # a line for each that is not done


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
    return replace(found, command=f"appraisal {found.command}{back}")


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
    with open_ledger(plan.archive, release.approval.period) as ledger:
        ledger.require_releases()
        if why := ledger.behind():
            return Standing("unclear", why, "send --dry-run")
        progress = Progress(plan.archive.releases(release.approval.period), ledger)
        teams, (gone, detail) = tracking.teams(progress), _mailed(release, ledger)
    packs = [team.has_pack for team in teams if team.has_pack is not None]
    standings = Counter(each for team in teams for each in team.members.values())
    if packs:
        detail += f" {sum(packs):,} of {counted(len(packs), 'pack has', 'packs have')} gone."
    if progress.answers:
        detail += f" Answers: {tracking.in_words(standings)}."
    # Whoever sends all at once, and keeps no answers, need not hear of each team.
    is_tracked = progress.answers or any(packs) or 0 < gone < standings.total()
    lines = list(tracking.lines(teams, _MOST_TEAMS)) if is_tracked else []
    if gone == standings.total():
        if standings["appealed"]:
            return Standing("sent", detail, "appeal", "to see the appeals", lines)
        following = "" if plan.project.earlier else "next PERIOD --from TABLE"
        return Standing("sent", detail, following, "when the next period's results are in", lines)
    command = "send --to managers" if packs and not (gone or any(packs)) else "send"
    if not release.config.columns.email:
        command = "send --paper FOLDER"
    return Standing("partly sent" if gone else "approved", detail, command, "", lines)


def _mailed(release: Release, ledger: Ledger) -> tuple[int, str]:
    """How many letters have gone, and that in words."""
    editions, approval = release.editions(), release.approval
    found = (ledger.entries.get(Parcel.of(who, each)) for who, each in editions.items())
    entries = list(filter(None, found))
    states = Counter("gone" if each.state in GONE else each.state for each in entries)
    servers = sorted({each.server for each in entries if each.state == "sent" and each.server})
    detail = (
        f"Release {release.number} was approved by {approval.by} on {approval.at[:10]}. "
        f"{states['gone']:,} of {counted(len(editions), 'letter has', 'letters have')} gone"
        f"{' through ' * bool(servers)}{' and '.join(servers)}."
    )
    if states["sending"] or states["refused"]:
        detail += f" Of unknown fate: {states['sending']:,}. Refused: {states['refused']:,}."
    return states["gone"], detail
