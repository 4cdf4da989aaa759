"""YAML from people and models: bounded, untagged, and with no surprising conversions."""

import re
from math import isfinite
from typing import Any, cast

import yaml

from memlab.base.errors import MemlabError

MAX_DEPTH = 40
MAX_ALIASED_NODES = 10_000
_NO_COMMENT = re.compile(r" +(#(?:[^\s#]| \d).*)")
_NUMBERS_REST = re.compile(r",\d\S*?(?=[\]}\s]|,\s|$)")
_DOUBTS_SHOWN = 5

_BaseLoader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class _Loader(_BaseLoader):
    """Reads `no`, `12:30`, `007` and `10.50` as the text that was typed, and refuses a repeated key."""

    yaml_implicit_resolvers: dict[str, Any] = {}

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(None, None, f"the key {key.value!r} is there twice", key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


class _Dumper(yaml.SafeDumper):
    """Writes what `_Loader` reads back unchanged."""


def _construct_float(loader: Any, node: yaml.ScalarNode) -> float | str:
    number = float(node.value)
    return number if repr(number) == node.value else node.value


def _represent_float(dumper: _Dumper, number: float) -> yaml.ScalarNode:
    return dumper.represent_scalar(_FLOAT, repr(number)) if isfinite(number) else dumper.represent_float(number)


def _represent_text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    # Outside double quotes, these line breaks would come back as spaces.
    return dumper.represent_scalar(
        "tag:yaml.org,2002:str", text, '"' if re.search("[\x85\u2028\u2029]", text) else None
    )


_FLOAT = "tag:yaml.org,2002:float"
_Loader.add_constructor(_FLOAT, _construct_float)
_Dumper.add_representer(float, _represent_float)
_Dumper.add_representer(str, _represent_text)

for _tag, _pattern, _first in (
    ("bool", "true|True|TRUE|false|False|FALSE", "tTfF"),
    ("int", "0|-?[1-9][0-9]{0,999}", "-0123456789"),
    ("float", r"-?[0-9]+(\.[0-9]+|(\.[0-9]+)?e[-+][0-9]+)", "-0123456789"),
    ("null", "~|null|Null|NULL|", ["~", "n", "N", ""]),
    ("merge", "<<", "<"),
):
    for _side in (_Loader, _Dumper):
        _side.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$"), list(_first))


def load(text: str, name: str) -> Any:
    try:
        _check_shape(text)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {min(error.problem_mark.line + 1, len(text.splitlines()))}" if error.problem_mark else ""
        cause = _unseen_cause(text, error) or " ".join(filter(None, [error.context, error.problem]))
        raise MemlabError(f"{name}{line}: the YAML is not valid ({cause}). Mend that line and try again.") from None
    except (yaml.YAMLError, UnicodeError) as error:
        cause = str(error).splitlines()[0]
        raise MemlabError(f"{name}: the YAML is not valid ({cause}). Remove that character.") from None


def _unseen_cause(text: str, error: yaml.MarkedYAMLError) -> str:
    """Name a tab or a no-break space near the error. Both look like spaces, and the parser's message misleads."""
    line = error.problem_mark.line if error.problem_mark else 0
    near = "\n".join(text.split("\n")[max(0, line - 1) : line + 1])
    if re.search(r"^ *\t", near, re.MULTILINE):
        return "it is indented with a tab; use spaces"
    if re.search(r"^ *\xa0|[:-]\xa0", near, re.MULTILINE):
        return "it, or the line before, has a no-break space; type an ordinary one"
    return ""


def _check_shape(text: str) -> None:
    """Walk the events first, so that nothing oversized is ever built."""
    sizes: dict[str, int] = {}
    open_nodes: list[tuple[str | None, int]] = []
    nodes = aliased = 0
    for event in yaml.parse(text, _Loader):
        problem = None
        if isinstance(event, yaml.AliasEvent):
            size = sizes.get(event.anchor or "")
            if size is None:
                problem = f"the alias *{event.anchor} names nothing before it; quote text that starts with *"
            nodes, aliased = nodes + (size or 0), aliased + (size or 0)
        elif isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append((event.anchor, nodes))
            nodes += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = open_nodes.pop()
            if anchor:
                sizes[anchor] = nodes - start
        elif isinstance(event, yaml.ScalarEvent):
            size = 1 + len(event.value) // 100
            nodes += size
            if event.anchor:
                sizes[event.anchor] = size
        if getattr(event, "tag", None):
            problem = "tags such as !!python are not allowed"
        elif len(open_nodes) > MAX_DEPTH:
            problem = f"it is nested more than {MAX_DEPTH} levels deep"
        elif aliased > MAX_ALIASED_NODES:
            problem = f"its aliases expand to more than {MAX_ALIASED_NODES:,} values"
        if problem:
            raise yaml.MarkedYAMLError(None, None, problem, cast(yaml.Mark, event.start_mark))


def dump(data: Any) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1_000_000)


def doubts_in(text: str, name: str) -> list[str]:
    """Give a sentence for each line of a valid document in which an unquoted text is cut short or cut in two."""
    if not re.search(r" #|\d,\d", text):
        return []
    lines, found = re.split("[\n\x85\u2028\u2029]", text), {}
    for event in yaml.parse(text, _Loader):
        if not isinstance(event, yaml.ScalarEvent) or event.style or event.end_mark is None:
            continue
        number, value = event.end_mark.line, event.value[-40:]
        rest = lines[number][event.end_mark.column :] if number < len(lines) else ""
        if comment := _NO_COMMENT.match(rest):
            found[number] = f"YAML takes {comment[1][:40]!r} for a comment, so the text ends with {value!r}"
        elif value[-1:].isdigit() and (digits := _NUMBERS_REST.match(rest)) and _is_one_number(value, digits[0]):
            found.setdefault(number, f"YAML takes {value + digits[0][:40]!r} for several values, parted at the comma")
    said = [f"{name}, line {number + 1}: {doubt}. Put the text in quotes." for number, doubt in found.items()]
    more = ", ".join(str(number + 1) for number in list(found)[_DOUBTS_SHOWN:100])
    return said[:_DOUBTS_SHOWN] + ([f"{name}: the same holds for lines {more}."] if more else [])


def _is_one_number(before: str, after: str) -> bool:
    """`4,200` and `€3,50` are; `[1,2,3]` and `[t1,t2]` are lists."""
    return re.match(r",\d{3}(?!\d)", after) is not None or not (before.isdigit() and re.fullmatch(r"[,\d]+", after))
