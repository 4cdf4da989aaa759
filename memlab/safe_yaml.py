"""YAML from people and models: bounded, untagged, and with no surprising conversions."""

import re
from typing import Any

import yaml

from memlab.errors import MemlabError

MAX_DEPTH = 40
MAX_ALIASED_NODES = 10_000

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


for _tag, _pattern, _first in (
    ("bool", "true|True|TRUE|false|False|FALSE", "tTfF"),
    ("int", "0|-?[1-9][0-9]{0,17}", "-0123456789"),
    ("float", r"-?(0|[1-9][0-9]{0,14})\.(0|[0-9]{0,16}[1-9])", "-0123456789"),
    ("null", "~|null|Null|NULL|", ["~", "n", "N", ""]),
    ("merge", "<<", "<"),
):
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$"), list(_first))


def load(text: str, name: str) -> Any:
    try:
        _check_shape(text)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        cause = " ".join(filter(None, [error.context, error.problem]))
        raise MemlabError(f"{name}{line}: the YAML is not valid ({cause}). Mend that line and try again.") from None
    except (yaml.YAMLError, UnicodeError) as error:
        cause = str(error).splitlines()[0]
        raise MemlabError(f"{name}: the YAML is not valid ({cause}). Remove that character.") from None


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
            raise yaml.MarkedYAMLError(None, None, problem, event.start_mark)


def dump(data: Any) -> str:
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=1_000_000)
