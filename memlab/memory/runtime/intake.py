"""An application's conversation beside its memory: each turn is taken in once, however often it is handed over.

What has been taken in is noted in rows of the store, one for each turn, so a turn costs the same however many came
before. The rows hold digests and no text, so a forgotten turn stays known.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, Field

from memlab.base.errors import MemlabError
from memlab.conversation.context import Context, Exchange
from memlab.memory.originals import Original
from memlab.memory.prefixes import Prefixes
from memlab.memory.requests import Outgoing, RequestBuilder, as_dicts
from memlab.memory.runtime.running_turn import RunningTurn
from memlab.memory.runtime.user_memory import UserMemory
from memlab.memory.store.database import Database, new_token
from memlab.memory.turn_messages import Messages, TurnMessages, split_system, turns_of
from memlab.models import dict_messages
from memlab.models.dict_messages import Dict


class _TakenTurn(BaseModel):
    key: str = ""
    id: str = Field(default_factory=new_token)
    positions: list[int] = []
    steps: int = 0
    """How many of the turn's steps those positions hold."""
    finished: bool = False


class Intake:
    """Serves one run, or one call of `AgentMemory.messages`. It is made and used within jobs of the memory."""

    def __init__(
        self, memory: UserMemory, earlier: Sequence[TurnMessages], turn: TurnMessages, can_search: bool
    ) -> None:
        """Take in what is new among the `earlier` turns, and find how much of the running `turn` the memory has.

        Where the agent cannot be given a search tool, it is sent what a search for the message finds.
        """
        self._memory, self._can_search, self._turn = memory, can_search, turn
        self.prefixes = self._saved_prefixes()
        self.prefixes.note_thinking([message for found in (*earlier, turn) for message in found.messages])
        listed = [*earlier, turn] if turn.has_responses else earlier
        known = self._taken_turns() if listed else []
        matched = _matched([found.key for found in listed], known)
        self._taken = matched.pop() if turn.has_responses else _TakenTurn()
        self._earlier = list(zip(earlier, matched, strict=True))
        self._take_in_earlier(known)
        self._by_position = {position: pair for pair in self._earlier for position in pair[1].positions}
        self._running = RunningTurn(
            Exchange(0, turn.user),
            self._context,
            lambda step: self._remember(step, self._turn, self._taken),
            memory.by_step,
            [*self._taken.positions],
        )

    def request(self, turn: TurnMessages) -> Outgoing:
        """Give the next request of the running turn."""
        self._turn = turn
        self.prefixes.note_thinking(turn.messages)
        steps = turn.as_given(by_step=True, reply="") if turn.steps else []
        exchanges = [step.exchange for step in steps]
        if self._running.by_step:  # all but the newest are about to be remembered
            for number in range(self._taken.steps, len(steps) - 1):
                exchanges[number] = Original.saved_with(steps[number], turn.skipped)
        kit = self._memory.saved.kit
        kit.request_made(kit.now)
        builder: RequestBuilder = kit.store.cache.setdefault("requests", RequestBuilder())
        return builder.build(self._running.request(exchanges), turn, self._callers_copy)

    def save(self, turn: TurnMessages, reply: str | None = None) -> None:
        """Save how far the running turn has come. With its reply, remember what is left of it first."""
        if reply is not None:
            self.prefixes.note_thinking(turn.messages)
            self._finish(turn, self._taken, reply)
        self._taken.key = turn.key
        with self._notes.transaction():
            self._note([self._taken] if self._taken.positions else [])
            self.prefixes.thinking |= self._saved_prefixes().thinking  # another run may have saved meanwhile
            self._notes.set(f"prefixes:{self._memory.key}", self.prefixes.model_dump())

    def _take_in_earlier(self, known: list[_TakenTurn]) -> None:
        first = next((number for number, (_, taken) in enumerate(self._earlier) if not taken.finished), None)
        if first is None:
            return
        untracked = _untracked_turns(self._memory.saved.turns(self._memory.key), known)
        try:
            for turn, taken in self._earlier[first:]:
                if not (taken.finished or taken.positions) and _remove_one(untracked[turn.user], turn.reply):
                    taken.finished = True
                elif not taken.finished:
                    self._finish(turn, taken, turn.reply)
        finally:
            self._note([taken for _, taken in self._earlier[first:]])

    def _finish(self, turn: TurnMessages, taken: _TakenTurn, reply: str) -> None:
        """Remember what is left of a turn. One that goes on after it was remembered adds only its later steps."""
        for step in turn.as_given(self._memory.by_step or bool(taken.positions), reply)[taken.steps :]:
            if step.exchange.body:
                self._remember(Original.saved_with(step, turn.skipped), turn, taken)
        taken.steps, taken.finished = len(turn.steps), True

    def _remember(self, step: Exchange, turn: TurnMessages, taken: _TakenTurn) -> int:
        taken.positions.append(self._memory.remember_step(step, turn.user))
        taken.steps, taken.finished = taken.steps + 1, False
        return taken.positions[-1]

    def _context(self, message: str, step: Exchange | None) -> Context:
        context = self._memory.context(message, step)
        return context if self._can_search else replace(context, search=None)

    def _callers_copy(self, position: int) -> Messages:
        """Give the caller's own messages of an earlier turn or step, if they were handed over."""
        if position not in self._by_position:
            return []
        turn, taken = self._by_position[position]
        if len(taken.positions) == 1:
            return turn.messages
        steps, number = turn.as_given(by_step=True), taken.positions.index(position)
        return steps[number].messages if number < len(steps) else []

    @property
    def _notes(self) -> Database:
        return self._memory.saved.notes

    def _saved_prefixes(self) -> Prefixes:
        return Prefixes.model_validate(self._notes.get(f"prefixes:{self._memory.key}", {}))

    def _taken_turns(self) -> list[_TakenTurn]:
        rows = self._notes.query(
            "SELECT data FROM about WHERE key GLOB ? ORDER BY rowid", f"taken:{self._memory.key}:*"
        )
        return [_TakenTurn.model_validate_json(row[0]) for row in rows]

    def _note(self, turns: list[_TakenTurn]) -> None:
        """Put these turns last, so that the last row is the newest turn that the caller has handed over."""
        with self._notes.transaction():
            for taken in turns:
                key = f"taken:{self._memory.key}:{taken.id}"
                self._notes.execute("INSERT OR REPLACE INTO about VALUES (?, ?)", key, taken.model_dump_json())


def dicts_to_send(memory: UserMemory, messages: Sequence[Any], cache: bool) -> list[Dict]:
    """Take in a conversation of dictionaries, and give its next request in the same form."""
    kept = memory.saved.kit.store.cache
    read = kept["dictionaries"] = dict_messages.read(messages, kept.get("dictionaries", ()))
    system, conversation = split_system(read)
    earlier = [TurnMessages(turn) for turn in turns_of(conversation)]
    if not earlier:
        raise MemlabError("The messages hold nothing that the user said. Add the user's new message.")
    if (last := dict_messages.plain(messages[-1]))["role"] == "user" and not last.get("content"):
        raise MemlabError("The last message is empty. Give it what the user said.")
    if waiting := earlier[-1].unanswered:
        raise MemlabError(f"The call {waiting[0]!a} has no result. Add each call's result, and then ask again.")
    # A list that ends on the reply only hands the turn over, and no request follows from it.
    is_over = conversation[-1].kind == "response"
    turn = TurnMessages([]) if is_over else earlier.pop()
    intake = Intake(memory, earlier, turn, can_search=False)
    try:
        outgoing = intake.request(turn)
        prefixes = intake.prefixes.model_copy() if is_over else intake.prefixes
        return as_dicts(outgoing, system, dict_messages.form_of(dict_messages.sources(read)), prefixes, cache)
    finally:
        intake.save(turn)


def _matched(keys: Sequence[str], taken: Sequence[_TakenTurn]) -> list[_TakenTurn]:
    """Find each of the caller's turns among those that were taken in. The caller may have left out the oldest.

    A turn is new if it follows the last one that was taken in, or occurs more often than it was taken in.
    """
    known: defaultdict[str, list[_TakenTurn]] = defaultdict(list)
    for found in taken:
        known[found.key].append(found)
    old_until = max((n + 1 for n, key in enumerate(keys) if taken and key == taken[-1].key), default=len(keys))
    for key, count in Counter(keys[:old_until]).items():
        known[key] = known[key][-count:]
    return [known[key].pop(0) if n < old_until and known[key] else _TakenTurn(key=key) for n, key in enumerate(keys)]


def _untracked_turns(saved: Sequence[Exchange], known: Sequence[_TakenTurn]) -> defaultdict[str, list[str]]:
    """Give the replies to each message that came in another way: by `load`, `remember` or an earlier release."""
    tracked = {position for taken in known for position in taken.positions}
    replies: defaultdict[str, list[str]] = defaultdict(list)
    message = ""
    for step in (step for step in saved if step.position not in tracked):
        if step.user or not replies[message]:
            message = step.user
            replies[message].append("")
        replies[message][-1] = "" if step.mid_turn else step.assistant
    return replies


def _remove_one(replies: list[str], reply: str) -> bool:
    """Take a reply out of the list, if it is there. A saved one may begin with what was said beside the calls."""
    for saved in replies:
        if saved.endswith(reply):
            replies.remove(saved)
            return True
    return False
