"""The one cache of finished results, so that a benchmark or a recommendation never does the same work twice.

A result is kept under its key, which covers the conversation, the settings, the model and memlab's own code. Its
contexts are left out, because no total needs them.
"""

import json
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from memlab.base import formats
from memlab.base.errors import MemlabError
from memlab.base.files import write_atomic
from memlab.base.settings import home
from memlab.conversation.sent import Sent
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult

MOST_FREE_BYTES = 300_000_000
"""Above this, the oldest results of the built-in engine make room. What a model was paid for stays."""


class ResultCache:
    def __init__(self, fresh: bool = False) -> None:
        """With `fresh`, nothing is read, and what was saved before is replaced."""
        self._fresh = fresh
        self.unsaved = ""
        """Why a result could not be saved."""

    def get(self, blank: StrategyResult) -> StrategyResult | None:
        """Give the finished result that has this one's key. A damaged file gives None, so its work is done again."""
        for path in [] if self._fresh else _paths(blank.key):
            with suppress(OSError, ValueError, KeyError, TypeError):
                saved = formats.BENCH_RESULT.upgraded(json.loads(path.read_bytes()), path)
                return StrategyResult.model_validate(blank.model_dump() | saved["result"]).taken_over(blank.name)
        return None

    def put(self, result: StrategyResult, paid: bool) -> None:
        fields = _without_contexts(result).model_dump(mode="json", exclude_defaults=True)
        try:
            write_atomic(_paths(result.key)[paid], json.dumps({**formats.BENCH_RESULT.stamp, "result": fields}))
        except MemlabError as error:
            self.unsaved = f"Its results could not be saved, so it cannot be resumed. {error}"


def for_totals(record: RunRecord) -> RunRecord:
    """Copy a finished run with only what totals need. The copy has none of the texts that the run worked out."""
    fields = {name: getattr(record, name) for name in RunRecord.model_fields}
    fields["results"] = [_without_contexts(result) for result in record.results]
    return RunRecord.model_construct(**fields)


def trim() -> None:
    with suppress(OSError):
        size = 0
        for path in sorted(folder().glob("*.free.json"), key=lambda path: -path.stat().st_mtime):
            size += path.stat().st_size
            if size > MOST_FREE_BYTES:
                path.unlink()


def discard(keys: Iterable[str]) -> None:
    for path in (path for key in keys for path in _paths(key)):
        path.unlink(missing_ok=True)


def discard_all() -> None:
    shutil.rmtree(folder(), ignore_errors=True)


def folder() -> Path:
    return home() / "bench"


def _without_contexts(result: StrategyResult) -> StrategyResult:
    probes = [mark.model_copy(update={"sent": Sent()}) for mark in result.probes]
    turns = [
        turn.model_copy(update={"requests": [request.model_copy(update={"sent": None}) for request in turn.requests]})
        for turn in result.turns
    ]
    return result.model_copy(update={"probes": probes, "turns": turns, "notes": [], "held": {}, "shortened": []})


def _paths(key: str) -> tuple[Path, Path]:
    """Name the file of a free result, and that of a paid one."""
    return folder() / f"{key}.free.json", folder() / f"{key}.json"
