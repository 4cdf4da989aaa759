"""What can be read off a chat: the exact prompts, tokens and cost, and the chat in other formats."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from pydantic_ai.messages import ModelMessage, ModelMessagesTypeAdapter, ModelRequest

from memlab.agent.chat.chats import Chat, ChatTurn, Column
from memlab.agent.loop import with_system_prompt
from memlab.base.errors import MemlabError
from memlab.conversation.context import Count, line
from memlab.conversation.scenario import Scenario, Session
from memlab.models.calls import Call
from memlab.models.messages import message_lines, schema_line, to_messages
from memlab.models.prices import Price

WARN_AT_SHARE = 0.8
ASSUMED_CONTEXT = 8192
MADE_UP = {"made_up": True}


@dataclass(frozen=True)
class CallTotals:
    """The provider's own figures where it gave them, and memlab's count elsewhere."""

    calls: Sequence[Call]

    @property
    def input_tokens(self) -> int:
        return sum(call.billed[0] for call in self.calls)

    @property
    def output_tokens(self) -> int:
        return sum(call.billed[1] for call in self.calls)

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def cost(self, price: Price | None) -> float | None:
        return sum(call.paid(price) for call in self.calls) if price else None


def spent_on(turns: Sequence[ChatTurn], other_calls: Sequence[Call] = ()) -> CallTotals:
    """Add up the replies of these turns, and their upkeep."""
    replies = [call for turn in turns if turn.reply for call in turn.reply.calls]
    return CallTotals([*replies, *(call for turn in turns for call in turn.upkeep), *other_calls])


def total(column: Column) -> CallTotals:
    return spent_on([*column.turns, *filter(None, [column.waiting])], column.other_calls)


def against_parent(chat: Chat, column: Column) -> tuple[int, int, int] | None:
    """Count the messages that both branches got since a fork, and the tokens that each of the two spent on them."""
    parent = next((other for other in chat.columns if other.id == column.parent), None)
    pairs = zip(column.turns[column.forked_at :], parent.turns[column.forked_at :], strict=False) if parent else []
    alike = [
        (mine, theirs) for mine, theirs in pairs if mine.said.user == theirs.said.user and mine.reply and theirs.reply
    ]
    if not alike:
        return None
    own_turns, parents_turns = zip(*alike, strict=True)
    return len(alike), spent_on(own_turns).tokens, spent_on(parents_turns).tokens


def prunable_tokens(column: Column, count: Count) -> int:
    """Count the tokens of this column's failed calls, in a request that holds all its turns."""
    exchanges = map(column.exchange, range(len(column.turns)))
    return sum(count(exchange.text) - count(exchange.pruned().text) for exchange in exchanges)


def context_warning(chat: Chat, column: Column, price: Price | None) -> str:
    """Warn while there is still room in the context, going by the size that the last reply reached."""
    calls = next((turn.reply.calls for turn in reversed(column.turns) if turn.reply), [])
    known = chat.setup.context_limit or (price.context_window if price else None)
    # The larger of the provider's count and memlab's, since either may be the one that meets a limit.
    used = max([CallTotals(calls[-1:]).tokens, *(call.input_tokens + call.output_tokens for call in calls[-1:])])
    limit = known or ASSUMED_CONTEXT
    if used < WARN_AT_SHARE * limit or column.turns[-1].session != column.session:
        return ""
    guess = "" if known else " (assumed: set the real limit under Agent)"
    return (
        f"The context is {min(used / limit, 1):.0%} full: {used:,} of {limit:,} tokens{guess}. "
        "Fork to a strategy that sends less, or start a new session."
    )


def history_sent(column: Column, turn: ChatTurn) -> list[ModelMessage]:
    exchanges = [column.exchange(n).saying(turn.altered.get(n, column.turns[n].said)) for n in turn.history]
    return with_system_prompt(to_messages(exchanges), turn.reply.system_prompt if turn.reply else "")


def all_messages(column: Column, turn: ChatTurn) -> list[ModelMessage]:
    """Give what `result.all_messages()` held: the history that the strategy chose, then the new messages."""
    return [*history_sent(column, turn), *(turn.reply.new_messages if turn.reply else [])]


def first_request(column: Column, turn: ChatTurn) -> dict[str, str]:
    """Give the text of a reply's first request, part by part. Later requests add its tool calls and results."""
    assert turn.reply
    request = turn.reply.new_messages[0]
    assert isinstance(request, ModelRequest)
    return {
        "Instructions and stable memory": line(request.instructions or ""),
        "Tool schemas": "".join(schema_line(**schema) for schema in turn.reply.schemas),
        "History": "".join(message_lines(history_sent(column, turn))),
        "Retrieved memory and the new message": "".join(message_lines([request])),
    }


def as_json(messages: list[ModelMessage], brief: bool = False) -> str:
    """Write JSON that `ModelMessagesTypeAdapter.validate_json` loads. `brief` leaves out the fields that are null."""
    fields = ModelMessagesTypeAdapter.dump_python(messages, mode="json", exclude_none=brief)
    return json.dumps(fields, indent=2, ensure_ascii=False)


def messages_of(column: Column) -> list[ModelMessage]:
    """Give the finished turns as they were said, without the memory that went with each."""
    found: list[ModelMessage] = []
    for position, turn in enumerate(column.turns):
        for message in to_messages([replace(column.exchange(position), when=None)]):
            message.timestamp = turn.when.astimezone()
            message.metadata = None if turn.reply else MADE_UP
            found.append(message)
    return found


def as_scenario(chat: Chat, column: Column) -> Scenario:
    if not column.turns:
        raise MemlabError("There is nothing to compare yet. Send a message first.")
    sessions = []
    for _, group in groupby(enumerate(column.turns, 1), lambda pair: pair[1].session):
        numbered = list(group)
        turns = [t.said.model_copy(update={"id": f"t{n}" if t.reply else f"made-up-{n}"}) for n, t in numbered]
        sessions.append(Session(date=numbered[0][1].when.replace(microsecond=0), turns=tuple(turns)))
    return Scenario(
        title=f"Chat: {chat.title}",
        instructions=chat.setup.instructions,
        user_id=chat.user_id,
        toolset=chat.setup.toolset,
        sessions=tuple(sessions),
    )
