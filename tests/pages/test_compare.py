import re

from memlab.lab import library
from memlab.ui.shared import state
from tests.lab.conversations import conversation
from tests.pages.visit import SMALL, Visit, use_model
from tests.probes.test_probes import writer
from tests.stand_in_servers import Answer, StandIn


def chips(visit):
    return visit.part("chips").text.splitlines()


def test_the_address_holds_the_view_and_a_price_needs_no_new_run(home):
    visit = Visit(f"/{SMALL}&budget=lots")
    assert "The link's budget is not a number" in visit.text
    runs = sorted((home / "runs").glob("*.json"))
    assert "Priced on gpt-4o, without" in visit.choose("Price it on", "gpt-4o").text
    assert len(runs) == 1 and sorted((home / "runs").glob("*.json")) == runs

    visit.choose("Options of", "window:turns=2").set("turns", 6)
    other = Visit(f"/?{visit.query}")
    assert "window:turns=6" in other.part("fidelity").text
    assert "Priced on gpt-4o, without" in other.text


def test_a_strategy_outlives_its_twins_value_and_a_budget_shows_no_size_that_it_lifts():
    visit = Visit("/?scenario=six-turns&s=window:turns=6&s=window&ask=off")
    for value in (5, 4):
        assert f"Strategies: window:turns={value}, window" in chips(visit.set("turns", value))
    assert visit.open("/?scenario=six-turns&s=window&ask=off&budget=300").widget("turns").value is None


def test_a_step_advances_the_conversation_and_the_sidebar_together():
    visit = Visit("/?s=mental-model&ask=off&turn=2")
    assert "Our finance chief" in visit.text
    assert "one decimal" not in visit.yaml
    assert "one decimal" in visit.press("Step").sidebar.text


def test_a_paid_run_asks_first_can_be_cancelled_and_resumes(home, monkeypatch, caplog):
    for name in ("OPENAI_API_KEY", "MEMLAB_API_KEY"):
        monkeypatch.setenv(name, "from-the-environment")
    with StandIn("OK", "Noor", "Noor") as server:
        server.default = Answer(delay=600)
        visit = use_model(server, "typed-key")
        assert "This run makes about 12 calls to gpt-4o" in visit.text
        assert len(server.requests) == 1
        visit.press("Run it", wait=False).until(lambda: "Answering probes: 2 of 12" in visit.text)
        assert "The run was cancelled." in visit.press("Cancel").text

        server.default, before = "I don't know.", len(server.requests)
        assert "This run made 10 calls" in visit.press("Run what is missing").press("Run it").text
        assert len(server.requests) - before == 10
        assert {request.headers["authorization"] for request in server.requests} == {"Bearer typed-key"}
        saved = [path for path in home.rglob("*") if path.is_file()]
        assert saved and not any(b"typed-key" in path.read_bytes() for path in saved)
        assert "typed-key" not in caplog.text

        other = use_model(server, "typed-key")
        before = len(server.requests)
        assert "With its earlier attempts" in other.press("Open the saved run").text
        assert len(server.requests) == before


def test_an_uploads_paid_run_is_capped_and_recommend_follows_the_page():
    with StandIn("OK") as server:
        server.default = Answer(delay=600)
        visit = use_model(server, "typed-key").press("Upload").choose("Source", "Paste a transcript")
        visit.set("A transcript", "User: My kiln reaches 1240 degrees.\nAssistant: Hot.\nUser: Bye.")
        visit.press("Compare on it").press("Make them by rules").set("Stop at", 0.125)
        assert visit.widget("Stop at").value == 0.125
        visit.press("Run it", wait=False).until(lambda: "Answering probes" in visit.text)
        assert "Answering probes" in visit.reload(wait=False).text
        assert "The run was cancelled." in visit.press("Cancel").text

        assert "This run makes about 12 calls" in visit.choose("Scenario", "Six turns").text
        assert re.search("^Six turns: ", visit.go("recommend").text, re.MULTILINE)


def test_the_first_screen_says_what_to_choose_in_plain_words_and_keeps_the_statistics_for_the_details():
    visit = Visit("/?s=full&s=serialized&s=window&s=summary&ask=off")
    advice = visit.part("verdict").text
    assert "Choose Saved history" in advice and "15 of 15" in advice and len(advice.split()) <= 25
    best, *_, worst = rows(visit)
    assert best.startswith("Saved history") and worst.startswith("Last 5 turns")
    assert "window" in worst and "Only the newest turns" in worst and "95% interval" in worst
    assert "≥" not in visit.text and "It may be more" in visit.part("fidelity").text
    assert [button.label for button in visit.block.download_button][:2] == ["Report (HTML)", "Record (JSON)"]

    assert "The figures" not in visit.text
    assert "A restart wiped facts from full" in visit.details().text and "The figures" in visit.text


def rows(visit):
    """The text of each row of the bars, with its hover."""
    body = visit.part("fidelity").block.html[0].proto.body
    return [re.sub("<[^>]*>", " ", row).strip() for row in re.split('<div role="row"[^>]*>', body)[1:]]


def test_without_the_restart_full_and_saved_history_are_one_row():
    visit = Visit("/?s=full&s=serialized&s=window&ask=off")
    assert "The agent restarts once, after turn 40" in visit.text and len(rows(visit)) == 3
    visit.set("Restart", False)
    assert len(rows(visit)) == 2 and "full, serialized" in visit.part("fidelity").text
    assert "Full history and Saved history sent the same" in visit.text and "restarts=off" in visit.query
    assert not visit.choose("Scenario", "Six turns").widgets("Restart", "toggle")


def test_clearing_the_strategies_starts_a_new_comparison():
    visit = Visit(f"/{SMALL}&ask=off").set("Strategies to compare", [])
    assert visit.widget("Strategies to compare").value == []
    assert "Strategies: none" in chips(visit.set("Strategies to compare", ["none"]))


def test_play_shows_a_questions_verdict_beside_that_questions_own_request():
    visit = Visit("/?scenario=six-turns&s=window&ask=off&turn=6")
    assert "What is my sister called?" in visit.chosen("Request") and "not stored" in visit.text
    assert "My sister" not in visit.press("Read what it sends").dialog.text
    visit.choose("Request", "own message")
    assert "sister" in visit.dialog.text and "not stored" not in visit.text


def test_a_tool_loop_is_compared_with_the_strategies_that_suit_it_and_only_it():
    visit = Visit("/?scenario=coding-agent&ask=off")
    assert "clear" in visit.part("fidelity").text and "vector" not in visit.part("fidelity").text
    assert chips(visit.choose("Scenario", "Six turns")) == ["Probes not asked"]


def test_the_conversation_opens_beside_its_questions():
    shown = Visit(f"/{SMALL}&ask=off").press("Conversation").dialog.text
    assert "Suggest a cake, please." in shown and "What is my sister called?" in shown


def test_a_logs_requests_are_sent_again_only_to_a_real_model_and_after_consent(monkeypatch):
    address = "/?scenario=coding-agent&s=window&ask=off"
    assert "It needs a real model" in Visit(address).text
    with StandIn(default="No call.") as server:
        monkeypatch.setenv("MEMLAB_MODEL", "gpt-4o")
        monkeypatch.setenv("MEMLAB_BASE_URL", server.openai_url)
        visit = Visit(address).press("Make them by rules").press("Run it")
        assert server.requests == []
        assert "gpt-4o was sent logged requests again" in visit.press("Send them again").text
        assert server.requests and not visit.widgets("Send them again")


def test_a_real_model_writes_the_probes_of_a_conversation_that_has_none(monkeypatch):
    engine, prompts = writer()
    monkeypatch.setattr(state, "connection", lambda: engine.connection)
    monkeypatch.setattr(state, "new_engine", lambda: engine)
    visit = Visit(f"/?scenario={library.save(conversation('chatty'))}&s=window")
    assert "about 4 calls to writer" in visit.text and prompts == []
    assert "Who bakes the cake?" in visit.press("Have the model write them").press("Conversation").dialog.text
