"""The files that a mental model lists under `key_files`, as its source of truth: a codebase expert."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from memlab.errors import MemlabError
from memlab.files import decode
from memlab.formatting import counted, listed
from memlab.learning.changes import Change
from memlab.learning.document import Document, Entry
from memlab.learning.edits import Edits, as_edits
from memlab.learning.library import NamedModel
from memlab.learning.verifying import Checking
from memlab.models.engine import Engine
from memlab.upkeep.protocol import Upkeep

SECTION = "key_files"
MAX_CHARACTERS = 100_000

_VALUE = r"""-?\d+(?:\.\d+)*\b|"[^"\n]*"|'[^'\n]*'|(?i:true|false)\b"""
_STATED = re.compile(rf"\b(?P<name>[A-Za-z_]\w*)`?(?: ?[=:] ?| (?:is set to|defaults to|is) )`?(?P<value>{_VALUE})")
_SYMBOL = re.compile(r"`([A-Za-z_]\w*)(?:\(\))?`|\b([A-Za-z_]\w*)\(\)|(?<![\w/.])([a-z]+(?:_[a-z]+)+)\b(?![./]\w)")
_DEFINED = re.compile(r"\b(?:def|class|function|func|fn|const|let|var|struct|type|interface)\s+([A-Za-z_]\w*)")


@dataclass
class KeyFiles:
    files: Mapping[str, str]
    """Texts by file name. A browser sends no folder, so they are matched by name alone."""
    upkeep: Upkeep

    @property
    def title(self) -> str:
        return counted(len(self.files), "key file")

    def listed_in(self, document: Document) -> dict[str, str]:
        entries = document.under(SECTION)
        return {name: text for name, text in self.files.items() if any(_names(e.text, name) for e in entries)}

    def corrections(self, document: Document, model: NamedModel) -> list[Change]:
        files = self.listed_in(document)
        if not files:
            raise MemlabError(
                f"The mental model lists none of these under {SECTION}: {listed(self.files)}. "
                f"Add a `{SECTION}:` section that names them."
            )
        if (size := sum(map(len, files.values()))) > MAX_CHARACTERS and not self.upkeep.engine.builtin:
            raise MemlabError(f"The files have {size:,} characters. Check at most {MAX_CHARACTERS:,} at a time.")
        source = "".join(f"File {name}:\n{text}\n" for name, text in files.items())
        job = _CheckFiles(document, model.start, source, files=files)
        self.upkeep.do(job)
        return [replace(change, told=True) for change in job.changes]


def read_text_file(data: bytes, name: str) -> str:
    text = decode(data, name)
    if "\0" in text:
        raise MemlabError(f"{name} is not a text file. Upload source code or documents as text.")
    return text.replace("\r\n", "\n")


@dataclass
class _CheckFiles(Checking):
    files: Mapping[str, str] = field(default_factory=dict)

    def extract(self, engine: Engine) -> Edits:
        """Without a model, two things can be checked: the value of a setting, and that a name is still there."""
        self.changes = [change for entry in self.document.entries if (change := self._checked(entry))]
        return as_edits(self.changes)

    def _checked(self, entry: Entry) -> Change | None:
        own = "\n".join(text for name, text in self.files.items() if _names(entry.text, name))
        source, mended, reasons = own or self.source, entry.value, []
        for stated in _STATED.finditer(entry.text):
            name, old = stated["name"], stated["value"]
            assigned = rf"^\W*(?:\w+ )*{re.escape(name)}[\"']?\s*(?::\s*\w+\s*=|[=:])\s*({_VALUE})"
            values = set(re.findall(assigned, source, re.MULTILINE))
            if len(values) == 1 and _bare(new := values.pop()) != _bare(old):
                whole = entry.key == name
                mended = new.strip("\"'") if whole else _swapped(mended, stated[0], stated[0].removesuffix(old) + new)
                reasons.append(f"{name} is {new}")
        # Only the file that an entry names can show that something is gone; it might live in any other.
        for symbol in ("".join(groups) for groups in _SYMBOL.findall(entry.text)) if own else []:
            if not re.search(rf"\b{symbol}\b", own):
                renamed = get_close_matches(symbol, [n for n in _DEFINED.findall(own) if n not in entry.text], 1)
                if renamed:
                    mended = _swapped(mended, symbol, renamed[0])
                    reasons.append(f"{symbol} is gone, and {renamed[0]} is the nearest name")
                elif entry.section != SECTION and re.search(rf"`{symbol}|{symbol}\(\)", entry.text):
                    return Change(entry, None, why=f"{symbol} is not in the file")
        new_entry = Entry.of(entry.section, mended, entry.key)
        return Change(entry, new_entry, why="; ".join(reasons)) if new_entry != entry else None


def _names(text: str, file_name: str) -> bool:
    return bool(re.search(rf"(?<![\w.-]){re.escape(file_name)}(?!\w)", text))


def _bare(value: str) -> str:
    return value.strip("\"'").casefold()


def _swapped(value: object, old: str, new: str) -> object:
    if isinstance(value, dict):
        return {key: _swapped(inner, old, new) for key, inner in value.items()}
    if isinstance(value, list):
        return [_swapped(inner, old, new) for inner in value]
    return re.sub(rf"\b{re.escape(old)}(?!\w)", lambda _: new, value) if isinstance(value, str) else value
