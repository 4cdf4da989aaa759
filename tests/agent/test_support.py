import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic_ai import ModelRetry

from memlab.agent import handbook
from memlab.agent.handbook import Handbook, bundled_text, read_handbook, sections
from memlab.agent.support import calculator
from memlab.base.errors import MemlabError
from memlab.builtin.english.messages import arithmetic_in, kind_of, requests_in
from memlab.models.embeddings import Embedder
from tests.agent.helpers import Scripted, loop_for


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("20 * 5", "100"),
        ("(1+2)^3", "27"),
        ("0.1 + 0.2", "0.3"),
        ("$1,200 ÷ 8", "150"),
        ("-2**2", "-4"),
        ("7 % 4", "3"),
    ],
)
def test_arithmetic(expression, result):
    assert calculator(expression) == result


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("len('abc')", "not arithmetic"),
        ("True + 1", "not arithmetic"),
        ("(1).real", "not arithmetic"),
        ("2(3)", "not arithmetic"),
        ("...", "not arithmetic"),
        ("", "not arithmetic"),
        ("9**9**9**9", "above"),
        ("0.1**-999", "above"),
        ("1e999", "above"),
        ("1/0", "zero"),
        ("0**-1", "zero"),
        ("(-8)**0.5", "real number"),
    ],
)
def test_what_is_not_small_arithmetic_is_refused(expression, cause):
    with pytest.raises(ModelRetry, match=cause):
        calculator(expression)


def test_a_long_expression_is_sent_back_before_it_is_parsed():
    script = Scripted([("calculator", {"expression": "1+" * 150 + "1"})])
    (use,) = loop_for(script.engine(), toolset="product-support").answer().tools
    assert use.outcome == "retried" and "at most 200" in use.result


@given(st.text("0123456789e.+-*/%() ", max_size=30))
def test_any_expression_gives_a_number_or_a_reason(expression):
    try:
        assert abs(float(calculator(expression))) <= 1e30
    except ModelRetry as error:
        assert str(error).endswith(".")


@pytest.mark.parametrize(
    ("message", "expression"),
    [
        ("what is twelve times 7?", "12 * 7"),
        ("15% of 200", "15 / 100 * 200"),
        ("(2+3)*4", "(2+3)*4"),
        ("Is support open 24/7?", ""),
        ("What happened on 2026-03-02?", ""),
    ],
)
def test_sums_are_found_in_words(message, expression):
    assert arithmetic_in(message) == expression


def test_greetings_and_statements_ask_for_nothing():
    said = ("Hi there, how are you?", "Hi, what is the price?", "ok", "im allergic to peanuts", "whats my name")
    assert [kind_of(message) for message in said] == ["greeting", "request", "statement", "statement", "request"]
    assert requests_in("Hello! I run a shop. Get Q3, then compare it with Q4") == ["Get Q3", "compare it with Q4"]


def test_the_bundled_handbook_has_seven_sections_and_is_indexed_once(tmp_path):
    assert len(sections(bundled_text())) == 7
    for _ in range(2):
        found = Handbook(bundled_text(), tmp_path, Embedder()).search("Can I get my money back?", 10)
        assert len(found) == 7
        assert found[0].startswith("## Refunds")


def test_sections_follow_headings_of_both_kinds_but_not_code():
    text = "Intro.\n\nOpening hours\n-------------\nNine to five.\n\n# Setup #\n```\n# a comment\n```"
    assert sections(text) == ["Intro.", "## Opening hours\nNine to five.", "## Setup\n```\n# a comment\n```"]


def test_a_long_text_without_headings_is_cut_and_loses_no_word():
    text = " ".join(f"word{n}" for n in range(2000))
    found = sections(text)
    assert max(map(len, found)) <= handbook.SECTION_CHARACTERS
    assert " ".join(found).split() == text.split()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_handbook_as_people_save_it(encoding):
    assert sections(read_handbook("# Café\r\nOpen daily.\r\n".encode(encoding), "a.md")) == ["## Café\nOpen daily."]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "no text"), (b"# Only a title", "no text"), (b"%PDF-1.7 x", "not a text"), (b"ab\xff", "not UTF-8")],
)
def test_a_file_that_is_no_handbook_is_refused(data, cause):
    with pytest.raises(MemlabError, match=cause):
        read_handbook(data, "a.md")
