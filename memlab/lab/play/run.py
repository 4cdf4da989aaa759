"""A comparison: play every strategy, then have the model answer every probe from the contexts that were kept."""

import json
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import datetime
from math import ceil
from typing import TypeVar

from memlab.agent.ask import ask
from memlab.agent.toolsets import toolset
from memlab.base.errors import ContextOverflow, MemlabError, RunStopped, explain
from memlab.base.files import digest
from memlab.base.formatting import day
from memlab.base.language import ENGLISH
from memlab.base.settings import THREADS, home
from memlab.builtin.redact import forget_requests
from memlab.conversation.scenario import Probe, Scenario
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.lab.bills.log_bill import bill_of
from memlab.lab.play import as_logged, fingerprint
from memlab.lab.play.cache import ResultCache
from memlab.lab.play.live import LivePlayer
from memlab.lab.play.player import Player
from memlab.lab.play.record import AS_LOGGED, RunRecord, Settings
from memlab.lab.play.strategy_result import StrategyResult
from memlab.lab.probes.result import ProbeResult, mark, overflow
from memlab.memory.store import folders
from memlab.memory.strategies.parts.catalogue import Spec, parse_spec
from memlab.models.embeddings import free_choice
from memlab.models.journal import Journal

T = TypeVar("T")

CONCURRENT_CALLS = 4
_SHARE_TO_ESTIMATE_FROM, _SECONDS_TO_ESTIMATE_FROM = 0.03, 3
_IN_ITS_LANGUAGE = "\nAnswer in the question's language, but keep \"I don't know.\" in English."  # as it is scored
_COLOURS = ("#B5651D", "#7A9A01", "#C2549D", "#008B8B", "#8F7EE7")


@dataclass(frozen=True)
class RunProgress:
    label: str
    done: int
    total: int

    @property
    def share(self) -> float:
        return self.done / (self.total or 1)

    def __str__(self) -> str:
        return f"{self.label}: {self.done:,} of {self.total:,}"


@dataclass(frozen=True)
class TimedProgress(RunProgress):
    """Progress in percent, with an estimate of the time that is left."""

    seconds_left: float | None = None

    def __str__(self) -> str:
        text, left = f"{self.label}: {self.done}%", self.seconds_left
        if left is None:
            return text
        return (
            f"{text}, about {10 * ceil(left / 10)} seconds left"
            if left < 90
            else f"{text}, about {left / 60:.0f} minutes left"
        )


class Stopwatch:
    def __init__(self) -> None:
        self._started = time.monotonic()

    def progress(self, label: str, share: float) -> TimedProgress:
        """Expect the rest to go at the pace so far, once enough is done to show one."""
        elapsed = time.monotonic() - self._started
        shows_a_pace = share >= _SHARE_TO_ESTIMATE_FROM and elapsed >= _SECONDS_TO_ESTIMATE_FROM
        return TimedProgress(label, int(100 * share), 100, elapsed * (1 - share) / share if shows_a_pace else None)


class Run:
    """One comparison. Its `record` fills up while `execute` works, so another thread can show it."""

    def __init__(
        self,
        scenario: Scenario,
        names: Sequence[str],
        settings: Settings | None = None,
        engine: Engine | None = None,
        cache: ResultCache | None = None,
        keep_stores: bool = True,
        as_logged_row: bool | None = None,
    ) -> None:
        """Prepare a run. Results that it would only repeat are taken from `cache`, if there is one.

        A log with usage gets the as-logged row, unless `as_logged_row` says otherwise.
        """
        self.keeps_stores, self._cache = keep_stores, cache
        self._journal: Journal | None = None
        settings = settings or Settings()
        self.engine = engine or Engine(embedder=free_choice(settings.embedder))
        connection, embedder = self.engine.connection, self.engine.embedder
        settings = settings.model_copy(
            update={"model": connection.model, "base_url": connection.base_url, "embedder": embedder.choice}
        )
        if settings.live:
            toolset(scenario.toolset)  # an unknown one is refused before anything is spent
        bill = None if settings.live else bill_of(scenario, self.engine.count)
        self._specs = [parse_spec(name) for name in dict.fromkeys(names) if name != AS_LOGGED]
        if as_logged_row or (bill and as_logged_row is None):
            self._specs.append(as_logged.spec_for(scenario))
        if not self._specs:
            raise MemlabError("Choose at least one strategy.")
        self._basis = digest(
            scenario.model_dump_json(), settings.model_dump_json(), self.engine.count.name, fingerprint.of_memlab()
        )
        results = [self._blank(spec) for spec in self._specs]
        self.record = RunRecord(
            key=digest(*(result.key + result.name for result in results)),
            started=datetime.now().astimezone(),
            scenario=scenario,
            settings=settings,
            bill=bill,
            tokenizer=self.engine.count.name,
            versions=fingerprint.versions(embedder.name),
            results=[(cache and cache.get(result)) or result for result in results],
        )
        self._uncached = [result for result in self.record.results if not result.played]

    @property
    def progress(self) -> RunProgress:
        record, held_up = self.record, self.engine.account.waiting
        if waiting := [result for result in record.results if not (result.played or result.error)]:
            turns = len(record.exchanges)
            left = sum(turns - len(result.turns) for result in waiting)
            playing = max(waiting, key=lambda result: len(result.turns))
            return RunProgress(
                held_up or f"Playing {playing.name}", turns * len(record.results) - left, turns * len(record.results)
            )
        questions = [n for n, probe in enumerate(record.scenario.probes) if not probe.need]
        probes = [result.probes[n] for result in record.played for n in questions if result.probes[n].scorable]
        return RunProgress(
            held_up or "Answering probes", sum(p.asked or p.verdict == "error" for p in probes), len(probes)
        )

    def cancel(self) -> None:
        self.engine.cancel()

    def execute(self) -> RunRecord:
        """Play and answer. Whatever stops it, the record keeps what was finished and says why."""
        record = self.record
        try:
            if not self.engine.builtin:
                self._journal = self.engine.account.journal = self._open_journal()
            # A vector still means what its text said, so none is kept where the user asks to forget.
            asks_to_forget = any(forget_requests(turn.user)[0] for turn in record.exchanges)
            with nullcontext() if asks_to_forget else self.engine.embedder.keeping(record.exchanges):
                self._play_all()
            if record.settings.answers:
                self._answer_all()
        except (MemlabError, OSError) as error:
            record.stopped = explain(error)
        finally:
            self.engine.embedder.drop_prefetched()
            self._cache_whole_results()
            record.versions = fingerprint.versions(self.engine.embedder.name)  # models may have been loaded meanwhile
            account = self.engine.account
            record.other_calls, account.aside = account.aside, []
            record.embedding_calls, account.embedding_calls = account.embedding_calls, []
            record.finished = True
        if record.clean and self._journal:
            self._journal.discard([result.key for result in record.results])
        return record

    def paid_calls(self) -> dict[str, int]:
        """Count for each strategy the calls that an unfinished attempt has paid for."""
        journal = self._open_journal()
        return {result.name: journal.held_for(result.key) for result in self.record.results}

    def _open_journal(self) -> Journal:
        return Journal(home() / "journal" / f"{self._basis}.jsonl")

    def _cache_whole_results(self) -> None:
        """Save only what is finished and free of failures, so that the rest is tried again."""
        if self._cache:
            for result in [result for result in self._uncached if self._is_whole(result)]:
                self._cache.put(result, paid=not self.engine.free)
                self._uncached = [other for other in self._uncached if other is not result]

    def _is_whole(self, result: StrategyResult) -> bool:
        if not result.played or result.failure or any(mark.verdict == "error" for mark in result.probes):
            return False
        marks = zip(self.record.scenario.probes, result.probes, strict=True)
        return not (self.record.settings.answers and any(_awaits_answer(probe, mark) for probe, mark in marks))

    def _blank(self, spec: Spec) -> StrategyResult:
        strategy = spec.strategy
        return StrategyResult(
            name=spec.name,
            id=strategy.id,
            key=digest(
                self._basis, strategy.id, json.dumps(spec.chosen, sort_keys=True), fingerprint.of_strategy(strategy)
            ),
            options=spec.options.model_dump(mode="json"),
            colour=strategy.colour or _COLOURS[int(digest(strategy.id), 16) % len(_COLOURS)],
            marker=strategy.marker,
            rewrites_text=strategy.rewrites_text,
            survives_restart=strategy.survives_restart or spec.options.persist,
            by_step=spec.options.governs_steps(),
            ignores_budget=strategy.ignores_budget,
            upkeep=upkeep_for(self.engine).name,
        )

    def _play_all(self) -> None:
        waiting = [(s, r) for s, r in zip(self._specs, self.record.results, strict=True) if not r.played]
        # Those that need no model go first, so that their charts never wait for a download.
        waiting.sort(key=lambda pair: pair[0].strategy.embeds_messages or pair[0].strategy.rewrites_text)
        workers = 1 if self.engine.builtin else CONCURRENT_CALLS
        in_parallel(self.engine, lambda pair: self._play(*pair), waiting, workers)

    def _play(self, spec: Spec, result: StrategyResult) -> None:
        self.engine.check()
        folder = folders.new_folder()
        try:
            if spec.strategy.embeds_messages and not self.record.settings.live:
                turns = self.record.given(result)
                self.engine.embedder.prefetch(text for turn in turns for text in spec.strategy.texts_to_embed(turn))
            player = LivePlayer if self.record.settings.live else Player
            player(self.record, result, spec, self.engine, folder).play()
        except RunStopped:
            raise
        except Exception as error:  # a strategy, perhaps a plug-in, fails alone
            result.error = explain(error)
        finally:
            if self.keeps_stores and spec.name != AS_LOGGED:
                result.store = folders.finish(folder)
            else:
                folders.remove(folder)
        if self.engine.builtin:  # a paid run has its journal until it ends
            self._cache_whole_results()

    def _answer_all(self) -> None:
        # Probe by probe, so that a run which stops early has asked every strategy the same ones.
        waiting = [
            (result, result.probes[number], probe)
            for number, probe in enumerate(self.record.scenario.probes)
            for result in self.record.played
            if _awaits_answer(probe, result.probes[number])
        ]
        if waiting:
            self.engine.get_ready()
        workers = THREADS if self.engine.builtin else CONCURRENT_CALLS
        in_parallel(self.engine, lambda task: self._answer(*task), waiting, workers)

    def _answer(self, result: StrategyResult, found: ProbeResult, probe: Probe) -> None:
        self.engine.check()
        context = self.record.context(result, found.sent)
        instructions = self.record.scenario.instructions + (f"\nToday is {day(probe.date)}." if probe.date else "")
        if self.record.language != ENGLISH and not self.engine.builtin:
            instructions += _IN_ITS_LANGUAGE
        try:
            answer = ask(self.engine, instructions.strip(), context, probe.question, found.calls, result.key)
        except ContextOverflow as error:
            overflow(found, probe, str(error))
        except RunStopped:
            raise
        except Exception as error:
            found.verdict, found.note = "error", self.engine.connection.without_key(explain(error))
        else:
            found.note = ""
            mark(found, probe, answer, self.record.language)


def in_parallel(engine: Engine, work: Callable[[T], None], tasks: Iterable[T], workers: int) -> None:
    """Do the tasks in threads. Ctrl-C cancels the engine, or the threads would go on to the end."""
    with ThreadPoolExecutor(workers) as pool:
        try:
            list(pool.map(work, tasks))
        except KeyboardInterrupt:
            engine.cancel()
            raise


def _awaits_answer(probe: Probe, mark: ProbeResult) -> bool:
    return mark.scorable and not (mark.asked or probe.need)
