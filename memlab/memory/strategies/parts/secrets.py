"""Keeping a password, a key or a card number within the conversation in which it was said."""

from dataclasses import dataclass, field

from memlab.builtin.masking import masked_turn, secrets_of
from memlab.conversation.context import Exchange, History


@dataclass
class Secrets:
    """The secrets of one conversation's running session. They are masked wherever a later turn repeats them."""

    _values: dict[str, str] = field(default_factory=dict)
    _read_to: int = -1
    """The position of the last turn that was searched for them."""
    _holders: dict[int, int] = field(default_factory=dict)
    """By position, where in the history each turn is that holds one."""

    def values(self, history: History) -> dict[str, str]:
        """Give the kind of each secret so far, by its value."""
        first = len(history)
        while first and history[first - 1].position > self._read_to:
            first -= 1
        for number in range(first, len(history)):
            turn = history[number]
            self._values |= secrets_of(history[max(number - 1, 0) : number + 1])  # it may answer "Your PIN?"
            if self._values and masked_turn(turn, self._values) is not turn:
                self._holders[turn.position] = number
            self._read_to = turn.position
        return self._values

    def masked(self, turn: Exchange, history: History) -> Exchange:
        """Give a turn as it may be saved for other conversations."""
        return masked_turn(turn, self.values(history) | secrets_of([turn]))

    def unmasked(self, history: History) -> dict[int, Exchange]:
        """Give the turns that hold a secret, by position, as this conversation may still see them."""
        self.values(history)
        held = ((position, history[number]) for position, number in self._holders.items() if number < len(history))
        return {position: turn for position, turn in held if turn.position == position}

    def end_session(self, history: History) -> None:
        self._values, self._holders = {}, {}
        self._read_to = history[-1].position if history else self._read_to
