"""Past runs, saved in the data folder."""

import json
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from memlab.errors import MemlabError, first_problem
from memlab.files import decode, write_atomic
from memlab.lab.record import FORMAT_VERSION, RunRecord
from memlab.settings import home
from memlab.stores import folders


class PastRun(BaseModel):
    """A run's label, kept beside it so that listing reads no record."""

    memlab_run: int = FORMAT_VERSION
    key: str
    title: str
    started: datetime
    model: str
    strategies: list[str]
    turns: int
    clean: bool
    stores: dict[str, str]
    """The store folder of each strategy that has one."""


def to_json(record: RunRecord) -> str:
    fields = record.model_dump(mode="json", exclude_defaults=True)
    return json.dumps({"memlab_run": FORMAT_VERSION, **fields}, ensure_ascii=False, separators=(",", ":"))


def from_json(data: bytes, name: str) -> RunRecord:
    try:
        fields = json.loads(decode(data, name))
    except (ValueError, RecursionError) as error:
        raise MemlabError(f"{name} is not whole JSON ({error}). Download the run again.") from None
    if not isinstance(fields, dict) or "memlab_run" not in fields:
        raise MemlabError(f"{name} is not a memlab run record. Choose the JSON that a run's download gave you.")
    if fields["memlab_run"] != FORMAT_VERSION:
        raise MemlabError(f"{name} is a run record of version {fields['memlab_run']}. Update memlab to open it.")
    try:
        return RunRecord.model_validate(fields)
    except ValidationError as error:
        raise MemlabError(f"{name} is a damaged run record. {first_problem(error)}.") from None


def save(record: RunRecord) -> None:
    """A run that ended early never replaces the same run done in full."""
    if not record.played or (not record.clean and any(run.key == record.key and run.clean for run in past_runs())):
        return
    label = PastRun(
        key=record.key,
        title=record.scenario.title,
        started=record.started,
        model=record.settings.model,
        strategies=[result.name for result in record.results],
        turns=len(record.exchanges),
        clean=record.clean,
        stores={result.name: result.store for result in record.results if result.store},
    )
    write_atomic(_path(record.key, "json"), to_json(record))
    write_atomic(_path(record.key, "label"), label.model_dump_json())


def load(key: str) -> RunRecord:
    path = _path(key, "json")
    try:
        return from_json(path.read_bytes(), str(path))
    except OSError:
        raise MemlabError("That run is no longer in the data folder. Run it again.") from None


def past_runs() -> list[PastRun]:
    """Newest first."""
    found = []
    for path in (home() / "runs").glob("*.label"):
        with suppress(OSError, ValidationError):
            found.append(PastRun.model_validate_json(path.read_bytes()))
    return sorted(found, key=lambda run: run.started, reverse=True)


def delete(key: str) -> None:
    """The run, and the stores that no other run shares."""
    runs = past_runs()
    shared = {store for run in runs if run.key != key for store in run.stores.values()}
    try:
        for suffix in ("json", "label"):
            _path(key, suffix).unlink(missing_ok=True)
    except OSError as error:
        raise MemlabError(f"The run could not be deleted: {error.strerror}. Check the folder's permissions.") from None
    for store in {store for run in runs if run.key == key for store in run.stores.values()} - shared:
        if store.isalnum():
            folders.remove(folders.stores_folder() / store)


def _path(key: str, suffix: str) -> Path:
    if not key.isalnum():
        raise MemlabError("That is not the key of a run.")
    return home() / "runs" / f"{key}.{suffix}"
