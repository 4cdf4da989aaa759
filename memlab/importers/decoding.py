"""Bytes as text, in pieces, with `\\n` line ends."""

import codecs
import io
import re
from collections.abc import Iterator

from memlab import files
from memlab.errors import MemlabError
from memlab.importers.limits import MEGABYTE

CHUNK = 4 * MEGABYTE
LEGACY = "Windows-1252"

_UTF8_CHARACTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2}")
_NON_ASCII_WORD = re.compile(rb"[\xc0-\xff]{4}|[\x80-\xff]{6}")


def encoding_of(data: bytes, name: str) -> str:
    """What the byte-order mark says, or UTF-8, or the Western code page of older Windows programs."""
    encoding = files.encoding_of(data[:4])
    if encoding == "utf-8" and (b"\0\0" in data[:512] or data.startswith((b"%PDF", b"\x89PNG", b"\xff\xd8\xff"))):
        raise MemlabError(f"{name} is not text, so it holds no conversation. Save the chat as JSON or as plain text.")
    fault = _first_fault(data, encoding)
    if fault is None:
        return encoding
    # Damaged UTF-8, or another script's code page, would come out as nonsense.
    is_western = encoding == "utf-8" and not _UTF8_CHARACTER.search(data) and not _NON_ASCII_WORD.search(data)
    line = data.count(b"\n", 0, fault) + 1
    if fault >= len(data) - 3 and not is_western:
        raise MemlabError(f"{name}, line {line}: the file is cut short in the middle of a letter. Save it again.")
    if is_western and _first_fault(data, LEGACY) is None:
        return LEGACY
    raise MemlabError(f"{name}, line {line}: the text's encoding is not known, or is mixed. Save it as UTF-8.")


def chunks(data: bytes, encoding: str) -> Iterator[str]:
    with io.TextIOWrapper(io.BytesIO(data), encoding, _errors(encoding)) as text:
        while chunk := text.read(CHUNK):
            yield chunk


def _errors(encoding: str) -> str:
    return "strict" if encoding == LEGACY else "surrogatepass"  # half an emoji is mended later


def _first_fault(data: bytes, encoding: str) -> int | None:
    decoder = codecs.getincrementaldecoder(encoding)(_errors(encoding))
    for start in range(0, len(data), CHUNK):
        try:
            decoder.decode(data[start : start + CHUNK], final=start + CHUNK >= len(data))
        except UnicodeDecodeError as error:
            return min(start + CHUNK, len(data)) - len(error.object) + error.start
    return None
