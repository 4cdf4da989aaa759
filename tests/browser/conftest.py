"""A real server and a real Chromium."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import make_home
from tests.servers import free_port, running

PATIENCE_MS = 90_000
expect.set_options(timeout=PATIENCE_MS)


@dataclass
class App:
    url: str
    home: Path
    process: subprocess.Popen
    log: Path


@contextmanager
def serving(home, command=(sys.executable, "-m", "memlab"), **environment):
    port = free_port()
    url, log = f"http://127.0.0.1:{port}", home.parent / f"server-{port}.log"
    arguments = [*command, "app", "--no-browser", "--port", str(port)]
    env = {**os.environ, "MEMLAB_HOME": str(home), **environment}
    with running(arguments, f"{url}/_stcore/health", log, env=env, cwd=home.parent) as process:
        yield App(url, home, process, log)


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """A server for each file, since the files reach a worker in any order; `serving` starts another."""
    with serving(make_home(tmp_path_factory.mktemp("app") / "home")) as served:
        yield served


@pytest.fixture(scope="module")
def browser():
    # Per module, because Playwright keeps an event loop running, which other tests must not inherit.
    with sync_playwright() as playwright:
        found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
        chromium = playwright.chromium.launch(executable_path=found, args=["--disable-gpu"])  # emulating one is slow
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    context.set_default_timeout(PATIENCE_MS)
    yield context.new_page()
    context.close()


def settled(page):
    """Wait until the script has run to its end."""
    page.wait_for_timeout(150)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def unfold(page, title):
    """Open an expander and let it come to rest: a click on a button that is still moving goes astray."""
    page.get_by_text(title).click()
    page.wait_for_function("() => document.querySelector('details[open]')?.getAnimations().length === 0")


def choose(page, label, option):
    """Pick an option of the select box with this label."""
    box = page.get_by_role("combobox", name=label)
    box.scroll_into_view_if_needed()
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done, 100)))")  # a scroll closes the list
    box.click()
    page.get_by_role("option", name=option).first.click()
