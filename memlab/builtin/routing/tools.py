"""Choosing a tool by its description, and filling its arguments from a request by its JSON schema."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic_ai import ToolDefinition

from memlab.base.text import keywords
from memlab.builtin.english.messages import is_follow_up, subject_words, with_digits
from memlab.builtin.routing.prompt import ASSISTANT, ERROR, MEMORY, RESULT, USER, Calls, SeenLine, SeenPrompt
from memlab.builtin.routing.quoting import AskedQuestion

Schema = dict[str, Any]

MATCH = 0.2  # how near a request must be to a description, once its arguments can be filled
OWN_WORD = 0.25  # for a word that only this tool's description has
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_FIGURE = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?")
_LIST = re.compile(r"\[([-\d., ]+)\]")
_RELATES = re.compile(r"\bfrom\b.*\bto\b|\b(?:between|than|against|over)\b")


def searching(prompt: SeenPrompt) -> list[ToolDefinition]:
    return [tool for tool in prompt.tools if _takes_text(tool) and _describes(tool, "search find look retrieve")]


def searches_for(prompt: SeenPrompt, question: AskedQuestion, about_the_user: bool) -> Calls:
    """Give a call for each search tool, the likeliest first. Only one that knows the user is asked about them."""
    fitting = [tool for tool in searching(prompt) if not about_the_user or _describes(tool, "user")]
    fitting.sort(key=lambda tool: -question.similarity(question.text, tool.description or ""))
    return [(tool.name, dict.fromkeys(_required(tool), question.text)) for tool in fitting]


def calculations(prompt: SeenPrompt, expression: str) -> Calls:
    """Give the call that works an expression out, if there is a calculator."""
    found = [tool for tool in prompt.tools if _takes_text(tool) and _describes(tool, "arithmetic calculate maths math")]
    return [(tool.name, dict.fromkeys(_required(tool), expression)) for tool in found[:1]]


def use_best(prompt: SeenPrompt, request: str, earlier: list[str], question: AskedQuestion) -> list[str]:
    """Call the best tool whose arguments can be filled, and give its results. A follow-up borrows from `earlier`."""
    ranked = _ranked(prompt, request, earlier, question)
    for tool in ranked:
        if not prompt.made and question.is_about_something_told(f"{tool.description} {tool.parameters_json_schema}"):
            return []
        # A tool that relates two values, asked about one, takes the other from the request before.
        borrowed = [] if _takes_list(tool) else earlier or (prompt.thread if _relates_values(tool) else [])
        if calls := _calls(tool, request, borrowed, prompt.lines):
            return prompt.results(calls)
        if _takes_list(tool) and tool is ranked[0] and (said := _use_on_a_result(prompt, tool, request, bool(earlier))):
            return said
    return []


def _use_on_a_result(prompt: SeenPrompt, tool: ToolDefinition, request: str, follows_up: bool) -> list[str]:
    """Call a tool that takes a list with the list that another gives, or gave, as for "statistics for Q2"."""
    others = [other for other in prompt.tools if _required(other) and not (_takes_text(other) or _takes_list(other))]
    said = prompt.results(next(filter(None, (_calls(other, request, [], prompt.lines) for other in others)), []))
    earlier = [line.text for line in prompt.lines_of(RESULT, ASSISTANT) if follows_up and _LIST.search(line.text)]
    source = " ".join(said or earlier[-1:])
    return said + prompt.results(_calls(tool, source, [], prompt.lines) if _LIST.search(source) else [])


def _ranked(prompt: SeenPrompt, request: str, earlier: list[str], question: AskedQuestion) -> list[ToolDefinition]:
    """List the tools that fit a request, best first. A follow-up that names no task goes on with the one before."""
    offered = [tool for tool in prompt.tools if not _takes_text(tool)]
    task = next((text for text in [request, *earlier] if any(_describes(tool, text) for tool in offered)), request)
    scores = {tool.name: _score(tool, offered, task, question) for tool in offered}
    for tool in offered:
        if _required(tool) and not _takes_list(tool) and _calls(tool, request, [], prompt.lines):
            scores[tool.name] += MATCH
    return sorted((tool for tool in offered if scores[tool.name] >= MATCH), key=lambda tool: -scores[tool.name])


def _score(tool: ToolDefinition, offered: list[ToolDefinition], task: str, question: AskedQuestion) -> float:
    score, needs = question.similarity(task, tool.description or ""), len(_required(tool))
    if not needs:  # no argument can confirm the match
        return score if score >= 2 * MATCH else 0
    others = [other for other in offered if other is not tool]
    own = [word for word in subject_words(tool.description or "") if not any(_describes(o, word) for o in others)]
    if any(question.is_among(word, own) for word in subject_words(task)[:40]):
        return score + OWN_WORD
    if needs > 1:  # the simpler tool, unless the request relates its values
        return score + (MATCH if _RELATES.search(task) else -MATCH)
    return score


def _describes(tool: ToolDefinition, text: str) -> bool:
    """Whether the tool's description has a word of this text."""
    return not set(keywords(tool.description or "")).isdisjoint(keywords(text))


def _required(tool: ToolDefinition) -> dict[str, Schema]:
    schema = tool.parameters_json_schema
    return {name: schema["properties"][name] for name in schema.get("required", [])}


def _takes_text(tool: ToolDefinition) -> bool:
    return [_kind(schema) for schema in _required(tool).values()] == [("string",)]


def _takes_list(tool: ToolDefinition) -> bool:
    return any(schema.get("type") == "array" for schema in _required(tool).values())


def _relates_values(tool: ToolDefinition) -> bool:
    kinds = [_kind(schema) for schema in _required(tool).values() if "examples" in schema]
    return len(kinds) > len(set(kinds))


def _calls(tool: ToolDefinition, request: str, earlier: Sequence[str], lines: list[SeenLine]) -> Calls:
    """Give the calls that `request` asks of this tool, or none if a required argument cannot be filled.

    `earlier` is what a follow-up may borrow from, nearest first. A one-argument tool is called once for each value.
    """
    properties: dict[str, Schema] = tool.parameters_json_schema.get("properties", {})
    filled: Schema = {}
    for schema in {_kind(schema): schema for schema in reversed(properties.values())}.values():
        alike = [name for name, other in properties.items() if _kind(other) == _kind(schema)]
        values = _values(schema, request, lines) or _guess(schema, tool, request, lines)
        for text in earlier:
            if len(values) < len(alike):
                borrowed = [value for value in _values(schema, text, lines) if value not in values]
                values = borrowed[len(values) - len(alike) :] + values
        if len(properties) == 1 and len(values) > 1 and _choices(schema):
            return [(tool.name, {alike[0]: value}) for value in values]
        if len(values) > len(alike) > 1:
            return []
        values = values[-len(alike) :]
        if set(map(str, values)) <= set(_choices(schema)) and not re.search(r"\bfrom\b.*\bto\b", request):
            values.sort(key=_choices(schema).index)
        filled |= dict(zip(alike, values, strict=False))
    arguments = {name: filled[name] for name in properties if name in filled}
    return [(tool.name, arguments)] if set(_required(tool)) <= set(filled) else []


def _kind(schema: Schema) -> tuple[Any, ...]:
    return schema.get("type"), *_choices(schema)


def _choices(schema: Schema) -> list[str]:
    return [str(choice) for choice in schema.get("enum") or schema.get("examples") or []]


def _values(schema: Schema, text: str, lines: list[SeenLine]) -> list[Any]:
    figures = _FIGURE.findall(re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", with_digits(text)))
    if schema.get("type") == "array":
        numbers = [float(figure) for figure in _FIGURE.findall(" ".join(_LIST.findall(text))) or figures]
        return [numbers] if len(numbers) > 1 else []
    if schema.get("type") in ("number", "integer"):
        whole = schema["type"] == "integer"
        return [int(figure) if whole else float(figure) for figure in figures if not (whole and "." in figure)]
    return _named(schema, text, lines) if _choices(schema) else []


def _named(schema: Schema, text: str, lines: list[SeenLine]) -> list[str]:
    """Find values that are written (`Q3`), counted (`the third quarter`) or described (`the holiday quarter`)."""
    choices, described = _choices(schema), re.split(r"[.,:(]", schema.get("description", ""))[0]
    noun = re.escape(described.rpartition(" ")[2] or "value")  # "quarter" from "The earlier quarter."
    found = [(match.start(), _spelt(match[0], choices)) for match in _shape(schema).finditer(text)]
    if "enum" in schema:
        return list(dict.fromkeys(value for _, value in found))
    if re.search(rf"\b(?:each|every|all(?: \w+){{0,2}}) {noun}s?\b|\bwhich {noun}\b", text, re.I):
        return choices
    for n, (word, choice) in enumerate(zip(_ORDINALS, choices, strict=False), 1):
        counted = rf"\b(?:{word}|{n}(?:st|nd|rd|th))(?= {noun}| to | and | one\b|\W*$)|\b{noun} {n}\b"
        if re.search(rf"\b{noun}", text, re.I) or is_follow_up(text):
            found += [(match.start(), choice) for match in re.finditer(counted, text, re.I)]
    for match in re.finditer(rf"\b([^\W\d]+) {noun}\b", text, re.I):
        if subject_words(match[1]) and match[1].lower() not in _ORDINALS and not re.search(r"\bwhich\b", text, re.I):
            found.append((match.start(), _meaning(match[1], schema, lines)))
    return list(dict.fromkeys(value for _, value in sorted(found)))


def _guess(schema: Schema, tool: ToolDefinition, request: str, lines: list[SeenLine]) -> list[str]:
    """With no value named, the object of `in` or `during` is tried, if the request is in the tool's own words."""
    if "examples" not in schema or not _describes(tool, request):
        return []
    said = re.findall(r"\b(?:in|for|during|over) (?:the )?([^\W\d]+)\b", request, re.I)
    return [_meaning(word, schema, lines) for word in said if keywords(word) and not _describes(tool, word)][:1]


def _meaning(word: str, schema: Schema, lines: list[SeenLine]) -> str:
    """Give the value that an error message, a lesson or the user has tied to this word, or else the word itself."""
    wanted, shape = set(keywords(word)), _shape(schema)
    for line in reversed(lines):
        if line.source in (ERROR, MEMORY, USER) and "?" not in line.text and wanted <= set(keywords(line.text)):
            whole = [] if line.source == ERROR else [re.sub(r"\(.*\)", "", line.text)]  # a lesson, less its asides
            for clause in [*re.split(r"[.;] ", line.text), *whole]:
                values = {_spelt(value, _choices(schema)) for value in shape.findall(clause)}
                if len(values) == 1 and wanted <= set(keywords(clause)):
                    return values.pop()
    return word


def _shape(schema: Schema) -> re.Pattern[str]:
    """Match an enum's values, or anything that differs from an example only in its digits."""
    forms = [re.escape(choice) for choice in _choices(schema)]
    if "enum" not in schema:
        forms = [re.sub(r"\d+", r"\\d+", form) for form in forms]
    return re.compile(rf"\b(?:{'|'.join(dict.fromkeys(forms))})\b", re.I)


def _spelt(value: str, choices: list[str]) -> str:
    return next((choice for choice in choices if choice.lower() == value.lower()), value)
