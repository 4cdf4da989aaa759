import numpy as np
import pytest

from memlab.conversation.context import Exchange
from memlab.conversation.scenario import ToolCall, parse_scenario
from memlab.conversation.steps import Situation
from memlab.engine.engine import Engine
from memlab.lab import archive
from memlab.lab.inspection import sources
from memlab.lab.inspection.privacy import UserData
from memlab.models import embeddings, kept_vectors
from memlab.models.embeddings import Embedder, messages_of
from tests.helpers import played, scenario_of

TALK = [Exchange(0, "My cat is called Quillon.", "A fine name.")]


@pytest.fixture
def embedded(monkeypatch):
    """The texts that reach the real model."""
    texts, embed = [], embeddings.SentenceModel.embed
    monkeypatch.setattr(embeddings.SentenceModel, "embed", lambda model, text: texts.append(text) or embed(model, text))
    return texts


def replayed(talk=TALK):
    embedder = Embedder()
    with embedder.keeping(talk):
        return embedder.exchange(talk[0])


def files():
    return list(kept_vectors.folder().glob("*"))


def test_a_second_replay_embeds_nothing_and_a_damaged_file_costs_only_time(embedded):
    first = replayed()
    assert np.array_equal(replayed(), first) and len(embedded) == 2
    [path] = files()
    path.write_bytes(path.read_bytes()[:900])
    assert np.array_equal(replayed(), first) and np.array_equal(replayed(), first) and len(embedded) == 4


def test_nothing_is_kept_of_a_conversation_that_asks_to_forget_or_was_erased_meanwhile():
    played(scenario_of([("My cat is called Quillon.", "Nice."), ("Forget my cat's name.", "Done.")]), "vector")
    assert not files()
    with (embedder := Embedder()).keeping(TALK):
        embedder("My cat is called Quillon.")
        kept_vectors.discard_all()
    assert not files()


def test_the_oldest_conversation_makes_room(monkeypatch, embedded):
    replayed()
    monkeypatch.setattr(kept_vectors, "KEPT_BYTES", files()[0].stat().st_size + 100)
    for _ in range(2):
        replayed([Exchange(0, "Hello.", "Hi.")])
    assert len(files()) == 1 and len(embedded) == 4


def test_a_huge_result_is_embedded_by_its_ends_and_once_for_searching_and_storing(embedded):
    call = ToolCall(name="test", result="ok\n" * 50_000 + "FAILED test_tide")
    step, embedder = Exchange(0, tools=(call,), mid_turn=True), Embedder()
    embedder.query(Situation("Run the tests.", step))
    embedder.many(messages_of(step))
    assert len(embedded) == 2
    embedder.exchange(Exchange(0, tools=(call,)))
    assert all(text.endswith("test_tide") and len(text) < 1300 for text in embedded[1:])


@pytest.mark.parametrize(
    "removal",
    [
        lambda record: UserData("default", sources.saved_sources()).forget("my cat", Engine()),
        lambda record: UserData("default", sources.saved_sources()).erase(),
        lambda record: archive.delete(record.key),
    ],
)
def test_runs_share_their_vectors_until_some_text_is_removed(removal, embedded):
    scenario = parse_scenario({"sessions": [{"turns": [{"user": TALK[0].user}, {"user": "Hello."}]}]}, "test")
    archive.save(record := played(scenario, "vector"))
    played(scenario, "fused", budget=100)
    assert embedded.count(TALK[0].user) == 1 and files()
    removal(record)
    assert not files()
