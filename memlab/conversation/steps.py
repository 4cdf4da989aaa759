"""A turn as steps, and a request as all that the model is sent before a step or the reply."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, takewhile

from memlab.conversation.context import Context, Count, Exchange, Note, history_tokens, line, notes_text, notes_tokens
from memlab.conversation.scenario import LoggedRequest


@dataclass(frozen=True)
class Situation:
    """What a context is wanted for: the user's message and, inside a tool loop, the newest step."""

    message: str
    step: Exchange | None = None

    @property
    def text(self) -> str:
        """The message followed by the step, which is what `Strategy.context` is given."""
        return f"{self.message}\n{without_message(self.step).body}".strip() if self.step else self.message

    @property
    def said(self) -> str:
        """The message, and what the assistant wrote beside the step's calls."""
        return f"{self.message}\n{self.step.assistant_line}".strip() if self.step else self.message

    @property
    def calls(self) -> str:
        """The step's calls with their results."""
        return replace(self.step, user="", assistant="").body.strip() if self.step else ""


def steps_of(turn: Exchange, logged: Sequence[LoggedRequest] = ()) -> list[Exchange]:
    """Give each round of calls as an exchange of its own, and then the reply. Only the first has the user's text."""
    if not turn.tools:
        return [turn]
    later = replace(turn, user="", opens_session=False)
    steps, reply = [], turn.assistant
    for number, calls in enumerate(turn.rounds):
        said = logged[number].said if number < len(logged) else ""
        said = said if reply.startswith(said) else ""  # the turn may have been edited since
        reply = reply.removeprefix(said).lstrip()
        steps.append(replace(later if number else turn, tools=tuple(calls), assistant=said, mid_turn=True))
    return [*steps, replace(later, tools=(), assistant=reply)] if reply else steps


def requests_in(steps: Sequence[Exchange], logged: Sequence[LoggedRequest] = ()) -> int:
    """Count a turn's requests: one for each step, and one for the reply unless the log shows none."""
    rounds = sum(step.mid_turn for step in steps)
    return rounds if rounds == len(steps) == len(logged) else rounds + 1


def written(step: Exchange, count: Count) -> int:
    """Count the output tokens of the request that gave this step or reply."""
    return count(step.assistant) + sum(map(count, step.call_lines))


def without_message(step: Exchange) -> Exchange:
    return replace(step, user="", opens_session=False) if step.user or step.opens_session else step


@dataclass(frozen=True)
class Request:
    """All that the model is sent at once. The replay counts it, and `memory.requests` writes it, both in `order`."""

    context: Context
    turn: Exchange
    """Only its message is sent."""
    whole: Sequence[Exchange] = ()
    """The steps that are outside the budget: the newest, or all of them where the strategy does not govern steps."""
    running: int = 0
    """How many of the history's last exchanges are steps of this turn."""
    retrieved_last: bool = False
    given: Sequence[int] = ()
    """The positions of this turn's steps, as far as the strategy has had them."""

    @cached_property
    def earlier(self) -> Sequence[Exchange]:
        history = self.context.history
        return history[: len(history) - self.running] if self.running else history

    @cached_property
    def kept_steps(self) -> list[Exchange]:
        """The steps of this turn that the strategy chose."""
        history = self.context.history
        return [without_message(step) for step in history[len(history) - self.running :]] if self.running else []

    @property
    def order(self) -> tuple[str, ...]:
        """Name the parts that follow the stable memory, in the order that they are sent.

        Retrieved memory goes before the message or, once it is fetched anew for each step, last of all. Either way it
        follows all that a provider could have cached.
        """
        if self.retrieved_last:
            return "earlier", "message", "steps", "retrieved"
        return "earlier", "retrieved", "message", "steps"

    def lines(self, skipped: int = 0) -> Iterator[str]:
        """Give all that follows the stable memory and the first `skipped` of the earlier turns."""
        parts: dict[str, Iterable[str]] = {
            "earlier": (text for exchange in self.earlier[skipped:] for text in exchange.lines),
            "retrieved": (line(note.text) for note in self.context.retrieved),
            "message": filter(None, (self.turn.date_line, self.turn.user_line)),
            "steps": (text for step in (*self.kept_steps, *map(without_message, self.whole)) for text in step.lines),
        }
        return chain.from_iterable(parts[name] for name in self.order)

    @property
    def text(self) -> str:
        return notes_text(self.context.stable) + "".join(self.lines())

    def remembered(self) -> list[Note]:
        """List every piece of the request but the message."""
        return [*self.context.pieces(), *(Note(without_message(step).text, (step.position,)) for step in self.whole)]

    def tokens(self, count: Count) -> int:
        context, steps = self.context, (*self.kept_steps, *map(without_message, self.whole))
        memory = notes_tokens(context.stable, count) + notes_tokens(context.retrieved, count)
        message = count(self.turn.date_line) + count(self.turn.user_line)
        return memory + history_tokens(self.earlier, count) + message + sum(count(s.text) for s in steps)

    def shared_with(self, before: "Request", count: Count, same_turns: int = 0) -> tuple[int, int]:
        """Count the tokens that this request and the one `before` both begin with.

        The second number says how many of those lie inside a block of memory that goes on differently. They are not
        cached by a provider that caches only up to a mark. `same_turns` earlier turns are known to be the same.
        """
        stable = [line(note.text) for note in self.context.stable]
        stable_before = [line(note.text) for note in before.context.stable]
        tokens = sum(map(count, _common_start(stable, stable_before)))
        if stable != stable_before:
            return tokens, tokens
        lines = list(_common_start(self.lines(same_turns), before.lines(same_turns)))
        retrieved = {line(note.text) for note in self.context.retrieved}
        unmarked = sum(map(count, takewhile(retrieved.__contains__, reversed(lines))))
        return tokens + history_tokens(self.earlier[:same_turns], count) + sum(map(count, lines)), unmarked


def _common_start(one: Iterable[str], other: Iterable[str]) -> Iterator[str]:
    return (text for text, _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))
