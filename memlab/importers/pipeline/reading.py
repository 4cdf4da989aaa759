"""From files, folders, archives and uploads to their scenarios."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from memlab.base import safe_yaml
from memlab.base.errors import MemlabError
from memlab.base.formatting import counted
from memlab.conversation.scenario import Scenario, clean_text
from memlab.importers import aider, beam, home_made, transcript
from memlab.importers.pipeline import detect, files, left_out, records
from memlab.importers.pipeline.findings import Findings
from memlab.importers.pipeline.imported import NAME_FIELDS, Choices, Imported, Layout, NoConversation

_YAML_KEY = re.compile(r"^(?:[\"']?(?:memlab|sessions|probes|messages|turns)[\"']?\s?:\s*(?:\d|\[|-|$)|- role:)", re.M)
_SCENARIO_KEYS = set(Scenario.model_fields)
_SINGLE_TURNS = "Every conversation has one turn. If they are the turns of one, choose them all to join them."
_WORKS = (
    'This works: [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Hi"}]. So do a CSV file '
    "with the columns role and text, lines that start with User: and Assistant:, and the formats in docs/formats.md."
)


def read_file(path: str | Path, layout: Layout | None = None) -> Imported:
    return read_paths([path], layout)


def read_paths(paths: Sequence[str | Path], layout: Layout | None = None) -> Imported:
    """Read files and folders together. A file that is named must open; one in a folder need not."""
    named = list(dict.fromkeys(map(Path, paths)))
    found = Findings(", ".join(path.name or str(path) for path in named), layout or Layout())
    for path in named:
        part = _read_path(path, found.layout)
        if beam in part.logs and (questions := beam.questions_beside(path)):
            part.merge(_read_path(questions, found.layout))
            detect.read_logs(part)
        found.merge(part)
    return _imported(found)


def read_bytes(data: bytes, name: str, layout: Layout | None = None) -> Imported:
    """Read the content of one file."""
    return _imported(_read_content(data, name, layout or Layout()))


def read_uploads(uploads: Sequence[tuple[str, bytes]], layout: Layout | None = None) -> Imported:
    """Read files that were uploaded together, each a name and its content, as those of a folder are read."""
    if len(uploads) == 1:
        return read_bytes(uploads[0][1], uploads[0][0], layout)
    found = Findings(counted(len(uploads), "file"), layout or Layout())
    if any("/" in name for name, _ in uploads):  # a folder was chosen, and not each of its files
        _, found.left_out.other_files = files.chosen([name for name, _ in uploads])
    others = set(found.left_out.other_files)
    in_order = sorted((each for each in uploads if each[0] not in others), key=lambda each: files.name_order(each[0]))
    _read_members(found, ((name, partial(bytes, content)) for name, content in in_order))
    return _imported(_or_refused(found, "none of them is one"))


def _read_path(path: Path, layout: Layout) -> Findings:
    if not path.is_dir():
        return _read_content(files.content_of(path), path.name, layout)
    found = Findings(path.name or str(path), layout)
    wanted, found.left_out.other_files = files.chosen(files.names_in(path))
    _read_members(found, ((f"{found.name}/{name}", partial(files.content_of, path / name)) for name in wanted))
    return _or_refused(found, "no file in this folder is a conversation")


def _read_members(found: Findings, members: Iterable[tuple[str, Callable[[], bytes]]]) -> None:
    """Add the files of a zip, a folder or an upload. One that is broken or holds no conversation is listed."""
    for name, content in members:
        try:
            found.merge(_read_content(content(), name, found.layout))
        except files.OverLimit:
            raise
        except NoConversation:
            found.left_out.other_files.append(name.removeprefix(f"{found.name}/"))
        except MemlabError as error:
            found.left_out.broken.append(str(error))


def _read_content(data: bytes, name: str, layout: Layout) -> Findings:
    files.check_size(len(data), files.MAX_BYTES, name)
    data, found = files.decompressed(data, name), Findings(name, layout)
    if files.is_zip(data):
        archive = files.Zip(data, name)
        _read_members(found, ((member, partial(bytes, content)) for member, content in archive))
        found.left_out.other_files += archive.passed_over
        return _or_refused(found, "no file in this zip is a conversation, and an export would have conversations.json")
    text, suffix = files.text_of(data, name), re.sub(r"\.(?:gz|zst)$", "", name.lower()).rpartition(".")[2]
    if not records.is_json(text, suffix):
        files.check_size(len(data), files.MAX_PLAIN_BYTES, f"{name}, which is not JSON,")
        why_none = "it is neither JSON nor a scenario, and no rows or lines in it have two speakers and their texts"
        return _or_refused(_read_plain(text, suffix, found), why_none)
    if not layout.names_fields:
        detect.read_records(records.of_json(text, name), found)
    if len(data) <= files.MAX_PLAIN_BYTES or layout.names_fields:
        found = _or_table(found, lambda: records.all_of_json(text, name))
    return _or_refused(found, "it is valid JSON, but nothing in it is a message with a speaker and a text")


def _read_plain(text: str, suffix: str, found: Findings) -> Findings:
    """Read text that is not JSON: aider's history, a sheet, YAML or a transcript."""
    is_yaml = suffix in ("yaml", "yml")
    rows = partial(records.of_csv, text, found.name)
    if chats := aider.chats_in(text):
        found.is_declared = True
        for chat in chats:
            found.read(aider.read, chat)
        found.check(None)
        return found
    if suffix in ("csv", "tsv") or (found.layout.names_fields and not is_yaml):
        found = _or_table(found, rows)
        if not found.scenarios:
            transcript.add(text, found)
        return found
    if not _opens_as_yaml(text, is_yaml) and transcript.add(text, found):
        return found
    if is_yaml or _YAML_KEY.search(text):
        return _read_yaml(re.sub(r"\A\s*```.*|\n```\s*\Z", "", text), found)
    with suppress(MemlabError):  # any prose has commas, so only a clear table counts here
        table = _or_table(found, rows)
        if "\t" in text or not "".join(table.choices.taken.sides).isdecimal():
            return table
    found.choices = Choices(found.layout)
    return found


def _opens_as_yaml(text: str, is_named_so: bool) -> bool:
    """A transcript may quote YAML, and a scenario's lines look like speakers, so what comes first decides."""
    opening = next(iter(re.findall(r"^(?!---|```)[^\s#].*", text, re.MULTILINE)), "")
    if not _YAML_KEY.search(text):
        return is_named_so and opening.startswith("- ")
    return is_named_so or bool(_YAML_KEY.match(opening)) or opening.partition(":")[0] in _SCENARIO_KEYS


def _read_yaml(text: str, found: Findings) -> Findings:
    data = safe_yaml.load(text, found.name)
    if not found.layout.names_fields:
        detect.read_records(data if isinstance(data, list) else [data], found)
    if not (found.scenarios or found.left_out.broken) and isinstance(data, dict) and set(data) & _SCENARIO_KEYS:
        detect.add_scenario(data, found)  # says which key is missing or misspelt
    found = _or_table(found, lambda: data)
    if doubts := safe_yaml.doubts_in(text, found.name):
        found.scenarios = [each.changed(warnings=[*each.warnings, *doubts]) for each in found.scenarios]
    return found


def _or_table(known: Findings, document: Callable[[], Any]) -> Findings:
    """Read the file as a home-made table if no known format gave a conversation with two sides, and the table does."""
    if known.is_declared or _has_two_sides(known):
        return known
    table = Findings(known.name, known.layout)
    try:
        home_made.read(document(), table)
    except MemlabError:
        if not known.scenarios:
            raise
    known.choices = table.choices
    has_more = table.scenarios or (known.layout.names_fields and table.left_out.broken)
    return table if _has_two_sides(table) or (has_more and not known.scenarios) else known


def _has_two_sides(found: Findings) -> bool:
    turns = [turn for scenario in found.scenarios for turn in scenario.turns]
    return any(turn.user for turn in turns) and any(turn.assistant or turn.tools for turn in turns)


def _or_refused(found: Findings, why_none: str) -> Findings:
    """Refuse what holds no conversation, with the most telling reason."""
    if found.scenarios or found.subagents or found.logs:
        return found
    if found.left_out.broken:
        raise MemlabError(clean_text(found.left_out.broken[0]))
    if found.left_out.counts[left_out.EMPTY]:
        raise MemlabError(
            f"{found.name}: its conversations are empty, with no text from a user or an assistant. "
            "Export one that has messages."
        )
    fields = ", ".join(map(repr, found.choices.fields))[:200]
    ask = f" Its fields are {fields}. {NAME_FIELDS}" if fields else ""
    raise NoConversation(clean_text(f"{found.name} is not a conversation: {why_none}.{ask} {_WORKS}"), found.choices)


def _imported(found: Findings) -> Imported:
    """Read the logs that waited for the other files, and sum up."""
    detect.read_logs(found)
    _or_refused(found, "it holds no messages")
    if found.scenarios:
        found.left_out.count(left_out.SUBAGENT_SESSIONS, len(found.subagents))
    scenarios, wanted, speakers = found.scenarios or found.subagents, found.layout.user, found.choices.speakers
    if wanted and wanted.strip().casefold() not in [name.casefold() for name in speakers]:
        fix = f"Choose from {', '.join(map(repr, speakers))[:400]}." if speakers else "It has no names to choose from."
        raise MemlabError(clean_text(f"{wanted!r} does not speak in {found.name}. {fix}"))
    skipped = [clean_text(line) for line in found.left_out.lines()]
    if len(scenarios) > 2 and all(len(each.turns) == 1 and not each.turns[0].tools for each in scenarios):
        skipped.append(_SINGLE_TURNS)
    formats, warnings = ", ".join(found.formats), _warnings(scenarios, found)
    return Imported(found.name, formats, scenarios, skipped, warnings, found.left_out.used, found.choices)


def _warnings(scenarios: list[Scenario], found: Findings) -> list[str]:
    """Gather the scenarios' warnings. One that sums up the loss stands in for those of single conversations."""
    warnings = list(dict.fromkeys(warning for scenario in scenarios for warning in scenario.warnings))
    if loss := found.left_out.warning(found.name):
        warnings = [loss, *(warning for warning in warnings if "could be read, so" not in warning)]
    if len(broken := found.left_out.broken) * 10 > len(scenarios):
        warnings.append(f"{counted(len(broken), 'part')} of {found.name} could not be read at all. {broken[0]}")
    return [clean_text(warning) for warning in warnings]
