import json
from contextlib import suppress
from datetime import timedelta
from functools import cache
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlab.base.errors import MemlabError
from memlab.lab import archive, library
from memlab.lab.play.record import Settings
from memlab.lab.play.run import Run
from memlab.lab.reports import html
from memlab.lab.reports.csv_tables import probes_csv, strategies_csv, turns_csv
from memlab.lab.reports.json_data import probe_rows, summary
from memlab.memory.store import folders
from tests.helpers import priced
from tests.lab.conversations import conversation


@cache
def saved():
    names = ["full:prune=true", "window", "summary:every=2,keep=1", "serialized"]
    run = Run(library.find("six-turns"), names, Settings(answers=False, budget=60))
    return archive.to_json(run.execute())


def record(**changes):
    return archive.from_json(saved().encode(), "run.json").model_copy(update=changes)


def damaged(path, value):
    fields = inner = json.loads(saved())
    for step in path[:-1]:
        inner = inner[step]
    inner[path[-1]] = value
    return json.dumps(fields).encode()


def keys():
    return {run.key for run in archive.past_runs()}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_record_reads_back_the_same(encoding):
    assert archive.to_json(archive.from_json(saved().encode(encoding), "run.json")) == saved()


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["memlab_run"], 99, "version 99, and this memlab reads up to"),
        (["key"], "../x", "key is not letters and digits"),
        (["started"], "2026-03-02T10:00:00", "time zone"),
        (["results"], [], "at least one strategy"),
        (["results", 1, "name"], "serialized", "its own name"),
        (["results", 1, "store"], "../../home", "window: its store is not a plain name"),
        (["results", 1, "colour"], "red;background:url(x)", "is not a colour"),
        (["results", 1, "marker"], "blob", "'blob' is not a marker"),
        (["results", 1, "turns"], [], "figures for 0 turns"),
        (["results", 1, "probes"], [], "not those of the scenario"),
        (["results", 1, "turns", 2, "requests"], [], "no request"),
        (["results", 1, "turns", 2, "history"], -5, "negative"),
        (["results", 1, "turns", 2, "sent"], {"history": [[0, 10**9]]}, "a turn that the conversation does not have"),
        (["results", 1, "probes", 0, "sent"], {"stable": [3]}, "a memory that the record does not hold"),
        (["results", 1, "probes", 0, "f1"], float("nan"), "between 0 and 1"),
        (["results", 1, "held"], {"99": {}}, "a turn that the conversation does not have"),
        (["results", 1, "probes", 0, "verdict"], "great", "verdict"),
        (["tokenizer"], "\ud800", "not whole JSON"),
    ],
)
def test_a_damaged_record_is_refused_with_its_fault(path, value, message):
    with pytest.raises(MemlabError, match=message):
        archive.from_json(damaged(path, value), "run.json")


def places(value, path=()):
    steps = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else []
    return [found for step, inner in steps for found in [(*path, step), *places(inner, (*path, step))]]


@given(st.data(), st.sampled_from([None, True, -1, 0, 3, 99, 10**400, 0.5, "", "end", "<b>", [], {}, [[0, 7]], [1]]))
def test_whatever_is_accepted_can_be_shown(data, value):
    content = damaged(data.draw(st.sampled_from(places(json.loads(saved())))), value)
    with suppress(MemlabError), patch.object(html, "get_plotlyjs", str):
        opened = archive.from_json(content, "run.json")
        for export in (html.html_report, strategies_csv, turns_csv):
            assert export(priced(opened, "1/5"))
        assert probes_csv(opened)
        assert json.dumps([summary(priced(opened, "1/5")), *probe_rows(opened)], allow_nan=False)


def test_only_the_oldest_free_runs_of_bundled_scenarios_make_room(monkeypatch):
    monkeypatch.setattr(archive, "KEPT_FREE_RUNS", 2)
    first = record()
    archive.save(record(key="paid", settings=Settings(model="claude-haiku-4-5")))
    archive.save(record(key="edited", scenario=first.scenario.changed(instructions="Mine.")))
    archive.save(Run(conversation("german"), ["window"], Settings(answers=False)).execute())
    archive.take_in(archive.to_json(record(key="elsewhere")).encode(), "run.json")
    kept = keys()
    for n in range(5):
        archive.save(record(key=f"free{n}", started=first.started + timedelta(days=n + 1)))
    assert len(kept) == 4
    assert keys() == kept | {"free3", "free4"}


def test_a_record_taken_in_replaces_no_run_and_owns_no_store():
    archive.save(record())
    assert archive.take_in(saved().encode(), "run.json").key == record().key
    other = archive.take_in(damaged(["results", 1, "turns", 0, "message"], 999), "run.json")
    assert keys() == {record().key, other.key} != {other.key}
    assert archive.to_json(archive.load(record().key)) == saved()
    assert not {result.key for result in other.results} & {result.key for result in record().results}
    assert [result.store for result in other.results] == [""] * 4


def test_a_store_goes_with_the_last_run_that_shares_it():
    store = folders.stores_folder() / record().results[-1].store
    store.mkdir(parents=True, exist_ok=True)
    archive.save(record(key="a"))
    archive.save(record(key="b"))
    archive.delete("a")
    assert (keys(), store.exists()) == ({"b"}, True)
    archive.delete("b")
    assert (keys(), store.exists()) == (set(), False)


def test_deleting_all_leaves_nothing_even_of_a_run_that_is_not_listed(home):
    archive.save(record(key="a"))
    archive.save(record(key="b"))
    (home / "runs" / "b.label").write_bytes(b"{")
    assert keys() == {"a"}
    archive.delete_all()
    assert list((home / "runs").iterdir()) == []
