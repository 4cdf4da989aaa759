from memlab.lab.results.problems import problems
from tests.helpers import played, priced, scenario_of
from tests.long_term import UNRELATED, Talk, files_holding
from tests.servers import free_port
from tests.stores.conftest import chroma_server


def test_a_server_that_goes_down_and_comes_back(tmp_path, monkeypatch):
    port, folder = free_port(), tmp_path / "store"
    with chroma_server(tmp_path / "chroma", port) as url:
        monkeypatch.setenv("MEMLAB_CHROMA_URL", url)
        talk = Talk("hybrid", folder).say("My cat is called Quillon.", *UNRELATED).later()
        assert "Quillon" in talk.sent("What is my cat called?")
        assert not files_holding(tmp_path / "chroma", "Quillon")

    talk.say("I keep bees in Arbroath.")
    assert talk.sent("What is my cat called?") == talk.memory.strategy.history[0].text
    assert "went on without its memory" in talk.failures[-1] and "MEMLAB_CHROMA_URL" in talk.failures[-1]
    talk.say("Forget my cat.")
    assert "not carried out in full" in talk.failures[-1]
    assert not files_holding(folder, "Quillon")

    # The same scenario, as a run: an error for the probe, never a miss.
    probe = {"question": "What do I play?", "answers": ["oboe"]}
    record = played(scenario_of([("I play the oboe.", "Nice.")], [("Hello.", "Hi.")], probes=[probe]), "semantic")
    assert record.results[0].played and record.results[0].probes[0].verdict == "error"
    assert "without its memory" in " ".join(problems(priced(record)))

    with chroma_server(tmp_path / "chroma", port):
        failures = len(talk.failures)
        sent = talk.later().sent("Where do I keep bees, and what is my cat called?")
        assert "Arbroath" in sent and "Quillon" not in sent and len(talk.failures) == failures
        shelf = talk.memory.strategy.memories
        with shelf.index.collection() as collection:
            assert sorted(map(int, collection.get()["ids"])) == [item.id for item in shelf.items()]
        talk.memory.close()
