"""aider's chat history: the user's lines start with `####`, aider's own with `>`, and the rest is the reply."""

import re
from itertools import groupby

from memlab.importers.pipeline import left_out
from memlab.importers.pipeline.draft import Draft

_START = re.compile(r"^# aider chat started at ", re.MULTILINE)
_MODEL = re.compile(r"^> (?:Main m|M)odel: (\S+)", re.MULTILINE)
_TOKENS = re.compile(r"(\d+(?:\.\d)?)(k?) (sent|cache write|cache hit|received)")
_KINDS = {"sent": "input", "cache write": "cache_write_tokens", "cache hit": "cached_tokens", "received": "output"}


def chats_in(text: str) -> list[str]:
    """Give the text of each run of aider, since each starts with an empty context. Other text has none."""
    return _START.split(text)[1:] if _START.match(text.lstrip()) else []


def read(chat: str) -> Draft:
    started, *lines = chat.split("\n")
    draft, model = Draft("aider history", date=started), ""
    ending = "  " if re.search(r"^#### .*  $", chat, re.MULTILINE) else ""  # an editor may have trimmed the lines
    blocks = [(mark, "\n".join(group).strip()) for mark, group in groupby(lines, lambda line: _mark(line, ending))]
    asked = ""  # a command such as /add is the user's message only if the model answers it
    for mark, text in blocks:
        if mark == "####":
            draft.left_out.put_aside(left_out.OWN_RECORDS, asked)
            asked = re.sub(r"^####[ \xa0]?| +$", "", text, flags=re.MULTILINE)
            if not asked.startswith(("/", "!", "<blank>")):
                draft.say("user", asked)
                asked = ""
        elif mark == ">":
            draft.left_out.put_aside(left_out.OWN_RECORDS, text)
            model = next(iter(_MODEL.findall(text)), model)
            for report in re.findall(r"^> Tokens: .*", text, re.MULTILINE):
                usage = {_KINDS[kind]: float(n) * (1000 if k else 1) for n, k, kind in _TOKENS.findall(report)}
                draft.bill({"usage": usage, "model": model})
        elif text:
            draft.say("user", asked)
            draft.say("assistant", text)
            asked = ""
    return draft


def _mark(line: str, ending: str) -> str:
    """aider ends the user's lines with two spaces, which tells them from a heading in a reply."""
    start = line[:5].replace("\xa0", " ").partition(" ")[0]
    return start if start == ">" or (start == "####" and line.endswith(ending)) else ""
