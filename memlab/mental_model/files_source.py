"""The files that a mental model lists under `key_files`, as its source of truth: a codebase expert."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from memlab.base.errors import MemlabError
from memlab.base.files import decode
from memlab.base.formatting import listed
from memlab.base.text import words
from memlab.builtin.reading import JOINING_WORDS, asserted
from memlab.engine.jobs import Upkeep
from memlab.mental_model.code_facts import LITERAL, UNKNOWN, Code, read_code, value_of
from memlab.mental_model.document import Document, Entry, one_line
from memlab.mental_model.library import NamedModel
from memlab.mental_model.verifying import Claim, Finding, Judge

SECTION = "key_files"
MAX_CHARACTERS = 100_000

_PATH = re.compile(r"(?<![\w./\\-])(?:[\w.-]+[/\\])*[\w.-]*\.[A-Za-z]\w*(?![\w(])")
_STATED = re.compile(
    rf"(?<![\w.])(?P<name>[A-Za-z_]\w*)`?(?: ?[=:] ?| (?:is set to|defaults to|is|to) )`?"
    rf"(?P<value>(?:{LITERAL})(?: ?[*+/]\*? ?\d+(?:\.\d+)?)*)"
    r"(?P<more>,?\w|%| ?- ?\d| (?!and\b|in\b|by\b|for\b)[a-zA-Z])?"
)
_SYMBOL = r"(?:`[A-Za-z_]\w*(?:\(\))?`|(?<![\w.])[A-Za-z_]\w*\(\))"
_AND = r"(?:,? and |, )"
_SYMBOLS = re.compile(rf"{_SYMBOL}(?:{_AND}{_SYMBOL})*")
_DEFINES = re.compile(r"(?i)\b(?:defines|contains|provides|exports|has|holds|implements):? (?:the )?(?:\w+s )?$")


@dataclass(frozen=True)
class _File:
    """A listed file with what it defines, or with why it could not be read."""

    text: str = ""
    code: Code | None = None
    problem: Claim | None = None
    was_not_given: bool = False


@dataclass
class KeyFiles:
    files: Sequence[tuple[str, bytes]]
    """Each with its path, as far as the browser sent it. Only those that are listed are read."""
    upkeep: Upkeep

    title = "its key files"

    def findings(self, document: Document, model: NamedModel) -> list[Finding]:
        paths = list(dict.fromkeys(path for entry in document.under(SECTION) for path in _paths(entry)[:1]))
        files = {path: self._file(path, paths) for path in paths}
        if all(file.was_not_given for file in files.values()):
            raise MemlabError(f"None of these files is listed under {SECTION}, which has {listed(paths) or 'no path'}.")
        findings = {entry: _checked(entry, files) for entry in document.entries}
        left = [entry for entry, finding in findings.items() if finding == Finding(entry)]
        source = "".join(f"File {path}:\n{file.text}\n" for path, file in files.items() if file.text)
        if left and source and not self.upkeep.engine.builtin:
            if len(source) > MAX_CHARACTERS:
                raise MemlabError(
                    f"The files have {len(source):,} characters. Give at most {MAX_CHARACTERS:,} at once."
                )
            self.upkeep.do(job := Judge(left, source))
            findings |= {found.entry: found for found in job.findings}
        return list(findings.values())

    def _file(self, path: str, all_paths: list[str]) -> _File:
        """Find a listed path among the given files, and read it."""
        given = [(name.replace("\\", "/"), data) for name, data in self.files]
        fitting = [(name, data) for name, data in given if _ends_with(name, path) or _ends_with(path, name)]
        exact = [(name, data) for name, data in fitting if path in (name, name.partition("/")[2])]
        fitting = exact or fitting
        if not fitting:
            return _missing(path, [name for name, _ in given])
        if len(fitting) > 1 or (not exact and sum(_ends_with(other, fitting[0][0]) for other in all_paths) > 1):
            name = path.rpartition("/")[2]
            return _File(problem=Claim(None, f"Several files are called {name}, so give their whole folder", path))
        try:
            text = decode(fitting[0][1], path).replace("\r\n", "\n")
            return _File(text, read_code(text, path))
        except (MemlabError, SyntaxError, ValueError, RecursionError, MemoryError) as error:
            return _File(problem=Claim(None, f"{path} cannot be read ({error})", path))


def _missing(path: str, given: list[str]) -> _File:
    """A file is known to be gone only if the folder that it should be in was given."""
    folder = path.rpartition("/")[0]
    is_a_file = _PATH.fullmatch(path) and not any(f"/{path}/" in f"/{name}" for name in given)
    if is_a_file and folder and any(_ends_with(name.rpartition("/")[0], folder) for name in given):
        return _File(problem=Claim(False, f"The folder has no {path}", path))
    return _File(problem=Claim(None, f"{path} is not among the files", path), was_not_given=True)


def _checked(entry: Entry, files: dict[str, _File]) -> Finding:
    """Check an entry against the files that it names, or against all of them if it names none."""
    describes_a_file = entry.section == SECTION
    named = _paths(entry)[:1] if describes_a_file else _paths(entry)
    own = named if set(named) <= set(files) else [p for p in files if any(_ends_with(p, name) for name in named)]
    if problems := [problem for path in own if (problem := files[path].problem)]:
        return Finding.of(entry, [claim if describes_a_file else claim._replace(holds=None) for claim in problems])
    if named and not own:
        return Finding(entry)
    code = {path: found for path in own or files if (found := files[path].code)}
    return _Reading(entry, code, len(own) == 1).finding()


class _Reading:
    """One entry against the code: the values that it gives to settings, and the names that it says are defined."""

    def __init__(self, entry: Entry, code: dict[str, Code], names_its_file: bool) -> None:
        self._entry, self._code = entry, code
        self._claims: list[Claim] = []
        self._settings: list[str] = []
        self._definitions: list[str] = []
        # Only the file that an entry names can show that something is gone; it might live in any other.
        self._path = next(iter(code)) if names_its_file else ""

    def finding(self) -> Finding:
        self._read(self._entry.value, self._entry.key)
        is_wrong = any(claim.holds is False for claim in self._claims)
        claims = [claim._replace(covers=f"{self._path} {claim.covers}") for claim in self._claims]
        return Finding.of(self._entry, claims, self._statement() if is_wrong else None)

    def _statement(self) -> Entry | None:
        """Give what the code itself says of the names in the entry."""
        entry, facts = self._entry, {"sets": self._settings, "defines": self._definitions}
        said = ", and ".join(f"{verb} {listed(dict.fromkeys(names))}" for verb, names in facts.items() if names)
        if not said:
            return None
        if entry.key and entry.section == SECTION:
            return Entry.of(entry.section, said, entry.key)
        return Entry.of(entry.section, f"{self._path or 'The code'} {said}", entry.key)

    def _read(self, value: Any, key: str = "") -> None:
        if isinstance(value, dict):
            for name, inner in value.items():
                self._read(inner, str(name))
        elif isinstance(value, list):
            for inner in value:
                self._read(inner)
        elif key.isidentifier() and re.fullmatch(LITERAL, text := one_line(value)):
            self._check_value(key, text, sure=True)
        elif isinstance(value, str):
            for stated in _STATED.finditer(value):
                self._setting(stated)
            for symbols in _SYMBOLS.finditer(value):
                self._symbols(symbols)

    def _setting(self, stated: re.Match[str]) -> None:
        if asserted(stated.string, stated.start()):
            self._check_value(stated["name"], stated["value"], sure=not stated["more"] and self._says_only(stated))

    def _says_only(self, stated: re.Match[str]) -> bool:
        """Whether its clause says no more than what the file sets. "Raise LIMIT to 9 for big jobs" says more."""
        before = _PATH.sub("", re.split(r"[;:.]\s", stated.string[: stated.start()])[-1])
        after = re.split(r"[,;(]|\.\s|\band\b", _PATH.sub("", stated.string[stated.end() :]))[0]
        said = _SYMBOLS.sub("", _STATED.sub("", before))
        describes_its_file = self._entry.section == SECTION and stated["name"].isupper() and " to " not in stated[0]
        return set(words(after if describes_its_file else f"{said} {after}")) <= JOINING_WORDS

    def _check_value(self, name: str, written: str, sure: bool) -> None:
        """A figure that is followed by a unit may be right in that unit, so it is not `sure` to be wrong."""
        values, covers = [v for code in self._code.values() for v in code.settings.get(name, [])], f"{name} {written}"
        if not values:
            if name.isupper() and "_" in name and self._path:
                self._claims.append(self._absent(name, covers))
            return
        value, said = values[0], value_of(written)
        if UNKNOWN in values or any(other != value for other in values):
            self._claims.append(Claim(None, f"{name} has no one fixed value", covers))
            return
        shown = json.dumps(value, ensure_ascii=False) if isinstance(value, str) else str(value)
        self._settings.append(f"{name} = {shown}")
        holds: bool | None = said == value or str(value) in (str(said), written)
        if not holds and not (sure and (self._path or name.isupper() or "_" in name)):
            holds = None
        self._claims.append(Claim(holds, f"{name} is {shown}", covers))

    def _symbols(self, found: re.Match[str]) -> None:
        if not asserted(found.string, found.start()):
            return
        before, after = found.string[: found.start()], found.string[found.end() :]
        listing = _DEFINES.search(before) and not re.match(r" (?!and|for|to|which)\w", after)
        placed = listing or not (before or after) or re.match(rf" (?:is )?in `?{_PATH.pattern}", after)
        for symbol in re.split(_AND, found[0]):
            name = symbol.strip("`()")
            if any(name in code.defined for code in self._code.values()):
                self._definitions.append(symbol)
                self._claims.append(Claim(True, f"{symbol} is defined", name))
            elif placed and self._path:
                self._claims.append(self._absent(name, name))

    def _absent(self, name: str, covers: str) -> Claim:
        used = self._code[self._path].used
        if used is None or name in used:
            return Claim(None, f"{name} may come from another file", covers)
        return Claim(False, f"{self._path} has no {name}", covers)


def _paths(entry: Entry) -> list[str]:
    found = [entry.key] if entry.key and entry.section == SECTION else _PATH.findall(entry.text)
    return [path.replace("\\", "/").removeprefix("./") for path in found]


def _ends_with(path: str, end: str) -> bool:
    return f"/{path}".endswith(f"/{end}")
