import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHIPPED = {"derive": "derive", "templates": "derive/templates"}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Unpack a wheel, built from a copy so that the checkout stays clean."""
    folder = tmp_path_factory.mktemp("package")
    for name in SHIPPED:
        shutil.copytree(ROOT / name, folder / "source" / name)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder / "source")
    build = ["wheel", "--quiet", "--no-deps", "--no-build-isolation", "./source"]
    subprocess.run([sys.executable, "-m", "pip", *build], cwd=folder, check=True)
    with zipfile.ZipFile(next(folder.glob("derive_nn-*.whl"))) as wheel:
        wheel.extractall(folder / "installed")
    return folder / "installed"


def files(folder):
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path for path in found if "__pycache__" not in path.parts}


def test_the_wheel_holds_every_file(installed):
    for name, target in SHIPPED.items():
        assert files(ROOT / name) - files(installed / target) == set()


def test_the_wheel_starts_and_builds_a_course_outside_the_checkout(installed, tmp_path):
    def python(*args):
        environment = os.environ | {"PYTHONPATH": str(installed)}
        command = [sys.executable, *args]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    assert str(installed) in python("-c", "import derive.templates as t; print(t.__file__)")
    python("-m", "derive", "new", "course")
    python("-m", "derive", "build", "-f", "course/mkdocs.yml")
    assert "<math" in "".join(
        page.read_text("utf-8") for page in tmp_path.glob("course/site/**/*.html")
    )
