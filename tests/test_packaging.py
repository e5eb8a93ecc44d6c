import os
import shutil
import subprocess
import sys
import tarfile
import zipfile

from project import ROOT, Project, hashes

from appraisal.cli.arguments import EXAMPLES


def test_a_wheel_built_from_the_sdist_runs_outside_the_clone_and_no_data_ships(example, tmp_path):
    source = tmp_path / "source"
    for name in ("src", "docs", "workflow", "profiles", *(f"data/{each}" for each in EXAMPLES)):
        shutil.copytree(ROOT / name, source / name)
    for name in ("pyproject.toml", "README.md", "Snakefile", "config.yaml"):
        shutil.copy(ROOT / name, source)
    for name in ("data/secret.csv", "data/company/secret.csv", "secret.xlsx"):
        (source / name).write_text("salaries")
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation"],
        cwd=source,
        check=True,
        capture_output=True,
    )
    with (
        tarfile.open(*source.glob("dist/*.tar.gz")) as sdist,
        zipfile.ZipFile(*source.glob("dist/*.whl")) as wheel,
    ):
        assert not any("secret" in name for name in (*sdist.getnames(), *wheel.namelist()))
        wheel.extractall(tmp_path / "installed")
    project, environment = (
        Project(tmp_path / "project"),
        os.environ | {"PYTHONPATH": str(tmp_path / "installed")},
    )
    project.command("init", ".", "--example", "sales-team", env=environment)
    assert "| `letter.logo`" in project.command("manual", "config", env=environment)
    project.command("run", env=environment)
    assert str(tmp_path / "installed") in (project / ".appraisal/snakemake.log").read_text()
    assert hashes(project.reports) == hashes(example("sales-team").reports)
