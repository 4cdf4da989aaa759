import json

from playwright.sync_api import expect

from tests.bench.test_bench import SAMPLES, serving_files
from tests.browser.conftest import choose, serving, settled
from tests.conftest import make_home


def test_scenarios_a_download_and_an_upload(tmp_path, page):
    with (
        serving_files(SAMPLES) as address,
        serving(make_home(tmp_path / "home"), MEMLAB_LOCOMO_URL=f"{address}/locomo.json") as app,
    ):
        page.goto(f"{app.url}/benchmark")
        start = page.get_by_role("button", name="Start", exact=True)
        expect(start).to_be_visible()
        settled(page)
        assert not (app.home / "bench").exists() and not page.get_by_test_id("stProgress").count()
        start.click()
        expect(page.get_by_role("heading", name="By kind of probe")).to_be_visible()
        expect(page.get_by_test_id("stProgress")).to_have_count(0)
        settled(page)
        choose(page, "Against", "window")
        expect(page.get_by_test_id("stAlertContentSuccess")).to_contain_text("beats window")

        page.get_by_text("LoCoMo", exact=True).click()
        expect(page.get_by_text("CC BY-NC 4.0")).to_be_visible()
        assert not (app.home / "data").exists()
        page.get_by_role("button", name="Download LoCoMo").click()
        start.click()
        expect(page.get_by_role("heading", name="2 conversations, 6 probes with an answer")).to_be_visible()
        expect(page.get_by_text("Too close to call").first).to_be_visible()
        settled(page)
        with page.expect_download() as download:
            page.get_by_role("button", name="The figures (JSON)").click()
        assert json.loads(download.value.path().read_bytes())["conversations"] == 2

        page.get_by_text("Your files", exact=True).click()
        page.locator("input[type=file]").set_input_files(SAMPLES / "refuse-cut-short.json")
        expect(page.get_by_test_id("stAlertContentError")).to_contain_text("refuse-cut-short.json")
        page.locator("input[type=file]").set_input_files(SAMPLES / "longmemeval.json")
        start.click()
        expect(page.get_by_role("heading", name="The figures")).to_be_visible()
