"""One conversation at several budgets: how fidelity rises with what a strategy may send, and with what that costs."""

from collections.abc import Sequence
from dataclasses import dataclass

from memlab.context import exchanges_of, history_tokens
from memlab.errors import MemlabError
from memlab.lab.findings import problems
from memlab.lab.record import RunRecord, Settings, StrategyResult
from memlab.lab.run import Progress, Run
from memlab.lab.standings import Standing, headline_measure, ranked_probes, standings
from memlab.models.engine import Engine
from memlab.models.prices import Price
from memlab.models.tokens import TokenCounter
from memlab.scenario import Scenario
from memlab.strategies.parts.catalogue import parse_spec, spec_text

REFERENCE = "full"
LADDER = (30, 60, 125, 250, 500, 1000, 2000, 4000)
MOST_BUDGETS = 5


@dataclass(frozen=True)
class Trial:
    label: str
    """The strategy as the user named it."""
    name: str
    """As it is run, perhaps with `persist` added."""
    budget: int | None


def budgets_for(scenario: Scenario) -> list[int]:
    """The largest steps that still leave some of the conversation out."""
    whole = history_tokens(exchanges_of(scenario), TokenCounter())
    return [budget for budget in LADDER if budget < whole][-MOST_BUDGETS:]


def plan(names: Sequence[str], budgets: Sequence[int], survive_restart: bool) -> list[Trial]:
    """Each strategy with its own options and at each budget, and the full history to measure them by."""
    trials = []
    for label in dict.fromkeys([*names, REFERENCE]):
        spec = parse_spec(label)
        loses = not spec.strategy.survives_restart or spec.strategy.wraps_another
        needs_saving = survive_restart and loses and "persist" not in spec.chosen
        name = spec_text(spec.strategy.id, spec.chosen | {"persist": True}) if needs_saving else label
        trials += [Trial(label, name, budget) for budget in [None, *([] if spec.strategy.ignores_budget else budgets)]]
    return trials


@dataclass
class Point:
    """One trial's outcome. It has a strategy's name, colour and marker, so a chart can draw it as one."""

    name: str
    colour: str
    marker: str
    budget: int | None
    standing: Standing
    record: RunRecord

    @property
    def result(self) -> StrategyResult:
        return self.standing.result

    @property
    def setup(self) -> str:
        return self.result.name + (f" with a budget of {self.budget:,} tokens" if self.budget else "")

    @property
    def fidelity(self) -> float:
        return self.standing.headline.value or 0

    @property
    def lower_bound(self) -> bool:
        return self.result.rewrites_text and headline_measure(self.record) == "delivered"

    @property
    def cost(self) -> float | None:
        return self.standing.cost.total if self.standing.cost else None

    @property
    def size(self) -> float:
        """What it is ranked by: its cost, or with no price its tokens."""
        return self.standing.input_tokens + self.standing.upkeep_tokens if self.cost is None else self.cost

    @property
    def probe_tokens(self) -> float:
        """The mean of the memory and history that a probe was sent with."""
        return sum(probe.context_tokens for probe in self.result.probes) / max(len(self.result.probes), 1)

    @property
    def longest_prompt(self) -> int:
        turns = self.result.turns
        around = turns[-1].instructions + turns[-1].message
        asked = [probe.context_tokens + around for probe in self.result.probes]
        return max([*asked, *(request.input for turn in turns for request in turn.requests)])


class Sweep:
    """A run for each budget. They share one engine, so a text is embedded once, and they save nothing."""

    def __init__(
        self, scenario: Scenario, trials: Sequence[Trial], restarts: bool, engine: Engine | None = None
    ) -> None:
        if not any(probe.answers for probe in scenario.probes):
            raise MemlabError("This conversation has no probe with an answer, so fidelity cannot be measured. Add one.")
        self.scenario, self.trials, self.restarts, self.engine = scenario, list(trials), restarts, engine or Engine()
        self._runs = {
            budget: Run(
                scenario,
                [trial.name for trial in trials if trial.budget == budget],
                Settings(budget=budget, answers=not self.engine.builtin, restarts=restarts),
                self.engine,
                keep_stores=False,
            )
            for budget in dict.fromkeys(trial.budget for trial in trials)
        }

    @property
    def records(self) -> list[RunRecord]:
        return [run.record for run in self._runs.values()]

    @property
    def progress(self) -> Progress:
        budget, run = next(((b, run) for b, run in self._runs.items() if not run.record.finished), (None, None))
        if run and run.record.settings.answers:
            return run.progress
        done = sum(bool(result.played or result.error) for record in self.records for result in record.results)
        where = f"a budget of {budget:,} tokens" if budget else "each strategy's own options"
        return Progress(f"Trying {where}", done, sum(len(record.results) for record in self.records))

    @property
    def stopped(self) -> str:
        return next((record.stopped for record in self.records if record.stopped), "")

    @property
    def measure(self) -> str:
        return headline_measure(self.records[0])

    def cancel(self) -> None:
        self.engine.cancel()

    def execute(self) -> "Sweep":
        for run in self._runs.values():
            if run.execute(keep_journal=True).stopped:  # nothing else keeps a finished budget's calls
                break
        if all(record.clean for record in self.records):
            for run in self._runs.values():
                run.discard_journal()
        return self

    def problems(self) -> list[str]:
        return list(dict.fromkeys(problem for record in self.records for problem in problems(record)))

    def points(self, price: Price | None, caching: bool = False) -> list[Point]:
        """List the points in the order of the trials, all scored on the same probes."""
        shared = set.intersection(*(set(ranked_probes(record)) for record in self.records))
        ids = {self.scenario.probes[number].id for number in shared}
        found = {
            (standing.name, budget): standing
            for budget, run in self._runs.items()
            for standing in standings(run.record, price, caching, lambda probe: probe.id in ids)
        }
        return [
            Point(trial.label, s.result.colour, s.result.marker, trial.budget, s, self._runs[trial.budget].record)
            for trial in self.trials
            if (s := found.get((trial.name, trial.budget)))
        ]


def by_strategy(points: Sequence[Point]) -> dict[str, list[Point]]:
    grouped: dict[str, list[Point]] = {}
    for point in points:
        grouped.setdefault(point.name, []).append(point)
    return grouped
