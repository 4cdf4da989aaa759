"""What a longer conversation would cost. These are projections, not measurements.

Later turns repeat the measured ones in order. The full history goes on growing, and so does a memory that is still
filling a budget, until it is full; any other stays at the size that it reached. Upkeep goes on at its measured mean.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, chain, cycle, islice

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
        """Project the cost of this many turns, or give None if the conversation overflows before then."""
        costs = self.costs(caching)
        return costs[turns - 1] if turns <= len(costs) else None


def project(record: RunRecord, result: StrategyResult, price: Price, turns: int, limit: int | None) -> Projection:
    future = _Future(record, result)
    overflow = future.overflow(limit) if limit else None
    horizon = max(turns, len(result.turns), LEAST_HORIZON)
    horizon = min(horizon, overflow - 1) if overflow else horizon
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
        self._budget = None if result.ignores_budget else record.settings.budget
        self._unbounded = result.ignores_budget and last.sent.history == [(0, len(turns) - 1)] * (len(turns) > 1)
        middle = (len(turns) - 1) // 2
        self._pace = (_memory(last) - _memory(turns[middle])) / (sum(self._added[middle:-1]) or 1)
        self._filling = self._budget is not None and self._pace >= _STILL_FILLING

        settled = range(len(turns) - max(len(turns) // 3, 1), len(turns))
        self._level = sum(_memory(turns[n]) for n in settled) / len(settled)
        warm = [turns[n] for n in settled if not record.exchanges[n].opens_session]
        kept = sum(min(max(turn.requests[0].unchanged - turn.instructions, 0), _memory(turn)) for turn in warm)
        self._cached_share = kept / (sum(map(_memory, warm)) or 1)

    def __iter__(self) -> Iterator[TurnResult]:
        return self._after(0)

    def overflow(self, limit: int) -> int | None:
        if found := _first_over(self._turns, limit):
            return found
        length, growth = len(self._turns), sum(self._added)
        if self._unbounded and growth:
            repeats = max((limit - max(turn.requests[-1].input for turn in self._turns)) // growth - 1, 0)
            found = _first_over(islice(self._after(repeats), 3 * length), limit)
            return found and found + (repeats + 1) * length
        most = (self._budget or 0) if self._filling else self._level
        if most + max(turn.requests[-1].input - _memory(turn) for turn in self._turns) <= limit:
            return None
        found = _first_over(islice(self, MOST_TURNS), limit)
        return found and found + length

    def _after(self, repeats: int) -> Iterator[TurnResult]:
        """Yield the turns that follow this many repeats of the whole conversation."""
        before, one_session = self._turns[-1].requests[-1].input, not self._exchanges[-1].session
        for number, (size, cached_share) in zip(cycle(range(len(self._turns))), self._memories(repeats)):
            like, memory = self._turns[number], round(size)
            unchanged = before if self._unbounded else like.instructions + round(cached_share * memory)
            if self._exchanges[number].opens_session and not one_session:
                unchanged = 0
            more = memory - _memory(like)
            requests = [
                r.model_copy(update={"input": r.input + more, "unchanged": max(r.unchanged + more, 0)})
                for r in like.requests
            ]
            requests[0].unchanged = min(unchanged, requests[0].input)
            yield like.model_copy(update={"requests": requests, "upkeep": []})
            before = requests[-1].input

    def _memories(self, repeats: int) -> Iterator[tuple[float, float]]:
        """Turn by turn: the size of the memory, and the share of it that a provider could have cached."""
        size: float = _memory(self._turns[-1]) + repeats * sum(self._added)
        held = deque(size * added / (sum(self._added[:-1]) or 1) for added in self._added[:-1])
        for added in chain(self._added[-1:], cycle(self._added)):
            if self._unbounded:
                size += added
                yield size, 1
            elif self._filling:
                held.append(self._pace * added)
                size, whole = size + held[-1], len(held)
                while held and size > (self._budget or 0):  # the oldest turn goes, and the cached prefix with it
                    size -= held.popleft()
                yield size, self._cached_share * (len(held) == whole)
            else:
                yield self._level, self._cached_share


def _memory(turn: TurnResult) -> int:
    """All that the strategy put in the turn's first request."""
    return turn.memory + turn.history


def _added(turn: TurnResult) -> int:
    """The tokens by which this turn lengthens a history."""
    last = turn.requests[-1]
    return turn.message + last.input - turn.input_tokens + last.output


def _first_over(turns: Iterable[TurnResult], limit: int) -> int | None:
    return next((number for number, turn in enumerate(turns, 1) if turn.requests[-1].input > limit), None)
