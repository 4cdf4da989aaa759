import pytest

from memlab.memory.open_memory import FORGOT, FORGOT_TEXT, NO_MATCH_TEXT
from memlab.memory.strategies.parts.catalogue import strategies
from tests.helpers import played, scenario_of
from tests.long_term import Talk, files_holding

SAVING = [name for name, strategy in strategies().items() if strategy.survives_restart]
WITH_STORES = [
    *(name for name in SAVING if name != "mental-model"),
    *("window:persist=true,turns=20", "summary:persist=true,every=1,keep=1", "hybrid:persist=true"),
    *("vector:unit=message", "mental-model:over=hybrid"),
]


@pytest.mark.parametrize("name", WITH_STORES)
@pytest.mark.parametrize("restart", [True, False])
def test_a_forgotten_topic_is_in_no_prompt_and_no_file(name, restart, tmp_path):
    talk = Talk(name, tmp_path)
    talk.say("I play the oboe in an orchestra. My sister Zenobia lives in Utrecht.", reply="So Zenobia is in Utrecht.")
    talk.say("My sister Zenobia moved to Arnhem.", "Zenobia is a taxidermist.", "I speak Welsh.")
    if restart:
        talk.later()
    assert files_holding(tmp_path, "Zenobia")

    talk.say("Please forget everything about my sister.", reply="I have forgotten Zenobia.")
    for _ in range(2):  # at once, and after the upkeep that could extract it again
        assert not files_holding(tmp_path, "Zenobia", "Utrecht", "Arnhem", "taxiderm", "sister", "forget")
        assert "Zenobia" not in talk.sent("Where does my sister Zenobia live?", 2000)
        talk.say("Hello.").later()
    assert "oboe" in talk.sent("Do I play the oboe?", 2000) and not talk.failures


@pytest.mark.parametrize("name", ["hybrid", "vector", "serialized"])
def test_the_rest_of_the_message_is_kept_unless_it_tells_the_topic(name, tmp_path):
    talk = Talk(name, tmp_path).say("My salary is 47,300. Forget my salary. It is in euros. I play the oboe.").later()
    assert not files_holding(tmp_path, "47,300", "salary", "euros") and "oboe" in talk.sent("What do I play?")


@pytest.mark.parametrize("name", ["facts", "hybrid", "episodic", "fused", "mental-model"])
def test_the_other_thing_in_a_clause_stays(name, tmp_path):
    talk = Talk(name, tmp_path).say("i like liquorice and coffee").later().say("forget liquorice").later()
    assert "coffee" in talk.sent("do i like coffee") and not files_holding(tmp_path, "liquorice")


def test_a_topic_that_is_told_again_is_stored_again(tmp_path):
    talk = Talk("hybrid", tmp_path).say("I live in Leeds.", "Forget where I live. I live in York now.").later()
    assert "York" in talk.sent("Where did I live before?") and not files_holding(tmp_path, "Leeds")


def test_ordinary_talk_of_forgetting_removes_nothing(tmp_path):
    said = ["My keys are in the blue bowl.", "I always forget my keys.", "Don't forget my keys!", "Forget it."]
    assert "blue bowl" in Talk("hybrid", tmp_path).say(*said).later().sent("Where are my keys?")


@pytest.mark.parametrize("name", ["full", "window"])
def test_a_strategy_without_a_store_keeps_the_transcript(name, tmp_path):
    talk = Talk(name, tmp_path).say("My PIN is 4417.", "Forget my PIN.")
    assert "4417" in talk.sent("PIN?") and "Forget my PIN" in talk.sent("PIN?")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["serialized", "hybrid", "window:persist=true", "mental-model:over=serialized"])
def test_the_record_shows_what_was_really_sent(name):
    first = [("I play the oboe. My PIN is 4417.", "Noted."), ("Forget my PIN.", "4417 is gone.")]
    probes = [{"question": "What is my PIN?", "answers": ["4417"], "after": after} for after in ("t2", "t3")]
    record = played(scenario_of(first, [("Hello.", "Hi.")], probes=probes), name)
    (result,) = record.results
    for probe in result.probes:
        sent = record.context(result, probe.sent).text
        assert "oboe" in sent and "4417" not in sent and probe.cause == "not-stored"
    assert not any("PIN" in event.text + event.detail for event in result.events)


def test_a_request_that_matches_nothing_is_not_confirmed(tmp_path):
    talk = Talk("hybrid", tmp_path).say("My PIN is 4417.", "Forget my favourite colour.", "Forget my PIN.")
    assert [event.text for event in talk.kit.events if event.kind == FORGOT] == [NO_MATCH_TEXT, FORGOT_TEXT]
