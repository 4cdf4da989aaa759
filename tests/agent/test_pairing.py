"""No strategy, option or history edit sends a tool result without its call, or a call without its result."""

from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.messages import ModelRequest, ModelResponse, ToolCallPart, ToolReturnPart

from memlab.agent.ask import prompt_for
from memlab.agent.chat import answering, chats, column_memory, edits, readouts
from memlab.agent.setup import Switches
from memlab.conversation.context import Exchange
from memlab.conversation.scenario import ToolCall
from memlab.engine.engine import Engine
from memlab.engine.jobs import ExtractiveUpkeep
from memlab.memory.open_memory import OpenMemory
from memlab.memory.store import folders
from memlab.memory.strategies.parts.catalogue import parse_spec, spec_text, strategies
from memlab.memory.strategies.parts.kit import Kit
from tests.agent.helpers import Scripted, say, unpaired

MESSAGES = st.sampled_from(["What was Q1 revenue?", "I live in Lisbon.", "Forget where I live.", "Hello", "more " * 60])
TOOL_CALLS = st.builds(
    ToolCall,
    name=st.just("look"),
    result=st.sampled_from(["", "Lisbon", "long " * 80]),
    failed=st.booleans(),
    parallel=st.booleans(),
)
CALLS = st.sampled_from(
    [
        ("get_quarterly_revenue", {"quarter": "Q1"}),
        ("get_quarterly_revenue", {"quarter": "spring"}),
        ("get_quarterly_revenue", {"quarter": "winter"}),
        ("compute_stats", {"numbers": []}),
        ("correct_revenue", {"month": "May", "amount": 1}),
        ("search_memory", {"query": "Lisbon"}),
    ]
)
MOVES = st.lists(st.lists(CALLS, min_size=1, max_size=3) | st.just(ModelHTTPError(400, "scripted")), max_size=4)
EDITS = st.sampled_from(["fork", "inject", "session", "reopen", "nothing", *Switches.model_fields])


def specs(name):
    counts = [field for field in ("turns", "keep", "k") if field in strategies()[name].Options.model_fields]
    optional = {"prune": st.booleans(), "persist": st.booleans()} | dict.fromkeys(counts, st.integers(1, 3))
    return st.fixed_dictionaries({}, optional=optional).map(lambda options: spec_text(name, options))


def test_the_check_itself_finds_both_faults():
    call, result = ModelResponse([ToolCallPart("a", {}, "1")]), ModelRequest([ToolReturnPart("a", "", "1")])
    assert (unpaired([call, result]), len(unpaired([call])), len(unpaired([result]))) == ([], 1, 1)


@pytest.mark.parametrize("name", strategies())
@settings(max_examples=8)
@given(data=st.data())
def test_no_strategy_option_or_budget_splits_a_pair(name, data):
    spec, budget = parse_spec(data.draw(specs(name))), data.draw(st.none() | st.integers(1, 300))
    kit = Kit(folders.new_folder(), ExtractiveUpkeep(Engine()), budget=budget)
    memory = OpenMemory(spec, kit)
    turns = st.tuples(
        MESSAGES, st.lists(TOOL_CALLS, min_size=1, max_size=3), st.sampled_from(["", "So."]), st.booleans()
    )
    for position, (user, tools, assistant, restart) in enumerate(data.draw(st.lists(turns, min_size=2, max_size=5))):
        memory.remember(Exchange(position, user, assistant, tuple(tools)))
        if restart:
            memory.close()
            memory = OpenMemory(spec, kit)
        assert not unpaired(prompt_for("", memory.context("Where?", budget), "Where?").history)
    memory.close()


@settings(max_examples=15)
@given(
    spec=st.sampled_from(list(strategies())).flatmap(specs),
    steps=st.lists(st.tuples(MESSAGES, MOVES, st.booleans(), EDITS), min_size=2, max_size=4),
)
def test_no_ending_or_history_edit_splits_a_pair(spec, steps):
    script, chat = Scripted(), chats.new_chat([spec], "sales-analyst")
    chat.setup = chat.setup.model_copy(update={"step_limit": 3})
    with patch.object(column_memory, "upkeep_for", ExtractiveUpkeep):  # the script is for the replies alone
        for message, moves, approve, edit in steps:
            script.moves, column, engine = list(moves), chat.columns[-1].id, script.engine()
            chat = say(chat, message, engine, [column])
            while chat.column(column).waiting:
                script.moves = [move for move in script.moves if not isinstance(move, Exception)]
                answering.decide(chat.id, column, approve, engine)
                chat = chats.load(chat.id)
            assert all("status 400" in unsent.error for unsent in chat.column(column).unsent)
            chat = chats.load(edited(chat, column, edit, engine))
        script.moves = []
        chat = say(chat, "And so?", script.engine(), [chat.columns[-1].id])
    assert not any(map(unpaired, script.prompts))
    for column in chat.columns:
        assert not unpaired(readouts.messages_of(column))
        assert not any(unpaired(readouts.all_messages(column, turn)) for turn in column.turns)


def edited(chat, column, edit, engine):
    if edit == "fork":
        return edits.fork(chat.id, column, (len(chat.column(column).turns) + 1) // 2, engine)
    if edit == "inject":
        edits.inject(chat.id, column, "Did we agree?", "We did.", engine)
    elif edit == "session":
        edits.new_session(chat.id, engine)
    elif edit == "reopen":
        (chat.folder / column / "touched").write_bytes(b"x")
    elif edit in Switches.model_fields:
        with chats.editing(chat.id) as saved:
            saved.column(column).switches = Switches(**{edit: True})
    return chat.id
