import re
import sys

from appraisal.base.errors import InputError, quoted
from appraisal.base.languages import BUILT_IN, TAG, language_named, record_of
from appraisal.base.project import CONFIG
from appraisal.base.storage import as_json
from appraisal.cli.terminal import HERE
from appraisal.config.file import config_text, parse_settings
from appraisal.i18n.catalogues import SOURCE, Catalogue, as_po, built_in, of_project


def main(language: str | None, catalogue: bool) -> None:
    """It needs no project, and no more of one than its languages."""
    config = parse_settings(config_text(HERE), CONFIG) if HERE.config_file.is_file() else None
    known = config.known_languages if config else BUILT_IN
    asked = language or (config.language if config else SOURCE)
    tag = language_named(asked, known) or asked.replace("_", "-")
    record = record_of(tag, known)
    if not record and not (catalogue and re.fullmatch(TAG, tag)):
        raise InputError(
            f"There is no catalogue for {quoted(asked)}. Use {', '.join(known)}; or, to start one, "
            "give a tag such as nl, with --catalogue."
        )
    found = built_in(record.catalogue) if record and record.catalogue else Catalogue({})
    if config:
        paths = {
            k: HERE.file(own.catalogue) for k, own in config.languages.items() if own.catalogue
        }
        found = of_project(
            config, tag, found, lambda k: paths[k].read_bytes() if paths[k].is_file() else b""
        )
    if catalogue:
        sys.stdout.buffer.write(as_po(found, record.locale if record else tag))
        return
    for sentence in dict.fromkeys(each for forms in found.forms.values() for each in forms):
        sys.stdout.buffer.write(as_json(sentence) + b"\n")
