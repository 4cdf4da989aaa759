import json
from datetime import date, timedelta

import pytest

from memlab.agent.chat import chats, edits
from memlab.base.errors import MemlabError
from memlab.conversation.scenario import parse_scenario
from memlab.lab import archive
from memlab.lab.inspection import sources as store_sources
from memlab.lab.inspection.health import expiries, health, sudden_growth
from memlab.lab.inspection.inspector import Inspector
from memlab.lab.inspection.privacy import UserData
from memlab.mental_model import library
from tests.helpers import played
from tests.learning.helpers import taught
from tests.long_term import UNRELATED, Talk, builtin, files_holding

STRATEGIES = ["hybrid:persist=true", "semantic", "facts", "episodic", "vector", "fused", "serialized"]
STRATEGIES += ["summary:persist=true,every=1,keep=1", "mental-model:over=semantic", "search-tool"]
SESSIONS = {
    "2026-01-01": ["I live in Utrecht.", "I like tea. I like coffee.", "My cat is called Quillon.", *UNRELATED],
    "2026-02-01": ["I moved to Arnhem.", "I want to learn Thai."],
}


def source_of(*names):
    sessions = [{"date": day, "turns": [{"user": text} for text in said]} for day, said in SESSIONS.items()]
    probes = [
        {"question": text, "answers": ["x"]} for text in ("What is my cat called?", "Explain quantum tunnelling.")
    ]
    record = played(parse_scenario({"user_id": "ada", "sessions": sessions, "probes": probes}, "test"), *names)
    archive.save(record)
    (source,) = store_sources.saved_sources()
    return source


def opened(source, name=None):
    return Inspector(source.memories[name or next(iter(source.stores))], builtin())


def holding(inspector, word, view=None):
    return next(entry for entry in inspector.entries() if word in entry.text and view in (None, entry.shelf.title))


@pytest.mark.parametrize("name", STRATEGIES)
def test_every_store_can_be_listed_edited_and_deleted_from(name):
    source = source_of(name)
    folder = source.stores[name]
    with opened(source) as inspector:
        entry = holding(inspector, "Quillon")
        assert 2 in entry.turns
        inspector.change(entry, entry.editable.replace("Quillon", "Mabel"))
    assert not files_holding(folder, "Quillon")
    with opened(source) as inspector:
        assert "Mabel" in inspector.context("What is my cat called?", 2000).text
        inspector.change(holding(inspector, "Mabel"), "")
        with pytest.raises(MemlabError, match="changed or deleted meanwhile"):
            inspector.change(entry, "")
    assert not files_holding(folder, "Mabel") and files_holding(folder, "Thai")


def test_deleting_a_fact_takes_its_history_and_its_copies_and_nothing_else():
    source = source_of("hybrid:persist=true")
    with opened(source) as inspector:
        fact = holding(inspector, "Arnhem", "facts")
        assert {entry.shelf.title for entry, _ in inspector.copies(fact)} == {"facts", "memories", "saved turns"}
        inspector.change(fact, "")
        inspector.change(holding(inspector, "tea", "memories"), "")
        left = [entry.text for entry in inspector.entries() if 1 in entry.turns]
    assert not files_holding(inspector.kit.folder, "Arnhem", "Utrecht")
    assert left == ["likes: coffee", "I like coffee.", "User: I like coffee."]


def test_forgetting_has_a_preview_and_reaches_every_strategy(home):
    source = source_of(*STRATEGIES)
    preview = UserData("ada", [source]).preview("my cat", builtin())[0]
    assert {place for places in preview.values() for place in places} == {name.split(":")[0] for name in STRATEGIES}
    assert all("quillon" in text.lower() or "cat" in text for text in preview) and files_holding(
        home / "stores", "Quillon"
    )

    UserData("ada", [source]).forget("my cat", builtin())
    assert not files_holding(home / "stores", "Quillon")
    assert all(files_holding(folder, "Thai") for folder in source.stores.values())
    assert files_holding(home / "runs", "Quillon"), "the page says that a saved run keeps it"

    UserData("ada", [source]).erase()
    assert not files_holding(home / "stores", "Thai", "oboe", "Arnhem", "Utrecht")


def test_an_export_holds_everything_of_one_user():
    source = source_of("hybrid")
    Talk("hybrid", source.stores["hybrid"], "bob").say("I keep ferrets.").memory.close()
    text = UserData("ada", [source, source]).export(builtin())
    (store,) = json.loads(text)["stores"]
    assert "ferrets" not in text
    assert {
        **{"store": "facts", "type": "earlier value", "text": "home: Utrecht", "time": "2026-01-01T00:00:00"},
        **{"turns": [1], "key": "home", "value": "Utrecht", "confidence": pytest.approx(0.75, abs=0.25)},
    } in store["items"]


def test_what_is_forgotten_in_a_chat_does_not_come_back_from_its_transcript():
    chat = chats.new_chat(["hybrid"], user_id="ada")
    chats.save(chat)
    column = chat.columns[0].id
    edits.inject(chat.id, column, "My cat is called Quillon.", "Noted.", builtin())
    (source,) = store_sources.saved_sources()
    assert UserData("ada", [source]).preview("my cat", builtin())[0]
    UserData("ada", [source]).forget("my cat", builtin())

    edits.inject(chat.id, column, "I play the oboe.", "Noted.", builtin())
    edits.new_session(chat.id, builtin())
    assert files_holding(chat.folder, "Quillon") == ["chat.json"]
    assert "oboe" in UserData("ada", store_sources.saved_sources()).export(builtin())


def test_an_entry_that_another_chat_taught_names_no_turn_of_this_one():
    model, chat = library.create("Mine"), chats.new_chat(["window"])
    chat.mental_model = model.name
    chats.save(chat)
    edits.inject(chat.id, chat.columns[0].id, "Never use emojis.", "Noted.", builtin())
    for said in ("Always answer in French.", "Never use emojis."):
        taught(model, said)
    (source,) = store_sources.saved_sources()
    with opened(source) as inspector:
        assert [holding(inspector, word, "mental model").turns for word in ("French", "emojis")] == [(), (0,)]


def test_looking_changes_nothing():
    with opened(source_of("semantic")) as inspector:
        before = inspector.entries()
        context, hits = inspector.context("What is my cat called?", 40), inspector.hits("What is my cat called?")
        assert context.tokens(inspector.kit.count) <= 40 and "Quillon" in hits[0].item.text
        assert hits[0].item.text in context.text and hits[-1].item.text not in context.text

        found = health(inspector)
        assert (found.hits.hits, found.hits.total, len(found.milliseconds), found.failures) == (1, 2, 2, [])
        assert found.by_type["goal"] == 1 and found.by_age["to 7 days"] == 2 and found.file_bytes > 0

        later = expiries(before, inspector.kit.now + timedelta(181))
        assert [expiry.entry.text for expiry in later if expiry.expired] == ["I want to learn Thai."]
        assert inspector.entries() == before


def test_consolidation_on_demand():
    with opened(source_of("semantic:consolidate=false")) as inspector:
        done = inspector.consolidate()
        assert [(change.before, change.after) for change in done.changes] == [(("I live in Utrecht.",), "")]
        assert sum(entry.type != "removed" for entry in inspector.entries()) == done.after == done.before - 1


@pytest.mark.parametrize(("added", "flagged"), [([3, 4, 3, 30], [30]), ([30, 4, 3], []), ([1, 1, 6], []), ([], [])])
def test_sudden_growth(added, flagged):
    by_day = {date(2026, 1, day): count for day, count in enumerate(added, 1)}
    assert [growth.added for growth in sudden_growth(by_day)] == flagged


def test_a_store_of_steps_is_shown_and_exported_by_its_turns():
    looking = [{"name": "look", "args": {"page": n}, "result": "Nothing."} for n in range(3)]
    turns = [{"user": "Look around.", "tools": looking, "assistant": "Done."}, {"user": "My cat is called Quillon."}]
    archive.save(
        played(parse_scenario({"user_id": "ada", "sessions": [{"turns": turns}]}, "test"), "vector:steps=true")
    )
    (source,) = store_sources.saved_sources()
    with opened(source) as inspector:
        positions = holding(inspector, "Quillon").turns
        assert (list(positions), inspector.saved.turns_of(positions)) == ([4], [1])
    (store,) = json.loads(UserData("ada", [source]).export(builtin()))["stores"]
    assert [item["turns"] for item in store["items"] if "Quillon" in item["text"]] == [[2]]
