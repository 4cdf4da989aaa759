"""Saying who spoke, in a text that a model reads."""

import re
from collections.abc import Collection
from functools import lru_cache

_LABELS = ("User", "Assistant", "System", "Tool call", "Tool result", "Tool error")


def labelled(label: str, text: str, names: Collection[str] = ()) -> str:
    """Put a label before a text. A line in it that would pass for somebody else's is marked as a quotation."""
    anywhere, at_the_start = _patterns(*names)
    if not anywhere.search(text):  # nearly always, and far quicker than going through a long result line by line
        return f"{label}: {text}"
    first, *rest = text.splitlines(keepends=True)
    return f"{label}: {first}" + "".join(f"> {row}" if at_the_start.match(row) else row for row in rest)


@lru_cache
def _patterns(*names: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    labels = "|".join(re.escape(form) for name in (*_LABELS, *names) for form in (name, name.upper()))
    return re.compile(rf"(?:{labels})\s*:"), re.compile(rf"\s*(?:\[[^]]{{0,30}}\]\s*)?(?:{labels})\s*:")
