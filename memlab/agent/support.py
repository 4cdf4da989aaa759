"""The product-support tools: a search of the handbook, and a calculator that never executes anything."""

import ast
import math
import re
import warnings
from typing import Annotated

from pydantic import Field
from pydantic_ai import ModelRetry, RunContext, Tool, ToolDefinition
from pydantic_ai.exceptions import ToolFailed
from simpleeval import DEFAULT_OPERATORS, InvalidExpression, simple_eval

from memlab.agent.setup import Deps
from memlab.base.errors import StoreDown

LONGEST_EXPRESSION = 200
LARGEST = 1e30

_ALLOWED = "Use only numbers, + - * / // % ** and brackets, as in (12 + 3) * 4."
_TOO_LARGE = f"A power in it, or its result, is above {LARGEST:g}. Use smaller numbers."


def search_docs(ctx: RunContext[Deps], query: Annotated[str, Field(min_length=1)]) -> str:
    """Search the product handbook for plans, prices, limits, refunds and other policies.

    Args:
        query: What to find, worded so that it stands alone.
    """
    if not ctx.deps.handbook:
        raise ToolFailed("There is no handbook to search.")
    try:
        return "\n".join(ctx.deps.handbook.search(query, ctx.deps.setup.hits))
    except StoreDown as error:
        raise ToolFailed(str(error)) from None


def calculator(expression: Annotated[str, Field(max_length=LONGEST_EXPRESSION)]) -> str:
    """Calculate an arithmetic expression.

    Args:
        expression: Numbers, + - * / ** and brackets.
    """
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
        raise ModelRetry(f"That is not arithmetic. {_ALLOWED}") from None
    except ZeroDivisionError:
        raise ModelRetry("The expression divides by zero.") from None
    except OverflowError:
        raise ModelRetry(_TOO_LARGE) from None
    return str(value) if isinstance(value, int) else f"{value + 0:.12g}"


def _power(base: float, exponent: float) -> float:
    # Checked first, because working out a huge power is itself what takes the time.
    if base and exponent * math.log10(abs(base)) > math.log10(LARGEST):
        raise OverflowError
    if base < 0 and exponent % 1:
        raise ModelRetry("The result is not a real number.")
    return base**exponent


def when_worth_searching(ctx: RunContext[Deps], tool: ToolDefinition) -> ToolDefinition | None:
    """Offer the search unless every prompt has its results already, or this message cannot need it."""
    return None if ctx.deps.switches.always_search or not ctx.deps.may_need_a_search else tool


def tools() -> list[Tool[Deps]]:
    return [Tool(search_docs, prepare=when_worth_searching), Tool(calculator)]
