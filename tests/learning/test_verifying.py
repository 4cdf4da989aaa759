import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from memlab.base.errors import MemlabError
from memlab.base.safe_yaml import dump
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.mental_model.sessions import PastSession
from memlab.mental_model.verify.database import Schema, demo_database, demo_model_text, read_database
from memlab.mental_model.verify.findings import RecentSessions, accept, verify
from memlab.mental_model.verify.key_files import KeyFiles
from tests.learning.helpers import EUROS, Script, entries, model_with, turn, typed

SAMPLES = Path(__file__).parent / "samples" / "verify"
ORDERS = Schema("a database", {"orders": ["id", "total", "discount"]})
RIGHT, WRONG, UNCHECKED = "confirmed", "contradicted", "not checked"


def accepted(model, source):
    before = model.file.peek().text
    done = verify(model, source)
    assert model.file.peek().text == before
    accept(model, done, done.changes)
    return {found.entry.key or found.entry.text: found.mark for found in done.findings if found.mark != "new"}


def key_files(files, upkeep=None):
    return KeyFiles([(name, text.encode()) for name, text in files], upkeep or upkeep_for(Engine()))


def test_the_demo_writes_only_what_is_accepted_and_still_there():
    model = model_with(demo_model_text(), author="you")
    assert not verify(model, demo_database(migrated=False)).changes
    done = verify(model, demo_database(migrated=True))
    removal, longer = done.changes
    accept(model, done, [longer])
    assert model.file.peek().text == demo_model_text().replace("product_id, total", "product_id, total, discount")
    assert model.file.read().ledger.versions[-1].author == "verify" and not removal.new
    assert "changed since" in accept(model, done, [longer]).passed_over[0].why


def test_a_database_is_the_judge_of_queries_columns_and_tables(tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as connection:
        connection.executescript((SAMPLES / "shop.sql").read_text())
    model = model_with((SAMPLES / "dbmodel.yaml").read_text())
    found = accepted(model, read_database((tmp_path / "shop.db").read_bytes(), "shop.db"))
    assert [sum(status == kind for status in found.values()) for kind in (WRONG, RIGHT, UNCHECKED)] == [6, 1, 4]
    assert entries(model) == [
        "Show amounts in euros",
        "SELECT status, SUM(total) FROM orders GROUP BY status",
        "SELECT * FROM orders WHERE customer_id = X",
        "orders: id, customer_id, total, status (one of new, paid, shipped), created_at",
        "customers: id, name, country",
        "products: id, title, price, one row per SKU, prices in cents",
    ]


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        ("orders: id, total (in cents, net), gone", "orders: id, total, discount"),
        ("orders: id, gone TEXT, total, one row a sale", "orders: id, total, discount"),
        ("orders: id, total and gone", "orders: id, total, discount"),
        ("orders: [id, total]", "orders: id, total, discount"),
        ("orders: {id: int, gone: text, note: big}", "orders: id, total, discount"),
        ("orders: {note: big, columns: [id]}", "orders: note: big; columns: id"),
        ("- orders(id, total)", "orders(id, total, discount)"),
        ("- ORDERS: ID, total", "orders(id, total, discount)"),
        ("orders: id, total, etc", "orders: id, total, etc"),
        ("orders: large, slow", "orders: large, slow"),
        ("conventions: snake_case, plural", "conventions: snake_case, plural"),
        ("tables: orders, refunds, staff", "tables: orders, refunds, staff"),
        ("discounts: none, staff, student", "discounts: none, staff, student"),
        ("refunds: total, reason", "orders: id, total, discount"),
        ("orders: one row for each sale", "orders: one row for each sale"),
    ],
)
def test_the_schemas_own_statement_replaces_an_entry_that_is_wrong_or_only_a_list(written, mended):
    model = model_with(f"schema:\n  {written}\n", author="you")
    accepted(model, ORDERS)
    assert entries(model)[0] == mended


def test_what_a_database_can_and_cannot_say():
    expected = {
        "SELECT total FROM orders WHERE id = ? AND total > :least": RIGHT,
        "For revenue use `select sum(total) from orders where id = <id>`": UNCHECKED,
        "Use orders.total": RIGHT,
        "Use orders.total, not orders.amount": UNCHECKED,
        "orders.total is in cents": UNCHECKED,
        "The orders table has no region column": RIGHT,
        'SELECT "price" FROM orders': WRONG,
        "SELECT price FROM orders WHERE id = X": WRONG,
        "UPDATE invoices SET paid = 1": WRONG,
        "SELECT TOP 5 id FROM orders": UNCHECKED,
        "SELECT id FROM public.orders": UNCHECKED,
        "Select dishes from the menu": UNCHECKED,
        "Never run SELECT price FROM orders": UNCHECKED,
        "orders.amount does not exist": UNCHECKED,
        "Export it as orders.csv": UNCHECKED,
        "orders doesnt have a region column": RIGHT,
        "orders has total and region columns": WRONG,
        "There is an orders table": RIGHT,
        "there is no refunds table": RIGHT,
        "there is no orders table": WRONG,
        "theres a refunds table": WRONG,
        "Refunds are in the table called refunds": WRONG,
        "The order_lines table is large": WRONG,
        "The invoices table is large": WRONG,
        "There is a lookup table for regions": UNCHECKED,
        "Put the totals in the summary table": UNCHECKED,
        "Always give me a table called summary": UNCHECKED,
        "We dropped the table called audit": UNCHECKED,
        "The orders report has a region column": UNCHECKED,
    }
    assert accepted(model_with(dump({"notes": list(expected)})), ORDERS) == expected


def test_an_entry_is_confirmed_only_if_all_of_it_was_checked():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript((SAMPLES / "school.sql").read_text())
        school = read_database(connection.serialize(), "school.db")
    model = model_with((SAMPLES / "school.yaml").read_text())
    found = accepted(model, school)
    assert [found[table] for table in ("students", "courses", "grades", "clubs")] == [WRONG, UNCHECKED, WRONG, RIGHT]
    assert found["marks are in grades.mark"] == found["grades has no date column"] == RIGHT
    assert found["teachers"] == found["theres a table called homework"] == WRONG
    assert entries(model, "schema") == [
        "students: id, name, email, year",
        "courses: id, title, teacher, room number",
        "grades: student_id, course_id, mark",
        "clubs: id, name and day",
    ]


def test_a_large_database_does_not_burst_the_limit():
    model = model_with()
    accepted(model, Schema("big", {f"t{n}": ["id"] for n in range(200)}))
    assert model.file.read().text.count("\n") == 49 and "Show amounts in euros" in entries(model)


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


def test_no_value_comes_from_a_comment_or_half_a_figure():
    notes = {"key_files": ["web.js: TIMEOUT = 30", "conf.py"], "notes": ["VERSION is 1.10", "SPAN = 1,5"]}
    files = [("web.js", "/*\nconst TIMEOUT = 10;\n*/"), ("conf.py", 'VERSION = "1.10"\nSPAN = 1.5')]
    assert not verify(model_with(dump(notes)), key_files(files)).changes


def test_a_folder_is_read_by_path_and_no_name_is_invented():
    files = [(path.relative_to(SAMPLES.parent).as_posix(), path.read_text()) for path in SAMPLES.rglob("*.py")]
    model = model_with((SAMPLES / "codemodel.yaml").read_text())
    loose = verify(model, key_files((name.rpartition("/")[2], text) for name, text in files))
    assert [found.entry.key for found in loose.findings if found.mark != UNCHECKED] == ["app/db.py"]
    assert list(accepted(model, key_files(files)).values()) == [WRONG, WRONG, WRONG, RIGHT]
    assert entries(model) == [
        "app/config.py: sets TIMEOUT = 60, RETRIES = 3 and CACHE_SECONDS = 3600, and defines load_settings()",
        "app/db.py: defines connect()",
        "worker/config.py: sets TIMEOUT = 300",
    ]
    with pytest.raises(MemlabError, match="None of these files"):
        verify(model, key_files([("unlisted.py", "")]))


def test_what_code_can_and_cannot_say():
    python = (
        "import os\nHOUR = 60 * 60\nDAY: int = 24 * HOUR\nPORT = os.getenv('PORT', 80)\nHUGE = 9 ** 9 ** 9\n"
        "DEBUG = False\nif os.name:\n    DEBUG = True\n# def old_helper(): LIMIT = 5\ndef connect(): ...\n"
    )
    expected = {
        "a.py": UNCHECKED,
        "b.js": UNCHECKED,
        "DAY is 86,400": RIGHT,
        "HOUR = 30 * 120": RIGHT,
        "`old_helper` in a.py is slow": WRONG,
        "In b.js, MAX_TRIES = 4": WRONG,
        "In b.js, WAIT = 5000": UNCHECKED,
        "HOUR is 60 minutes": UNCHECKED,
        "PORT = 8080, HUGE = 1, DEBUG = true": UNCHECKED,
        "Never set HOUR = 0": UNCHECKED,
        "Raise HOUR to 7200 for big jobs": UNCHECKED,
        "In tests, HOUR = 1": UNCHECKED,
        "a.py has print() calls": UNCHECKED,
        "In a.py the work is begun by main()": UNCHECKED,
    }
    model = model_with(dump({"key_files": list(expected)[:2], "notes": list(expected)[2:]}))
    files = [("a.py", python), ("b.js", "const MAX_TRIES = 3; // at most\r\nconst WAIT = 5 * 1000;\r\n")]
    assert accepted(model, key_files(files)) == expected
    assert "b.js sets MAX_TRIES = 3" in entries(model)


def test_a_real_model_counts_only_as_far_as_it_quotes_the_source():
    notes = ["Deploys happen on Tuesdays", "Logs are kept for a week", "Backups run at noon", "Tea is at four"]
    verdicts = [
        (2, "Deploys happen on Fridays", True),
        (3, "Logs are not kept", False),
        (4, "Backups run at night", True),
        (5, "Logs are not kept", True),
    ]
    given = [{"number": n, "verdict": WRONG, "quotation": words, "replaces": new} for n, words, new in verdicts]
    model, script = model_with(dump({"key_files": ["ops.md"], "notes": notes})), Script(typed(verdicts=given))
    accepted(model, key_files([("ops.md", "Deploys happen on Fridays. Logs are not kept.")], script.upkeep))
    assert entries(model, "notes") == ["Deploys happen on Fridays", *notes[2:]]


def test_preferences_are_checked_against_the_last_five_sessions_only():
    def sessions(idle):
        return [PastSession("", [turn(said)]) for said in ["From now on, show amounts in yen.", *["Hello"] * idle]]

    model, upkeep = model_with(EUROS + "  - Keep it short\n"), upkeep_for(Engine())
    assert not verify(model, RecentSessions(sessions(5), upkeep)).changes
    assert list(accepted(model, RecentSessions(sessions(4), upkeep)).values()) == [WRONG, UNCHECKED]
    assert entries(model) == ["From now on, show amounts in yen", "Keep it short"]


@pytest.mark.parametrize(
    ("said", "mark"),
    [
        (["From now on, show amounts in yen.", "Always show amounts in euros."], RIGHT),
        (["Always show amounts in euros.", "From now on, show amounts in yen."], WRONG),
        (["Always show amounts in euros.", "I prefer amounts in cents now."], UNCHECKED),
        (["From now on, show amounts in yen.", "Forget what I said about yen."], UNCHECKED),
    ],
)
def test_what_the_user_said_last_decides(said, mark):
    sessions = RecentSessions([PastSession("", [turn(text)]) for text in said], upkeep_for(Engine()))
    assert [found.mark for found in verify(model_with(), sessions).findings] == [mark]
