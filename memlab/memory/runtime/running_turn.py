"""A turn in progress. Replays, live runs, chats and `AgentMemory` all get its requests from here."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from memlab.conversation.context import Context, Exchange
from memlab.conversation.steps import Request, steps_of


@dataclass
class RunningTurn:
    turn: Exchange
    """Its message and its place."""
    context_for: Callable[[str, Exchange | None], Context]
    """Asks the strategy, with the message and the newest step."""
    remember: Callable[[Exchange], int]
    """Gives a finished turn or step to the strategy, and returns the position that it got."""
    by_step: bool
    given: list[int] = field(default_factory=list)
    """The positions of the steps that the strategy has had so far."""
    _opening: Context | None = None

    def request(self, steps: Sequence[Exchange] = ()) -> Request:
        """Give the request that is sent once these steps are done."""
        if not (self.by_step and steps):
            self._opening = self._opening or self.context_for(self.turn.user, None)
            return Request(_without(self._opening, self.given), self.turn, _trimmed(steps, self._opening))
        self._hand_over(steps[:-1])
        context = _without(self.context_for(self.turn.user, steps[-1]), self.given[len(steps) - 1 :])
        if context.search and self._opening:  # a replay has the agent search once, for the message
            context = replace(context, retrieved=self._opening.retrieved, search=self._opening.search)
        own = takewhile(lambda step: step.position in self.given, reversed(context.history))
        newest = _trimmed(steps[-1:], context)
        return Request(context, self.turn, newest, len(list(own)), not context.search, tuple(self.given))

    def finish(self, turn: Exchange, steps: Sequence[Exchange] = ()) -> None:
        """Remember what is left of the turn. `steps` are its steps, where a log knows more of them than the turn."""
        self._hand_over((steps or steps_of(turn)) if self.by_step else [turn])

    def _hand_over(self, steps: Sequence[Exchange]) -> None:
        for step in steps[len(self.given) :]:
            self.given.append(self.remember(step))


def _trimmed(steps: Sequence[Exchange], context: Context) -> Sequence[Exchange]:
    return list(map(context.trim, steps)) if context.trim else steps


def _without(context: Context, positions: Collection[int]) -> Context:
    """Leave these positions out of the history. They are of a turn that is taken up again, and must not go twice."""
    if not positions:
        return context
    return replace(context, history=[turn for turn in context.history if turn.position not in positions])
