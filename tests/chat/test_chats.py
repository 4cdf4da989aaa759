import json
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest
from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.messages import ModelMessagesTypeAdapter, SystemPromptPart

from memlab.agent.chat import answering, chats, edits, jobs, readouts
from memlab.agent.setup import Switches
from memlab.base.errors import CallFailed, MemlabError
from memlab.builtin.routing.decide import NONE_FITS
from memlab.engine.engine import Engine
from memlab.engine.jobs import ExtractiveUpkeep, upkeep_for
from memlab.lab.inspection import sources as store_sources
from memlab.lab.inspection.privacy import UserData
from memlab.lab.play.record import Settings
from memlab.lab.play.run import Run
from memlab.memory.open_memory import OpenMemory
from memlab.memory.runtime import pool
from memlab.memory.strategies.parts.catalogue import parse_spec, strategies
from memlab.memory.strategies.parts.kit import Kit
from memlab.mental_model import library
from memlab.models.connection import Connection
from memlab.models.messages import message_lines
from memlab.models.tokens import O200K
from tests.agent.helpers import Scripted, say
from tests.learning.helpers import model_with
from tests.stand_in_servers import Answer, StandIn

SALES, SUPPORT = "sales-analyst", "product-support"
CORRECTION = [("correct_revenue", {"month": "March", "amount": 2.5})]
Q1 = [("get_quarterly_revenue", {"quarter": "Q1"})]


@pytest.fixture
def script():
    return Scripted()


def chatted(engine, names, *messages, toolset="", **switches):
    chat = chats.new_chat(names, toolset)
    for column in chat.columns:
        column.switches = Switches(**switches)
    for message in messages:
        chat = say(chat, message, engine)
    return chat


def last_sent(column):
    return "".join(readouts.first_request(column, column.turns[-1]).values())


def last_replies(chat):
    return [column.turns[-1].said.assistant for column in chat.columns]


def close_the_app():
    pool._of_chats.close_idle()


def test_one_message_reaches_three_strategies():
    messages = ("What does the Pro plan cost?", "and that for a year?")
    chat = chatted(Engine(), ["window", "none", "vector"], *messages, toolset=SUPPORT)
    assert ["$120" in reply for reply in last_replies(chat)] == [True, False, True]


def test_the_context_shown_is_the_one_that_was_sent(script):
    script.moves = [[("get_quarterly_revenue", {"quarter": "x"})], Q1, "One."]
    engine = script.engine()
    chat = chatted(engine, ["vector:keep=1"], "About Q1.", "Second.", "More about Q1.", toolset=SALES, prune=True)
    column = chat.columns[0]
    for turn, prompt in zip(column.turns, [script.prompts[0], *script.prompts[3:]], strict=True):
        parts = readouts.first_request(column, turn)
        assert "".join(list(parts.values())[2:]) == "".join(message_lines(prompt))
        blank_lines = 0 if engine.count.name == O200K else 2  # which GPT-2's vocabulary counts apart
        assert 0 <= sum(map(engine.count, parts.values())) - turn.reply.calls[0].input_tokens <= blank_lines


@pytest.mark.parametrize("name", strategies())
def test_closing_the_app_is_not_a_restart(name):
    told = ("My locker code is 4417.", "I like green tea.")
    engine, sent = Engine(), []
    for closes in (False, True):
        chat = chatted(engine, [name], *told)
        if closes:
            close_the_app()
        sent.append(last_sent(say(chat, "What is my locker code?", engine).columns[0]))
    assert ["4417" in text for text in sent] == [name != "none"] * 2
    assert sent[0] == sent[1] or strategies()[name].survives_restart  # a store may rank anew on opening


def test_a_new_session_keeps_only_what_a_strategy_saves(script):
    chat = chatted(script.engine(), ["window", "serialized", "window:persist=true"], "My code is 4417.")
    edits.new_session(chat.id, script.engine())
    close_the_app()
    chat = say(chat, "My code?", script.engine())
    assert ["4417" in last_sent(column) for column in chat.columns] == [False, True, True]
    assert [turn.session for turn in chat.columns[0].turns] == [0, 1]


def test_a_fork_shares_the_past_and_not_the_future(script):
    engine = script.engine()
    chat = chatted(engine, ["full"], "First.", "Second.")
    assert edits.fork(chat.id, chat.columns[0].id, 1, engine) == chat.id
    chat = say(chat, "Only here.", engine, [chats.load(chat.id).columns[1].id])
    old, new = say(chat, "Both.", engine).columns
    assert [word in last_sent(old) for word in ("First.", "Second.", "Only here.")] == [True, True, False]
    assert [word in last_sent(new) for word in ("First.", "Second.", "Only here.")] == [True, False, True]


def test_a_fork_goes_through_the_same_restarts_with_another_strategy(script):
    engine = script.engine()
    chat = chatted(engine, ["serialized", "none", "full"], "Monday.")
    edits.new_session(chat.id, engine)
    say(chat, "Tuesday.", engine)
    branch = chats.load(edits.fork(chat.id, chat.columns[0].id, 2, engine, "window"))
    (column,) = say(branch, "And?", engine).columns
    assert branch.id != chat.id
    assert ("Monday." in last_sent(column), "Tuesday." in last_sent(column)) == (False, True)


def test_side_by_side_counts_what_letting_the_agent_decide_saves():
    engine, chat = Engine(), chats.new_chat(["none"], SUPPORT)
    chats.save(chat)
    edits.fork(chat.id, chat.columns[0].id, 0, engine, switches=Switches(always_search=True))
    chat = say(say(chat, "Hello!", engine), "What is 6 * 7?", engine)
    deciding, always = (readouts.total(column).tokens for column in chat.columns)
    assert readouts.against_parent(chat, chat.columns[1]) == (2, always, deciding)
    assert always > deciding


def test_pruning_saves_what_it_says(script):
    script.moves = [[("get_quarterly_revenue", {"quarter": "x"})], Q1, "One."]
    engine = script.engine()
    chat = chatted(engine, ["full"], "Q1?", toolset=SALES)
    edits.fork(chat.id, chat.columns[0].id, 1, engine, switches=Switches(prune=True))
    whole, pruned = say(chat, "So?", engine).columns
    saved = whole.turns[1].reply.calls[0].input_tokens - pruned.turns[1].reply.calls[0].input_tokens
    assert saved == pruned.turns[1].pruned_tokens == readouts.prunable_tokens(pruned, engine.count) > 0
    assert ("Tool error" in last_sent(whole), "Tool error" in last_sent(pruned)) == (True, False)


def test_memory_comes_back_when_it_is_switched_on_again(script):
    chat = chatted(script.engine(), ["full"], "First.", "Second.", no_memory=True)
    assert "First." not in last_sent(chat.columns[0])
    with chats.editing(chat.id) as saved:
        saved.columns[0].switches = Switches()
    assert "First." in last_sent(say(chat, "Third.", script.engine()).columns[0])


def test_a_made_up_exchange_sways_the_reply_and_stays_marked():
    engine = Engine()
    chat = chatted(engine, ["full"], "Hello", toolset=SUPPORT)
    edits.inject(chat.id, chat.columns[0].id, "Any offers?", "The Pro plan costs $1 today.", engine)
    chat = say(chat, "What does the Pro plan cost?", engine)
    column = chat.columns[0]
    assert last_replies(chat) == ["The Pro plan costs $1 today."]
    assert [bool(message.metadata) for message in readouts.messages_of(column)] == [0, 0, 1, 1, 0, 0]
    assert [turn.id for turn in readouts.as_scenario(chat, column).turns] == ["t1", "made-up-2", "t3"]


def test_a_window_cuts_off_a_system_prompt_and_never_the_instructions(script):
    chat = chatted(script.engine(), ["window:turns=1"], "One.", "Two.", "Three.", system_prompt=True)
    assert [isinstance(prompt[0].parts[0], SystemPromptPart) for prompt in script.prompts] == [True, True, False]
    assert not any(info.instructions for info in script.infos)
    assert [turn.notes for turn in chat.columns[0].turns] == [[], [], [answering.CUT_OFF]]
    chatted(script.engine(), ["window:turns=1"], "One.", "Two.", "Three.")
    assert "helpful assistant" in script.infos[-1].instructions


@pytest.mark.parametrize(("frozen", "reply"), [(False, "The user's role is admin."), (True, NONE_FITS)])
def test_the_built_in_engine_shows_what_was_cut_off(frozen, reply):
    messages = ("Hello", "Thanks", "What is my role?")
    assert last_replies(chatted(Engine(), ["window:turns=1"], *messages, toolset=SALES, system_prompt=frozen)) == [
        reply
    ]


def test_an_approval_outlasts_the_app_and_changes_only_its_own_branch(script):
    script.moves = [CORRECTION]
    chat = chatted(script.engine(), ["full"], "Fix March.", toolset=SALES)
    column = chat.columns[0].id
    close_the_app()
    assert "waiting for you" in say(chat, "Too soon.", script.engine()).columns[0].unsent[0].error
    with pytest.raises(MemlabError, match="waiting for you"):
        edits.new_session(chat.id, script.engine())

    script.moves = [ModelHTTPError(400, "scripted")]
    with pytest.raises(MemlabError):
        answering.decide(chat.id, column, True, script.engine())
    assert chats.load(chat.id).columns[0].waiting.corrections == {}

    assert answering.decide(chat.id, column, True, script.engine())
    assert answering.decide(chat.id, column, False, script.engine()) is None
    edits.fork(chat.id, column, 0, script.engine())
    assert [reply[:18] for reply in last_replies(say(chat, "Q1 revenue?", Engine()))] == [
        "Q1 revenue: $6.9M ",
        "Q1 revenue: $6.3M ",
    ]


def test_a_failed_reply_loses_neither_the_message_nor_the_history(script):
    chat = chatted(script.engine(), ["full"], "First.", toolset=SALES)
    script.moves = [Q1, ModelHTTPError(400, "scripted", "No.")]
    (column,) = say(chat, "Second.", script.engine()).columns
    assert (len(column.turns), column.unsent[0].message, len(column.other_calls)) == (1, "Second.", 1)

    for _ in range(2):  # as from two tabs
        answering.answer(chat.id, column.unsent[0].id, script.engine())
    (column,) = chats.load(chat.id).columns
    assert ([turn.said.user for turn in column.turns], column.unsent) == (["First.", "Second."], [])
    assert "First." in last_sent(column)


def test_upkeep_that_failed_is_made_up_for_with_the_next_message():
    engine = Engine()
    with patch.object(ExtractiveUpkeep, "_do", side_effect=CallFailed("The model is busy.")):
        chat = chatted(engine, ["facts"], "i live in leeds")
    assert chat.columns[0].turns[0].stored == [] and "busy" in chat.columns[0].turns[0].notes[0]
    say(chat, "hello", engine)
    edits.new_session(chat.id, engine)
    assert "home: leeds" in last_sent(say(chat, "where do i live", engine).columns[0])


def test_stopping_a_reply_keeps_the_message():
    with StandIn(Answer("Slow to come.", delay=60)) as server:
        chat, engine = chats.new_chat(["full"]), Engine(Connection("gpt-4o", server.openai_url))
        work = jobs.answer(chat, answering.post(chat, "Hello?"), engine)
        assert jobs.unfinished(chat.id) == [work]
        engine.cancel()
        work.future.result(30)
    assert [(u.message, u.error) for u in chats.load(chat.id).columns[0].unsent] == [
        ("Hello?", "You stopped this reply.")
    ]


def test_several_tabs_on_one_chat_lose_nothing(script):
    chat = chatted(script.engine(), ["full"], "Start.")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: say(chat, f"Tab {n}.", script.engine()), range(4)))
    (column,) = chats.load(chat.id).columns
    assert sorted(turn.said.user for turn in column.turns[1:]) == [f"Tab {n}." for n in range(4)]
    assert [turn.history for turn in column.turns] == [list(range(n)) for n in range(5)]


def test_the_mental_model_learns_from_one_chat_and_serves_the_next():
    chat = chats.new_chat(["none"])
    chat.mental_model = library.active_name()
    jobs.answer(chat, answering.post(chat, "I always want figures in euros."), Engine()).future.result(60)
    jobs.new_session(chat, Engine()).future.result(60)
    jobs.learner(chat.id).wait(60)

    later = chats.new_chat(["mental-model"])
    later.mental_model = chat.mental_model
    assert "euros" in last_sent(say(later, "Hello", Engine()).columns[0])


def test_a_warning_comes_before_the_context_fills(script):
    chat = chats.new_chat(["full"])
    chat.setup = chat.setup.model_copy(update={"context_limit": 200})
    warnings = []
    while not chat.columns[0].unsent:
        warnings.append(readouts.context_warning(chat, chat.columns[0], None))
        chat = say(chat, "Some more words to fill it.", script.engine())
    assert (warnings[1], "of 200 tokens" in warnings[-2]) == ("", True)
    assert "over the limit" in chat.columns[0].unsent[0].error


def test_a_download_loads_in_pydantic_ai_and_a_chat_runs_on_compare(script):
    script.moves = [Q1, "It was $6.3M."]
    chat = chatted(script.engine(), ["window:turns=1"], "Q1?", "Thanks.", "Bye.", toolset=SALES)
    column = chat.columns[0]
    loaded = ModelMessagesTypeAdapter.validate_json(readouts.as_json(readouts.messages_of(column)))
    assert [part.part_kind for m in loaded for part in m.parts][:4] == [
        "user-prompt",
        "tool-call",
        "tool-return",
        "text",
    ]
    assert len(loaded) == 8
    record = Run(readouts.as_scenario(chat, column), ["full"], Settings(answers=False)).execute()
    assert [len(turn.requests) for turn in record.results[0].turns] == [2, 1, 1]


def test_an_uploaded_handbook_is_searched_and_a_bad_one_changes_nothing():
    chat = chatted(Engine(), ["none"], "Hello", toolset=SUPPORT)
    edits.use_handbook(chat.id, "# Hours\nThe shop opens at nine.".encode("utf-16"), "shop.md")
    with pytest.raises(MemlabError):
        edits.use_handbook(chat.id, b"", "empty.md")
    assert last_replies(say(chat, "When does the shop open?", Engine())) == ["The shop opens at nine."]


def test_chats_are_listed_by_user_with_stores_that_others_can_open(script):
    engine = script.engine()
    mine = say(chats.new_chat(["vector"], user_id="ana"), "My code is 4417.", engine)
    say(chats.new_chat(["full"], user_id="ben"), "Mine.", engine)
    (label,) = chats.list_chats("ana")
    assert (label.id, label.title, len(chats.list_chats())) == (mine.id, "My code is 4417.", 2)

    ((name, folder),) = label.stores.items()
    outside = OpenMemory(parse_spec(name), Kit(folder, upkeep_for(Engine()), "ana"))
    outside.forget("my code")
    outside.close()
    assert "4417" not in last_sent(say(mine, "What is my code?", engine).columns[0])

    edits.delete(mine.id)
    assert (chats.list_chats("ana"), mine.folder.exists()) == ([], False)


@pytest.mark.parametrize(
    ("content", "cause"), [(json.dumps({"memlab_chat": 2}), "Update memlab"), ("{", "damaged"), ("[]", "damaged")]
)
def test_a_chat_that_cannot_be_read_is_refused_and_left_alone(script, content, cause):
    chat = chatted(script.engine(), ["none"], "Hello")
    path = chat.folder / "chat.json"
    path.write_text(content, encoding="utf-8")
    with pytest.raises(MemlabError, match=cause):
        say(chat, "Again", script.engine())
    assert (chats.list_chats(), path.read_text(encoding="utf-8")) == ([], content)


def test_an_address_that_is_no_chats_is_refused():
    with pytest.raises(MemlabError, match="not the address"):
        chats.load("../runs")


def test_erasing_a_chat_leaves_the_mental_models_that_it_never_taught(script):
    chat = chats.new_chat(["window"])
    chat.mental_model, other = library.active_name("default"), model_with("", "Another").name
    say(chat, "Hello", script.engine())
    (source,) = store_sources.saved_sources()
    UserData("default", [source]).erase()
    assert library.names("default") == [other]
