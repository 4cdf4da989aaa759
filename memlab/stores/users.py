"""Who has something in a store folder, and erasing one of them from every file in it."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from memlab.errors import StoreDown
from memlab.files import safe_name
from memlab.models import kept_vectors
from memlab.stores.vectors import SUFFIX, VectorStore


def users_in(folder: Path) -> list[str]:
    found: set[str] = set()
    for path in folder.glob("*.sqlite"):
        with _scoped_tables(path) as (connection, tables):
            for table in tables:
                found.update(row[0] for row in connection.execute(f'SELECT DISTINCT user FROM "{table}"'))
    return sorted(found)


def erase_user(folder: Path, user_id: str) -> None:
    """The texts go first, so that a Chroma server that is down keeps only vectors, until this is done again."""
    kept_vectors.discard_all()
    for path in folder.glob(f"*.{safe_name(user_id)}*"):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    for path in folder.glob("*.sqlite"):
        with _scoped_tables(path) as (connection, tables):
            with connection:
                for table in tables:
                    connection.execute(f'DELETE FROM "{table}" WHERE user = ?', (user_id,))
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    for path in folder.glob(f"*{SUFFIX}"):
        with closing(VectorStore(folder, path.name.removesuffix(SUFFIX), user_id)) as store:
            store.erase()


@contextmanager
def _scoped_tables(path: Path) -> Iterator[tuple[sqlite3.Connection, list[str]]]:
    """Every store keeps its user in a column of that name, so this holds for a plug-in's too."""
    try:
        with closing(sqlite3.connect(path, timeout=20)) as connection:
            connection.execute("PRAGMA secure_delete = ON")
            sql = "SELECT m.name FROM sqlite_schema m, pragma_table_info(m.name) c WHERE m.type = ? AND c.name = ?"
            yield connection, [row[0] for row in connection.execute(sql, ("table", "user"))]
    except sqlite3.Error as error:
        raise StoreDown(f"The store {path} cannot be used ({error}). Check the disk, or move it away.") from error
