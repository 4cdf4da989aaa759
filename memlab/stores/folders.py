"""The folders in which the strategies of a run keep their stores."""

import atexit
import shutil
import tempfile
import time
import uuid
from contextlib import closing, suppress
from pathlib import Path

from memlab.errors import MemlabError
from memlab.models import kept_vectors
from memlab.settings import env, home
from memlab.stores.vectors import SUFFIX, VectorStore, users_of

KEPT_FOLDERS = 60
_ABANDONED_SECONDS = 24 * 3600
_IN_USE = ".in-use"


def stores_folder() -> Path:
    return home() / "stores"


def new_folder() -> Path:
    """An empty folder, marked as in use. Where the data folder cannot be written, a temporary one."""
    folder = stores_folder() / uuid.uuid4().hex[:16]
    try:
        folder.mkdir(parents=True)
        (folder / _IN_USE).touch()
    except OSError:
        folder = Path(tempfile.mkdtemp(prefix="memlab-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def finish(folder: Path) -> str:
    """Keep the folder if it holds anything, and return the name to find it by. The oldest make room."""
    with suppress(OSError):
        (folder / _IN_USE).unlink(missing_ok=True)
        if folder.parent == stores_folder() and any(folder.iterdir()):
            folder.touch()
            _remove_oldest(KEPT_FOLDERS)
            return folder.name
    remove(folder)
    return ""


def remove(folder: Path) -> None:
    """The folder, and its collections on a Chroma server."""
    for path in folder.rglob(f"*{SUFFIX}") if env("MEMLAB_CHROMA_URL") else []:
        with suppress(MemlabError):
            for user in users_of(path):
                with closing(VectorStore(path.parent, path.name.removesuffix(SUFFIX), user)) as store:
                    store.erase()
    shutil.rmtree(folder, ignore_errors=True)


def remove_all() -> None:
    """Remove every store folder that is not in use, and the vectors that were kept for second runs."""
    kept_vectors.discard_all()
    _remove_oldest(kept=0)


def _remove_oldest(kept: int) -> None:
    with suppress(OSError):  # another process may be tidying too
        dated = sorted(((folder.stat().st_mtime, folder) for folder in stores_folder().iterdir()), reverse=True)
        for changed, folder in dated[kept:]:
            if not (folder / _IN_USE).exists() or time.time() - changed > _ABANDONED_SECONDS:
                remove(folder)
