"""The app as it is installed and deployed."""

import shutil
import subprocess
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent


def test_requirements_pin_every_dependency_within_its_bounds():
    lines = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if not line.startswith("#")]
    pinned = {(pin := Requirement(line)).name: next(iter(pin.specifier)) for line in lines}
    assert {specifier.operator for specifier in pinned.values()} == {"=="}
    for needed in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        assert pinned[needed.name].version in needed.specifier


@pytest.mark.skipif(not shutil.which("uv"), reason="building the wheel needs uv")
def test_the_wheel_holds_the_whole_app_under_its_own_name(tmp_path):
    subprocess.run(["uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path], cwd=ROOT, check=True)
    names = set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
    assert {name.split("/")[0].split("-")[0] for name in names} == {"fitscope"}
    folders = [ROOT / folder for folder in ("pages", "core", "ui", "content")]
    sources = [path for folder in folders for path in folder.rglob("*.*") if "__pycache__" not in path.parts]
    expected = {path.relative_to(ROOT).as_posix() for path in sources} | {"app.py", ".streamlit/config.toml"}
    assert {name.removeprefix("fitscope/app/") for name in names if name.startswith("fitscope/app/")} == expected
