"""The repository root is the package, so what a wheel holds needs checking."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
NOT_SOURCE = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist")
NOT_SHIPPED = {"benchmarks", "docs", "tests"}

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The files that a clean copy should ship, and its wheel, unpacked."""
    folder = tmp_path_factory.mktemp("wheel")
    copy = shutil.copytree(ROOT, folder / "a clean-copy", ignore=NOT_SOURCE)
    wanted = {"py.typed", *(file.name for file in copy.glob("*.py"))}
    for package in (*(init.parent for init in copy.glob("*/__init__.py")), copy / "instances"):
        if package.name not in NOT_SHIPPED:
            wanted |= {file.relative_to(copy).as_posix() for file in package.rglob("*") if file.is_file()}
    build = [sys.executable, "-P", "-m", "build", "--no-isolation", "--outdir", folder, copy]
    subprocess.run(build, check=True)  # by way of an sdist, so that is tested too
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return wanted, folder / "site"


def test_the_wheel_holds_every_module_and_asset_and_nothing_else(built):
    wanted, site = built
    held = {file.relative_to(site).as_posix() for file in site.rglob("*") if file.is_file()}
    assert {name for name in held if ".dist-info/" not in name} == {f"emberplan/{name}" for name in wanted}


def test_the_wheel_works_away_from_the_checkout(built, tmp_path):
    _, site = built
    script = "import emberplan; print(emberplan.__file__, emberplan.check('start').verdict)"
    environment = os.environ | {"PYTHONPATH": str(site)}
    out = subprocess.check_output(
        [sys.executable, "-B", "-c", script], cwd=tmp_path, env=environment, text=True
    )
    assert out == f"{site / 'emberplan' / '__init__.py'} agree\n"
