import os
import shutil

import pytest
from click.testing import CliRunner


def _need(program):
    if path := shutil.which(program):
        return path
    if os.environ.get("CI"):
        pytest.fail(f"{program} must be installed in CI")
    pytest.skip(f"{program} is not installed")


@pytest.fixture(scope="session")
def need():
    """Find a program. Without it the test is skipped, or in CI fails."""
    return _need


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium-browser") or _need("chromium")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium)
        yield launched
        launched.close()


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run `derive ARGS` in this process, in an empty folder."""
    from derive.cli import commands

    monkeypatch.chdir(tmp_path)
    return lambda *args: CliRunner().invoke(commands, list(map(str, args)), catch_exceptions=False)
