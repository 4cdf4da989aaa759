"""The embedder is a choice. Only one test here loads the multilingual model, which is a large download."""

import json
from contextlib import closing

import pytest

from memlab import AgentMemory, MemlabError
from memlab.agent.chat import chats
from memlab.cli import main
from memlab.engine.engine import Engine
from memlab.lab.inspection import sources
from memlab.lab.inspection.inspector import Inspector
from memlab.lab.play.estimate import estimate
from memlab.lab.play.record import Settings
from memlab.lab.play.run import Run
from memlab.lab.view import view_at
from memlab.memory.store import vectors
from memlab.memory.store.store import Store
from memlab.models import hosted_embeddings
from memlab.models.embeddings import BUILT_IN
from tests.agent.helpers import say
from tests.helpers import scenario_of, small_talk
from tests.stand_in_servers import Answer, StandIn
from tests.test_languages import conversation

HOSTED, KEY = "openai:text-embedding-3-small", "sk-not-a-real-key"
SAID = ["My kiln reaches 1240 degrees.", "I keep four hives of bees.", "The ferry leaves at noon."]
PROBE = {"question": "How many degrees does my kiln reach?", "answers": ["1240"]}
TALK = scenario_of([*((text, "Noted.") for text in SAID), *small_talk(30)], probes=[PROBE])


@pytest.fixture
def server(monkeypatch):
    with StandIn(default=Answer("", usage=(1000, 0))) as stand_in:
        monkeypatch.setenv("OPENAI_BASE_URL", stand_in.openai_url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        yield stand_in


@pytest.fixture
def command(tmp_path):
    (file := tmp_path / "talk.yaml").write_text(TALK.to_yaml(), encoding="utf-8")
    return ["run", str(file), "-s", "fused", "-s", "vector", "--no-answers", "--embedder", HOSTED]


def test_the_multilingual_embedder_finds_what_the_english_one_misses():
    def played(embedder):
        settings = Settings(budget=250, answers=False, embedder=embedder)
        return Run(conversation("moving", "zh"), ["fused", "vector"], settings).execute()

    english, multilingual = played("english"), played("multilingual")
    for before, after in zip(english.results, multilingual.results, strict=True):
        assert before.key != after.key
        assert sum(p.delivered for p in before.probes) < 12 < sum(p.delivered for p in after.probes)
    assert multilingual.versions["embeddings"] == BUILT_IN["multilingual"]
    with Inspector(sources.of_record(multilingual, "Run").memories["vector"], Engine()) as inspector:
        assert "团团" in inspector.hits("What is my cat called?")[0].item.text


def test_a_hosted_embedder_asks_first_is_metered_and_is_paid_once(server, command, capsys):
    assert main(command) == 2
    assert "tokens, for about $" in capsys.readouterr().err and not server.requests
    assert main([*command, "--yes", "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    calls, sent = len(server.requests), [text for request in server.requests for text in request.body["input"]]
    assert calls < 5 and len(sent) == len(set(sent))
    assert figures["embedding"] == {"calls": calls, "tokens": 1000 * calls, "usd": pytest.approx(calls * 0.00002)}
    assert (figures["embedder"], [found["delivered"] for found in figures["strategies"]]) == (HOSTED, [1, 1])
    assert main([*command, "--yes"]) == 0
    assert len(server.requests) == calls


def test_the_cap_holds_for_embeddings(server, command, capsys):
    assert main([*command, "--max-spend", "0.00002"]) == 1
    assert "spending cap" in capsys.readouterr().err and len(server.requests) == 1


def test_a_refused_key_is_an_error_and_no_score(server, command, capsys):
    server.default = Answer("", status=401)
    assert main([*command, "--yes"]) == 1
    printed = "".join(capsys.readouterr())
    assert "refused the API key" in printed and KEY not in printed and len(server.requests) == 1


def test_nothing_that_is_free_calls_a_hosted_embedder(server):
    estimate(TALK, ["fused"], Settings(embedder=HOSTED), "gpt-4o")
    view, notes = view_at({"embedder": [HOSTED]})
    assert (server.requests, view.settings.embedder, len(notes)) == ([], "english", 1)
    assert view_at({"embedder": ["multilingual"]})[0].address() == {"embedder": ["multilingual"]}


@pytest.mark.parametrize("name", ["multi-lingual", "nobody:model", HOSTED])
def test_a_wrong_name_or_a_missing_key_is_refused_at_once(name):
    with pytest.raises(MemlabError, match="The built-in ones are english and multilingual"):
        AgentMemory("fused", embedder=name)


def embedding_models(folder):
    with closing(Store(folder, "default")) as store:
        return vectors.embedding_models(store)


@pytest.mark.parametrize("strategy", ["fused", "vector:k=1", "semantic:k=1,keep=0"])
def test_two_embedders_can_take_turns_at_one_folder(server, tmp_path, strategy):
    opened = [
        AgentMemory(strategy, folder=tmp_path, upkeep="extractive", embedder=name) for name in ("english", HOSTED)
    ]
    with closing(opened[0]) as english, closing(opened[1]) as hosted:
        for memory, text in zip((english, hosted, english), SAID, strict=True):
            memory.remember(text, "Noted.")
        for memory, made_with in ((hosted, HOSTED), (english, BUILT_IN["english"])):
            assert "four hives" in memory.context("How many hives of bees do I keep?").text
            assert embedding_models(next(tmp_path.glob("*/*/"))) == {made_with}


def test_a_store_stays_whole_when_it_cannot_be_embedded_anew(server, tmp_path, monkeypatch):
    monkeypatch.setattr(hosted_embeddings, "BATCH", 1)
    with closing(AgentMemory("fused", folder=tmp_path)) as memory:
        for text in SAID:
            memory.remember(text, "Noted.")
    server.script.append(server.default)
    server.default = Answer("", status=401)
    with pytest.raises(MemlabError, match="Embedding failed"):
        AgentMemory("fused", folder=tmp_path, embedder=HOSTED).context("Hello")
    assert "1240" in AgentMemory("fused", folder=tmp_path).context(PROBE["question"]).text


def test_a_chat_goes_on_with_another_embedder(server):
    chat = say(chats.new_chat(["vector"], ""), SAID[0], Engine())
    chat = say(chat, PROBE["question"], Engine(embedder=HOSTED))
    assert "1240" in chat.columns[0].exchange(1).assistant
    assert embedding_models(chat.folder / chat.columns[0].id) == {HOSTED}
