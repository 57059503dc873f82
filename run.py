"""Set up a virtual environment in .venv, and build the site, run the tests or the benchmarks.

usage: python3 run.py site|test|bench [arguments to pass on]
"""

import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
TASKS = {
    "site": (".", ["-m", "derive", "build"]),
    "test": (".[test]", ["-m", "pytest", "--numprocesses=auto"]),
    "bench": (".[bench]", ["benchmarks/run.py"]),
}


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in TASKS:
        sys.exit(__doc__)
    if sys.version_info < (3, 11):  # noqa: UP036 (this file runs before anything is installed)
        sys.exit("derive needs Python 3.11 or later")
    requirement, command = TASKS[arguments[0]]
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable"]
    return run([*install, requirement]) or run([*command, *arguments[1:]])


def run(arguments: list[str]) -> int:
    return subprocess.run([PYTHON, *arguments], cwd=ROOT, check=False).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
