"""The input files' bytes."""

from pathlib import Path

from appraisal import limits
from appraisal.config import Config
from appraisal.errors import Findings, InputError


def read_file(project: Path, path: str) -> bytes:
    file = project / Path(path).expanduser()
    try:
        if not file.is_file():
            raise InputError(f"{path}: there is no such file. Correct the path.")
        if file.stat().st_size > limits.FILE_BYTES:
            raise InputError(
                f"{path} is over the limit of {limits.FILE_BYTES >> 20} MB. Delete the "
                "columns that the config does not use."
            )
        return file.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def read_files(project: Path, config: Config) -> dict[str, bytes]:
    findings, files = Findings(), {}
    for path in dict.fromkeys(source.path for source in config.sources):
        with findings.collecting():
            files[path] = read_file(project, path)
    findings.stop_on_problems()
    return files
