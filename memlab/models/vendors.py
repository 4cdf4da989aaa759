"""What vendors say of their models and genai-prices does not list. The first pattern that matches a name holds."""

import re
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module

CHECKED = "December 2026"


@dataclass(frozen=True)
class CacheRule:
    minimum: int = 1024
    """The shortest prefix that is cached, in tokens."""
    minutes: int = 5
    """How long it is kept after its last use."""
    guessed: tuple[str, ...] = ("minimum", "lifetime")
    longer_minutes: int | None = None
    """A longer lifetime that a request can ask for."""


# platform.claude.com/docs/en/build-with-claude/prompt-caching
_CLAUDE = (
    (r"(fable|mythos)-5(-1)?$|opus-5(-5)?$|(sonnet|haiku)-5-5$", CacheRule(512, 5, ())),
    (r"opus-4-[56]|haiku-4-5", CacheRule(4096, 5, ())),
    (r"opus-4-7|mythos-preview|3-5-haiku|3-haiku", CacheRule(2048, 5, ())),
    (r"opus-4(-[018])?$|sonnet-(4|5$)|(3|4|3-[57])-(sonnet|opus)", CacheRule(1024, 5, ())),
    (r"", CacheRule(512, 5, ("minimum",))),
)
# ai.google.dev/gemini-api/docs/caching, which gives no lifetime
_GEMINI = (
    (r"2-5-(flash|pro)$", CacheRule(2048, 5, ("lifetime",))),
    (r"3-[5-8]-flash$|3(-1)?-pro|4-argon", CacheRule(4096, 5, ("lifetime",))),
    (r"gemini-2", CacheRule(2048)),
    (r"", CacheRule(4096)),
)
# developers.openai.com/api/docs/guides/prompt-caching. Before GPT-5.6 it gives only typical lifetimes, which also
# depend on the account's data retention.
_OPENAI = (
    (r"gpt-(5-[6-9]|6)", CacheRule(1024, 30, ())),
    (r"gpt-(5|4-1)(?!.*(mini|nano))", CacheRule(1024, 30, ("lifetime",), longer_minutes=24 * 60)),
    (r"", CacheRule(1024, 5, ("lifetime",))),
)
_FAMILIES = (
    (r"claude", "anthropic", _CLAUDE),
    (r"gemini", "google", _GEMINI),
    (r"^(chat)?gpt-\d|^o\d", "openai", _OPENAI),
)

# OpenAI's listed windows include this much that only the reply may use.
_KEPT_FOR_OUTPUT = {400_000: 128_000, 1_050_000: 128_000}
_OTHER_THINKERS = re.compile(r"think|reason|deepseek-(r1|v4)|qwq|qwen3|gpt-oss|magistral|grok-4")
_WITHOUT_THINKING = re.compile(r"non-reasoning|instruct|coder")


def cache_rule(model_id: str, vendor_id: str) -> CacheRule:
    """Give a model's rule. Another host than its maker may cache by other rules, so there all of it is a guess."""
    name = model_id.lower().rpartition("/")[2].replace(".", "-")
    for family, maker, rules in _FAMILIES:
        if re.search(family, name):
            rule = next(rule for pattern, rule in rules if re.search(pattern, name))
            return rule if vendor_id == maker else replace(rule, guessed=CacheRule().guessed)
    return CacheRule()


def input_limit(model_id: str, window: int | None) -> int | None:
    return window and window - (_KEPT_FOR_OUTPUT.get(window, 0) if "gpt-" in model_id else 0)


@cache
def thinks(model: str) -> bool:
    """Say whether a model of this name is known to reason before it replies, unasked."""
    name = model.lower()
    if found := re.search(r"claude.*|gemini.*|\b(gpt-\d|o\d\b).*", name):
        maker = next(maker for family, maker, _ in _FAMILIES if re.search(family, found[0]))
        profile = getattr(import_module(f"pydantic_ai.profiles.{maker}"), f"{maker}_model_profile")(found[0]) or {}
        return bool(profile.get("thinking_enabled_by_default") or profile.get("thinking_always_enabled"))
    return bool(_OTHER_THINKERS.search(name)) and not _WITHOUT_THINKING.search(name)
