import gc
import tempfile
import threading

from memlab.engine.engine import Engine
from memlab.lab import archive
from memlab.lab.play import comparisons
from memlab.lab.play.bench import Bench
from memlab.lab.play.comparisons import Comparisons
from memlab.lab.play.player import Player
from memlab.lab.play.record import RunRecord, Settings
from memlab.memory.store import chroma, folders
from tests.helpers import scenario_of, small_talk

QUIET = Settings(answers=False)
TALK = scenario_of(small_talk(3), small_talk(3))


def finished(run_handle):
    assert run_handle.wait(120)
    return run_handle.record


def alive(kind):
    gc.collect()
    return sum(type(found) is kind for found in gc.get_objects())


def test_a_run_seen_before_is_reopened_and_a_damaged_one_is_run_again(home):
    first = finished(Comparisons().free(TALK, ["full"], QUIET))
    assert Comparisons().free(TALK, ["full"], QUIET).record.started == first.started
    (home / "runs" / f"{first.key}.json").write_bytes(b'{"memlab_run": 1, "key"')
    again = finished(Comparisons().free(TALK, ["full"], QUIET))
    assert again.started > first.started and archive.load(first.key).clean


def test_one_tab_cannot_cancel_the_run_that_another_is_watching(monkeypatch):
    release, play = threading.Event(), Player.play
    monkeypatch.setattr(Player, "play", lambda player: release.wait() and play(player))
    shared = Comparisons()
    leaving, staying = (shared.free(TALK, ["full"], QUIET) for _ in range(2))
    assert leaving.record is staying.record
    leaving.cancel()
    release.set()
    assert finished(staying).clean
    assert "cancelled" in leaving.record.stopped and not leaving.record.played


def test_fifty_runs_leave_memory_and_files_bounded(home, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(folders, "KEPT_FOLDERS", 10)
    shared, records, engines = Comparisons(), alive(RunRecord), alive(Engine)
    collections = chroma._client(None).count_collections()
    for run in range(50):
        assert finished(shared.free(TALK, ["vector", "serialized"], Settings(answers=False, budget=100 + run))).clean
    assert alive(RunRecord) - records <= comparisons.REMEMBERED_RUNS + 1
    assert alive(Engine) - engines <= 0
    assert chroma._client(None).count_collections() - collections <= chroma.IDLE_INDEXES
    assert len(list((home / "stores").iterdir())) == 10
    assert list(tmp_path.iterdir()) == [] and list(home.rglob("*.partial")) == []


def test_an_unsaved_run_leaves_no_store_and_a_saved_one_gets_its_own(home):
    shared = Comparisons()
    finished(shared.free(TALK, ["serialized"], QUIET, save=False, keep_stores=False))
    assert list((home / "stores").iterdir()) == [] and archive.past_runs() == []
    store = finished(shared.free(TALK, ["serialized"], QUIET)).results[0].store
    assert [run.stores for run in archive.past_runs()] == [{"serialized": store}] and store


def test_deleting_all_runs_removes_the_stores_that_none_names(home):
    finished(Comparisons().free(TALK, ["serialized"], QUIET, save=False))
    assert list((home / "stores").iterdir())
    archive.delete_all()
    assert list((home / "stores").iterdir()) == []


def test_compare_and_a_benchmark_find_a_past_runs_results_until_it_is_deleted(monkeypatch):
    talk, plays, play = TALK.changed(probes=[{"question": "?", "answers": ["number 1"]}]), [], Player.play
    monkeypatch.setattr(Player, "play", lambda player: plays.append(player.spec.name) or play(player))
    finished(Comparisons().free(talk, ["full", "window"], QUIET))
    finished(Comparisons().free(talk, ["window", "none"], QUIET))
    Bench([talk], ["full", "none"], QUIET).execute()
    assert plays == ["full", "window", "none"]
    archive.delete(*(run.key for run in archive.past_runs()))
    Bench([talk], ["full"], QUIET).execute()
    assert plays[3:] == ["full"]


def test_a_past_result_whose_store_is_gone_is_played_again(home):
    finished(Comparisons().free(TALK, ["serialized"], QUIET))
    folders.remove_all()
    store = finished(Comparisons().free(TALK, ["serialized", "none"], QUIET)).results[0].store
    assert store and (home / "stores" / store).exists()
