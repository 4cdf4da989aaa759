"""A damaged file is set aside, what can be read is kept, the loss is reported, and the memory goes on."""

import logging
import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from memlab import AgentMemory
from memlab.memory.runtime import users
from memlab.memory.store import migration, store
from memlab.memory.store.shelf import Item, StoredShelf
from memlab.mental_model import library
from tests.long_term import UNRELATED, files_holding
from tests.release.shared import SECOND_CLOCK, SECOND_FIXTURES

DOG = "My dog is called Biscuit."
SAID = [DOG, "My locker code is zebra.", *UNRELATED, *(f"Invoice {n} is paid in full." for n in range(30))]


def opened(name, folder):
    return closing(AgentMemory(name, folder=folder, upkeep="extractive"))


def said(memory, user="default"):
    return [turn["user"] for turn in memory.export(user)["turns"]]


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    return tmp_path_factory.mktemp("filled")


@pytest.fixture
def path(filled, tmp_path):
    """The store file of a `fused` memory that holds `SAID`."""
    if not any(filled.iterdir()):
        with opened("fused", filled) as memory:
            for text in SAID:
                memory.remember(text, "Noted.")
    shutil.copytree(filled, tmp_path, dirs_exist_ok=True)
    return next(tmp_path.rglob("*.sqlite"))


@pytest.fixture
def released(tmp_path, monkeypatch):
    """Copy one strategy's folder from the second release, and give the copy."""
    monkeypatch.setattr(users, "_now", lambda: SECOND_CLOCK)

    def copy(strategy):
        (source,) = (SECOND_FIXTURES / "agent-memory").glob(f"*/{strategy}")
        return shutil.copytree(source, tmp_path / source.parent.name / strategy)

    return copy


def zeroed(data, start, length):
    return data[:start] + bytes(len(data[start : start + length])) + data[start + length :]


DAMAGE = {
    "cut in half": (lambda data: data[: len(data) // 2 + 17], 8),
    "first page zeroed": (lambda data: zeroed(data, 0, 4096), len(SAID)),
    "a text zeroed": (lambda data: data.replace(b"Invoice 7 is", bytes(12)), len(SAID) - 1),
    "emptied": (lambda data: b"", 0),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_store_keeps_what_can_be_read(kind, path, tmp_path, caplog):
    damage, least = DAMAGE[kind]
    path.write_bytes(damaged := damage(path.read_bytes()))
    with opened("fused", tmp_path) as memory, caplog.at_level(logging.WARNING, "memlab"):
        assert ("Biscuit" in memory.context("What is my dog called?").text) == bool(least)
        kept = said(memory)
        assert least <= len(kept) and kept == [text for text in SAID if text in kept]
        assert "was damaged" in caplog.text and [p.read_bytes() for p in tmp_path.rglob("*.damaged")] == [damaged]
        assert ("has lost 1 turn of 37" in caplog.text) == (kind == "a text zeroed")
        memory.remember("I keep bees.", "Noted.")
        assert "bees" in memory.context("What do I keep?").text
        memory.forget("my locker code")
    assert not files_holding(tmp_path, "zebra")


@pytest.mark.parametrize("seed", range(12))
def test_zeroed_bytes_anywhere_lose_no_turn_in_silence(seed, path, tmp_path, caplog):
    chance, data = random.Random(seed), path.read_bytes()
    path.write_bytes(zeroed(data, chance.randrange(len(data)), chance.choice([64, 512, 9000])))
    with opened("fused", tmp_path) as memory, caplog.at_level(logging.WARNING, "memlab"):
        memory.remember("I keep bees.", "Noted.")
        assert "bees" in memory.context("What do I keep?").text
        assert said(memory) == [*SAID, "I keep bees."] or "was damaged" in caplog.text


@pytest.mark.parametrize("start", [None, 0, 50_000], ids=["whole", "its start zeroed", "its middle zeroed"])
def test_damage_to_the_log_that_a_killed_worker_left_is_reported(start, tmp_path, caplog):
    with opened("window", tmp_path / "running") as memory:
        for text in SAID[:12]:
            memory.remember(text, "Noted.")
        killed = shutil.copytree(tmp_path / "running", tmp_path / "killed", ignore=shutil.ignore_patterns("*-shm"))
    log = next(killed.rglob("*-wal"))
    if start is not None:
        log.write_bytes(zeroed(log.read_bytes(), start, 9000))
    with opened("window", killed) as memory, caplog.at_level(logging.WARNING, "memlab"):
        memory.context("Hello.")
        assert (said(memory) == SAID[:12]) == (start is None) == ("was damaged" not in caplog.text)


def test_what_is_lost_from_one_shelf_is_built_again_from_the_saved_turns(path, tmp_path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE items SET data = 'x' WHERE shelf = 'messages' AND turn < 3")
        connection.execute("UPDATE about SET data = 'x' WHERE key = 'state'")
    with opened("fused", tmp_path) as memory:
        assert memory.context("What is my dog called?").text.count("Biscuit") == 1
        assert said(memory) == SAID


def test_the_first_half_of_a_large_store_is_read_without_the_pages_that_point_to_it(tmp_path):
    texts = [f"Größe {n} " * (1 + n % 7 * 150) for n in range(900)]  # from a few bytes to several pages
    with closing(store.Store(tmp_path, "dana")) as whole, whole.transaction():
        shelf = StoredShelf(whole, "notes")
        ids = [shelf.add(Item(text, "note", (n,))) for n, text in enumerate(texts)]
        shelf.tag(ids[1], ["4417"])
        shelf.doubt(ids[0], ids[1], "They differ")
        shelf.delete([ids[2]])
    whole.path.write_bytes(whole.path.read_bytes()[: whole.path.stat().st_size * 2 // 5])
    with closing(store.Store(tmp_path, "dana")) as cut:
        kept = [item.text for item in StoredShelf(cut, "notes").items()]
        assert kept[:300] == [*texts[:2], *texts[3:301]]
        assert [tuple(row) for row in cut.query("SELECT * FROM conflicts")] == [(*ids[:2], "They differ")]
        assert ("notes", "4417", ids[1]) in [tuple(row) for row in cut.query("SELECT * FROM tags")]


@pytest.mark.parametrize("now", ["", "window"], ids=["the same strategy", "another"])
@pytest.mark.parametrize("name", ["serialized", "mental-model:every=1"])
def test_forgetting_reaches_the_files_that_outlive_a_lost_store(name, now, tmp_path):
    with opened(name, tmp_path) as memory:
        memory.remember("I am allergic to walnuts.", "Noted.", "dana", "home")
    next(tmp_path.rglob("*.sqlite")).write_bytes(b"walnuts")
    with opened(now or name, tmp_path) as memory:
        assert "walnuts" in " ".join(memory.forget("walnuts", "dana"))
    assert not files_holding(tmp_path, "walnuts")


@pytest.mark.parametrize("zeroes", [True, False], ids=["zeroed bytes", "a slip in an edit"])
def test_an_unreadable_mental_model_costs_no_reply(zeroes, tmp_path, caplog):
    with opened("mental-model:every=1", tmp_path) as memory, caplog.at_level(logging.WARNING, "memlab"):
        memory.remember("I prefer short answers.", "Noted.")
        path = next(tmp_path.rglob("mental_model.yaml"))
        good = path.read_bytes()
        path.write_bytes(zeroed(good, 20, 8) if zeroes else good + b"tools: [")
        memory.remember("Always use metric units.", "Noted.")
        assert any("short answers" in note.text for note in memory.context("Hello").stable)
        assert ("was damaged" if zeroes else "learns nothing until") in caplog.text
        if not zeroes:
            assert path.read_bytes().endswith(b"tools: [")
            path.write_bytes(good)
        memory.end_session_sync()
    assert b"short answers" in path.read_bytes() and b"metric units" in path.read_bytes()


@pytest.mark.parametrize("place", [None, b"{", b"\0\0"])
@pytest.mark.parametrize("name", ["fused", "hybrid", "serialized"])
def test_forgetting_reaches_a_released_memory_whose_place_is_lost(name, place, released, tmp_path):
    path = released(name) / "place.json"
    path.write_bytes(place) if place else path.unlink()
    with opened(name, tmp_path) as memory:
        assert DOG in memory.forget("my dog", "dana")
        assert "Lyon" in memory.context("Where do I live?", "dana", "home").text
    assert not files_holding(tmp_path, "Biscuit")


def test_a_released_memory_with_a_cut_store_and_a_zeroed_log(released, tmp_path, caplog):
    folder = released("fused")
    (folder / "messages.sqlite").write_bytes((folder / "messages.sqlite").read_bytes()[:30_000])
    for log in folder.glob("*.jsonl"):
        log.write_bytes(log.read_bytes().replace(b"I play the cello", bytes(16)))
    with opened("fused", tmp_path) as memory, caplog.at_level(logging.WARNING, "memlab"):
        assert memory.context("What is my sister called?", "dana", "home").text.count("Noor") == 1
        assert len(said(memory, "dana")) == 9
    assert "has lost at least 1" in caplog.text and "messages.sqlite was damaged" in caplog.text


class Killed(BaseException):
    pass


@pytest.mark.parametrize("module, step", [(store, "write_atomic"), (migration, "remove_old_files")])
def test_a_migration_that_is_killed_loses_and_doubles_nothing(module, step, released, tmp_path, monkeypatch):
    folder = released("hybrid")

    def killed(*_):
        if step == "remove_old_files":
            (folder / "facts.sqlite").unlink()
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(module, step, killed)
        store.Store(folder, "dana").get("id")
    with opened("hybrid", tmp_path) as memory:
        export = memory.export("dana")
    assert len(export["turns"]) == 10 and len(export["memories"]) == 15
    assert [path.name.partition(".")[0] for path in folder.glob("[!.]*")] == ["memory"]


def test_a_mental_models_history_that_is_cut_keeps_its_earlier_versions(caplog):
    model = library.create("Mine", text="preferences:\n  - Use bar charts\n")
    for kind in ("line", "pie", "area"):
        model.file.save(f"preferences:\n  - Use {kind} charts\n", model.file.read().text)
    (path,) = model.folder.glob("*.history.json")
    path.write_bytes(path.read_bytes().partition(b"pie")[0])
    with caplog.at_level(logging.WARNING, "memlab"):
        found = model.file.read()
    assert [version.text.split()[-2] for version in found.ledger.versions] == ["bar", "line", "area"]
    assert found.ledger.versions[-1].reason.endswith("after number 2 are lost")
    assert "was damaged" in caplog.text and "area" in found.text and list(model.folder.glob("*.damaged"))
