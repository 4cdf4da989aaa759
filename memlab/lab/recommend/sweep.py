"""Playing the setups: on one part of the traffic to choose, and then each strategy's best on the rest."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from memlab.base.errors import RunStopped
from memlab.engine.engine import Engine
from memlab.lab.bills.costs import Play, Setup
from memlab.lab.bills.pricing import Pricing
from memlab.lab.play import cache
from memlab.lab.play.record import AS_LOGGED, RunRecord, Settings
from memlab.lab.play.run import Run, RunProgress, Stopwatch
from memlab.lab.play.strategy_result import StrategyResult
from memlab.lab.recommend.setups import Requirements, best_of_each
from memlab.lab.recommend.traffic import Traffic
from memlab.lab.results.totals import Results, Total, totals

MOST_STEPS_UNPRUNED = 5000
"""Up to this many steps over all its setups, a sweep plays them all, which gives its charts whole curves."""
_BUDGETS_WHEN_PRUNED = 3
"""At how many budgets a pruned sweep is expected to play a strategy, for the estimate of its time."""


@dataclass(frozen=True)
class Goal:
    """All that decides which setup wins, and so which are worth playing."""

    required: Requirements
    pricing: Pricing = field(default_factory=Pricing)


class Sweep:
    """Many setups on many conversations, with one engine so that a text is embedded once. The first is the baseline.

    Its goal may be changed at any time. What was played is kept, and `execute` adds only what the new goal needs.
    """

    def __init__(
        self,
        traffic: Traffic,
        setups: Sequence[Setup],
        goal: Goal,
        engine: Engine | None = None,
        prune: bool | None = None,
        fresh: bool = False,
    ) -> None:
        self.traffic, self.setups, self.goal, self.engine = traffic, list(setups), goal, engine or Engine()
        self.baseline, self.restarts = setups[0], goal.required.survives_restart
        large = self.engine.builtin and len(setups) * self._steps(traffic.choosing) > MOST_STEPS_UNPRUNED
        self.pruned = large if prune is None else prune
        self.cache = cache.ResultCache(fresh=fresh, totals_only=True)
        self.stopped = ""
        self._played: dict[tuple[Setup, int], tuple[RunRecord, StrategyResult]] = {}
        """By setup and by the number of the conversation."""
        self._plays: dict[tuple[Setup, int, Pricing], Play] = {}
        self._failed: set[Setup] = set()
        self._finished_for: Goal | None = None
        self._doing, self._share_done = "Starting", 0.0
        self._stopwatch = Stopwatch()

    @property
    def progress(self) -> RunProgress:
        return self._stopwatch.progress(self.engine.account.waiting or self._doing, self._share_done)

    @property
    def failed(self) -> bool:
        return bool(self._failed)

    @property
    def complete(self) -> bool:
        return self._finished_for == self.goal

    @property
    def has_baseline(self) -> bool:
        """Say whether today's cost is known, which is the first result to show."""
        return self.is_played(self.baseline, self.traffic.everything)

    def aim_at(self, goal: Goal) -> None:
        if goal != self.goal and self.complete:
            self._stopwatch, self._share_done = Stopwatch(), 0
        self.goal = goal

    def cancel(self) -> None:
        self.engine.cancel()

    def play_baseline(self) -> None:
        """Do only the first part of `execute`."""
        self._until_stopped(self._play_baseline)

    def execute(self) -> "Sweep":
        while not (self.complete or self.stopped):
            goal = self.goal
            self._until_stopped(partial(self._play_for, goal))
            self._finished_for = goal
        cache.trim()
        return self

    def candidates(self) -> list[Setup]:
        """List the setups, and the other lifetimes of the cache, which need no play of their own."""
        pricing = self.goal.pricing
        if self.baseline.name != AS_LOGGED or pricing.cache_minutes or pricing.caching is False:
            return self.setups
        bills = [bill for bill in self.traffic.bills if bill]
        offered = {minutes for bill in bills if (price := pricing.price(bill)) for minutes in price.lifetimes}
        used = {terms.cache_minutes if pricing.caches(bill) else 0 for bill in bills for terms in bill.terms}
        return [*self.setups, *(Setup(AS_LOGGED, None, minutes) for minutes in sorted(offered) if used != {minutes})]

    def is_played(self, setup: Setup, part: Iterable[int]) -> bool:
        played = replace(setup, cache_minutes=None)
        return played not in self._failed and all((played, number) in self._played for number in part)

    def results(self, part: Iterable[int], setups: Iterable[Setup] | None = None) -> Results:
        """Give what has been played of these setups on these conversations, with the baseline first."""
        wanted = dict.fromkeys([self.baseline, *(self.candidates() if setups is None else setups)])
        conversations = [[play for setup in wanted if (play := self._priced(setup, number))] for number in part]
        return Results([plays for plays in conversations if plays])

    def _priced(self, setup: Setup, number: int) -> Play | None:
        key = (setup, number, self.goal.pricing)
        if key not in self._plays and (found := self._played.get((replace(setup, cache_minutes=None), number))):
            self._plays[key] = Play(*found, key[2], setup.cache_minutes)
        return self._plays.get(key)

    def _until_stopped(self, work: Callable[[], None]) -> None:
        try:
            work()
        except RunStopped as error:
            self.stopped = str(error)

    def _play_baseline(self) -> None:
        self._play([self.baseline], self.traffic.everything, "Pricing today's requests")

    def _play_for(self, goal: Goal) -> None:
        traffic = self.traffic
        self._play_baseline()
        if not self.has_baseline:
            return
        if self.pruned:
            self._play_pruned(goal)
        else:
            for budget in dict.fromkeys(setup.budget for setup in self.setups):
                together = [setup for setup in self.setups if setup.budget == budget]
                self._play(together, traffic.choosing, f"Trying {f'{budget:,} tokens' if budget else 'each strategy'}")
        for finalist in best_of_each(totals(self.results(traffic.choosing)), goal.required):
            self._play([replace(finalist.setup, cache_minutes=None)], traffic.held_out, f"Checking {finalist.setup}")
        for part in filter(None, (traffic.choosing, traffic.held_out)):  # most of a setup's answers may have failed
            self._failed.update(self.results(part).failures)

    def _play_pruned(self, goal: Goal) -> None:
        part = self.traffic.choosing

        def play(setup: Setup) -> Total | None:
            self._play([setup], part, f"Trying {setup}")
            return next((total for total in totals(self.results(part, [setup])) if total.setup == setup), None)

        pruner = _Pruner(play, goal.required, any(map(goal.pricing.caches, self.traffic.bills)))
        for name in dict.fromkeys(setup.name for setup in self.setups):  # the baseline is the first to beat
            pruner.try_strategy([setup for setup in self.setups if setup.name == name])

    def _play(self, setups: Sequence[Setup], part: Iterable[int], doing: str) -> None:
        """Play setups of one budget on each conversation that lacks them. A setup that fails is played no further."""
        self._doing = doing
        asks = not (self.engine.builtin or any(probe.need for probe in self.traffic.probes))  # a need is never asked
        settings = Settings(budget=setups[0].budget, answers=asks, restarts=self.restarts)
        for number in part:
            names = [
                setup.name for setup in setups if setup not in self._failed and (setup, number) not in self._played
            ]
            if not names:
                continue
            scenario, row = self.traffic.scenarios[number], AS_LOGGED in names
            run = Run(scenario, names, settings, self.engine, keep_stores=False, cache=self.cache, as_logged_row=row)
            record = cache.for_totals(run.execute())
            for result in record.results:
                setup = Setup(result.name, settings.budget)
                self._played[setup, number] = record, result
                if result.failure:
                    self._failed.add(setup)
            self._share_done = max(self._share_done, self._share_played())

    def _share_played(self) -> float:
        """Count the steps that are played against those that are expected, conversation by conversation."""
        traffic, sizes = self.traffic, Counter(setup.name for setup in self.setups)
        played, left = Counter((setup.name, number) for setup, number in self._played), 0
        for name, size in sizes.items():
            budgets = min(size, _BUDGETS_WHEN_PRUNED) if self.pruned else size
            for number in traffic.everything:
                expected = budgets if number in traffic.choosing else 1
                left += max(expected - played[name, number], 0) * traffic.steps[number]
        done = self._steps(number for _, number in self._played)
        return min(done / (done + left or 1), 0.99)

    def _steps(self, part: Iterable[int]) -> int:
        return sum(self.traffic.steps[number] for number in part)


def pruning_rules(caching: bool) -> str:
    larger = "costs more than the best so far" + (" and more than at the budget below" if caching else "")
    return (
        "A strategy was not tried below a budget at which it fell short, nor above one at which it is ruled out or, "
        f"leaving upkeep aside, {larger}."
    )


class _Pruner:
    """Plays only the setups of a large sweep that can still win. `play` gives None for a setup that failed."""

    def __init__(self, play: Callable[[Setup], Total | None], required: Requirements, caching: bool) -> None:
        self._play, self._required, self._caching = play, required, caching
        self._best: Total | None = None

    def try_strategy(self, setups: Sequence[Setup]) -> None:
        """Climb down one strategy's budgets, and then up."""
        for setup in setups:
            if setup.budget is None:
                self._try(setup)
        ladder = sorted((setup for setup in setups if setup.budget), key=lambda setup: setup.budget or 0)
        if not ladder:
            return
        # At the best one's budget, a single play rules most strategies out.
        budgets, best_budget = [setup.budget for setup in ladder], self._best and self._best.setup.budget
        start = budgets.index(best_budget) if best_budget in budgets else len(ladder) // 2
        seen: dict[int, Total | None] = {}
        for rung in range(start, -1, -1):
            total = seen[rung] = self._try(ladder[rung])
            if not (total and self._required.reached_by(total)):
                break
        for rung in range(start + 1, len(ladder)):
            if not (below := seen[rung - 1]) or self._is_hopeless(below, seen.get(rung - 2)):
                break
            seen[rung] = self._try(ladder[rung])

    def _try(self, setup: Setup) -> Total | None:
        total = self._play(setup)
        if total and self._required.met_by(total):
            self._best = min(self._best or total, total, key=lambda found: found.expense)
        return total

    def _is_hopeless(self, total: Total, below: Total | None) -> bool:
        """Say whether no larger budget can win. With caching one can cost less, so the cost must be seen to rise."""
        rising = not self._caching or (below is not None and _requests_only(total) > _requests_only(below))
        dearer = self._best is not None and _requests_only(total) >= self._best.expense
        return bool(self._required.obstacle(total)) or (dearer and rising)


def _requests_only(total: Total) -> float:
    return total.cost.conversation if total.cost else total.input_tokens
