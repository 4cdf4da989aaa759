"""A conversation in another language, from the upload to the multilingual embedder."""

import re

from playwright.sync_api import expect

from tests.browser.conftest import settled
from tests.browser.test_upload import open_upload
from tests.test_languages import FOLDER


def test_the_page_warns_and_offers_the_multilingual_embedder_in_one_click(app, page):
    dialog = open_upload(page, f"{app.url}/?s=fused&s=summary&budget=250&ask=off")
    dialog.locator("input[type=file]").set_input_files(FOLDER / "moving.zh.yaml")
    dialog.get_by_role("button", name="Compare on it").click()
    notice = page.get_by_role("alert").filter(has_text="This conversation is in Chinese")
    expect(notice).to_contain_text("summary is not ranked")
    expect(page.locator(".st-key-fidelity[data-stale=false]")).to_contain_text("not ranked")
    settled(page)
    page.get_by_role("button", name="Use the multilingual embedder").click()
    expect(page.get_by_role("button", name="Embedder: multilingual")).to_be_visible()
    expect(notice).not_to_contain_text("English embedder")
    expect(page.locator(".st-key-verdict")).to_contain_text(re.compile(r"fused gave .* 1[3-6] of 16"))
    assert "embedder=multilingual" in page.url
