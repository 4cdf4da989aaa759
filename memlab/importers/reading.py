"""From a file's bytes to its scenarios: unpack, decode, parse, and refuse plainly what holds none."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from memlab import safe_yaml
from memlab.errors import MemlabError
from memlab.importers import archive, beam, decoding, json_stream, left_out, limits, transcript
from memlab.importers.detect import Findings
from memlab.importers.imported import Imported
from memlab.scenario import Scenario, clean_text

_YAML_KEY = re.compile(
    r"^(?:[\"']?(?:memlab|sessions|probes|messages|turns)[\"']?\s?:\s*(?:\d|\[|-|$)|- role:)", re.MULTILINE
)
_SCENARIO_KEYS = set(Scenario.model_fields)
_OTHER_FILES = left_out.Kind("Other files", "they hold no conversations")
_GUESSED = f"The file is not UTF-8, and was read as {decoding.LEGACY}. If letters look wrong, save it as UTF-8."
_READS = (
    "memlab reads scenarios, ChatGPT, Claude.ai and Open WebUI exports, messages saved from pydantic-ai, OpenAI, "
    "Anthropic, Gemini or LangChain, ShareGPT, llm logs, LoCoMo, LongMemEval, and text with User: and Assistant: lines."
)


class _NoConversation(MemlabError):
    """In a zip or a folder, such a file is passed over without complaint."""


def read_file(path: str | Path) -> Imported:
    return read_paths([path])


def read_paths(paths: Sequence[str | Path]) -> Imported:
    """The conversations of files and folders together. A file that is named must open; one in a folder need not."""
    named = list(dict.fromkeys(map(Path, paths)))
    found = Findings(", ".join(path.name or str(path) for path in named))
    for path in named:
        found.merge(_read_folder(path) if Path(path).is_dir() else _read_with_questions(path))
    return _imported(_checked(found, "no file was given"))


def read_bytes(data: bytes, name: str) -> Imported:
    return _imported(_read_packed(data, name))


def _imported(found: Findings) -> Imported:
    skipped = [clean_text(line) for line in found.left_out.lines()]
    return Imported(found.name, ", ".join(found.formats), found.scenarios, skipped)


def _content(path: Path) -> bytes:
    try:
        limits.check_size(path.stat().st_size, limits.MAX_BYTES, path.name)
        with path.open("rb") as file:
            return file.read() if path.is_file() else file.read(limits.MAX_BYTES + 1)  # a pipe has no size
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise MemlabError(f"Could not read {path}: {cause}. Check the path.") from None


def _read_with_questions(path: Path) -> Findings:
    found = _read_packed(_content(path), path.name)
    for beside in (path.parent / beam.QUESTIONS, path.parent / Path(beam.QUESTIONS).stem / beam.QUESTIONS):
        if found.places and beside.is_file():
            _add_questions(found, _content(beside), beside.name)
    return found


def _read_folder(folder: Path) -> Findings:
    found = Findings(folder.name or str(folder))
    inside = [path.relative_to(folder) for path in folder.rglob("*") if path.is_file()]
    names = [path.as_posix() for path in inside if not any(part.startswith(".") for part in path.parts)]
    readable = [name for name in names if name.lower().endswith((*archive.READABLE, ".zip", ".gz"))]
    for name in archive.export_parts(readable) or sorted(readable, key=archive.name_order):
        _read_member(found, f"{found.name}/{name}", partial(_content, folder / name), _read_packed)
    found.left_out.add(_OTHER_FILES, len(names) - len(archive.export_parts(readable) or readable))
    return _checked(found, "no file in this folder is a conversation")


def _read_packed(data: bytes, name: str) -> Findings:
    limits.check_size(len(data), limits.MAX_BYTES, name)
    if archive.is_gzip(data):
        data = archive.gunzipped(data, name)
    if not archive.is_zip(data):
        return _read_text(data, name)
    found, members = Findings(name), archive.Zip(data, name)
    for member_name, content in members:
        _read_member(found, member_name, partial(bytes, content), _read_text)
    found.left_out.add(_OTHER_FILES, members.passed_over)
    return _checked(found, "no file in this zip is a conversation, and an export would have conversations.json")


def _read_member(
    found: Findings, name: str, content: Callable[[], bytes], read: Callable[[bytes, str], Findings]
) -> None:
    """Add a file of a zip or a folder. In name order, BEAM's questions follow their chat."""
    try:
        if name.endswith(beam.QUESTIONS) and found.places:
            _add_questions(found, content(), name)
        else:
            found.places = {}
            found.merge(read(content(), name))
    except limits.OverLimit:
        raise
    except _NoConversation:
        found.left_out.add(_OTHER_FILES)
    except MemlabError as error:
        found.left_out.broken.append(str(error))


def _add_questions(found: Findings, data: bytes, name: str) -> None:
    questions = next(json_stream.records(decoding.chunks(data, decoding.encoding_of(data, name)), name), None)
    found.scenarios[-1] = found.scenarios[-1].changed(probes=beam.probes(questions, found.places, found.left_out))
    found.places = {}


def _read_text(data: bytes, name: str) -> Findings:
    found = Findings(name)
    encoding = decoding.encoding_of(data, name)
    if encoding == decoding.LEGACY:
        found.left_out.remarks.append(_GUESSED)
    chunks = decoding.chunks(data, encoding)
    head = next((chunk for chunk in chunks if chunk.strip()), None)
    if head is None:
        raise MemlabError(f"{name} is empty. Save or export the conversation again.")
    is_yaml = name.lower().endswith((".yaml", ".yml"))
    is_json_lines = name.lower().endswith((".jsonl", ".ndjson")) and "\n{" in head
    if (is_json_lines or json_stream.looks_like_json(head)) and not (is_yaml and not re.match(r'[\s\[{]*"', head)):
        found.read_records(json_stream.records(chain([head], chunks), name))
        return _checked(found, "it is valid JSON, but nothing in it is a message with a role and a text")
    limits.check_size(len(data), limits.MAX_PLAIN_BYTES, f"{name}, which is not JSON,")
    _read_plain("".join([head, *chunks]).lstrip("\ufeff"), is_yaml, found)
    return _checked(found, "it is neither JSON nor a scenario, and its lines do not start with two speakers' names")


def _read_plain(text: str, is_yaml: bool, found: Findings) -> None:
    # A transcript may quote YAML, and a scenario's lines look like speakers: what comes first decides.
    has_yaml = _YAML_KEY.search(text) is not None
    opening = re.search(r"^(?!---|```)[^\s#].*", text, re.MULTILINE)
    opens_as_yaml = opening and (_YAML_KEY.match(opening[0]) or opening[0].partition(":")[0] in _SCENARIO_KEYS)
    if not (has_yaml and (opens_as_yaml or is_yaml)) and (draft := transcript.read(text)):
        found.add(lambda: draft)
    elif is_yaml or has_yaml:
        data = safe_yaml.load(re.sub(r"\A\s*```.*|\n```\s*\Z", "", text), found.name)
        found.read_records(data if isinstance(data, list) else [data])
        if not (found.scenarios or found.left_out.broken) and isinstance(data, dict) and set(data) & _SCENARIO_KEYS:
            found.add_scenario(data)  # says which key is missing or misspelt


def _checked(found: Findings, why_none: str) -> Findings:
    if found.scenarios:
        return found
    if found.left_out.broken:
        raise MemlabError(clean_text(found.left_out.broken[0]))
    if found.left_out.counts[left_out.EMPTY]:
        raise MemlabError(
            f"{found.name}: its conversations are empty, with no text from a user or an assistant. "
            "Export one that has messages."
        )
    raise _NoConversation(f"{found.name} is not a conversation: {why_none}. {_READS}")
