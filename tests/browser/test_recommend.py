import json
import re

import pytest
from playwright.sync_api import expect

from memlab.models.tokens import O200K, TokenCounter
from tests.browser.conftest import choose, serving, settled
from tests.conftest import make_home
from tests.recommend.test_judge import judge_by_tool
from tests.recommend.test_recommend import lockers
from tests.recommend.test_traffic import orders
from tests.stand_in_servers import StandIn
from tests.strategies.test_plugins import MINE

BROKEN = MINE.replace("mine", "faulty").replace("return ", "return 1 / 0 or ")


def test_needs_decide_the_recommendation(app, page):
    # On six turns it is a close thing, which the fallback vocabulary can tip.
    winner = "window" if TokenCounter().name == O200K else "(window|full)"
    page.goto(f"{app.url}/decide?scenario=six-turns&s=window&s=full")
    expect(page.get_by_role("heading", name=re.compile(f"Use {winner}"))).to_be_in_viewport()
    expect(page.locator(".js-plotly-plot")).to_have_count(3)
    expect(page.get_by_text("The full history overflows 200,000 tokens at about turn")).to_be_visible()

    page.get_by_role("button", name="Use it in my agent").click()
    expect(page.get_by_text(re.compile(rf'memlab.AgentMemory\("{winner}"'))).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_text("Against cost").click()
    expect(page.get_by_text("cost of a conversation (log scale)")).to_be_visible()

    page.get_by_text("Must survive a restart").click()
    expect(page.get_by_role("heading", name=re.compile(f"Use {winner}:persist=true"))).to_be_visible()
    limit = page.get_by_role("spinbutton", name="Context limit (tokens)")
    limit.fill("10")
    limit.press("Enter")
    expect(page.get_by_role("heading", name="Nothing that was tried meets these needs.")).to_be_visible()
    settled(page)
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
    page.get_by_role("button", name="See what it forgets").click()
    expect(page.get_by_role("heading", name="Token growth")).to_be_visible()


@pytest.fixture(scope="module")
def with_model(tmp_path_factory):
    """An app with a model, a working plug-in and a broken one."""
    home, scenario = make_home(tmp_path_factory.mktemp("decide") / "home"), lockers(120, every=12)
    (home / "scenarios").mkdir()
    (home / "scenarios" / "lockers.yaml").write_text(scenario.to_yaml(), encoding="utf-8")
    (home / "plug.py").write_text(MINE + BROKEN.replace("class Mine", "class Faulty"), encoding="utf-8")
    codes = " ".join(probe.answers[0] for probe in scenario.probes)

    def answer(received):
        if received.tool_names:
            return judge_by_tool(received)
        return "The usual one." if "locker 10?" in json.dumps(received.body) else codes

    with StandIn(default=answer) as model:
        settings = {"MEMLAB_MODEL": "gpt-4o", "MEMLAB_BASE_URL": model.openai_url}
        with serving(home, MEMLAB_PLUGINS=str(home / "plug.py"), **settings) as served:
            yield served, model


def test_a_priced_rerun_can_overturn_extractive_upkeep_and_a_plug_in_fails_alone(with_model, page):
    served, model = with_model
    page.goto(f"{served.url}/decide?scenario=lockers&s=summary:every=20&s=mine&s=faulty")
    expect(page.get_by_text("The plug-in faulty failed in context()")).to_be_visible()
    expect(page.locator(".js-plotly-plot").first).to_contain_text("mine")
    page.get_by_text("a real model", exact=False).locator("xpath=ancestor::summary").click()
    expect(page.get_by_text("This run makes about")).to_be_visible()
    assert model.requests == []
    page.get_by_role("button", name="Run it again").click()
    expect(page.get_by_text("judged by its answers")).to_be_visible()
    expect(page.get_by_text("It answered 9 of 10 probes")).to_be_visible()


def test_the_judge_lists_its_disagreements(with_model, page):
    served, _ = with_model
    page.goto(f"{served.url}/?scenario=lockers&s=window")
    page.get_by_role("button", name="Run it").click()
    expect(page.get_by_text("window led the model to the right answer 9 of 10 times")).to_be_visible()
    page.get_by_text("Decide", exact=True).first.click()
    page.get_by_role("menuitem", name="Recommend").click()
    choose(page, "Budget of the forgetting curves", "Budget of 500")
    page.get_by_role("button", name="Judge the answers").click()
    expect(page.get_by_text("agreed with the plain scorer on 9 of 10")).to_be_visible()
    expect(page.get_by_text("Where they disagree (1)")).to_be_visible()


def test_many_logs_give_one_verdict_and_a_report(app, page, tmp_path):
    for number in range(4):
        (tmp_path / f"{number}.yaml").write_text(orders(number).to_yaml(), encoding="utf-8")
    page.goto(f"{app.url}/decide?scenario=six-turns&s=window&s=full")
    page.get_by_text("Your files", exact=True).click()
    page.locator("input[type=file]").set_input_files(sorted(tmp_path.glob("*.yaml")))
    expect(page.get_by_text("On the 2 held out it delivered 20 of 20 needs")).to_be_visible()
    expect(page.get_by_text("Longer conversations are not projected")).to_be_visible()
    settled(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Report (HTML)").click()
    assert "<h1>Use window:steps=true" in download.value.path().read_text(encoding="utf-8")
