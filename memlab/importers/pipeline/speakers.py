"""Who speaks: which side a role or a name is on."""

import re
from typing import Any

from memlab.importers.pipeline.imported import Layout
from memlab.importers.pipeline.values import keyword, squeezed

_ROLES = {
    "user": "user human customer prompter",
    "assistant": "assistant ai model gpt chatgpt bot chatbot agent bard bing claude",
    "system": "system developer",
    "tool": "tool function ipython observation functionresponse toolresponse toolresult",
}
_HOME_MADE = {
    "user": "you me u client student visitor q question prompt query input request instruction ask inbound incoming",
    "assistant": "support tutor llm a answer response reply output generated completion outbound outgoing gemini "
    "copilot",
}
_IN_OTHER_LANGUAGES = {
    "user": "nutzer benutzer kunde ich du frage utilisateur vous moi usuario usuário tú yo pregunta pergunta utente "
    "domanda gebruiker vraag пользователь вы я вопрос 用户 用戶 我 你 问 问题 ユーザー あなた 質問 사용자 질문",
    "assistant": "assistent ki antwort ia réponse asistente assistente respuesta resposta risposta antwoord ассистент "
    "помощник бот ии ответ 助手 助理 机器人 客服 答 回答 回复 アシスタント ボット 어시스턴트 챗봇 답변",
}
_SIDE_OF_ROLE = {role: side for side, roles in _ROLES.items() for role in roles.split()}
SIDE_OF_WORD = {
    word: side for known in (_HOME_MADE, _IN_OTHER_LANGUAGES) for side, words in known.items() for word in words.split()
} | _SIDE_OF_ROLE
_MACHINE = re.compile(
    r"(?i:(?:\b|_)(?:assistant|bot|gpt|claude-|llama|gemini|mistral|qwen)(?:\b|\d|_)|\bai_)|Bot\b|\bAI\b"
)


def side_of(role: Any) -> str:
    """Give `user`, `assistant`, `system` or `tool`, or nothing for a role that is not known."""
    return _SIDE_OF_ROLE.get(squeezed(role), "")


def likely_side(name: str, field: str = "") -> str:
    """Give the side of a word that people use for one, or of a yes or no in a field such as `is_bot`."""
    flagged = SIDE_OF_WORD.get(re.sub(r"^(?:is)?(?:from)?", "", squeezed(field)))
    if flagged in ("user", "assistant") and keyword(name) in ("true", "false", "1", "0", "yes", "no"):
        return "user" if (keyword(name) in ("true", "1", "yes")) == (flagged == "user") else "assistant"
    word = squeezed(name).removesuffix("message")
    return SIDE_OF_WORD.get(word) or ("assistant" if _MACHINE.search(name[:80]) else "")


def quoted(name: str, text: str) -> str:
    """Put another person's message in a form that no memory should take for the user's own words."""
    return f"{name} said: “{text}”"


def sides_of(names: list[str], layout: Layout) -> tuple[dict[str, str], str]:
    """Give each speaker's side, and the user's name if that is only a guess."""
    sides = _sides_by_word(names, layout.speaker)
    user = next((name for name in names if name.casefold() == layout.user.strip().casefold()), "")
    if sides.get(user) == "assistant":
        sides = {name: "" if side in ("user", "assistant") else side for name, side in sides.items()}
    if "assistant" in sides.values():
        return _beside_an_assistant(sides, bool(user)), ""
    guessed = "" if user or "user" in sides.values() else next((name for name in names if not sides[name]), "")
    return {name: "user" if name == (user or guessed) else side or "assistant" for name, side in sides.items()}, guessed


def _sides_by_word(names: list[str], field: str) -> dict[str, str]:
    sides = {name: likely_side(name, field) for name in names}
    if {name.casefold() for name in names} >= {"a", "b"}:  # these are letters, and A is not "answer"
        return dict.fromkeys(names, "")
    if list(sides.values()) == ["user", "system"]:  # as dialogue corpora call the assistant
        return dict(zip(names, ("user", "assistant"), strict=True))
    return sides


def _beside_an_assistant(sides: dict[str, str], is_user_chosen: bool) -> dict[str, str]:
    """All others are on the user's side. But where the user has a role, `debug` or `ERROR` is a role too."""
    has_roles = not is_user_chosen and "user" in map(side_of, sides)
    unknown_roles = {name for name in sides if has_roles and (name.islower() or name.isupper())}
    return {name: side or "user" for name, side in sides.items() if side or name not in unknown_roles}
