"""Arithmetic by walking a parsed expression. Nothing is ever executed, and every size has a limit."""

import ast
import math
import operator
import re
import warnings
from collections.abc import Callable
from typing import Any

LONGEST_EXPRESSION = 200
LARGEST = 1e30

_BINARY: dict[type, Callable[[float, float], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
}
_SIGNS = {ast.UAdd: 1, ast.USub: -1}
_ALLOWED = "Use only numbers, + - * / // % ** and brackets, as in (12 + 3) * 4."
_TOO_LARGE = f"A number in it, or its result, is above {LARGEST:g}. Use smaller numbers."


class NotCalculable(ValueError):
    """The message tells a model how to mend its expression."""


def calculate(expression: str) -> str:
    if len(expression) > LONGEST_EXPRESSION:
        raise NotCalculable(f"The expression is longer than {LONGEST_EXPRESSION} characters. Do it in steps.")
    text = expression.translate({ord("^"): "**", ord("×"): "*", ord("÷"): "/", ord("−"): "-", ord("$"): ""})
    text = " ".join(re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text).split())
    try:
        if not re.fullmatch(r"[0-9eE.+\-*/%() ]+", text):
            raise SyntaxError
        with warnings.catch_warnings(action="ignore"):
            value = _value(ast.parse(text, mode="eval").body)
    except (SyntaxError, RecursionError, MemoryError):
        raise NotCalculable(f"That is not arithmetic. {_ALLOWED}") from None
    except ZeroDivisionError:
        raise NotCalculable("The expression divides by zero.") from None
    except OverflowError:
        raise NotCalculable(_TOO_LARGE) from None
    return str(value) if isinstance(value, int) else f"{value + 0:.12g}"


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int() | float() as value):
            pass
        case ast.UnaryOp(op, operand) if type(op) in _SIGNS:
            value = _SIGNS[type(op)] * _value(operand)
        case ast.BinOp(left, op, right) if type(op) in _BINARY:
            a, b = _value(left), _value(right)
            # Checked first, because working out a huge power is itself what takes the time.
            if isinstance(op, ast.Pow) and a and b * math.log10(abs(a)) > math.log10(LARGEST):
                raise OverflowError
            value = _BINARY[type(op)](a, b)
        case _:
            raise SyntaxError
    if isinstance(value, complex):
        raise NotCalculable("The result is not a real number.")
    if abs(value) > LARGEST:
        raise OverflowError
    return value
