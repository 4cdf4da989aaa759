import re
from pathlib import Path

from playwright.sync_api import expect

from benchmarks import page as page_benchmark
from tests.browser.conftest import choose, serving, settled
from tests.conftest import make_home
from tests.stand_in_servers import Answer, StandIn

SAMPLES = Path(__file__).parents[1] / "samples"
SMALL = "?scenario=six-turns&s=full&s=window:turns=2"


def finished(page):
    expect(page.get_by_role("heading", name="The figures")).to_be_visible()
    expect(page.get_by_test_id("stProgress")).to_have_count(0)
    settled(page)


def chart(page, key):
    return page.locator(f".st-key-{key}[data-stale=false]")


def test_the_page_benchmark_still_finds_what_it_clicks(app, page, monkeypatch, capsys):
    monkeypatch.setattr(page_benchmark, "CLICKS", 1)
    monkeypatch.setattr(page_benchmark, "OPENINGS", 1)
    page_benchmark.measure(page, app.url)
    assert "Back to the results" in capsys.readouterr().out


def test_the_address_holds_the_view_and_a_price_needs_no_new_run(app, page):
    page.goto(f"{app.url}/{SMALL}&budget=lots")
    expect(page.get_by_text("The link's budget is not a number")).to_be_visible()
    finished(page)
    runs = sorted((app.home / "runs").glob("*.json"))
    page.get_by_role("button", name="Settings").click()
    choose(page, "Price it on", "gpt-4o")
    expect(page.get_by_text("If it ran on gpt-4o")).to_be_visible()
    assert sorted((app.home / "runs").glob("*.json")) == runs
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Strategies (2)").click()
    choose(page, "Options of", "window:turns=2")
    page.get_by_role("spinbutton", name="turns").fill("6")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("turns%3D6"))
    other = page.context.new_page()
    other.goto(page.url)
    expect(chart(other, "cost")).to_contain_text("window:turns=6")
    expect(other.get_by_text("If it ran on gpt-4o")).to_be_visible()


def test_playing_advances_the_conversation_and_the_sidebar_together(app, page):
    page.goto(f"{app.url}/?s=mental-model&turn=2")
    sidebar = page.get_by_test_id("stSidebar")
    expect(page.get_by_text("Our finance chief")).to_be_visible()
    expect(sidebar).to_contain_text("user_preferences")
    expect(sidebar).not_to_contain_text("one decimal")
    page.get_by_role("button", name="Step").click()
    expect(sidebar).to_contain_text("one decimal")
    page.get_by_role("button", name="Run", exact=False).first.click()
    expect(page.get_by_text("Rotterdam")).to_be_visible()
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Pause")).to_have_count(0)


def test_a_bad_upload_gets_one_message_and_a_good_one_its_charts(app, page):
    page.goto(f"{app.url}/{SMALL}")
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    settled(page)
    upload = page.get_by_role("dialog").locator("input[type=file]")
    upload.set_input_files(SAMPLES / "refuse-cut-short.json")
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text("refuse-cut-short.json")
    upload.set_input_files(SAMPLES / "pydantic-ai.json")
    page.get_by_role("button", name="Compare on it").click()
    expect(page).not_to_have_url(re.compile("six-turns"))
    expect(page.get_by_role("dialog")).to_have_count(0)
    finished(page)
    expect(chart(page, "cost")).to_contain_text("full")


def use_model(page, app, server, key):
    page.goto(f"{app.url}/models{SMALL}")
    page.get_by_text("A real model").click()
    page.get_by_role("textbox", name="Model", exact=True).fill("gpt-4o")
    page.get_by_role("textbox", name="Base URL").fill(server.openai_url)
    page.get_by_role("textbox", name="API key").fill(key)
    page.get_by_role("button", name="Test and use it").click()
    expect(page.get_by_text("This tab uses gpt-4o")).to_be_visible()
    page.get_by_text("Start here").click()
    page.get_by_role("menuitem", name="Compare").click()
    expect(page.get_by_role("heading", name="Compare")).to_be_visible()


def test_a_paid_run_asks_first_can_be_cancelled_and_resumes(tmp_path, page):
    environment = {"OPENAI_API_KEY": "from-the-environment", "MEMLAB_API_KEY": "from-the-environment"}
    with serving(make_home(tmp_path / "home"), **environment) as app, StandIn("OK", "Noor", "Noor") as server:
        server.default = Answer(delay=600)
        use_model(page, app, server, "typed-key")
        expect(page.get_by_text("This run makes about 12 calls to gpt-4o")).to_be_visible()
        assert len(server.requests) == 1
        page.get_by_role("button", name="Run it").click()
        expect(page.get_by_text("Answering probes: 2 of 12")).to_be_visible()
        page.locator("[data-stale=false]").get_by_role("button", name="Cancel").click()
        expect(page.get_by_text("The run was cancelled.")).to_be_visible()

        server.default, before = "I don't know.", len(server.requests)
        page.get_by_role("button", name="Run what is missing").click()
        page.get_by_role("button", name="Run it").click()
        expect(page.get_by_text("This run made 10 calls")).to_be_visible()
        assert len(server.requests) - before == 10
        assert {request.headers["authorization"] for request in server.requests} == {"Bearer typed-key"}
        saved = [path for path in app.home.rglob("*") if path.is_file()]
        assert saved and not any(b"typed-key" in path.read_bytes() for path in [*saved, app.log])

        page = page.context.new_page()
        use_model(page, app, server, "typed-key")
        before = len(server.requests)
        page.get_by_role("button", name="Open the saved run").click()
        expect(page.get_by_text("With its earlier attempts")).to_be_visible()
        assert len(server.requests) == before
