"""LoCoMo, fetched from its authors when asked for. Its licence keeps it out of memlab itself."""

from collections.abc import Callable
from pathlib import Path

from memlab.base.errors import MemlabError
from memlab.base.settings import env, home
from memlab.importers import Imported, read_file
from memlab.models.downloads import DownloadFailed, fetch

HOME_PAGE = "https://github.com/snap-research/locomo"
ADDRESS = "https://raw.githubusercontent.com/snap-research/locomo/main/data/locomo10.json"
TERMS = (
    "LoCoMo is ten long conversations with questions, by Maharana, Lee, Tulyakov, Bansal, Barbieri and Fang (2024). "
    "Its licence is CC BY-NC 4.0: give credit, and make no commercial use of it."
)


def path() -> Path:
    return home() / "data" / "locomo10.json"


def download(check: Callable[[], None] = lambda: None) -> Imported:
    """Download LoCoMo and read it. A copy that is there already is used as it is."""
    try:
        fetch(env("MEMLAB_LOCOMO_URL") or ADDRESS, path(), "LoCoMo", check)
    except DownloadFailed as error:
        cause = str(error).partition(". Check")[0]
        raise DownloadFailed(f"{cause}. Try again, or save data/locomo10.json from {HOME_PAGE} and use that.") from None
    try:
        return read_file(path())
    except MemlabError as error:
        path().unlink(missing_ok=True)
        raise DownloadFailed(f"What was downloaded is not LoCoMo, and was deleted. {error}") from None
