"""How to make a change: with a setting that the agent already has where there is one, or else with `AgentMemory`.

The names are those of Claude Code's environment variables, Codex's config.toml and Anthropic's Messages API.
"""

import json
from dataclasses import dataclass
from statistics import median

from memlab.lab.bills.log_bill import CHARACTERS_PER_TOKEN, Scale
from memlab.lab.recommend.setups import Requirements
from memlab.lab.recommend.traffic import Traffic
from memlab.lab.results.totals import Total
from memlab.memory.strategies.parts.catalogue import parse_spec, spec_text
from memlab.models.embeddings import ENGLISH
from memlab.models.prices import ONE_HOUR

CLAUDE_CODE, CODEX = "Claude Code", "Codex"
_COMPACT_WINDOWS = (200_000, 1_000_000)
_LEAST_API_COMPACTION = 50_000
_SUMMARY_DIFFERS = "memlab's own summaries stood in for {}'s, which may keep more or less."


@dataclass(frozen=True)
class Lever:
    """What to set to make a change, where to set it, and how to undo it."""

    what: str
    """The change as an order, without its full stop: `Compact at about 90,000 tokens`."""
    where: str
    code: str
    language: str
    undo: str
    caveat: str = ""


def change_for(total: Total, traffic: Traffic, required: Requirements) -> Lever:
    return real_setting(total, traffic) or _library(total, traffic, required)


def real_setting(total: Total, traffic: Traffic) -> Lever | None:
    """Give the setting that does what this setup does, if this agent has one."""
    product, is_claude = product_of(traffic), _logged_model(traffic).startswith("claude")
    if minutes := total.setup.cache_minutes:
        return _lifetime(minutes, product, is_claude)
    options = total.result.options
    if total.result.id == "clear" and is_claude and not (product or options["cap"]):
        return _context_editing(_threshold(total), options["keep"])
    if total.result.id != "compact" or not options["whole"]:
        return None
    tokens = _threshold(total)
    if product:
        return (_claude_code_compaction if product == CLAUDE_CODE else _codex_compaction)(tokens, options["cap"])
    if is_claude and tokens >= _LEAST_API_COMPACTION and not options["cap"]:
        edit = {"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": tokens}}
        return _anthropic_edit(_compact_at(tokens, 0), edit, "compact-2026-01-12", _SUMMARY_DIFFERS.format("the API"))
    return None


def product_of(traffic: Traffic) -> str:
    """Name the product that wrote the logs, if one did. Its users cannot put a library into its loop."""
    return next((name for name in (CLAUDE_CODE, CODEX) if traffic.format == f"{name} session"), "")


def _logged_model(traffic: Traffic) -> str:
    models = [bill.model for bill in traffic.bills if bill]
    return max(models, key=models.count, default="").rpartition("/")[2].rpartition(":")[2]


def _threshold(total: Total) -> int:
    """Turn the size at which the strategy acts into the provider's count of a whole request, to the nearest 1,000."""
    at = total.result.options["at"]
    if budget := total.setup.budget:
        at = min(at, budget) if "at" in parse_spec(total.name).chosen else budget
    sizes = [(play.record.scale or Scale()).of_input(at + play.result.turns[0].instructions) for play in total.plays]
    return max(round(median(sizes) / 1000) * 1000, 1000)


def _compact_at(tokens: int, cap: int) -> str:
    return f"Compact at about {tokens:,} tokens" + (f", and cap each tool's output at {cap:,}" if cap else "")


def _codex_compaction(tokens: int, cap: int) -> Lever:
    code = f"model_auto_compact_token_limit = {tokens}" + (f"\ntool_output_token_limit = {cap}" if cap else "")
    where, undo = "Add this to ~/.codex/config.toml", "Delete it from config.toml and start a new session."
    return Lever(_compact_at(tokens, cap), where, code, "toml", undo, _SUMMARY_DIFFERS.format(CODEX))


def _claude_code_compaction(tokens: int, cap: int) -> Lever:
    """Give a size as Claude Code takes it, a percentage of a window, and the shell's cap in characters."""
    window = next((size for size in _COMPACT_WINDOWS if tokens <= 0.8 * size), _COMPACT_WINDOWS[-1])
    env = {"CLAUDE_CODE_AUTO_COMPACT_WINDOW": window, "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE": round(100 * tokens / window)}
    if cap:
        env |= dict.fromkeys(("CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS", "MAX_MCP_OUTPUT_TOKENS"), cap)
        env["BASH_MAX_OUTPUT_LENGTH"] = CHARACTERS_PER_TOKEN * cap
    return _claude_code(_compact_at(tokens, cap), env, _SUMMARY_DIFFERS.format(CLAUDE_CODE))


def _claude_code(what: str, env: dict[str, int], caveat: str = "") -> Lever:
    code = json.dumps({"env": {name: str(value) for name, value in env.items()}})
    undo = "Delete it from settings.json and start a new session."
    return Lever(what, "Add this to ~/.claude/settings.json", code, "json", undo, caveat)


def _lifetime(minutes: int, product: str, is_claude: bool) -> Lever:
    what = f"Cache prompts for {'an hour' if minutes == ONE_HOUR else f'{minutes} minutes'}"
    if product == CLAUDE_CODE:
        return _claude_code(what, {"ENABLE_PROMPT_CACHING_1H" if minutes == ONE_HOUR else "FORCE_PROMPT_CACHING_5M": 1})
    if is_claude:
        mark = {"cache_control": {"type": "ephemeral", "ttl": "1h" if minutes == ONE_HOUR else "5m"}}
        return Lever(what, "Mark each request with this", json.dumps(mark), "json", "Put the old mark back.")
    code = json.dumps({"prompt_cache_retention": "24h" if minutes > ONE_HOUR else "in_memory"})
    return Lever(what, "Add this to each request", code, "json", "Take that field out again.")


def _context_editing(tokens: int, keep: int) -> Lever:
    edit = {
        "type": "clear_tool_uses_20250919",
        "trigger": {"type": "input_tokens", "value": tokens},
        "keep": {"type": "tool_uses", "value": keep},
    }
    caveat = (
        "Where clearing frees too little, memlab also drops the oldest steps. The API does not, so it may save less."
    )
    return _anthropic_edit(
        f"Clear old tool results at about {tokens:,} tokens", edit, "context-management-2025-06-27", caveat
    )


def _anthropic_edit(what: str, edit: object, beta: str, caveat: str) -> Lever:
    code = json.dumps({"betas": [beta], "context_management": {"edits": [edit]}})
    undo = "Take context_management out of the request. Your own copy of the history was never changed."
    return Lever(what, "Pass this to client.beta.messages.create", code, "json", undo, caveat)


def _library(total: Total, traffic: Traffic, required: Requirements) -> Lever:
    """Write the lines that give one's own agent this setup. A folder takes the place of `persist`."""
    spec = parse_spec(total.name)
    name = spec_text(spec.strategy.id, {key: value for key, value in spec.chosen.items() if key != "persist"})
    arguments = [json.dumps(name)]
    if required.survives_restart:
        arguments.append('folder="memory"')
    if total.setup.budget:
        arguments.append(f"budget={total.setup.budget}")
    if (embedder := total.plays[0].record.settings.embedder) != ENGLISH:
        arguments.append(f"embedder={json.dumps(embedder)}")
    code = (
        f"import memlab\n\nmemory = memlab.AgentMemory({', '.join(arguments)})\n"
        "# With pydantic-ai: Agent(your_model, capabilities=[memory]). In any other loop, before each request:\n"
        "to_send = memory.messages(messages, user_id=user_id, conversation_id=conversation_id)"
    )
    product = product_of(traffic)
    caveat = f"{product} has no setting for this: it needs an agent loop of your own." if product else ""
    undo = "Take the memory out and send your own history again, which it never changes."
    return Lever(f"Use {total.setup}", "Add this to your agent", code, "python", undo, caveat)
