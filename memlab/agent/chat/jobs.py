"""A chat's work in the background, in the order that it was asked for. Every tab on the chat sees the same."""

from collections.abc import Callable
from concurrent import futures
from dataclasses import dataclass, field, replace
from functools import partial

from memlab.agent.chat import answering, chats, edits, forgetting
from memlab.agent.chat.chats import Chat
from memlab.agent.chat.learner import ChatLearner
from memlab.agent.loop import DENIED
from memlab.agent.reply import Reply
from memlab.base import ordered_jobs
from memlab.builtin.routing import kind_of
from memlab.conversation.context import Exchange
from memlab.engine.engine import Engine

_work: dict["Work", str] = {}
"""The work that has not ended, oldest first, each with its chat's id."""
_learners: dict[str, ChatLearner] = {}


@dataclass(eq=False)
class Work:
    label: str
    engine: Engine
    about: str = ""
    """The id of the message that it answers, or of the column whose call it decides."""
    growing: dict[str, Reply] = field(default_factory=dict)
    """By column, the reply so far."""
    future: futures.Future[object] = field(init=False)

    def watch(self, column_id: str, reply: Reply) -> None:
        self.growing[column_id] = reply


def start(chat_id: str, label: str, engine: Engine, do: Callable[[Work], object], about: str = "") -> Work:
    work = Work(label, engine, about)
    work.future = ordered_jobs.submit(("chat", chat_id), partial(do, work))
    _work[work] = chat_id
    work.future.add_done_callback(lambda _: _work.pop(work))
    return work


def unfinished(chat_id: str) -> list[Work]:
    return [work for work, owner in list(_work.items()) if owner == chat_id and not work.future.done()]


def answer(chat: Chat, unsent_id: str, engine: Engine) -> Work:
    return _answering(chat.id, engine, unsent_id, partial(answering.answer, chat.id, unsent_id, engine))


def decide(chat: Chat, column_id: str, approved: bool, engine: Engine) -> Work:
    return _answering(chat.id, engine, column_id, partial(answering.decide, chat.id, column_id, approved, engine))


def _answering(chat_id: str, engine: Engine, about: str, reply: Callable[[answering.Watch], Exchange | None]) -> Work:
    return start(chat_id, "Answering", engine, lambda work: _teach(chat_id, engine, reply(work.watch)), about)


def new_session(chat: Chat, engine: Engine) -> Work:
    def do(_: Work) -> None:
        edits.new_session(chat.id, engine)
        if found := _learner_for(chat.id, engine):
            found.end_session()

    return start(chat.id, "Ending the session", engine, do)


def undo_forgetting(chat: Chat, column_id: str, position: int, engine: Engine) -> Work:
    return start(chat.id, "Remembering again", engine, lambda _: forgetting.undo(chat.id, column_id, position, engine))


def delete(chat_id: str) -> None:
    """Delete a chat with its transcript, from which a fork or an Undo would otherwise build a memory again.

    Its replies and its learner are stopped first, so that neither writes anything afterwards.
    """
    running = [work for work in unfinished(chat_id) if not work.future.cancel()]
    for work in running:
        work.engine.cancel()
    futures.wait(work.future for work in running)
    if found := _learners.pop(chat_id, None):
        found.stop()
    edits.delete(chat_id)


def learner(chat_id: str) -> ChatLearner | None:
    return _learners.get(chat_id)


def _teach(chat_id: str, engine: Engine, exchange: Exchange | None) -> None:
    if not (exchange and (found := _learner_for(chat_id, engine))):
        return
    tools = tuple(call for call in exchange.tools if call.result != DENIED)  # a denial is no lesson about a tool
    found.observe(replace(exchange, tools=tools))
    if engine.builtin or kind_of(exchange.user) == "forget":  # what it learned or forgot is shown with the reply
        found.wait()


def _learner_for(chat_id: str, replying: Engine) -> ChatLearner | None:
    """The learner has an engine of its own, so that stopping a reply does not stop the learning."""
    name, found = chats.load(chat_id).mental_model, _learners.get(chat_id)
    if not name:
        return None
    if found and found.model.name != name:
        found.end_session()
        found = None
    if not found or found.engine.connection != replying.connection or found.engine.account.stopped:
        found = _learners[chat_id] = ChatLearner(name, Engine(replying.connection), chat_id=chat_id)
    found.engine.account.purse, found.engine.account.price = replying.account.purse, replying.account.price
    return found
