"""Choosing the next move, calls or a reply, from the prompt and the tools on offer. No tool is known by name.

The rules are written as if a call returned at once. One whose result is not yet in the prompt ends them with
`ResultsNeeded`. The loop then makes the call, and the rules begin again on the longer prompt.
"""

import re

from pydantic_ai.messages import TextPart, ToolCallPart

from memlab.base.formatting import listed
from memlab.builtin.english import messages
from memlab.builtin.routing import tools
from memlab.builtin.routing.prompt import ASSISTANT, RESULT, USER, ResultsNeeded, SeenPrompt, report
from memlab.builtin.routing.quoting import AskedQuestion, Fit, quoted, statements
from memlab.models.embeddings import Embedder

MOST_QUOTED, MOST_LISTED = 3, 20
NOTED = "Noted."
NONE_FITS = "I don't know: none of the lines that I was sent fits that."
_SET_REPLIES = {
    "forget": "“Forget” is a request to the memory, so I have passed it on.",
    "doubtful": "I cannot tell whether that is meant for the memory, so nothing has been forgotten.",
    "unnamed": "I cannot tell what to forget, so nothing has been forgotten. Name it, as in “forget my address”.",
}


def next_parts(prompt: SeenPrompt, embedder: Embedder) -> list[TextPart] | list[ToolCallPart]:
    try:
        return [TextPart(_set_reply(prompt) or _reply(prompt, embedder))]
    except ResultsNeeded as needed:
        return [ToolCallPart(name, arguments) for name, arguments in needed.calls]


def _set_reply(prompt: SeenPrompt) -> str:
    kind = messages.kind_of(prompt.message)
    if kind == "greeting":
        return "You're welcome." if messages.is_thanks(prompt.message) else "Hello. Tell me something, or ask me."
    if messages.asks_about_the_agent(prompt.message):
        can = f"call {listed(tool.name for tool in prompt.tools)}" if prompt.tools else "call no tools here"
        return f"I am memlab's built-in engine, a set of rules. I quote from my context, and can {can}."
    if (which := messages.earlier_message_asked_for(prompt.message)) is not None:
        said = prompt.lines_of(USER)
        return quoted(said[which], said[which].text) if said else NONE_FITS
    return _SET_REPLIES.get(kind, "")


def _reply(prompt: SeenPrompt, embedder: Embedder) -> str:
    requests = messages.requests_in(prompt.message, fragments=len(prompt.tools) > len(tools.searching(prompt)))
    last_reply = "".join(line.text for line in prompt.lines_of(ASSISTANT)[-1:])
    if expression := messages.arithmetic_in(prompt.message, not requests, last_reply):
        return _calculated(prompt, expression) or "I cannot do arithmetic without a calculator."
    if not requests:
        return NOTED
    question = AskedQuestion(" ".join(requests), prompt, embedder)
    if messages.asks_for_everything(question.request):
        return _everything(prompt, question)
    said: list[str] = []
    for number, request in enumerate(requests):
        earlier = [*reversed(requests[:number]), *question.thread] if messages.is_follow_up(request) else []
        said += tools.use_best(prompt, request, earlier, question)
    return "\n".join(dict.fromkeys(said)) or _answer(prompt, question)


def _everything(prompt: SeenPrompt, question: AskedQuestion) -> str:
    for search in tools.searches_for(prompt, question, about_the_user=True):
        prompt.results([search])
    found = list(
        dict.fromkeys(quoted(line, said) for line in prompt.lines if line.is_told for said in statements(line))
    )
    if len(found) > MOST_LISTED:
        found[MOST_LISTED:] = [f"And {len(found) - MOST_LISTED} more, which the trace shows."]
    return "\n".join(found) or "I don't know anything about you: I was sent no line of yours."


def _answer(prompt: SeenPrompt, question: AskedQuestion) -> str:
    """Quote the lines that fit. If none covers the question, each search tool is tried first."""
    if not prompt.lines_of(USER, ASSISTANT) and (pointer := messages.dangling(question.request)):
        return f"I don't know what “{pointer}” refers to: no earlier message is in my context."
    tried = {name for name, *_ in prompt.made}
    searches = [
        call for call in tools.searches_for(prompt, question, question.is_about_a_detail) if call[0] not in tried
    ]
    # While it can still search, old search results serve only a follow-up: a new question gets a new search.
    fresh = [line for line in prompt.lines if line.source != RESULT or line.fetched]
    found = question.fitting(fresh if searches and not question.thread else prompt.lines)
    if searches and not (found and found[0].covers):
        raise ResultsNeeded(searches[:1])
    failures = [report(result) for *_, result in prompt.made if result.outcome != "success"]
    return _quotation(prompt, question, found) if found else " ".join([NONE_FITS, *failures])


def _quotation(prompt: SeenPrompt, question: AskedQuestion, found: list[Fit]) -> str:
    """Quote the best sentence, or the few of the user's that all answer. A rate in it is multiplied out."""
    best = found[0]
    told = [fit for fit in found if fit.covers and fit.line.is_told]
    quotes = dict.fromkeys(quoted(fit.line, fit.sentence) for fit in (told[:MOST_QUOTED] if best in told else [best]))
    expression, sign = question.product(best.sentence, prompt.message)
    total = _calculated(prompt, expression, sign) if expression else ""
    return f"{total} ".lstrip() + "\n".join(quotes)


def _calculated(prompt: SeenPrompt, expression: str, sign: str = "") -> str:
    text = "".join(prompt.results(tools.calculations(prompt, expression)))
    return f"That comes to {sign}{text} ({expression})." if re.match(r"-?\d", text) else text
