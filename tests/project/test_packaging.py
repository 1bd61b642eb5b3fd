"""Installed from a wheel, scnc works outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import zipfile

import pytest

from support import ROOT

FOLDERS = ("grammar", "dsl", "compiler", "runtime", "playtest", "frontends", "cli", "scenarios")


def test_the_wheel_holds_everything_and_runs(tmp_path):
    project, unpacked = tmp_path / "project", tmp_path / "unpacked"
    litter = shutil.ignore_patterns("__pycache__", "node_modules", "images")
    for folder in (*FOLDERS, "docs"):
        shutil.copytree(ROOT / folder, project / folder, ignore=litter)
    expected = {f"scnc/{path.relative_to(project).as_posix()}" for path in project.rglob("[!.]*") if path.is_file()}
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, project)
    built = subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=project, capture_output=True, text=True
    )
    assert built.returncode == 0, built.stdout + built.stderr
    assert "absent from the `packages`" not in built.stdout + built.stderr  # setuptools means to drop such folders.
    with zipfile.ZipFile(next((project / "dist").glob("*.whl"))) as wheel:
        assert expected - set(wheel.namelist()) == set()
        wheel.extractall(unpacked)
    # Without `site`, the checkout's editable install is out of sight, and only the libraries remain.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(unpacked), sysconfig.get_path("purelib")])}
    command = [sys.executable, "-S", "-m", "scnc.cli", "test", "two_towers.scn"]
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (run.returncode, ", 0 failed" in run.stdout) == (0, True), run.stdout + run.stderr


@pytest.mark.slow
def test_the_source_archive_holds_the_manual_and_the_tests(tmp_path):
    litter = shutil.ignore_patterns("__pycache__", "node_modules", ".*")
    for folder in (*FOLDERS, "benchmarks", "docs", "examples", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=litter)
    for name in ("pyproject.toml", "README.md", "MANIFEST.in", "Makefile"):
        shutil.copy(ROOT / name, tmp_path)
    expected = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*") if path.is_file()}
    command = [sys.executable, "-m", "build", "--sdist", "--no-isolation"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    with tarfile.open(next((tmp_path / "dist").glob("*.tar.gz"))) as archive:
        assert expected - {name.partition("/")[2] for name in archive.getnames()} == set()
