"""The one cache of finished results, so that Compare, Benchmark and Recommend never do the same work twice.

A result is found by its key, which covers the conversation, the settings, the model and memlab's own code.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path

from memlab.base import formats
from memlab.base.errors import MemlabError, RunStopped
from memlab.base.files import write_atomic
from memlab.conversation.sent import Sent
from memlab.lab import archive
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult
from memlab.memory.store.folders import stores_folder

MOST_FREE_BYTES = 300_000_000
"""Above this, the oldest results of the built-in engine make room. What a model was paid for stays."""


class ResultCache:
    """Looks for a result in the records at hand, then in the past runs, and last among those kept for totals."""

    def __init__(self, at_hand: Iterable[RunRecord] = (), fresh: bool = False, totals_only: bool = False) -> None:
        """With `fresh`, nothing is read from the disk.

        With `totals_only`, a result may lack its contexts. New ones are saved in that form, since no run will hold
        them. Otherwise nothing is written here, so a run that is not saved leaves no text behind.
        """
        self._at_hand = {r.key: r for record in at_hand for r in record.played if not r.failures}
        self._totals_only, self._fresh = totals_only, fresh
        self.past_run = lru_cache(maxsize=1)(_finished_run)  # a run's results are asked for one after another
        self.unsaved = ""
        """Why a result could not be saved."""

    def get(self, blank: StrategyResult) -> StrategyResult | None:
        """Give the finished result that has this one's key. One that is damaged gives None, and is played again."""
        found = self._at_hand.get(blank.key)
        if not (found or self._fresh):
            found = self._from_a_past_run(blank.key) or self._kept_for_totals(blank)
        return found and found.taken_over(blank.name)

    def put(self, result: StrategyResult, paid: bool) -> None:
        if not self._totals_only:
            return
        fields = _without_contexts(result).model_dump(mode="json", exclude_defaults=True)
        try:
            write_atomic(_paths(result.key)[paid], json.dumps({**formats.BENCH_RESULT.stamp, "result": fields}))
        except MemlabError as error:
            self.unsaved = f"Its results could not be saved, so it cannot be resumed. {error}"

    @cached_property
    def _past_runs(self) -> dict[str, str]:
        """Give the key of a past run for the key of each result that it holds."""
        return {key: run.key for run in archive.past_runs() if run.clean for key in run.results}

    def _from_a_past_run(self, key: str) -> StrategyResult | None:
        """Pass over a result whose store has made room for newer ones, since the Memory page would need it."""
        record = self.past_run(self._past_runs[key]) if key in self._past_runs else None
        for found in record.played if record else []:
            if found.key == key and (self._totals_only or (stores_folder() / found.store).exists() or not found.store):
                return found
        return None

    def _kept_for_totals(self, blank: StrategyResult) -> StrategyResult | None:
        for path in _paths(blank.key) if self._totals_only else ():
            with suppress(OSError, ValueError, KeyError, TypeError):
                saved = formats.BENCH_RESULT.upgraded(json.loads(path.read_bytes()), path)
                return StrategyResult.model_validate(blank.model_dump() | saved["result"])
        return None


def _finished_run(key: str) -> RunRecord | None:
    with suppress(MemlabError):
        if (record := archive.load(key)).clean:
            return record
    return None


def for_totals(record: RunRecord) -> RunRecord:
    """Copy a finished run without its contexts, so that hundreds fit in memory. One that stopped early raises."""
    if record.stopped:
        raise RunStopped(record.stopped)
    fields = {name: getattr(record, name) for name in RunRecord.model_fields}
    fields["results"] = [_without_contexts(result) for result in record.results]
    return RunRecord.model_construct(**fields)


def trim() -> None:
    with suppress(OSError):
        size = 0
        for path in sorted(archive.totals_folder().glob("*.free.json"), key=lambda path: -path.stat().st_mtime):
            size += path.stat().st_size
            if size > MOST_FREE_BYTES:
                path.unlink()


def _without_contexts(result: StrategyResult) -> StrategyResult:
    probes = [mark.model_copy(update={"sent": Sent()}) for mark in result.probes]
    turns = [
        turn.model_copy(update={"requests": [request.model_copy(update={"sent": None}) for request in turn.requests]})
        for turn in result.turns
    ]
    return result.model_copy(update={"probes": probes, "turns": turns, "notes": [], "held": {}, "shortened": []})


def _paths(key: str) -> tuple[Path, Path]:
    """Name the file of a free result, and that of a paid one."""
    return archive.totals_folder() / f"{key}.free.json", archive.totals_folder() / f"{key}.json"
