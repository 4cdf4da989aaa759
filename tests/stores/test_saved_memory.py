"""What is noted of the turns that a memory has taken in."""

import json
import sqlite3
from contextlib import closing

from memlab import AgentMemory, Exchange
from memlab.base.files import digest
from memlab.engine.jobs import upkeep_for
from memlab.memory.runtime import pool
from memlab.memory.strategies.parts.catalogue import parse_spec
from tests.long_term import builtin
from tests.service.helpers import Scripted

SECRET = "My locker code is zebra."


def connected(folder):
    return closing(sqlite3.connect(next(folder.rglob("*.sqlite")), isolation_level=None))


def test_no_note_grows_with_the_turns(tmp_path):
    agent, longest = Scripted().agent(AgentMemory("window", folder=tmp_path)), []
    for number in range(9):
        agent.run_sync(f"Invoice {number} is paid.")
        with connected(tmp_path) as store:
            longest += store.execute("SELECT max(length(data)) FROM about").fetchone()
    assert max(longest) < 1.1 * longest[0]


def test_a_store_of_version_1_still_knows_a_forgotten_turn_and_a_made_up_id(tmp_path):
    with closing(AgentMemory("full", folder=tmp_path)) as memory:
        memory.remember(SECRET, "Noted.")
        memory.forget("my locker code")
    turn = {"key": digest(SECRET, "Noted."), "positions": [0], "steps": 0, "finished": True, "asked_to_forget": False}
    note = json.dumps({"version": 1, "turns": [turn], "prefixes": {}, "made_up_ids": ["made-up"]})
    with connected(tmp_path) as store:
        store.execute("INSERT INTO about VALUES ('note:', ?)", [json.dumps(note)])
        store.execute("PRAGMA user_version = 1")
    history = [{"role": "user", "content": SECRET}, {"role": "assistant", "content": "Noted."}]
    with closing(AgentMemory("full", folder=tmp_path)) as memory:
        assert "zebra" not in str(memory.messages([*history, {"role": "user", "content": "Hello."}]))
        Scripted().agent(memory).run_sync("Hello.", conversation_id="made-up")
        assert [(turn["conversation_id"], turn["user"]) for turn in memory.export()["turns"]] == [(None, "Hello.")]


def test_a_chat_that_was_killed_before_it_noted_a_turn_may_give_it_again(tmp_path):
    for _ in range(2):
        with pool.opened(tmp_path, parse_spec("fused:persist=true"), "ada", upkeep_for(builtin())) as saved:
            saved.remember(Exchange(0, "I keep bees."))
            held = [note.text for note in saved.open().stored()]
            saved.close()
    assert held == ["User: I keep bees."]


def test_a_chat_makes_damaged_items_again_and_does_not_take_a_restart_for_a_loss(tmp_path):
    spec, upkeep = parse_spec("fused:persist=true"), upkeep_for(builtin())
    with pool.opened(tmp_path, spec, "ada", upkeep) as saved, closing(saved):
        saved.remember(Exchange(0, "I keep bees."))
        saved.restart(persist=False)
        saved.remember(Exchange(1, "I play the oboe.", session=1))
    pool._of_chats.close_idle()
    with connected(tmp_path) as store:
        store.execute("UPDATE items SET data = 'x' WHERE shelf = 'messages' AND turn = 1")
    with pool.opened(tmp_path, spec, "ada", upkeep) as saved, closing(saved):
        saved.catch_up()
        assert [note.text for note in saved.open().stored()] == ["User: I keep bees.", "User: I play the oboe."]
        (warning,) = saved.kit.events
    assert "was damaged" in warning.text
