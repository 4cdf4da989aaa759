"""Probes without a model, and the rules of fairness that a model's probes must pass too.

The rules ask what was said about a topic, what was replied to a question, and what fills a gap in a statement.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import islice

from memlab.base.language import ENGLISH, language_of, stop_words
from memlab.base.text import canonical, mentions, sentences
from memlab.builtin import asking
from memlab.builtin.marking import content_words
from memlab.conversation.scenario import PARTS, Part, Probe, Scenario, Speakers, evidence_texts, split_evidence

THIRDS = ("early", "middle", "late")
LONGEST_ANSWER_CHARACTERS, LONGEST_ANSWER_WORDS = 48, 6
TOPIC_SHARE, PEOPLES_REPLY_SHARE, ASSISTANTS_REPLY_SHARE = 1 / 3, 1 / 2, 1 / 6
"""At most. A gap quotes its own sentence, so gaps alone would flatter retrieval that matches words."""
_TURNS_ON_A_TOPIC = range(2, 7)
_FILLED_SHARE = 2 / 3  # where telling details run out, other words fill up to this share of the count
# A model knows much of what an assistant says without any memory; what a person said, it cannot know.
_BY_A_MACHINE = -1.5
_LUCK = 1.5  # enough for another seed to ask other questions
_COST_OF_A_WORD = 0.2  # a long quotation finds its own turn, however poor the retrieval
_CHARACTERS_READ, _LONGEST_SENTENCE, _SENTENCES_OF_A_MACHINE = 3000, 500, 12
_TURNS_READ, _RIVALS_READ, _CHANGES_READ = 240, 60, 600

Candidate = tuple[float, Callable[[], Probe | None]]
"""How much something is worth asking about, and how to get its probe if it proves fair, which takes longer to tell."""


class Concordance:
    """An index of which turns say which words, so that a look-up does not read the whole conversation."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.turns = scenario, scenario.turns
        self.language = language_of(scenario.messages)
        self.stop_words = stop_words(self.language)
        # One repeat is normal, since a reply echoes its question; in a long conversation, chance adds a few.
        self.most_turns = min(max(2, len(self.turns) // 40), 10)
        self._always_sent = f"{scenario.instructions}\n{scenario.speakers.user}\n{scenario.speakers.assistant}"
        self._texts: list[str] = []
        self._turns_of: defaultdict[str, list[int]] = defaultdict(list)
        for position, turn in enumerate(self.turns):
            arguments = [str(value) for call in turn.tools for value in call.args.values()]
            said = " | ".join(map(canonical, [*evidence_texts(turn, PARTS), *arguments]))
            self._texts.append(f" {said} ")
            for word in set(said.split()):
                self._turns_of[word].append(position)

    def third(self, position: int) -> str:
        return THIRDS[3 * position // len(self.turns)]

    def saying(self, phrase: str, at_most: int | None = None) -> list[int]:
        """Give the turns that mention `phrase`, in order."""
        wanted = canonical(phrase)
        rarest = min((self._turns_of.get(word, []) for word in wanted.split()), key=len, default=[])
        return list(islice((position for position in rarest if f" {wanted} " in self._texts[position]), at_most))

    def with_stems(self, wanted: Iterable[str]) -> list[int]:
        """Give the turns that hold some form of each of these words."""
        found = [self._turns_by_stem.get(stem, set()) for stem in wanted]
        return sorted(set.intersection(*found)) if found else []

    @cached_property
    def _turns_by_stem(self) -> dict[str, set[int]]:
        found = defaultdict(set)
        for word, positions in self._turns_of.items():
            for stem in content_words(word):
                found[stem].update(positions)
        return found

    def probe(self, question: str, answers: Sequence[str], positions: Sequence[int], part: Part) -> Probe:
        evidence = tuple(f"{self.turns[position].id}.{part}" for position in positions)
        kind = self.third(positions[0])
        return Probe(question=question, answers=tuple(answers), evidence=evidence, kind=kind, generated=True)

    def part_with(self, position: int, answer: str) -> Part | None:
        turn = self.turns[position]
        return next((p for p in PARTS if any(mentions(text, answer) for text in evidence_texts(turn, (p,)))), None)

    def is_fair(self, answer: str, question: str = "") -> bool:
        """Tell whether it is short, is said in a few turns, and is in neither the question nor the instructions."""
        said = canonical(answer).split()
        return (
            len(answer) <= LONGEST_ANSWER_CHARACTERS
            and len(answer.split()) <= LONGEST_ANSWER_WORDS
            and not set(said) <= self.stop_words
            and 0 < len(self.saying(answer, self.most_turns + 1)) <= self.most_turns
            and not asking.gives_away(question, answer)
            and not mentions(self._always_sent, answer)
        )


def by_rules(said: Concordance, count: int, seed: int, beside: Sequence[Probe] = ()) -> list[Probe]:
    """Give up to `count` probes in the conversation's order, on turns that `beside` does not ask about."""
    writer = _Writer(said, random.Random(seed), beside)
    made = writer.spread(writer.topics, int(count * TOPIC_SHARE))
    made += writer.spread(partial(writer.replies, by_a_person=True), int(count * PEOPLES_REPLY_SHARE))
    assistants_replies = partial(writer.replies, by_a_person=False)
    made += writer.spread(assistants_replies, int(count * ASSISTANTS_REPLY_SHARE))
    made += writer.spread(partial(writer.gaps, telling_only=True), count - len(made))
    made += writer.spread(assistants_replies, count - len(made))
    made += writer.spread(partial(writer.gaps, telling_only=False), round(count * _FILLED_SHARE) - len(made))
    positions = {turn.id: position for position, turn in enumerate(said.turns)}
    return sorted(made, key=lambda probe: positions[split_evidence(probe.evidence[0])[0]])


class _Writer:
    def __init__(self, said: Concordance, chance: random.Random, beside: Sequence[Probe]) -> None:
        self._said, self._chance = said, chance
        speakers, usual = said.scenario.speakers, Speakers()
        self._peers = speakers.user != usual.user and speakers.assistant != usual.assistant
        self._who: dict[str, str] = dict(speakers) if self._peers else {"user": "I", "assistant": "you"}
        self._people: tuple[Part, ...] = ("user", "assistant") if self._peers else ("user",)
        self._sessions = [number for number, session in enumerate(said.scenario.sessions) for _ in session.turns]
        self._asked = {split_evidence(reference)[0] for probe in beside for reference in probe.evidence}
        self._taken = {canonical(text) for probe in beside for text in (probe.question, *probe.answers, *probe.stale)}
        self._sentences, self._changes = cache(self._read), cache(self._turns_with_changes)

    def spread(self, candidates: Callable[[int], Iterator[Candidate]], count: int) -> list[Probe]:
        """Take the best probe of each equal stretch. Later rounds make up for stretches of small talk."""
        total = len(self._said.turns)
        parts = min(count, total)
        ranges = [range(total * n // parts, total * (n + 1) // parts) for n in range(parts)]
        stretches = [self._best_first(candidates, turns, _TURNS_READ // count + 1) for turns in ranges]
        found: list[Probe] = []
        while stretches and len(found) < count:
            for stretch in self._chance.sample(stretches, len(stretches))[: count - len(found)]:
                if probe := next(stretch, None):
                    found.append(probe)
                else:
                    stretches.remove(stretch)
        return found

    def gaps(self, position: int, telling_only: bool) -> Iterator[Candidate]:
        """Offer the turn's gaps. A telling one is a name, a figure, or a thing in what a person says of themselves."""
        for part in PARTS:
            by_a_person = part in self._people
            for sentence in self._sentences(position, part)[: None if by_a_person else _SENTENCES_OF_A_MACHINE]:
                for gap in asking.gaps_in(sentence, by_assistant=part == "assistant" and not by_a_person):
                    is_telling = gap.is_specific or (gap.is_personal and by_a_person)
                    if is_telling or (not telling_only and (gap.is_a_thing or self._said.language != ENGLISH)):
                        worth = gap.worth + (0 if by_a_person else _BY_A_MACHINE) - _COST_OF_A_WORD * len(gap.cue)
                        yield worth, partial(self._gap_probe, gap, sentence, position, part)

    def replies(self, position: int, by_a_person: bool) -> Iterator[Candidate]:
        """Ask what was replied in this turn to a question. Someone thought that worth knowing."""
        replies: list[tuple[int, Part, Part]] = [(position, "user", "assistant")]
        if position and self._sessions[position - 1] == self._sessions[position]:
            replies.append((position - 1, "assistant", "user"))
        for earlier, asker, part in (reply for reply in replies if (reply[2] in self._people) == by_a_person):
            question = asking.closing_question(self._sentences(earlier, asker))
            reply = question and asking.gist_of_reply(self._sentences(position, part), self._text(earlier, asker))
            if reply and (by_a_person or not asking.only_reacts(reply)):
                yield 0, partial(self._reply_probe, question, asker, reply, position, part)

    def topics(self, position: int) -> Iterator[Candidate]:
        """Ask about something that a person came back to. It takes several turns to answer, as many questions do."""
        for part in self._people:
            for sentence in self._sentences(position, part):
                for topic in asking.topics_in(sentence):
                    yield topic != topic.lower(), partial(self._topic_probe, topic, part)

    def _best_first(self, candidates: Callable[[int], Iterator[Candidate]], turns: range, most: int) -> Iterator[Probe]:
        positions = [position for position in turns if self._said.turns[position].id not in self._asked]
        sample = self._chance.sample(positions, min(len(positions), most))
        ranked = [(worth + _LUCK * self._chance.random(), make) for n in sample for worth, make in candidates(n)]
        for _, make in sorted(ranked, key=lambda candidate: -candidate[0]):
            if probe := make():
                yield probe

    def _gap_probe(self, gap: asking.Gap, sentence: str, position: int, part: Part) -> Probe | None:
        question = asking.gap_question(gap, by_assistant=part == "assistant" and not self._peers)
        if not (self._said.is_fair(gap.answer, question) and mentions(sentence, gap.answer)):
            return None
        if self._has_rival(gap.cue, sentence, part) or self._was_changed(gap.quotation, gap.answer, position, part):
            return None
        return self._said.probe(question, [gap.answer], [position], part) if self._take(sentence, gap.answer) else None

    def _reply_probe(self, asked: str, asker: Part, reply: str, position: int, part: Part) -> Probe | None:
        """Ask for a reply. Any name or figure in it counts as the answer, and one that has none is a rubric."""
        question = asking.reply_question(asked, by_assistant=part not in self._people)
        details = [text for text in asking.details_in(reply, specific=True) if self._said.is_fair(text, question)]
        if self._has_rival(asking.subject_of(asked), asked, asker) or self._was_changed(asked, reply, position, part):
            return None
        if len(self._said.saying(reply, 2)) > 1 or not self._take(asked, reply, *details):
            return None
        probe = self._said.probe(question, [reply, *details], [position], part)
        return probe if details else probe.model_copy(update={"match": "rubric"})

    def _topic_probe(self, topic: str, part: Part) -> Probe | None:
        """Ask about a topic, with all that the speaker said of it as the rubric. A speaker's name is no topic."""
        turns = self._said.saying(topic, _RIVALS_READ)
        said = {n: text for n in turns if (text := " ".join(s for s in self._sentences(n, part) if mentions(s, topic)))}
        is_a_speaker = any(name.startswith(topic) for name in self._who.values())
        if len(said) not in _TURNS_ON_A_TOPIC or len(turns) == _RIVALS_READ or is_a_speaker:
            return None
        if any(topic not in text or asking.asks(text) or asking.announces_change(text) for text in said.values()):
            return None
        says_more = all(asking.subject_of(text) - content_words(topic) for text in said.values())
        if not says_more or not self._take(topic, *said.values()):
            return None
        question = asking.topic_question(self._who[part], topic)
        probe = self._said.probe(question, ["\n".join(said.values())], list(said), part)
        return probe.model_copy(update={"match": "rubric"})

    def _take(self, *texts: str) -> bool:
        """Claim these sentences and answers, unless another probe has one of them."""
        claimed = set(map(canonical, texts))
        is_free = self._taken.isdisjoint(claimed)
        if is_free:
            self._taken |= claimed
        return is_free

    def _has_rival(self, cue: frozenset[str], own: str, part: Part) -> bool:
        """Tell whether the same speaker says another sentence with all of these words."""
        others = self._said.with_stems(cue)
        return len(others) > _RIVALS_READ or any(
            sentence != own and cue <= content_words(sentence) and asking.asks(sentence) == asking.asks(own)
            for position in others
            for sentence in self._sentences(position, part)
        )

    def _was_changed(self, about: str, answer: str, position: int, part: Part) -> bool:
        """Tell whether a person may have replaced the value since. A memory that then drops the old one is right."""
        part = part if part in self._people else "user"
        later = islice((n for n in self._changes(part) if n > position), _CHANGES_READ)
        return any(asking.may_replace(text, about, answer) for n in later for text in self._sentences(n, part))

    def _turns_with_changes(self, part: Part) -> list[int]:
        turns = range(len(self._said.turns))
        return [position for position in turns if asking.announces_change(self._text(position, part))]

    def _read(self, position: int, part: Part) -> list[str]:
        prose = self._text(position, part).split("```")[::2]
        return [sentence for text in prose for sentence in sentences(text) if len(sentence) <= _LONGEST_SENTENCE]

    def _text(self, position: int, part: Part) -> str:
        turn = self._said.turns[position]
        results = (call.result[:_LONGEST_SENTENCE] for call in turn.tools if not call.failed)
        whole: str = "\n".join(results) if part == "tools" else getattr(turn, part)
        return whole[:_CHARACTERS_READ]
