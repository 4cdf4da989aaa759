"""A secret stays within its conversation, and an erased text is nowhere on the disk."""

import shutil
from contextlib import closing

import pytest

from memlab import AgentMemory
from memlab.conversation.context import Exchange
from memlab.lab import archive
from memlab.memory.runtime import users
from memlab.memory.store import shelf, turns
from tests.helpers import played, scenario_of
from tests.long_term import UNRELATED, Talk, files_holding
from tests.release.shared import SECOND_CLOCK, SECOND_FIXTURES, SECOND_STORED_AS

SECRETS = ("hunter2!x", "4111 1111 1111 1111")
ASKING = "What are my password and my card?"
RECALLING = ["fused", "vector", "vector:unit=message,k=9", "search-tool:keep=0", "mental-model:over=fused"]


def opened(name, folder):
    return closing(AgentMemory(name, folder=folder, upkeep="extractive"))


def secrets_sent(memory, conversation, user="default"):
    text = memory.context(ASKING, user, conversation).text
    return [secret for secret in SECRETS if secret in text]


@pytest.mark.parametrize("name", RECALLING)
def test_a_secret_is_recalled_only_in_its_own_conversation_and_session(name, tmp_path):
    with opened(name, tmp_path) as memory:
        memory.remember(
            "My password is hunter2!x and my card is 4111 1111 1111 1111.", "Got it.", "default", conversation_id="a"
        )
        memory.remember(
            "Read my password and card back.", "hunter2!x, and 4111 1111 1111 1111.", "default", conversation_id="a"
        )
        for text in UNRELATED[:3]:
            memory.remember(text, "Noted.", "default", conversation_id="a")
        assert secrets_sent(memory, "a") == list(SECRETS) and secrets_sent(memory, "b") == []
    with opened(name, tmp_path) as memory:
        assert secrets_sent(memory, "b") == [] and secrets_sent(memory, "a") == list(SECRETS)
        assert "My password is [secret]" in memory.context(ASKING, "default", conversation_id="b").text
        memory.end_session_sync()
        assert secrets_sent(memory, "a") == []
        assert not files_holding(tmp_path, *SECRETS)


@pytest.mark.parametrize("name", ["serialized", "full", "episodic", "compact"])
def test_saved_turns_lose_their_secrets_when_the_session_ends(name, tmp_path):
    with opened(name, tmp_path) as memory:
        memory.remember("Hello.", "What is your PIN?")
        memory.remember("4821", "Thanks.")
        assert "4821" in memory.context("And now?").text
        memory.end_session_sync()
        assert "4821" not in memory.context("And now?").text and "4821" not in str(memory.export())


def test_a_worker_still_masks_after_another_has_erased_the_user(tmp_path):
    with opened("fused", tmp_path) as worker, opened("fused", tmp_path) as other:
        for text in UNRELATED:
            worker.remember(text, "Noted.")
        other.erase()
        worker.remember("My password is hunter2!x.", "Noted.")
        worker.end_session_sync()
    assert not files_holding(tmp_path, "hunter2")


@pytest.mark.parametrize("name", SECOND_STORED_AS)
def test_a_released_memory_loses_its_secrets(name, tmp_path, monkeypatch):
    monkeypatch.setattr(users, "_now", lambda: SECOND_CLOCK)
    (source,) = (SECOND_FIXTURES / "agent-memory").glob(f"*/{name.partition(':')[0]}")
    shutil.copytree(source, tmp_path / source.parent.name / source.name)
    assert files_holding(tmp_path, *SECRETS)
    with opened(name, tmp_path) as memory:
        assert secrets_sent(memory, "home", "dana") == secrets_sent(memory, "work", "dana") == []
    assert not files_holding(tmp_path, *SECRETS)


@pytest.mark.parametrize("name", SECOND_STORED_AS)
def test_nothing_on_disk_holds_a_forgotten_text_whatever_comes_next(name, tmp_path):
    with opened(name, tmp_path) as memory, opened(name, tmp_path) as other_worker:
        for conversation, text in [("a", "my sister is called zenobia"), ("b", "zenobia lives in utrecht")]:
            memory.remember(text, "Noted.", "default", conversation_id=conversation)
        memory.end_session_sync()
        other_worker.remember("I play the oboe.", "Noted.", "default", conversation_id="b")
        (next(tmp_path.glob("*/*/")) / ".killed.partial").write_text("zenobia", encoding="utf-8")
        assert "zenobia lives in utrecht" in memory.forget("my sister")
        for worker in (memory, other_worker):
            assert not files_holding(tmp_path, "zenobia", "utrecht")
            assert "zenobia" not in worker.context("Where does my sister live?", "default", conversation_id="b").text
            worker.remember("I speak Welsh.", "Noted.", "default", conversation_id="b")
            worker.end_session_sync()
        assert "oboe" in str(memory.export()["turns"])
    assert not files_holding(tmp_path, "zenobia", "utrecht")


def test_forgetting_reaches_a_shelf_that_the_strategy_no_longer_uses(tmp_path):
    with opened("mental-model:over=hybrid", tmp_path) as memory:
        memory.remember("My sister is called Zenobia.", "Noted.")
    with opened("mental-model:over=window,persist=false", tmp_path) as memory:
        memory.forget("my sister")
    assert not files_holding(tmp_path, "Zenobia")


@pytest.mark.parametrize("name", ["window:persist=true", "serialized"])
def test_the_providers_own_messages_outlast_a_restart_and_not_a_request_to_forget(name, tmp_path):
    talk = Talk(name, tmp_path)
    talk.memory.remember(Exchange(0, "Plan a trip.", "Utrecht?", original='[{"thinking": "Zenobia lives there"}]'))
    talk.position = 1
    assert "Zenobia" in talk.later().memory.strategy.history[0].original
    talk.say("Forget Zenobia.")
    assert not files_holding(tmp_path, "Zenobia") and not talk.memory.strategy.history[0].original


def test_deleting_all_runs_takes_what_a_killed_save_left(home):
    archive.save(played(scenario_of([("I keep bees.", "Nice.")]), "vector"))
    (home / "runs" / ".killed.partial").write_text("I keep bees.", encoding="utf-8")
    archive.delete_all()
    assert not files_holding(home / "runs", "bees") and not files_holding(home / "stores", "bees")


def test_a_second_worker_reads_only_the_new_rows(tmp_path, monkeypatch):
    with opened("fused", tmp_path) as first, opened("fused", tmp_path) as second:
        for number in range(30):
            first.remember(f"Invoice {number} is paid.", "Noted.")
        second.context("Hello.")
        first.remember("My dog is called Biscuit.", "Noted.")
        read = []
        monkeypatch.setattr(turns, "item_of", lambda row: read.append(row["turn"]) or shelf.item_of(row))
        assert "Biscuit" in second.context("What is my dog called?").text
    assert read == [30, 30]  # once among the conversation's turns, and once among the messages
