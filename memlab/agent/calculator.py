"""Arithmetic for the agent. Nothing is ever executed, and every size has a limit."""

import ast
import math
import re
import warnings

from simpleeval import DEFAULT_OPERATORS, InvalidExpression, simple_eval

LONGEST_EXPRESSION = 200
LARGEST = 1e30

_ALLOWED = "Use only numbers, + - * / // % ** and brackets, as in (12 + 3) * 4."
_TOO_LARGE = f"A power in it, or its result, is above {LARGEST:g}. Use smaller numbers."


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
            value = simple_eval(text, DEFAULT_OPERATORS | {ast.Pow: _power}, functions={}, names={})
        if not abs(value) <= LARGEST:
            raise OverflowError
    except (SyntaxError, InvalidExpression, TypeError, RecursionError, MemoryError):
        raise NotCalculable(f"That is not arithmetic. {_ALLOWED}") from None
    except ZeroDivisionError:
        raise NotCalculable("The expression divides by zero.") from None
    except OverflowError:
        raise NotCalculable(_TOO_LARGE) from None
    return str(value) if isinstance(value, int) else f"{value + 0:.12g}"


def _power(base: float, exponent: float) -> float:
    # Checked first, because working out a huge power is itself what takes the time.
    if base and exponent * math.log10(abs(base)) > math.log10(LARGEST):
        raise OverflowError
    if base < 0 and exponent % 1:
        raise NotCalculable("The result is not a real number.")
    return base**exponent
