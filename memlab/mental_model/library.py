"""The user's named mental models, each in a folder of its own under the data folder."""

import json
import shutil
from collections.abc import Collection
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from memlab.base import formats
from memlab.base.errors import MemlabError, first_problem
from memlab.base.files import locked, safe_name, write_atomic
from memlab.base.settings import home
from memlab.conversation.scenario import clean_text
from memlab.mental_model.document import DEFAULT_LINE_LIMIT, MAX_LINES, parse
from memlab.mental_model.ledger import Author
from memlab.mental_model.memory_file import MemoryFile, refuse_secrets
from memlab.mental_model.rendering import as_memory_md
from memlab.mental_model.starting_points import DEFAULT, StartingPoint, starting_point
from memlab.mental_model.versioned import read_versioned

DEFAULT_USER = "default"
_SETTINGS = "settings.json"
_FIRST_NAME = "My model"
_LONGEST_NAME = 60


class ModelSettings(BaseModel):
    memlab: int = formats.MENTAL_MODEL.version
    name: str
    user_id: str = DEFAULT_USER
    starting_point: str = DEFAULT
    prompt: str = Field("", max_length=20_000)
    """The user's own self-improvement prompt; empty for the starting point's."""
    max_lines: int = Field(DEFAULT_LINE_LIMIT, ge=10, le=MAX_LINES)
    every: int = Field(1, ge=1, le=1000)
    confidence: float = Field(0.7, ge=0, le=1)
    improve_at_session_end: bool = False


class _Active(BaseModel):
    """The model that each user last chose."""

    memlab: int = formats.MENTAL_MODEL.version
    by_user: dict[str, str] = {}


class NamedModel:
    def __init__(self, name: str, root: Path | None = None) -> None:
        self.name = _as_name(name)
        self.folder = (root or _root()) / safe_name(self.name)
        self.file = MemoryFile(self.folder)
        self.log = self.file.log

    @property
    def exists(self) -> bool:
        return (self.folder / _SETTINGS).is_file()

    @property
    def settings(self) -> ModelSettings:
        if found := read_versioned(self.folder / _SETTINGS, ModelSettings):
            return found
        raise MemlabError(f"There is no mental model {self.name!r}. The models are: {', '.join(names()) or 'none'}.")

    @property
    def start(self) -> StartingPoint:
        """Give its starting point, with the user's prompt if there is one."""
        settings = self.settings
        found = starting_point(settings.starting_point)
        return found.model_copy(update={"prompt": settings.prompt}) if settings.prompt else found

    def configure(self, **changes: Any) -> None:
        with locked(self.folder / _SETTINGS):
            try:
                settings = ModelSettings.model_validate(self.settings.model_dump() | changes)
            except ValidationError as error:
                raise MemlabError(f"The setting was not saved. {first_problem(error)}.") from None
            write_atomic(self.folder / _SETTINGS, settings.model_dump_json())

    def reset(self) -> None:
        self.file.start("", "you", "Reset")

    def memory_md(self) -> str:
        found = self.file.peek()
        return as_memory_md(found.document, self.start, found.ledger)

    def remove_chat(self, chat: str, messages: Collection[tuple[int, str]]) -> None:
        """Drop a deleted chat's turns from the logs, and what was noticed in it. The entries that it taught stay."""
        self.log.remove_chat(chat, messages)
        self.file.dismiss(lambda noticed: noticed.chat == chat)

    def delete(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def _as_name(text: str) -> str:
    return " ".join(clean_text(text).split())


def _root() -> Path:
    return home() / "mental-models"


def _all_settings() -> list[ModelSettings]:
    found = []
    for path in _root().glob(f"*/{_SETTINGS}"):
        with suppress(MemlabError):  # one damaged model must not hide the others
            settings = read_versioned(path, ModelSettings)
            if settings and NamedModel(settings.name).folder == path.parent:  # a renamed folder cannot be opened
                found.append(settings)
    return found


def names(user_id: str | None = None) -> list[str]:
    return sorted((found.name for found in _all_settings() if user_id in (None, found.user_id)), key=str.casefold)


def owned_by(user_id: str) -> list[str]:
    """Name all of the user's models, also those that a newer memlab saved, so that erasing misses none."""
    found = []
    for path in _root().glob(f"*/{_SETTINGS}"):
        with suppress(ValueError, TypeError, KeyError):
            saved = json.loads(path.read_bytes())
            found += [str(saved["name"])] if {"user_id": DEFAULT_USER, **saved}["user_id"] == user_id else []
    return sorted(found, key=str.casefold)


def users() -> list[str]:
    """List everyone who has a model, the default user first."""
    return [DEFAULT_USER, *sorted({found.user_id for found in _all_settings()} - {DEFAULT_USER})]


def free_name(wanted: str) -> str:
    wanted = " ".join(wanted.split())[: _LONGEST_NAME - 5]
    candidates = (wanted if number == 1 else f"{wanted} {number}" for number in count(1))
    return next(name for name in candidates if not NamedModel(name).exists)


def create(
    name: str,
    start: str = "",
    text: str | None = None,
    user_id: str = DEFAULT_USER,
    author: Author = "you",
    reason: str = "Created",
) -> NamedModel:
    name = _as_name(name)
    if not 0 < len(name) <= _LONGEST_NAME:
        raise MemlabError(f"Give the mental model a name of 1 to {_LONGEST_NAME} characters.")
    starting_point(start)  # refuses an unknown one
    document, model = parse(text or ""), NamedModel(name)
    refuse_secrets(document.text)
    with locked(model.folder / _SETTINGS):
        if model.exists:
            raise MemlabError(f"There is a mental model called {name!r} already. Choose another name.")
        model.file.start(document.text, author, reason)
        settings = ModelSettings(name=name, user_id=user_id, starting_point=start or DEFAULT)
        write_atomic(model.folder / _SETTINGS, settings.model_dump_json())
    return model


def opened(name: str, user_id: str = DEFAULT_USER) -> NamedModel:
    """Give the model of that name, and create it if there is none."""
    model = NamedModel(name)
    try:
        return model if model.exists else create(name, user_id=user_id)
    except MemlabError:
        if model.exists:  # another tab was first
            return model
        raise


def active_name(user_id: str = DEFAULT_USER) -> str:
    """Name the model that this user last chose, or make one for them. It is never another user's."""
    chosen, own = _active().by_user.get(user_id), names(user_id)
    if chosen in own:
        return str(chosen)
    if own:
        return own[0]
    return opened(free_name(_FIRST_NAME if user_id == DEFAULT_USER else f"{user_id}'s model"), user_id).name


class _Unsaved(NamedModel):
    """An empty model that is only read, so that a dry run leaves nothing behind."""

    @property
    def settings(self) -> ModelSettings:
        return ModelSettings(name=self.name)


def target(name: str | None, read_only: bool) -> NamedModel:
    """Give the named model, or else the active one. One that does not exist is made, unless it is only to be read."""
    if read_only and not (NamedModel(name).exists if name else names(DEFAULT_USER)):
        return _Unsaved(name or _FIRST_NAME)
    return opened(name or active_name())


def activate(name: str) -> None:
    _set_active(NamedModel(name).settings.user_id, name)


def _active() -> _Active:
    return read_versioned(_root() / "active.json", _Active) or _Active()


def _set_active(user_id: str, name: str | None) -> None:
    with locked(_root() / "active.json"):
        chosen = {user: model for user, model in (_active().by_user | {user_id: name}).items() if model}
        write_atomic(_root() / "active.json", _Active(by_user=chosen).model_dump_json())


def erase_user(user_id: str, only: Collection[str] | None = None) -> list[str]:
    """Delete the user's models, or some, with their histories and logs, and return their names."""
    own = [name for name in owned_by(user_id) if only is None or name in only]
    for name in own:
        NamedModel(name).delete()
    with suppress(formats.NewerFormat):  # it only holds the name of a model, which is not looked for once it is gone
        if _active().by_user.get(user_id) in own:
            _set_active(user_id, None)
    return own
