"""What a longer conversation would cost. These are projections, not measurements.

Later turns repeat the measured ones in order. The full history goes on growing, and so does a memory that is still
filling a budget, until it is full; any other stays at the size that it reached. Upkeep goes on at its measured mean.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, count, islice

from memlab.lab.costs import turn_cost
from memlab.lab.record import RunRecord, StrategyResult, TurnResult
from memlab.models.prices import Price

MOST_TURNS = 10_000
LEAST_HORIZON = 1000
"""How far a break-even turn is looked for, at least."""
_STILL_FILLING = 0.5  # a memory that grew by less than this share of what was said has found its size


@dataclass(frozen=True)
class Projection:
    measured: int
    """The turns that were played; the rest is projected."""
    plain: list[float]
    cached: list[float]
    """The cost of the conversation up to each turn, without and with prompt caching. Both end before an overflow."""
    overflow: int | None
    """The first turn, from 1, whose prompt is over the limit."""

    def costs(self, caching: bool) -> list[float]:
        return self.cached if caching else self.plain

    def cost_at(self, turns: int, caching: bool) -> float | None:
        """None where the conversation overflows before then."""
        costs = self.costs(caching)
        return costs[turns - 1] if turns <= len(costs) else None


def project(record: RunRecord, result: StrategyResult, price: Price, turns: int, limit: int | None) -> Projection:
    future = _Future(record, result)
    overflow = future.overflow(limit) if limit else None
    horizon = min(max(turns, len(result.turns), LEAST_HORIZON), overflow - 1 if overflow else MOST_TURNS * 100)
    upkeep = sum(turn_cost(turn, price).upkeep for turn in result.turns) / len(result.turns)
    measured, later = result.turns[:horizon], list(islice(future, max(horizon - len(result.turns), 0)))

    def costs(caching: bool) -> list[float]:
        each = [turn_cost(turn, price, caching).total for turn in measured]
        return list(accumulate(each + [turn_cost(turn, price, caching).total + upkeep for turn in later]))

    return Projection(len(result.turns), costs(False), costs(True), overflow)


def break_even(own: Projection, full: Projection, caching: bool) -> int | None:
    """The turn from which the conversation so far has cost less than with the full history, and stays so."""
    pairs = list(zip(own.costs(caching), full.costs(caching), strict=False))
    behind = max((turn for turn, (cost, other) in enumerate(pairs, 1) if cost >= other * (1 - 1e-9)), default=0)
    return behind + 1 if behind < len(pairs) else None


def break_even_text(own: Projection, full: Projection, caching: bool) -> str:
    if turn := break_even(own, full, caching):
        return f"turn {turn:,}" + (" (projected)" if turn > own.measured else "")
    return f"not by turn {min(len(own.plain), len(full.plain)):,}" if own.plain and full.plain else "–"


class _Future:
    """The turns after the last that was played."""

    def __init__(self, record: RunRecord, result: StrategyResult) -> None:
        self._turns, self._exchanges = result.turns, record.exchanges
        turns, last = result.turns, result.turns[-1]
        self._added = [_added(turn) for turn in turns]
        self._one_session = not record.exchanges[-1].session
        settled = range(len(turns) - max(len(turns) // 3, 1), len(turns))
        budget = None if result.ignores_budget else record.settings.budget
        size = round(sum(_memory(turns[n]) for n in settled) / len(settled))
        self._start, self._ceiling, self._pace = size, size, 1.0
        self.unbounded = self._filling = False
        if result.ignores_budget and last.sent.history == [(0, len(turns) - 1)] * (len(turns) > 1):
            self._start, self.unbounded = _memory(last) + self._added[-1], True
        elif budget and len(turns) > 1:
            middle = (len(turns) - 1) // 2
            pace = (_memory(last) - _memory(turns[middle])) / (sum(self._added[middle:-1]) or 1)
            if pace >= _STILL_FILLING:
                self._start, self._ceiling, self._pace, self._filling = _memory(last), budget, pace, True
        warm = [turns[n] for n in settled if not record.exchanges[n].opens_session]
        kept = sum(min(max(turn.unchanged_prefix - turn.instructions, 0), _memory(turn)) for turn in warm)
        self._cached_share = kept / (sum(map(_memory, warm)) or 1)

    def __iter__(self) -> Iterator[TurnResult]:
        return self._from(0)

    def overflow(self, limit: int) -> int | None:
        if found := _first_over(self._turns, limit):
            return found
        length, growth = len(self._turns), sum(self._added)
        if self.unbounded and growth:
            rounds = max((limit - max(turn.requests[-1][0] for turn in self._turns)) // growth - 1, 0)
            found = _first_over(list(islice(self._from(rounds), 3 * length)), limit)
            return found and found + (rounds + 1) * length
        largest = self._ceiling + max(turn.requests[-1][0] - _memory(turn) for turn in self._turns)
        found = _first_over(list(islice(self, MOST_TURNS)), limit) if largest > limit else None
        return found and found + length

    def _from(self, rounds: int) -> Iterator[TurnResult]:
        """After this many repeats of the whole conversation."""
        size = float(self._start + rounds * sum(self._added))
        before = self._turns[-1].requests[-1][0]
        for number in (n % len(self._turns) for n in count()):
            like = self._turns[number]
            memory = round(size if self.unbounded else min(size, self._ceiling))
            requests = [(sent - _memory(like) + memory, written) for sent, written in like.requests]
            slides = self._filling and size >= self._ceiling  # once it is full, its start changes with every turn
            unchanged = like.instructions + round(self._cached_share * memory * (not slides))
            unchanged = before if self.unbounded else unchanged
            expired = self._exchanges[number].opens_session and not self._one_session
            yield like.model_copy(
                update={"requests": requests, "unchanged_prefix": unchanged * (not expired), "upkeep": []}
            )
            size, before = size + self._pace * self._added[number], requests[-1][0]


def _memory(turn: TurnResult) -> int:
    """All that the strategy put in the turn's first request."""
    return turn.memory + turn.history


def _added(turn: TurnResult) -> int:
    """The tokens by which this turn lengthens a history."""
    sent, written = turn.requests[-1]
    return turn.message + sent - turn.input_tokens + written


def _first_over(turns: Sequence[TurnResult], limit: int) -> int | None:
    return next((number for number, turn in enumerate(turns, 1) if turn.requests[-1][0] > limit), None)
