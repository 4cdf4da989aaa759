"""The files that a mental model lists under `key_files`, as its source of truth."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from memlab.base.errors import MemlabError
from memlab.base.files import decode
from memlab.base.formatting import listed
from memlab.builtin.assertions import LITERAL, PATH, settings_in, symbols_in
from memlab.engine.jobs import Upkeep
from memlab.mental_model.document import Entry, one_line
from memlab.mental_model.library import NamedModel
from memlab.mental_model.memory_file import Snapshot
from memlab.mental_model.verify.code import UNKNOWN, Code, read_code, value_of
from memlab.mental_model.verify.findings import CheckedEntry, Lookup, checked_by_the_model, marked

SECTION = "key_files"
MAX_CHARACTERS = 100_000
_NOT_GIVEN = "is not among the files"


@dataclass
class KeyFiles:
    files: Sequence[tuple[str, bytes]]
    """Each with its path, as far as the browser sent it. Only those that are listed are read."""
    upkeep: Upkeep

    title = "its key files"

    def check(self, file: Snapshot, model: NamedModel) -> list[CheckedEntry]:
        paths = list(dict.fromkeys(path for entry in file.document.under(SECTION) for path in _paths(entry)))
        files = {path: self._read(path, paths) for path in paths}
        if all(isinstance(found, Lookup) and found.how.endswith(_NOT_GIVEN) for found in files.values()):
            raise MemlabError(f"None of these files is listed under {SECTION}, which has {listed(paths) or 'no path'}.")
        findings = [_checked(entry, files) for entry in file.document.entries]
        left = [found.entry for found in findings if found == CheckedEntry(found.entry)]
        source = "".join(f"File {path}:\n{code.text}\n" for path, code in files.items() if isinstance(code, Code))
        if not (left and source) or self.upkeep.engine.builtin:
            return findings
        if len(source) > MAX_CHARACTERS:
            raise MemlabError(f"The files have {len(source):,} characters. Give at most {MAX_CHARACTERS:,} at once.")
        return findings + checked_by_the_model(left, source, self.upkeep)

    def _read(self, path: str, all_paths: list[str]) -> Code | Lookup:
        """Find a listed path among the given files and read it, or say why that cannot be done."""
        given = [(name.replace("\\", "/"), data) for name, data in self.files]
        exact = [(name, data) for name, data in given if path in (name, name.partition("/")[2])]
        fitting = exact or [(name, data) for name, data in given if _ends_with(name, path) or _ends_with(path, name)]
        if not fitting:
            return _missing(path, [name for name, _ in given])
        if len(fitting) > 1 or (not exact and sum(_ends_with(other, fitting[0][0]) for other in all_paths) > 1):
            return Lookup(None, f"Several files are called {path.rpartition('/')[2]}, so give their whole folder", path)
        try:
            return read_code(decode(fitting[0][1], path).replace("\r\n", "\n"), path)
        except (MemlabError, SyntaxError, ValueError, RecursionError, MemoryError) as error:
            return Lookup(None, f"{path} cannot be read ({error})", path)


def _missing(path: str, given: list[str]) -> Lookup:
    """A file is known to be gone only if the folder that it should be in was given."""
    folder = path.rpartition("/")[0]
    is_a_file = PATH.fullmatch(path) and not any(f"/{path}/" in f"/{name}" for name in given)
    if is_a_file and folder and any(_ends_with(name.rpartition("/")[0], folder) for name in given):
        return Lookup(False, f"The folder has no {path}", path)
    return Lookup(None, f"{path} {_NOT_GIVEN}", path)


def _checked(entry: Entry, files: dict[str, Code | Lookup]) -> CheckedEntry:
    """Check an entry against the files that it names, or against all of them if it names none."""
    named, describes_a_file = _paths(entry), entry.section == SECTION
    own = named if set(named) <= set(files) else [p for p in files if any(_ends_with(p, name) for name in named)]
    if problems := [found for path in own if isinstance(found := files[path], Lookup)]:
        return marked(entry, [check if describes_a_file else check._replace(holds=None) for check in problems])
    if named and not own:
        return CheckedEntry(entry)
    code = [found for path in own or files if isinstance(found := files[path], Code)]
    # Only the one file that an entry names can show that something is gone, since it might live in any other.
    return _CodeSearch(entry, code, own[0] if len(own) == 1 else "").checked()


class _CodeSearch:
    """Looks up in the code the values that an entry gives to settings, and the names that it says are defined."""

    def __init__(self, entry: Entry, code: list[Code], path: str) -> None:
        self.entry, self.code, self.path = entry, code, path
        self.found: dict[str, list[str]] = {"sets": [], "defines": []}
        """What the code itself says of those names."""

    def checked(self) -> CheckedEntry:
        entry = self.entry
        checks = [one._replace(covers=f"{self.path} {one.covers}") for one in self._checks(entry.value, entry.key)]
        said = ", and ".join(f"{verb} {listed(dict.fromkeys(names))}" for verb, names in self.found.items() if names)
        if not (said and any(check.holds is False for check in checks)):
            return marked(entry, checks)
        statement = said if entry.key and entry.section == SECTION else f"{self.path or 'The code'} {said}"
        return marked(entry, checks, Entry.of(entry.section, statement, entry.key))

    def _checks(self, value: Any, key: str = "") -> Iterator[Lookup]:
        if isinstance(value, dict):
            for name, inner in value.items():
                yield from self._checks(inner, str(name))
        elif isinstance(value, list):
            for inner in value:
                yield from self._checks(inner)
        elif key.isidentifier() and re.fullmatch(LITERAL, text := one_line(value)):
            yield from self._setting(key, text, plain=True)
        elif isinstance(value, str):
            for name, written, plain in settings_in(value, self.entry.section == SECTION):
                yield from self._setting(name, written, plain)
            for symbol, plain in symbols_in(value):
                yield from self._symbol(symbol, plain)

    def _setting(self, name: str, written: str, plain: bool) -> Iterator[Lookup]:
        values, covers = [value for code in self.code for value in code.settings.get(name, [])], f"{name} {written}"
        if not values:
            yield from self._absent(name, covers) if name.isupper() and "_" in name else ()
        elif UNKNOWN in values or any(other != values[0] for other in values):
            yield Lookup(None, f"{name} has no one fixed value", covers)
        else:
            value, said = values[0], value_of(written)
            shown = json.dumps(value, ensure_ascii=False) if isinstance(value, str) else str(value)
            self.found["sets"].append(f"{name} = {shown}")
            holds = said == value or str(value) in (str(said), written)
            is_surely_meant = plain and (self.path or name.isupper() or "_" in name)
            yield Lookup(holds if holds or is_surely_meant else None, f"{name} is {shown}", covers)

    def _symbol(self, symbol: str, plain: bool) -> Iterator[Lookup]:
        name = symbol.strip("`()")
        if any(name in code.defined for code in self.code):
            self.found["defines"].append(symbol)
            yield Lookup(True, f"{symbol} is defined", name)
        elif plain:
            yield from self._absent(name, name)

    def _absent(self, name: str, covers: str) -> Iterator[Lookup]:
        if not self.path:
            return
        if (used := self.code[0].used) is None or name in used:
            yield Lookup(None, f"{name} may come from another file", covers)
        else:
            yield Lookup(False, f"{self.path} has no {name}", covers)


def _paths(entry: Entry) -> list[str]:
    """List the paths that an entry names. One under `key_files` is about its first path only."""
    found = PATH.findall(entry.text)
    if entry.section == SECTION:
        found = [entry.key] if entry.key else found[:1]
    return [path.replace("\\", "/").removeprefix("./") for path in found]


def _ends_with(path: str, end: str) -> bool:
    return f"/{path}".endswith(f"/{end}")
