"""The files that the built-in engine needs: which are here, fetching them, and carrying them in one archive."""

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from memlab.base import formats
from memlab.base.errors import MemlabError
from memlab.base.files import cannot_save, write_atomic
from memlab.builtin import answering
from memlab.models import embeddings, tokens
from memlab.models.downloads import DownloadFailed, models_folder, on_this_machine, own_folder
from memlab.models.encoders import CONVERTED_FILES, converted_folder

_MARK = "memlab-models-"
_LARGEST_FILE = 2 * 10**9


@dataclass(frozen=True)
class BuiltInModel:
    name: str
    purpose: str
    download_mb: int
    files: tuple[Path, ...]
    fetch: Callable[[], object]
    """Download it if need be, and load it."""
    needed: bool = True
    loads: bool = True
    """Once it is present, `fetch` only loads it. A stand-in vocabulary would try again for the real one."""

    @property
    def present(self) -> bool:
        return all(path.is_file() for path in self.files)


def built_in_models() -> list[BuiltInModel]:
    embedding_files = tuple(_hub_file(embeddings.REPOSITORY, name) for name in embeddings.FILES)
    reader_files = tuple(converted_folder(answering.REPOSITORY) / file for file in CONVERTED_FILES)
    return [
        _vocabulary(),
        BuiltInModel(
            embeddings.REPOSITORY, "finds by meaning", 24, embedding_files, lambda: embeddings.Embedder().load()
        ),
        BuiltInModel(answering.REPOSITORY, "answers", 498, reader_files, answering.load_reader),
        multilingual_embedder(),
    ]


def _vocabulary() -> BuiltInModel:
    name, path = tokens.O200K, tokens.cached_o200k()
    if not path and (path := on_this_machine(*tokens.GPT2_FILE)):
        name = tokens.GPT2
    return BuiltInModel(name, "counts tokens", 4, (path or tokens.o200k_path(),), _fetch_vocabulary, loads=False)


def _hub_file(repository: str, name: str) -> Path:
    return on_this_machine(repository, name) or _unpacked_at(repository, name)


def _unpacked_at(repository: str, name: str) -> Path:
    return own_folder(repository) / Path(name).name


def multilingual_embedder() -> BuiltInModel:
    embedder = embeddings.Embedder(choice=embeddings.MULTILINGUAL)
    files = tuple(converted_folder(embedder.name) / file for file in CONVERTED_FILES)
    purpose = "finds by meaning in 50 languages"
    return BuiltInModel(embedder.name, purpose, embeddings.MULTILINGUAL_MB, files, embedder.load, needed=False)


def _fetch_vocabulary() -> None:
    if found := tokens.cached_o200k():
        if found != tokens.o200k_path():  # tiktoken's own cache is a temporary folder
            write_atomic(tokens.o200k_path(), found.read_bytes())
        return
    try:
        tokens.download_o200k()
    except DownloadFailed:
        tokens.download_gpt2()


def _portable_files() -> dict[str, Path]:
    """Give every file that an archive may hold, by its place in the models' folder. No other name is unpacked."""
    from_the_hub = [tokens.GPT2_FILE, *((embeddings.REPOSITORY, name) for name in embeddings.FILES)]
    files = {_unpacked_at(*file): _hub_file(*file) for file in from_the_hub}
    for repository in (answering.REPOSITORY, embeddings.BUILT_IN[embeddings.MULTILINGUAL]):
        files |= {path: path for path in (converted_folder(repository) / name for name in CONVERTED_FILES)}
    files[tokens.o200k_path()] = tokens.o200k_path()
    return {place.relative_to(models_folder()).as_posix(): path for place, path in files.items()}


def pack(archive: Path) -> None:
    partial = archive.with_name(f"{archive.name}.partial")
    try:
        archive.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(partial, "w", strict_timestamps=False) as packed:
            packed.writestr(f"{_MARK}{formats.MODEL_ARCHIVE.version}", "Unpack with: memlab prepare --from FILE\n")
            for name, path in _portable_files().items():
                if path.is_file():
                    packed.write(path, name)
        partial.replace(archive)
    except OSError as error:
        if partial.is_file():
            partial.unlink()
        raise cannot_save(archive, error) from error


def unpack(archive: Path) -> None:
    """Everything is read and checked before any file is replaced."""
    if not archive.is_file():
        raise MemlabError(f"There is no file {archive}. Make one with `memlab prepare --to FILE`.")
    known = {name: models_folder() / name for name in _portable_files()}
    try:
        models_folder().mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(archive) as packed, tempfile.TemporaryDirectory(dir=models_folder()) as scratch:
            marks = [name.removeprefix(_MARK) for name in packed.namelist() if name.startswith(_MARK)]
            if not marks:
                raise MemlabError(f"{archive} was not made by `memlab prepare --to`. Make it again.")
            formats.MODEL_ARCHIVE.upgraded({"memlab": marks[0]}, archive)
            members = [m for m in packed.infolist() if m.filename in known and m.file_size < _LARGEST_FILE]
            for number, member in enumerate(members):
                with packed.open(member) as source, (Path(scratch) / str(number)).open("wb") as target:
                    shutil.copyfileobj(source, target)
            for number, member in enumerate(members):
                known[member.filename].parent.mkdir(parents=True, exist_ok=True)
                (Path(scratch) / str(number)).replace(known[member.filename])
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise MemlabError(f"{archive} is damaged or cut short, so nothing was changed. Copy it again.") from None
    except OSError as error:
        raise cannot_save(models_folder(), error) from error
