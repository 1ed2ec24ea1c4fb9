"""Installed from a wheel, a source archive or a git URL, with this environment's libraries."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.shipping.main_job import Copy, main_job

ROOT = Path(__file__).parents[2]


def python(*arguments, cwd=None):
    subprocess.run([sys.executable, "-m", *map(str, arguments)], cwd=cwd, check=True)


def installed(source):
    site = Path("site").absolute()
    if source == "git":
        ask = ["git", "ls-remote", ROOT.as_uri()]
        if not shutil.which("git") or subprocess.run(ask, capture_output=True).returncode:
            pytest.skip("this is not a git checkout")
        package = f"git+{ROOT.as_uri()}"
    else:
        python("hatchling", "build", "-t", source, "-d", Path("built").absolute(), cwd=ROOT)
        (package,) = Path("built").iterdir()
    options = "-q --no-deps --no-index --no-build-isolation --disable-pip-version-check"
    python("pip", "install", *options.split(), "--target", site, package)
    return site


def data_in(folder):
    files = [path for name in ("ui", "resources") for path in (folder / name).rglob("*")]
    return {path.relative_to(folder) for path in files}


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_each_package_carries_its_forms_icons_and_templates(source):
    site = installed(source)
    assert len(data_in(site / "capreview")) > 20
    assert source == "git" or data_in(site / "capreview") == data_in(ROOT)
    found = "from capreview.core.disk.folders import shipped; print(shipped('ui/merge.ui'))"
    path = Copy({"PYTHONPATH": str(site)}, [sys.executable])("-c", found).strip()
    assert Path(path) == site / "capreview/ui/merge.ui"


def test_the_main_job_runs_from_the_source_archive_s_wheel(display):
    site = installed("sdist")
    programs = ([site / "bin" / name] for name in ("capreview", "capreview-app"))
    main_job(Copy(display | {"PYTHONPATH": str(site)}, *programs))
