"""Every conversation of a file through every strategy. Each finished pair is saved, so a benchmark can be resumed."""

from collections.abc import Sequence
from functools import cached_property, reduce
from operator import add

from memlab.base.errors import RunStopped
from memlab.conversation.scenario import Scenario
from memlab.engine.engine import Engine
from memlab.lab.bills.costs import Play
from memlab.lab.bills.log_bill import has_usage
from memlab.lab.bills.pricing import Pricing
from memlab.lab.play import cache
from memlab.lab.play.estimate import estimate
from memlab.lab.play.record import Settings
from memlab.lab.play.run import Run, RunProgress, Stopwatch
from memlab.lab.probes.generated import with_probes_each
from memlab.lab.results.problems import problems
from memlab.lab.results.totals import Results
from memlab.models.embeddings import free_choice
from memlab.models.estimate import Estimate
from memlab.models.tokens import TokenCounter

REHEARSED = 3
"""An estimate plays this many conversations, and scales their cost to the rest."""


class Bench:
    """A benchmark. `results()` may be read from another thread while `execute` works."""

    def __init__(
        self,
        scenarios: Sequence[Scenario],
        names: Sequence[str],
        settings: Settings | None = None,
        engine: Engine | None = None,
        fresh: bool = False,
        pricing: Pricing | None = None,
    ) -> None:
        """With `fresh`, what earlier benchmarks saved is done again."""
        self.scenarios, self.names = scenarios, list(dict.fromkeys(names))
        self.settings, self.pricing = settings or Settings(), pricing or Pricing()
        self.engine = engine or Engine(embedder=free_choice(self.settings.embedder))
        self.cache = cache.ResultCache(fresh=fresh, totals_only=True)
        self.resumed = 0
        self.stopped = ""
        self._has_baseline = any(map(has_usage, scenarios))
        self._finished: list[list[Play]] = []
        self._run: Run | None = None
        self._stopwatch = Stopwatch()

    @property
    def finished(self) -> int:
        return len(self._finished)

    @property
    def progress(self) -> RunProgress:
        sizes, done, run = [len(scenario.turns) for scenario in self.scenarios], self.finished, self._run
        within = run.progress if run else RunProgress("Starting", 0, 1)
        share = (sum(sizes[:done]) + sum(sizes[done : done + 1]) * within.share) / sum(sizes)
        label = f"Conversation {min(done + 1, len(sizes)):,} of {len(sizes):,} ({within.label.lower()})"
        return self._stopwatch.progress(label, share)

    def cancel(self) -> None:
        self.engine.cancel()

    def results(self) -> Results | None:
        """Give the results of the conversations that are finished, once there is one."""
        return Results([*self._finished]) if self._finished else None

    def problems(self) -> list[str]:
        results = self.results()
        stopped = [f"{self.stopped} Start it again to go on from there."] if self.stopped else []
        return [*stopped, *(problems(results) if results else []), *filter(None, [self.cache.unsaved])]

    def estimate(self) -> Estimate:
        """Estimate the cost of what is still to do."""
        model = self.engine.connection.model
        to_do = [
            (record.scenario, missing)
            for record in (self._start(scenario).record for scenario in self._probed)
            if (missing := [result.name for result in record.results if not result.played])
        ]
        if not to_do:
            return Estimate(model, 0, 0, 0.0, [])
        # The last are taken, since an interrupted benchmark leaves only the first part-done.
        sample = to_do[:: -max(len(to_do) // REHEARSED, 1)][:REHEARSED]
        found = reduce(add, (estimate(scenario, names, self.settings, model) for scenario, names in sample))
        return found.times(_work(to_do) / _work(sample))

    def execute(self) -> Results | None:
        """Play them all. Whatever stops it, the results keep the finished conversations, and `stopped` says why."""
        self._stopwatch = Stopwatch()
        try:
            for scenario in self._probed:
                self.engine.check()
                self._finished.append(self._play(scenario))
        except RunStopped as error:
            self.stopped = str(error)
        cache.trim()
        return self.results()

    @cached_property
    def _probed(self) -> list[Scenario]:
        return with_probes_each(self.scenarios)

    def _start(self, scenario: Scenario) -> Run:
        names, settings, row = self.names, self.settings, self._has_baseline
        return Run(scenario, names, settings, self.engine, keep_stores=False, cache=self.cache, as_logged_row=row)

    def _play(self, scenario: Scenario) -> list[Play]:
        run = self._run = self._start(scenario)
        self.resumed += len(run.record.played)
        record = cache.for_totals(run.execute())
        plays = [Play(record, result, self.pricing) for result in record.results]
        for play in plays:
            play.drop_requests()
        # The engine holds every text that it has seen, which a file of hundreds of conversations cannot afford.
        self.engine.embedder.drop_known()
        self.engine.count = self.engine.account.count = TokenCounter()
        self._run = None
        return plays


def _work(to_do: list[tuple[Scenario, list[str]]]) -> int:
    return sum((len(scenario.turns) + len(scenario.probes)) * len(names) for scenario, names in to_do)
