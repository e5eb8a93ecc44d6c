"""Chooses the carrier that the settings name."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from appraisal.base.addresses import mailbox
from appraisal.base.errors import Failure, InputError
from appraisal.base.project import Project
from appraisal.config.settings import Mail
from appraisal.mail.carrier import Carrier
from appraisal.mail.drafts import Drafts
from appraisal.mail.smtp import Server
lazy from appraisal.mail.graph import Graph


def own_folder(project: Project, given: str) -> Path:
    folder = project.file(given)
    if not given or project.guards(folder) or (folder.exists() and not folder.is_dir()):
        raise InputError(f"{given}: name a folder outside {project.archive} and {project.reports}.")
    return folder


def carrier_for(
    project: Project, settings: Mail, drafts: str | None, say: Callable[[str], object]
) -> Carrier:
    sender = mailbox(settings.sender or "")
    if settings.sender and not sender:
        raise InputError("config.yaml, `mail.sender`: write one address, like hr@example.org.")
    if drafts is not None:
        return Drafts(own_folder(project, drafts))
    if not (settings.server and sender):
        raise InputError(
            "config.yaml: add `mail: {host: …, port: 587, sender: …}` to send letters. With no "
            "server, `appraisal send --drafts FOLDER` writes them as messages to send by hand."
        )
    ca_file = str(project.file(settings.ca_file)) if settings.ca_file else None
    if not settings.microsoft:
        return Server(settings, sender, ca_file)
    if not find_spec("msal"):
        raise Failure("`mail.microsoft` needs the `microsoft` extra: pip install msal")

    return Graph(settings, sender, ca_file, say)
