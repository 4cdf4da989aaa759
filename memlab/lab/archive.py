"""Past runs, saved in the data folder."""

import json
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from pydantic import AwareDatetime, BaseModel, ValidationError

from memlab.base import formats
from memlab.base.errors import MemlabError, first_problem
from memlab.base.files import decode, digest, remove_leftovers, write_atomic
from memlab.base.formatting import day, money
from memlab.base.settings import home
from memlab.lab import library
from memlab.lab.archive_checks import PLAIN_NAME, damage
from memlab.lab.bills.spent import spent_on
from memlab.lab.play.record import RunRecord, Settings
from memlab.memory.store import folders
from memlab.models import kept_vectors
from memlab.models.journal import Journal

KEPT_FREE_RUNS = 50
"""Of bundled scenarios on the built-in engine, which cost nothing to run again. All other runs stay."""


class PastRun(BaseModel):
    """A run's label, kept beside it so that listing reads no record."""

    memlab_run: int = formats.RUN_LABEL.version
    key: str
    title: str
    started: AwareDatetime
    model: str
    strategies: list[str]
    turns: int
    clean: bool
    stores: dict[str, str]
    """The store folder of each strategy that has one."""
    results: list[str] = []
    """The key of each strategy's result, by which a later run finds and reuses it."""
    budget: int | None = None
    live: bool = False
    spent_usd: float | None = 0
    repeats: str = ""
    size_bytes: int = 0
    repeatable: bool = False
    """A free run of a bundled scenario: the only kind that makes room for newer ones."""

    @property
    def builtin(self) -> bool:
        return Settings(model=self.model).builtin

    @property
    def offer(self) -> str:
        paid = f", for {money(self.spent_usd)}" if self.spent_usd else ""
        return (
            f"This comparison was finished on {day(self.started.astimezone())}{paid}, and is under Past runs. "
            "Running it again pays again, and keeps both."
        )


def to_json(record: RunRecord) -> str:
    fields = record.model_dump(mode="json", exclude_defaults=True)
    return json.dumps({**formats.RUN_RECORD.stamp, **fields}, ensure_ascii=False, separators=(",", ":"))


def from_json(data: bytes, name: str) -> RunRecord:
    try:
        fields = json.loads(decode(data, name))
        json.dumps(fields, ensure_ascii=False).encode()  # half of a surrogate pair could be neither shown nor saved
    except (ValueError, RecursionError) as error:
        raise MemlabError(f"{name} is not whole JSON ({error}). Download the run again.") from None
    if not isinstance(fields, dict) or "memlab_run" not in fields:
        raise MemlabError(f"{name} is not a memlab run record. Choose the JSON that a run's download gave you.")
    try:
        record = RunRecord.model_validate(formats.RUN_RECORD.upgraded(fields, name))
    except ValidationError as error:
        fault = first_problem(error)
    else:
        if not (fault := damage(record)):
            return record
    raise MemlabError(f"{name} is a damaged run record. {fault}. Download the run again, or run it anew.")


def save(record: RunRecord) -> None:
    """Save a run. An unfinished free run never replaces a finished one, and a finished paid run is never replaced."""
    free = record.settings.builtin
    if not (any(result.played for result in record.results) or spent_on(record).calls):
        return
    if not free:
        _place_beside_finished(record)
    elif not record.clean and any(run.key == record.key and run.clean for run in past_runs()):
        return
    _write(record, repeatable=free and library.is_bundled(record.scenario))
    older = [run.key for run in past_runs() if run.repeatable and run.key != record.key]
    if surplus := older[KEPT_FREE_RUNS - 1 :]:
        with suppress(MemlabError):  # the run is saved, which matters more
            _remove(surplus)


def finished_before(key: str) -> PastRun | None:
    """Find the newest saved run that finished the comparison with this key."""
    return next((run for run in reversed(_repeats(key)) if run.clean), None)


def _repeats(key: str) -> list[PastRun]:
    """List the saved runs of one comparison, oldest first."""
    return [run for run in reversed(past_runs()) if key in (run.key, run.repeats)]


def _place_beside_finished(record: RunRecord) -> None:
    """Give it a key of its own, or else that of the unfinished attempt which it takes the place of."""
    saved = _repeats(record.key)
    if not saved or any(run.started == record.started for run in saved):
        return
    record.repeats = record.key
    if saved[-1].clean:
        record.key = digest(record.key, record.started.isoformat())
    else:
        record.key, record.spent_earlier = saved[-1].key, saved[-1].spent_usd or 0


def take_in(data: bytes, name: str) -> RunRecord:
    """Add a downloaded record to the past runs. It replaces none of them, and no later run reuses its results."""
    record = from_json(data, name)
    if not any(result.played for result in record.results):
        raise MemlabError(f"{name} holds no strategy that was played to the end, so there is nothing to show.")
    content = to_json(record)
    with suppress(MemlabError):
        if to_json(load(record.key)) == content:
            return record
    record.key, record.repeats, record.finished = digest("taken in", content), "", True
    for result in record.results:
        result.key, result.store = digest(record.key, result.name), ""
    _write(record, repeatable=False)
    return record


def _write(record: RunRecord, repeatable: bool) -> None:
    content = to_json(record).encode()
    label = PastRun(
        key=record.key,
        title=record.scenario.title,
        started=record.started,
        model=record.settings.model,
        strategies=[result.name for result in record.results],
        turns=len(record.exchanges),
        clean=record.clean,
        stores={result.name: result.store for result in record.results if result.store},
        results=[result.key for result in record.results],
        budget=record.settings.budget,
        live=record.settings.live,
        spent_usd=spent_on(record).total_usd,
        repeats=record.repeats,
        size_bytes=len(content),
        repeatable=repeatable,
    )
    write_atomic(_path(record.key, "json"), content)
    write_atomic(_path(record.key, "label"), label.model_dump_json())


def load(key: str) -> RunRecord:
    path = _path(key, "json")
    try:
        return from_json(path.read_bytes(), str(path))
    except OSError:
        raise MemlabError("That run is no longer in the data folder. Run it again.") from None


def past_runs() -> list[PastRun]:
    """List the runs that this memlab can read, newest first."""
    found = []
    for path in (home() / "runs").glob("*.label"):
        with suppress(OSError, ValueError, MemlabError):
            found.append(PastRun.model_validate(formats.RUN_LABEL.upgraded(json.loads(path.read_bytes()), path)))
    return sorted(found, key=lambda run: run.started, reverse=True)


def delete(*keys: str) -> None:
    """Delete these runs, and the stores that no other run shares."""
    kept_vectors.discard_all()
    for key in keys:
        _discard_replies(key)
    _remove(keys)


def _discard_replies(key: str) -> None:
    """Remove what a model wrote for this run from the journals, which keep it so that the run can be resumed."""
    try:
        record = load(key)
        owners, probe_journal = [result.key for result in record.results], record.probe_journal
    except MemlabError:  # for a damaged record, its label must do
        owners, probe_journal = [owner for run in past_runs() if run.key == key for owner in run.results], ""
    for path in totals_folder().glob("*.json"):
        if path.name.partition(".")[0] in owners:
            path.unlink(missing_ok=True)
    for path in (home() / "journal").glob("*.jsonl"):
        with suppress(FileNotFoundError):
            if path.stem == probe_journal or path.stem.startswith(f"{key}-"):
                path.unlink()
            elif (content := path.read_bytes()) and any(f'"{owner}:'.encode() in content for owner in owners):
                Journal(path).discard(owners)


def _remove(keys: Collection[str]) -> None:
    runs, going = past_runs(), set(keys)
    shared = {store for run in runs if run.key not in going for store in run.stores.values()}
    try:
        for key in going:
            for suffix in ("json", "label"):
                _path(key, suffix).unlink(missing_ok=True)
    except OSError as error:
        raise MemlabError(f"A run could not be deleted: {error.strerror}. Check the folder's permissions.") from None
    for store in {store for run in runs if run.key in going for store in run.stores.values()} - shared:
        if PLAIN_NAME.fullmatch(store):
            folders.remove(folders.stores_folder() / store)


def delete_all() -> None:
    """Delete every run, also those whose labels are lost, with all stores and all that is kept for resuming."""
    shutil.rmtree(totals_folder(), ignore_errors=True)
    shutil.rmtree(home() / "journal", ignore_errors=True)
    stems = {path.stem for suffix in ("json", "label") for path in (home() / "runs").glob(f"*.{suffix}")}
    delete(*filter(PLAIN_NAME.fullmatch, stems))
    remove_leftovers(home() / "runs")
    folders.remove_all()


def is_empty() -> bool:
    """Say whether there is nothing to delete. A run that was killed is not listed, but may have left its replies."""
    return not any(any(folder.glob("*")) for folder in (home() / "runs", home() / "journal", totals_folder()))


def totals_folder() -> Path:
    """Name the folder in which benchmarks and recommendations keep their results."""
    return home() / "bench"


def _path(key: str, suffix: str) -> Path:
    if not PLAIN_NAME.fullmatch(key):
        raise MemlabError("That is not the key of a run.")
    return home() / "runs" / f"{key}.{suffix}"
