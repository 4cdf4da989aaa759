"""The version of every stored format, and the one check of it: an older file is migrated, a newer one refused."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from memlab.base.errors import MemlabError
from memlab.base.formatting import clipped

Fields = dict[str, Any]


class NewerFormat(MemlabError):
    """A later memlab saved it. It must be neither skipped nor written over."""


def checked_version(found: object, newest: int, name: object, noun: str) -> int:
    """Give the version as a number, or raise if this memlab cannot read it."""
    text = str(found).removesuffix(".0")
    if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text) > 0):
        raise MemlabError(f"{name}: the format version is {clipped(repr(found), 20)}. Correct it to {newest}.")
    if int(text) > newest:
        raise NewerFormat(
            f"{name} was saved by a newer memlab: it is a {noun} of version {text}, "
            f"and this memlab reads up to version {newest}. Update memlab."
        )
    return int(text)


@dataclass(frozen=True)
class Format:
    noun: str
    key: str = "memlab"
    """The field that holds the version."""
    migrations: tuple[Callable[[Fields], Fields], ...] = ()
    """The first takes version 1 to 2, and so on. Adding one is what raises the version."""

    @property
    def version(self) -> int:
        return 1 + len(self.migrations)

    @property
    def stamp(self) -> Fields:
        return {self.key: self.version}

    def upgraded(self, fields: Any, name: object) -> Any:
        """Bring saved fields into today's form. What is not a mapping is left for the caller's own check."""
        if not isinstance(fields, dict):
            return fields
        for migrate in self.migrations[checked_version(fields.get(self.key, 1), self.version, name, self.noun) - 1 :]:
            fields = migrate(fields)
        return fields | self.stamp


def _with_requests_of_their_own(record: Fields) -> Fields:
    """Upgrade a record in which a request was only a pair of input and output tokens."""
    with suppress(KeyError, TypeError, ValueError, AttributeError):  # the record's own check names the damage
        for result in record["results"]:
            searches = result.get("searches", False) and not record["settings"].get("live")
            for turn in result.get("turns", []):
                unchanged = [turn.pop("unchanged_prefix"), *(sent for sent, _ in turn["requests"])]
                turn["requests"] = [
                    {"step": n + (not searches), "input": sent, "output": written, "unchanged": unchanged[n]}
                    for n, (sent, written) in enumerate(turn["requests"])
                ]
    return record


def _as_a_strategys_result(cell: Fields) -> Fields:
    """Upgrade a benchmark's result that kept its marks and sizes with no division into turns."""
    with suppress(KeyError, TypeError, ValueError):  # a damaged one has no result, and is played again
        requests = [dict(zip(("input", "output", "unchanged", "pause"), size, strict=True)) for size in cell["sizes"]]
        calls = [{"input_tokens": sent, "output_tokens": written} for sent, written in cell["upkeep"]]
        upkeep = [call | {"role": "upkeep", "stand_in": cell["extractive"]} for call in calls]
        turn = dict.fromkeys(("instructions", "memory", "history", "message"), 0)
        cell["result"] = {
            "played": True,
            "turns": [turn | {"requests": requests, "sent": {}, "upkeep": upkeep}],
            "probes": [mark | {"probe": "", "sent": {}, "scorable": mark["counts"]} for mark in cell["marks"]],
        }
    return cell


def _with_a_value_for_each_turn(values: Fields) -> Fields:
    """Upgrade the values of a store that kept all that it had taken in of a conversation in one note."""
    for key in [key for key in values if key.startswith("note:")]:
        conversation, note = key.removeprefix("note:"), json.loads(values.pop(key))
        values[f"prefixes:{conversation}"] = note["prefixes"]
        values |= {f"taken:{conversation}:{n}": turn | {"id": str(n)} for n, turn in enumerate(note["turns"])}
        values |= {f"made-up:{name}": True for name in note["made_up_ids"]}
    return values


SCENARIO = Format("scenario")
RUN_RECORD = Format("run record", "memlab_run", (_with_requests_of_their_own,))
RUN_FIGURES = Format("run's figures")
RUN_LABEL = Format("run's label", "memlab_run")
JOURNAL = Format("journal of paid calls")
BENCH_RESULT = Format("benchmark result", "memlab_bench", (_as_a_strategys_result,))
BASELINE = Format("baseline", "memlab_baseline")
CHAT = Format("chat", "memlab_chat")
TURN_LOG = Format("turn log")
SUMMARY = Format("summary")
PROCESSED = Format("processed history")
STORE = Format("store", migrations=(_with_a_value_for_each_turn,))
PLACE = Format("user's memory")
MENTAL_MODEL = Format("mental model's file")
MEMORY_EXPORT = Format("memory export", "memlab_memory")
USER_EXPORT = Format("user's export", "memlab_user")
KEPT_VECTORS = Format("cache of vectors")
MODEL_ARCHIVE = Format("archive of models")
