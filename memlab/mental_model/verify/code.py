"""What a source file sets and defines. Python is read by its own parser, and never run."""

import ast
import operator
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from memlab.builtin.assertions import LITERAL

UNKNOWN = object()
"""The value of a setting that is worked out when the program runs."""

_SETTING = re.compile(
    r"""^[ \t]*(?:\w+ ){0,4}["']?(\w+)["']?[ \t]*(?::[ \t]*\w+[ \t]*=|:?=|:)[ \t]*(.*)""", re.MULTILINE
)
_BLOCK_COMMENT = re.compile(r"^[ \t]*/\*(?=[\s*]).*?(?:\*/|\Z)", re.MULTILINE | re.DOTALL)
_ONLY_A_LITERAL = re.compile(rf"({LITERAL})[;,]?(?:\s+(?:#|//).*)?\s*")
_DEFINITION = re.compile(r"\b(?:def|class|function|func|fn|struct|type|interface)\s+([A-Za-z_]\w*)")
_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
}
_LARGEST = 1e30


@dataclass(frozen=True)
class Code:
    text: str
    settings: Mapping[str, list[object]]
    """Every value that a name is given."""
    defined: set[str]
    used: set[str] | None
    """Every name in it. It is None if names may come from elsewhere, so that a missing one shows nothing."""


def read_code(text: str, path: str) -> Code:
    """Read a source file. Python that does not parse raises SyntaxError, and other languages are read by line."""
    if path.endswith((".py", ".pyi")):
        return _python(text)
    settings = defaultdict(list)
    for name, rest in _SETTING.findall(_BLOCK_COMMENT.sub("", text)):
        settings[name].append(value_of(found[1]) if (found := _ONLY_A_LITERAL.fullmatch(rest)) else UNKNOWN)
    return Code(text, settings, {*_DEFINITION.findall(text), *settings}, set(re.findall(r"\w+", text)))


def value_of(written: str) -> object:
    """Give the value of a literal or a sum, as a person writes it."""
    constants = {"true": True, "false": False, "none": None, "null": None}
    if written[0] in "\"'":
        return written[1:-1]
    try:
        return constants.get(written.lower(), _value(ast.parse(written.replace(",", ""), mode="eval").body, {}))
    except SyntaxError:
        return written  # such as the version 1.2.3


def _python(text: str) -> Code:
    tree = ast.parse(text)
    nodes, settings = list(ast.walk(tree)), _settings(tree)
    defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)}
    names = (getattr(node, part, None) for node in nodes for part in ("id", "attr", "name", "asname", "arg", "value"))
    used = {name for name in names if isinstance(name, str)}
    imports_everything = any(isinstance(node, ast.alias) and node.name == "*" for node in nodes)
    return Code(text, settings, defined | set(settings), None if imports_everything else used)


def _settings(tree: ast.Module) -> dict[str, list[object]]:
    """Give every value that each name is assigned. One that is assigned inside a function is unknown."""
    settings: dict[str, list[object]] = defaultdict(list)
    assigned: dict[ast.AST, ast.expr] = {}
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))
    local = {node for function in functions for node in ast.walk(function)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            assigned |= dict.fromkeys(node.targets if isinstance(node, ast.Assign) else [node.target], node.value)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            settings[node.id].append(UNKNOWN if node in local else assigned.get(node, UNKNOWN))
    known: dict[str, object] = {}
    for name, given in settings.items():
        given[:] = [_value(part, known) if isinstance(part, ast.expr) else part for part in given]
        known[name] = given[0] if len(given) == 1 else UNKNOWN
    return settings


def _value(node: ast.expr, known: Mapping[str, object]) -> object:
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.Name):
        return known.get(node.id, UNKNOWN)
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        node = ast.BinOp(ast.Constant(0), ast.Sub(), node.operand)
    if isinstance(node, ast.BinOp) and type(node.op) in _ARITHMETIC:
        left, right = _value(node.left, known), _value(node.right, known)
        if isinstance(left, int | float) and isinstance(right, int | float) and max(abs(left), abs(right)) < _LARGEST:
            try:
                work = _ARITHMETIC[type(node.op)]
                # First in floats, which overflow where integers would grow without end.
                if abs(work(float(left), float(right))) < _LARGEST:
                    return float(f"{found:.12g}") if isinstance(found := work(left, right), float) else found
            except ArithmeticError:
                pass
    return UNKNOWN
