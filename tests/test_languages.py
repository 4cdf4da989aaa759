"""Conversations that are not in English: telling, warning, searching, matching and asking."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from memlab.base.language import keywords_in, language_of
from memlab.base.text import sentences
from memlab.builtin.marking import gives
from memlab.builtin.topics import Topic
from memlab.cli import main
from memlab.conversation.context import exchanges_of
from memlab.importers import read_file
from memlab.lab import library
from memlab.lab.play.bench import Bench
from memlab.lab.play.record import Settings
from memlab.lab.probes.generated import questions
from memlab.lab.recommend import summary
from memlab.lab.recommend.advice import Advice
from memlab.lab.recommend.setups import Requirements, plan
from memlab.lab.recommend.sweep import Goal, Sweep
from memlab.lab.recommend.traffic import Traffic
from memlab.lab.results.problems import warnings
from memlab.lab.results.totals import totals
from memlab.lab.results.verdict import bench_verdict, verdict
from memlab.memory.store.messages import Messages
from memlab.memory.store.store import Store
from memlab.models.embeddings import Embedder
from memlab.models.tokens import TokenCounter
from tests.helpers import played, priced, scripted

FOLDER = Path(__file__).parents[1] / "benchmarks" / "language_scenarios"
LANGUAGES = ["de", "ru", "zh"]


def conversation(name, language):
    return read_file(FOLDER / f"{name}.{language}.yaml").pick()


@pytest.mark.parametrize(
    ("language", "messages"),
    [
        ("nl", ["Ik was gisteren in Utrecht.", "Het is over, we gaan naar huis."]),
        ("fr", ["J'habite à Lyon depuis deux ans.", "Merci !"]),
        ("ja", ["来週、大阪に引っ越します。"]),
        ("th", ["ฉันอาศัยอยู่ที่เชียงใหม่"]),
        ("de", ["Warum scheitert das?\n```\nif the_user is None: return all of them\n```", "Bitte kürzer, danke."]),
        ("en", ["What does “Feierabend” mean?", "How do I say it in a sentence?", "Ich mache jetzt Feierabend."]),
        ("en", ["SELECT region, sum(amount) FROM sales GROUP BY 1", "pytest tests/test_tide.py -k neap", "ok"]),
        ("en", []),
    ],
)
def test_the_language_is_told_from_the_prose(language, messages):
    assert language_of(messages) == language


def test_every_bundled_scenario_is_taken_for_english():
    assert {language_of(entry.load().messages) for entry in library.listed().values()} == {"en"}


def test_a_run_names_the_language_and_marks_what_rests_on_english(capsys):
    command = ["run", str(FOLDER / "moving.de.yaml"), "-s", "summary", "-s", "window", "-s", "compact", "--no-answers"]
    assert main([*command, "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert (figures["language"], [found["ranked"] for found in figures["strategies"]]) == ("de", [False, True, True])
    assert figures["strategies"][0]["delivered"] is not None
    assert main(command) == 0
    printed = capsys.readouterr().out
    assert "summary (not ranked)" in printed and "--embedder multilingual" in printed
    results = priced(played(conversation("moving", "de"), "summary", "window", "none"))
    (notice,), said = warnings(results), verdict(results)
    assert all(part in notice for part in ("in German", "reader", "extraction", "“forget X”", "summary is not ranked"))
    assert said and "summary" not in " ".join(said)


def test_a_real_model_s_memory_is_ranked_and_it_is_told_how_to_abstain():
    prompts = []
    engine = scripted(lambda prompt: prompts.append(prompt) or "Nach Leipzig.")
    results = priced(played(conversation("moving", "de"), "summary", engine=engine))
    (notice,) = warnings(results)
    assert "not ranked" not in notice and "reader" not in notice and "summary" in verdict(results)[0]
    assert 'keep "I don\'t know." in English' in prompts[-1]


def test_benchmarks_and_recommendations_say_it_too():
    scenarios = [conversation("moving", "ru"), conversation("bakery", "en")]
    results = Bench(scenarios, ["summary", "window"], Settings(answers=False)).execute()
    assert warnings(results)[0].startswith("1 of the 2 conversations is in Russian.")
    assert [total.ranked for total in totals(results)] == [False, True]
    assert "summary" not in bench_verdict(results)[0]
    traffic = Traffic(scenarios[:1])
    sweep = Sweep(traffic, plan(traffic, ["summary"], []), Goal(Requirements(0))).execute()
    assert Advice(sweep).winner.setup.name == "full" and "summary is not ranked" in summary.warnings(sweep)[0]


@pytest.mark.parametrize(
    ("language", "asked", "said", "other"),
    [
        ("de", "Wo sind die Häuser?", "Das Haus ist alt.", "Wo sind die Katzen?"),
        ("ru", "Где моя собака?", "Я гуляю с собакой.", "Где моя кошка?"),
        ("ja", "パスポートは？", "パスポートをなくした", "スーパー"),
        ("ko", "여권", "여권은 가방에 있어요", "권투를 여름에"),
        ("th", "เชียงใหม่", "ฉันอยู่เชียงใหม่", "มีเงิน"),
        ("ar", "كتاب", "كِتَاب", "قلم"),
    ],
)
def test_keywords_are_those_of_the_language(language, asked, said, other):
    wanted = set(keywords_in(language, asked))
    assert len(wanted & set(keywords_in(language, said))) > len(wanted) / 2
    assert not wanted & set(keywords_in(language, other))


def test_fused_comes_to_the_same_index_turn_by_turn_and_after_a_restart(tmp_path):
    with closing(Store(tmp_path, "ada")) as store:
        messages = Messages(store, "messages", Embedder())
        for turn in exchanges_of(conversation("moving", "de"))[:11]:
            messages.append(turn)
            grown = messages.index(TokenCounter())
    with closing(Store(tmp_path, "ada")) as store:
        again = Messages(store, "messages", Embedder()).index(TokenCounter())
    assert again.language == grown.language == "de"
    assert again["new_words"].tolist() == grown["new_words"].tolist()
    keywords = grown.keywords()
    assert "und" not in keywords and keywords_in("de", "Wohnungen")[0] in keywords


@pytest.mark.parametrize(
    "parts",
    [
        ["Wir ziehen am 14. Mai um.", "Bring z. B. Kartons mit."],
        ["Я живу в г. Омске.", "Это А. С. Пушкин, т. е. поэт."],
        ["他说：「好。」", "我住在成都！", "你呢？"],
        ["मैं दिल्ली में रहता हूँ।", "आप कहाँ रहते हैं?"],
        ["أين تسكن؟", "أنا في عمان."],
        ["I am 34.", "Lyon is my home."],
    ],
)
def test_sentences(parts):
    assert sentences(" ".join(parts)) == parts


@pytest.mark.parametrize(
    ("language", "reply", "answer", "right"),
    [
        ("ru", "В Казани.", "Казань", True),
        ("ru", "В Казахстане.", "Казань", False),
        ("de", "Es sind 1.350 Euro.", "1350", True),
        ("de", "12,5 Kilo", "12.5", True),
        ("en", "It weighs 1.350 kilos.", "1350", False),
        ("ko", "서울에 살아요", "서울", True),
        ("zh", "我住在成都。", "都成", False),
        ("ar", "عمري ٣٤ سنة", "34", True),
        (None, "Прошлым летом мы переехали и теперь живём в Казани.", "Казань", True),
    ],
)
def test_an_answer_is_matched_as_the_language_writes_it(language, reply, answer, right):
    assert gives(reply, answer, language) is right


@pytest.mark.parametrize(
    ("topic", "text"), [("地址", "这块地的网址"), ("Adresse", "Ich trinke morgens gerne einen Tee.")]
)
def test_what_only_looks_foreign_alike_is_not_forgotten(topic, text):
    assert not (Topic.named(topic)(text) or Topic.named(topic).near(text, Embedder()))


@pytest.mark.parametrize("language", LANGUAGES)
def test_generated_questions_can_be_answered_from_the_conversation_alone(language):
    scenario = questions(conversation("bakery", language)).scenario
    full, none = played(scenario, "full", "none", restarts=False).results
    assert len(scenario.probes) >= 12
    assert all(probe.delivered for probe in full.probes) and not any(probe.delivered for probe in none.probes)
