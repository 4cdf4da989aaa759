"""From a file to its text: limits, unpacking, and telling what is no text at all. Nothing is written to disk."""

import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from memlab.base.errors import MemlabError
from memlab.base.files import decode
from memlab.conversation.scenario import plain_line_ends

if sys.version_info >= (3, 14):
    import zipfile

    from compression import zstd
else:
    from backports import zstd
    from backports.zstd import zipfile

MEGABYTE = 1024 * 1024
MAX_BYTES = 500 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_PLAIN_BYTES = 50 * MEGABYTE
"""For YAML and transcripts, which are far slower to read than JSON."""
_MAX_ZIP_MEMBERS, _DEEPEST_ZIP = 100_000, 2

_READABLE = re.compile(r".*\.(?:jsonl?|ndjson|traj|af|[ct]sv|ya?ml|txt|md|zip|gz|zst|eval)", re.IGNORECASE)
# Beside the conversations of an export, or the samples of an Inspect log, the other files hold none.
_EXPORT_PART = re.compile(r"conversations(?:[-_ ]?\(?\d+\)?)?\.jsonl?|conversations.*\.zip|.*_epoch_\d+\.json", re.I)
_COMPRESSED: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"\x28\xb5\x2f\xfd": zstd.open}
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, zstd.ZstdError, EOFError, OSError, ValueError, RuntimeError)
_COPY_IT = "Copy the conversation into a text file, with User: and Assistant: before the messages, and import that."
_NOT_TEXT = {
    rb"%PDF-": f"a PDF. {_COPY_IT}",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyp(?:hei|avi)": f"a picture, which is not read. {_COPY_IT}",
    rb"\xd0\xcf\x11\xe0": "an older Excel or Word file. Save it as CSV or plain text, and import that.",
    rb"SQLite format 3": "a database. Export its messages as CSV or JSON, and import that.",
}
_OFFICE = {
    "xl/workbook.xml": "a spreadsheet. Save the sheet with the messages as CSV, and import that.",
    "content.xml": "an OpenDocument spreadsheet or text. Save it as CSV or plain text, and import that.",
    "word/document.xml": "a Word document. Save it as plain text, and import that.",
}


class OverLimit(MemlabError):
    """This ends the whole import, even where a broken part would only be skipped."""


def check_size(size: int, limit: int, subject: str) -> None:
    if size > limit:
        raise OverLimit(
            f"{subject} is larger than the limit of {limit // MEGABYTE} MB. Split it into smaller files; "
            "from an export, take out conversations.json, or one of its numbered parts, and import that."
        )


def names_in(folder: Path) -> list[str]:
    """List the files in a folder and in those below it that are not hidden."""
    inside = [path.relative_to(folder) for path in folder.rglob("*") if path.is_file()]
    return [path.as_posix() for path in inside if not any(part.startswith(".") for part in path.parts[:-1])]


def content_of(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size, MAX_BYTES, path.name)
        with path.open("rb") as file:
            return file.read() if path.is_file() else file.read(MAX_BYTES + 1)  # a pipe has no size
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise MemlabError(f"Could not read {path}: {cause}. Check the path.") from None


def text_of(data: bytes, name: str) -> str:
    """Give a file's text with plain line ends, or say what the file is instead."""
    for signature, what in _NOT_TEXT.items():
        if re.match(signature, data, re.DOTALL):
            raise MemlabError(f"{name} is {what}")
    text = plain_line_ends(decode(data, name)).lstrip("\ufeff")
    if not text or text.isspace():
        raise MemlabError(f"{name} is empty. Save or export the conversation again.")
    return text


def decompressed(data: bytes, name: str) -> bytes:
    """Undo gzip or Zstandard. Any other data stays as it is."""
    for signature, opened in _COMPRESSED.items():
        if data.startswith(signature):
            try:
                with opened(io.BytesIO(data)) as file:
                    data = file.read(MAX_UNPACKED_BYTES + 1)
            except _DAMAGE:
                raise _damaged(name) from None
            check_size(len(data), MAX_UNPACKED_BYTES, f"Unpacked, {name}")
    return data


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


class Zip:
    """An archive that yields the name and content of each file that may hold conversations, in name order."""

    def __init__(self, data: bytes, name: str) -> None:
        self._data, self._name = data, name
        self._unpacked = 0
        self.passed_over: list[str] = []

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        try:
            yield from self._members(self._data, self._name, depth=1)
        except _DAMAGE:
            raise _damaged(self._name) from None

    def _members(self, data: bytes, name: str, depth: int) -> Iterator[tuple[str, bytes]]:
        if depth > _DEEPEST_ZIP:
            raise MemlabError(f"{name} is a zip inside a zip inside a zip. Unzip it, and import the files inside.")
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = archive.namelist()
            if len(names) > _MAX_ZIP_MEMBERS:
                raise OverLimit(
                    f"{name} holds more than {_MAX_ZIP_MEMBERS:,} files. Unzip it and import conversations.json."
                )
            for mark in _OFFICE.keys() & names:
                raise MemlabError(f"{name} is {_OFFICE[mark]}")
            wanted, others = chosen(names)
            self.passed_over += others
            for file in map(archive.getinfo, wanted):
                if file.flag_bits & 1:
                    raise MemlabError(f"{name} is locked with a password. Unzip it and import the files inside.")
                self._count(file.file_size)
                with archive.open(file) as member:
                    packed = member.read(file.file_size + 1)  # never more than was declared and checked
                content = decompressed(packed, f"{name}/{file.filename}")
                self._count(len(content) - len(packed))
                if is_zip(content):
                    yield from self._members(content, f"{name}/{file.filename}", depth + 1)
                else:
                    yield f"{name}/{file.filename}", content

    def _count(self, size: int) -> None:
        self._unpacked += size
        check_size(self._unpacked, MAX_UNPACKED_BYTES, f"Unpacked, {self._name}")


def chosen(names: list[str]) -> tuple[list[str], list[str]]:
    """Part the files of a folder or a zip into those to read, in name order, and the others."""
    base_names = {name: re.split(r"[/\\]", name)[-1] for name in names}
    shown = [name for name, base in base_names.items() if base and (base[0] != "." or base.startswith(".aider.chat"))]
    wanted = [name for name in shown if _EXPORT_PART.fullmatch(base_names[name])]
    wanted = wanted or [name for name in shown if _READABLE.fullmatch(name)]
    return sorted(wanted, key=name_order), sorted(set(shown) - set(wanted))


def name_order(name: str) -> str:
    """Give a key that sorts part 2 before part 10, and an unnumbered part before both."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.lower().rpartition(".")[0])


def _damaged(name: str) -> MemlabError:
    return MemlabError(f"{name}: the archive is cut short or damaged. Download it again, or import the files in it.")
