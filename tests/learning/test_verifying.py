import sqlite3
from contextlib import closing

import pytest

from memlab.errors import MemlabError
from memlab.learning.database_source import Database, demo_database, demo_model_text, read_database
from memlab.learning.files_source import KeyFiles, read_text_file
from memlab.learning.session_log import PastSession
from memlab.learning.verifying import MOST_PASSES, RecentSessions, verify
from memlab.models.engine import Engine
from memlab.upkeep.protocol import upkeep_for
from tests.learning.helpers import EUROS, Script, entries, model_with, turn, typed

ORDERS = Database("a database", {"orders": ["id", "total", "discount"]})
EXPERT = """\
key_files:
  app/config.py: sets TIMEOUT = 30, and defines load_settings()
notes:
  - "`old_helper` in config.py is slow"
  - RETRIES is 3
  - Deploys happen on Tuesdays
"""
CONFIG = "TIMEOUT = 60\nRETRIES: int = 3\n\ndef read_settings():\n    pass\n"


def test_the_demo_a_table_gains_a_column_and_verification_mends_the_model():
    model = model_with(demo_model_text())
    assert verify(model, demo_database(migrated=False)).passes == [[]]
    done = verify(model, demo_database(migrated=True))
    assert [len(changes) for changes in done.passes] == [2, 0] and done.settled
    lacking = "  - The orders table has no discount column\n"
    assert done.after == demo_model_text().replace("product_id, total", "product_id, total, discount").replace(
        lacking, ""
    )
    assert model.file.read().ledger.versions[-1].author == "verify"


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        ("orders: id, total (in cents, net), gone", "orders: id, total (in cents, net), discount"),
        ("orders: [id, total]", "orders: id, total, discount"),
        ("orders: {id: int, gone: text}", "orders: id: int; total: ; discount:"),
        ("orders: {note: big, columns: [id]}", "orders: note: big; columns: id, total, discount"),
        ("- orders(id, total)", "orders(id, total, discount)"),
        ("- ORDERS: ID, total", "ORDERS: ID, total, discount"),
        ("orders: one row for each sale", "orders: one row for each sale"),
    ],
)
def test_columns_are_mended_in_the_form_in_which_they_were_written(written, mended):
    model = model_with(f"schema:\n  {written}\n", author="you")
    assert verify(model, ORDERS).settled
    assert entries(model) == [mended]


def test_only_queries_that_the_schema_refutes_are_dropped():
    kept = ["SELECT total FROM orders WHERE id = ?", "SELECT x FROM elsewhere", "SELECT TOP 5 id FROM orders"]
    model = model_with("useful_queries:\n" + "".join(f"  - {q}\n" for q in [*kept, "SELECT price FROM orders"]))
    verify(model, ORDERS)
    assert entries(model, "useful_queries") == kept


def test_a_large_database_does_not_burst_the_limit():
    model = model_with()
    assert verify(model, Database("big", {f"t{n}": ["id"] for n in range(200)})).settled
    assert model.file.read().document.line_count == 49 and "Show amounts in euros" in entries(model)


def test_an_uploaded_database_is_read_for_its_schema_or_refused(tmp_path):
    path = tmp_path / "a.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(
            'PRAGMA journal_mode = WAL; CREATE TABLE "odd "" name" (a, b); CREATE VIEW v AS SELECT 1 n'
        )
    assert read_database(path.read_bytes(), "a.db").tables == {'odd " name': ["a", "b"], "v": ["n"]}
    for data, cause in (
        (b"", "not a SQLite"),
        (b"CREATE TABLE", "not a SQLite"),
        (path.read_bytes()[:150], "cannot be read"),
    ):
        with pytest.raises(MemlabError, match=cause):
            read_database(data, "a.db")


def test_key_files_mend_values_and_names_and_leave_the_rest():
    model = model_with(EXPERT)
    files = {"config.py": read_text_file(CONFIG.encode("utf-16"), "config.py"), "unlisted.py": "RETRIES = 9"}
    assert verify(model, KeyFiles(files, upkeep_for(Engine()))).settled
    mended = "app/config.py: sets TIMEOUT = 60, and defines read_settings()"
    assert entries(model) == [mended, "RETRIES is 3", "Deploys happen on Tuesdays"]
    with pytest.raises(MemlabError, match="lists none of these"):
        verify(model, KeyFiles({"unlisted.py": ""}, upkeep_for(Engine())))


def test_a_model_may_not_touch_what_the_source_is_silent_on():
    silent = typed(edits=[{"section": "notes", "entry": "", "replaces": "Deploys happen on Tuesdays"}])
    model, script = model_with(EXPERT), Script(silent, silent)
    script.engine.calls_tools = True
    done = verify(model, KeyFiles({"config.py": CONFIG}, script.upkeep))
    assert "says nothing about" in script.prompts[1]
    assert not done.settled and "failed" in done.headline and done.after == EXPERT


def test_a_model_that_never_settles_is_stopped_and_said_not_to_have():
    flips = [
        [{"section": "notes", "entry": f"RETRIES is {n + 4}", "replaces": f"RETRIES is {n + 3}"}] for n in range(9)
    ]
    done = verify(model_with(EXPERT), KeyFiles({"config.py": CONFIG}, Script(*(typed(edits=e) for e in flips)).upkeep))
    assert len(done.passes) == MOST_PASSES and "still changing" in done.headline


def test_preferences_are_checked_against_the_last_five_sessions_only():
    def sessions(idle):
        return [PastSession("", [turn(said)]) for said in ["From now on, show amounts in yen.", *["Hello"] * idle]]

    model, upkeep = model_with(EUROS + "  - Keep it short\n"), upkeep_for(Engine())
    assert not verify(model, RecentSessions(sessions(5), upkeep)).changes
    assert verify(model, RecentSessions(sessions(4), upkeep)).settled
    assert entries(model) == ["From now on, show amounts in yen", "Keep it short"]
