"""Finding strategies: memlab's own, the files named by `--plugin` or MEMLAB_PLUGINS, and packages' entry points.

A plug-in that cannot be loaded becomes a strategy that fails when opened, so every page and command reports it in
the way that it reports any failed strategy, and goes on with the rest.
"""

import importlib
import inspect
import os
import pkgutil
import re
import sys
import threading
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, partial, wraps
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar

from pydantic import ValidationError

import memlab.memory.strategies
from memlab.base.errors import MemlabError
from memlab.base.files import decode, digest
from memlab.base.settings import env
from memlab.conversation.context import Context, Exchange, History, Note
from memlab.memory.strategies.parts.base import Guide, Options, Strategy

GROUP = "memlab.strategies"
VARIABLE = "MEMLAB_PLUGINS"

_METHODS = ("__init__", "open", "remember", "context", "end_session", "close", "stored", "forget", "restore")
_NO_STRATEGY = 'It holds no strategy. Define a subclass of memlab.Strategy with an id, such as id = "mine".'
_MARKER = re.compile(
    r"(circle|square|diamond|cross|x|triangle-(up|down|left|right)|pentagon|hexagon2?|octagon|star|hexagram"
    r"|hourglass|bowtie)(-open)?"
)


class Unloadable(Strategy):
    """A plug-in that could not be loaded."""

    problem: ClassVar[str]
    compared_by_default = True

    def open(self) -> None:
        raise MemlabError(self.problem)

    def context(self, message: str, budget: int | None) -> Context:
        raise MemlabError(self.problem)


def unloadable(strategy_id: str, problem: str) -> type[Strategy]:
    """Make a strategy that fails with `problem` when it is opened."""
    return type("Unloadable", (Unloadable,), {"id": strategy_id, "problem": problem, "__doc__": Unloadable.__doc__})


@dataclass
class Plugin:
    version: object
    """It is loaded again when this changes."""
    strategies: list[type[Strategy]] = field(default_factory=list)
    problem: str = ""


_loaded: dict[str, Plugin] = {}
_lock = threading.RLock()


def add_files(paths: Iterable[str | Path]) -> None:
    """Name files in the environment, where this process and an app that it starts both find them."""
    files = _named_files()
    for path in map(Path, paths):
        if str(path) == "mem0" and not path.is_file():  # so that the app offers it
            path = Path(__file__).parents[1] / "rivals" / "mem0.py"
        if not path.expanduser().is_file():
            raise MemlabError(f"There is no plug-in file {path}. Give the path of a Python file.")
        files.append(path.expanduser().resolve())
    if files:
        os.environ[VARIABLE] = os.pathsep.join(map(str, dict.fromkeys(files)))


@cache
def built_in() -> dict[str, type[Strategy]]:
    """Give memlab's own strategies by their ids. Each has a file in `strategies/`."""
    modules = pkgutil.iter_modules(memlab.memory.strategies.__path__, "memlab.memory.strategies.")
    return {found.id: found for module in modules for found in _strategies_in(importlib.import_module(module.name))}


def available() -> dict[str, type[Strategy]]:
    """Give all strategies by their ids. A file is loaded again when it has changed, and dropped when not named."""
    with _lock:
        files, entries = _named_files(), {f"{GROUP}:{entry.name}": entry for entry in _installed()}
        for source in _loaded.keys() - {*map(str, files), *entries}:
            del _loaded[source]
        for source, entry in entries.items():
            _load(source, entry.value, entry.name, entry.load)
        for path in files:
            version = (path.stat().st_mtime_ns, path.stat().st_size) if path.is_file() else None
            _load(str(path), version, path.name, partial(_from_file, path))
        return _by_id()


def loaded_from(path: str | Path) -> Plugin:
    add_files([path])
    available()
    return _loaded[str(Path(path).expanduser().resolve())]


def problems() -> list[str]:
    """Say why each plug-in that could not be loaded failed."""
    available()
    return [plugin.problem for plugin in _loaded.values() if plugin.problem]


def _by_id() -> dict[str, type[Strategy]]:
    return built_in() | {strategy.id: strategy for plugin in _loaded.values() for strategy in plugin.strategies}


def _named_files() -> list[Path]:
    return [Path(name.strip()).expanduser().resolve() for name in (env(VARIABLE) or "").split(os.pathsep) if name]


@cache
def _installed() -> tuple[EntryPoint, ...]:
    return tuple(entry_points(group=GROUP))


def _load(source: str, version: object, name: str, find: Callable[[], object]) -> None:
    if source in _loaded and _loaded[source].version == version:
        return
    plugin = _loaded[source] = Plugin(version)  # first, since the plug-in may itself ask for the strategies
    try:
        for strategy in _strategies_in(find()):
            _check(strategy)
            _adopt(strategy)
            plugin.strategies.append(strategy)
        if not plugin.strategies:
            raise MemlabError(_NO_STRATEGY)
    except (Exception, SystemExit) as error:
        plugin.strategies = []
        plugin.problem = f"The plug-in {name} could not be loaded{_line_of(error, source)}. {_cause(error)}"
        own = re.sub(r"[^a-z0-9]+", "-", name.lower().removesuffix(".py")).strip("-") or "plugin"
        plugin.strategies = [unloadable(f"{own}-{digest(source)[:6]}" if own in _by_id() else own, plugin.problem)]


def _from_file(path: Path) -> ModuleType:
    module = ModuleType(f"memlab_plugin_{digest(str(path))}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    # Not through the import system, which would refuse UTF-16 and trust a stale cache after a quick edit.
    exec(compile(decode(path.read_bytes(), path.name), str(path), "exec"), vars(module))
    return module


def _strategies_in(found: object) -> list[type[Strategy]]:
    """List the strategies that a module defines, or the one that `found` is."""
    members = [found]
    if isinstance(found, ModuleType):
        members = [m for m in vars(found).values() if inspect.isclass(m) and m.__module__ == found.__name__]
    return list(dict.fromkeys(m for m in members if inspect.isclass(m) and issubclass(m, Strategy) and "id" in vars(m)))


def _check(strategy: type[Strategy]) -> None:
    """Refuse a strategy that would break a form or a chart that other strategies share."""
    name = strategy.__name__
    if not (isinstance(strategy.id, str) and re.fullmatch(r"[a-z0-9][a-z0-9_-]*", strategy.id)):
        raise MemlabError(f"{name} needs an id of lower-case letters, digits and hyphens.")
    if _by_id().get(strategy.id, strategy) is not strategy:
        raise MemlabError(f"The strategy id {strategy.id!r} is already taken. Give {name} another.")
    if inspect.isabstract(strategy):
        raise MemlabError(f"{name} needs a method context(self, message, budget).")
    if not (inspect.isclass(strategy.Options) and issubclass(strategy.Options, Options)):
        raise MemlabError(f"{name}.Options must be a subclass of memlab.Options.")
    try:
        strategy.Options().model_dump(mode="json")
    except ValidationError:
        raise MemlabError(f"Every option of {name} needs a default.") from None
    if not re.fullmatch(r"(#[0-9a-fA-F]{6})?", str(strategy.colour)) or not _MARKER.fullmatch(str(strategy.marker)):
        raise MemlabError(f'{name} needs a colour such as "#008B8B" and a marker such as "diamond", or neither.')
    for option in Options.model_fields:
        if strategy.Options.model_fields[option].annotation is not bool:
            raise MemlabError(
                f"The option `{option}` has a meaning in every strategy. Give that of {name} another name."
            )
    if not isinstance(strategy.order, int) or not isinstance(strategy.guide, Guide):
        raise MemlabError(f"`order` and `guide` have a meaning in every strategy. Give those of {name} other names.")


def _adopt(strategy: type[Strategy]) -> None:
    """Have a plug-in's strategy compared by default, and guard its methods."""
    if "compared_by_default" not in vars(strategy):
        strategy.compared_by_default = True
    file = getattr(sys.modules.get(strategy.__module__), "__file__", None) or ""
    for name in _METHODS:
        setattr(strategy, name, _guarded(getattr(strategy, name), name, file))


def _guarded(method: Callable[..., Any], name: str, file: str) -> Callable[..., Any]:
    """Wrap a plug-in's method, so that whatever it raises becomes a MemlabError that names its file and line."""

    @wraps(method)
    def guarded(self: Strategy, *args: Any, **kwargs: Any) -> Any:
        try:
            result = method(self, *args, **kwargs)
            if name == "context":
                check_shape(result)
            return result
        except MemlabError:
            raise
        except (Exception, SystemExit) as error:
            failure = f"The plug-in {self.id} failed in {name}(){_line_of(error, file)}. {_cause(error)}"
            raise MemlabError(failure) from error

    return guarded


def check_shape(context: object) -> None:
    if not isinstance(context, Context):
        raise TypeError(f"context() must return a memlab.Context, not {type(context).__name__}")
    if not all(isinstance(note, Note) and isinstance(note.text, str) for note in (*context.stable, *context.retrieved)):
        raise TypeError("`stable` and `retrieved` must be lists of memlab.Note(text, turns)")
    if not isinstance(context.history, History) and not all(isinstance(turn, Exchange) for turn in context.history):
        raise TypeError("`history` must hold whole turns, such as those of self.history")


def _line_of(error: BaseException, file: str) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    if isinstance(error, SyntaxError) and error.filename == file:
        lines = [error.lineno]
    return f" ({Path(file).name}, line {lines[-1]})" if lines and lines[-1] else ""


def _cause(error: BaseException) -> str:
    if isinstance(error, MemlabError):
        return str(error)
    detail = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {detail}".rstrip(":. ") + "."
