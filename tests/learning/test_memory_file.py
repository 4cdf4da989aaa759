import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from memlab.base.errors import MemlabError
from memlab.builtin.topics import Topic
from memlab.mental_model import library
from memlab.mental_model.changes import Change
from memlab.mental_model.document import Entry, parse
from memlab.mental_model.ledger import Noticed
from memlab.mental_model.library import NamedModel
from tests.learning.helpers import EUROS, call, entries, model_with, taught, turn

YEN = EUROS.replace("euros", "yen")


def add(model, text, section="lessons_learned", max_lines=50):
    return model.file.apply([Change(None, Entry.of(section, text))], "agent", "Learned", max_lines)


def test_history_names_each_author_and_survives_reopening():
    model = model_with()
    model.file.save(YEN, EUROS)
    add(model, "Ids are text")
    model.file.path.write_bytes("notes:\r\n  - café\r\n".encode("utf-16"))
    versions = NamedModel("Mine").file.read().ledger.versions
    assert [version.author for version in versions] == ["agent", "you", "agent", "you"]
    assert (versions[-1].reason, versions[-1].text) == ("Edited outside memlab", "notes:\n  - café\n")


def test_an_invalid_edit_changes_nothing():
    model = model_with()
    with pytest.raises(MemlabError, match="line 2"):
        model.file.save("a:\n\t- x", EUROS)
    assert model.file.path.read_text(encoding="utf-8") == EUROS


def test_a_stale_edit_is_merged_and_a_clashing_one_is_held_back():
    model = model_with()
    add(model, "Ids are text")
    assert model.file.save(YEN, EUROS).taken
    assert entries(model) == ["Show amounts in yen", "Ids are text"]
    assert model.file.save(EUROS.replace("euros", "francs"), EUROS).clashes
    assert entries(model) == ["Show amounts in yen", "Ids are text"]


def test_a_file_left_invalid_is_not_written_over_and_can_be_mended():
    model = model_with()
    model.file.path.write_text("a: [\n", encoding="utf-8")
    with pytest.raises(MemlabError, match="Nothing was written"):
        add(model, "Ids are text")
    broken = model.file.read()
    assert (broken.text, broken.document.text) == ("a: [\n", EUROS)
    model.file.save(YEN, broken.text)
    assert entries(model) == ["Show amounts in yen"]


def test_the_agent_undoes_no_edit_unless_the_user_says_so_afterwards():
    model, before = model_with(), time.time() - 1
    model.file.save(YEN, EUROS)
    outcome = taught(model, "Always show amounts in euros.", heard=before)
    assert [passed.why for passed in outcome.passed_over] == ["It would undo your edit"]
    assert entries(model) == ["Show amounts in yen"]
    taught(model, "Always show amounts in euros.", heard=time.time() + 1)
    assert entries(model) == ["Always show amounts in euros"]


def test_a_lesson_that_the_user_removed_stays_removed():
    model = model_with()
    retried = turn("", call("find", "Use lower case", True, id="AB"), call("find", "ok", id="ab"))
    taught(model, retried)
    assert entries(model, "lessons_learned")
    model.file.save(EUROS, model.file.peek().text)
    taught(model, retried)
    assert entries(model) == ["Show amounts in euros"]


def test_a_full_file_drops_the_agents_oldest_entries_and_never_the_users():
    model = model_with(author="you")
    for number in range(20):
        add(model, f"lesson {number}", max_lines=10)
    assert entries(model) == ["Show amounts in euros", *(f"lesson {n}" for n in range(14, 20))]
    full = model_with("a:\n" + "".join(f"  - mine {n}\n" for n in range(12)), "Full", author="you")
    assert add(full, "more", max_lines=10).passed_over[0].why == "The file is full"


def test_writers_at_the_same_time_lose_nothing():
    model_with()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: add(NamedModel("Mine"), f"lesson {n}"), range(12)))
    assert len(entries(NamedModel("Mine"))) == 13


@pytest.mark.parametrize(("step", "left"), [(1, EUROS), (2, YEN)])
def test_a_kill_in_the_middle_of_a_write_leaves_the_old_file_or_the_new(step, left):
    model = model_with()
    dying = f"""
import os, pathlib, sys
from memlab.mental_model.memory_file import MemoryFile
steps = iter(range(1, 9))
os.fsync = lambda _: next(steps) == {step} and os._exit(9)
MemoryFile(pathlib.Path(sys.argv[1])).save({YEN!r}, {EUROS!r})
"""
    assert subprocess.run([sys.executable, "-c", dying, str(model.folder)], check=False).returncode == 9
    assert model.file.read().text == model.file.read().ledger.text == left
    add(model, "and the lock is free")


def test_a_newer_format_is_refused():
    model = model_with()
    model.file.path.with_suffix(".history.json").write_text(json.dumps({"memlab": 2}), encoding="utf-8")
    with pytest.raises(MemlabError, match="newer memlab"):
        model.file.read()


def test_names_are_kept_apart_and_stay_inside_the_data_folder(home):
    model = model_with(name="../../Up")
    assert model.folder.parent == home / "mental-models"
    with pytest.raises(MemlabError, match="already"):
        model_with(name="../../Up")
    assert library.free_name("../../Up") == "../../Up 2"
    model.reset()
    assert not parse(model.file.read().text).entries


def test_each_user_has_their_own_model_and_can_be_erased(home):
    zoe, ben = library.active_name("zoe"), library.active_name("ben")
    library.activate(zoe)
    assert zoe != ben
    assert library.erase_user("zoe") == [zoe]
    assert library.names() == [ben]
    assert not [path for path in (home / "mental-models").rglob("*.json") if b"zoe" in path.read_bytes()]


def test_what_is_forgotten_leaves_the_file_its_history_and_the_logs():
    model = model_with(EUROS + "  - Never suggest shellfish  # shellfish allergy\n")
    model.log.add("one", turn("Any shellfish recipes?", call("search", "Three", q="shellfish")))
    model.log.add("one", turn("Something else", call("search", "Two", q="pasta"), position=1))
    model.file.save(model.file.peek().text.replace("Never suggest", "No more"), model.file.peek().text)
    model.file.scrub(Topic.named("shellfish"))
    assert entries(model) == ["Show amounts in euros"]
    assert [path.name for path in model.folder.iterdir() if b"shellfish" in path.read_bytes()] == []
    assert [exchange.user for exchange in model.log.sessions()[0].exchanges] == ["Something else"]


def test_forgetting_leaves_the_rest_of_an_entry_with_its_certainty_and_the_rest_of_a_turn():
    model = model_with("likes:\n  drinks: tea and coffee\n")
    model.file.apply([Change(None, Entry.of("notes", "I like tea and coffee"), certainty=0.6)], "agent")
    model.log.add("one", turn("I like tea. I play the oboe."))
    model.file.notice([Noticed(text="I grow tea and i keep bees", why="", certainty=0.4, chat="one")])
    model.file.scrub(Topic.named("tea"))
    found = model.file.peek()
    assert [noticed.text.lower() for noticed in found.ledger.noticed] == ["i keep bees"]
    assert entries(model) == ["drinks: coffee", "I like coffee"]
    assert found.ledger.certainty(found.document.entries[1]) == 0.6
    assert [exchange.user for exchange in model.log.sessions()[0].exchanges] == ["I play the oboe."]
    assert [path.name for path in model.folder.iterdir() if b"tea" in path.read_bytes()] == []


def test_a_renamed_folder_does_not_leave_the_user_without_a_model():
    model = model_with()
    library.activate(model.name)
    model.folder.rename(model.folder.with_name("backup"))
    assert NamedModel(library.active_name()).exists
