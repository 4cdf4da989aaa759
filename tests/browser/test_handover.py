"""A click inside a dialog, at the very moment when a progress bar polls."""

from playwright.sync_api import expect

from tests.browser.conftest import serving
from tests.browser.test_upload import open_upload
from tests.conftest import make_home

# A run that waits, and a busy server: a poll is taken before the click's output has been sent.
BUSY = """\
import time
from pathlib import Path

from streamlit.runtime.app_session import AppSession

from memlab import Context, Strategy

request, polled = AppSession.request_rerun, []

def with_a_poll_on_its_heels(session, asked):
    request(session, asked)
    if asked.is_auto_rerun:
        polled.append(asked.fragment_id)
    elif asked.fragment_id:
        time.sleep(2)
        poll = type(asked)()
        poll.CopyFrom(asked)
        poll.fragment_id, poll.is_auto_rerun = polled[-1], True
        request(session, poll)
        Path("raced").touch()

AppSession.request_rerun = with_a_poll_on_its_heels

class Waiting(Strategy):
    id = "waiting"

    def context(self, message, budget):
        while not Path("raced").exists():
            time.sleep(0.1)
        return Context()
"""


def test_what_a_click_draws_is_not_lost_to_a_poll(tmp_path, page):
    (tmp_path / "busy.py").write_text(BUSY)
    with serving(make_home(tmp_path / "home"), MEMLAB_PLUGINS=str(tmp_path / "busy.py")) as app:
        dialog = open_upload(page, f"{app.url}/?s=waiting")
        page.wait_for_timeout(1000)  # so that the bar has polled
        dialog.get_by_text("Paste a transcript").click()
        expect(dialog.get_by_role("textbox")).to_be_visible()
        assert (tmp_path / "raced").exists()
