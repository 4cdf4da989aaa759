import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlab.base.errors import MemlabError
from memlab.mental_model import changes
from memlab.mental_model.changes import Change, changes_between
from memlab.mental_model.document import Entry, parse
from memlab.ui.sidebar.yaml_view import line_diff

TYPED = """\
# My notes
lessons_learned:   # hard won
    - 'Amounts are in cents'  # ask Ana
    - >
      A folded
      lesson

# Preferences follow
user_preferences:
- Use euros
# the end of them
notes: {}
"""
LAYOUTS = [
    "",
    "# only a comment\n",
    TYPED,
    "a:\n",
    "a: []  # none\n",
    "a: [x, y]\n",
    "a: [\n  x,\n  y\n]\nb: 1\n",
    "a: just text\n",
    "a: |\n  two\n  lines\n",
    "{a: [x], b: []}\n",
    "---\na:\n  - x\n...\n",
    "  a:\n    - x\n",
    "a:\n  k: v\n  deep:\n    er: [1, 2]\n",
    "a:\n  -\n    x\n  - k: v\n    l: w\n",
    "a:\n  -\n",
    "a: {k: v}\n",
    "a: null\n",
    "{}\n",
]
BOMB = "a: &a [x, x, x]\n" + "".join(f"{chr(98 + n)}: &{chr(98 + n)} [{f'*{chr(97 + n)}, ' * 9}]\n" for n in range(20))


def changed(text, made):
    return changes.changed(parse(text), made).text


def merge(base, mine, theirs, choices=None):
    return changes.merge(parse(base), parse(mine), parse(theirs), choices)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a:\n  - x\n b: [", "line 3"),
        ("a: 1\na: 2", "line 2.*twice"),
        ("- a list", "line 1: it must be sections"),
        ("a: !!python/object/apply:os.getcwd []", "tags"),
        (BOMB, "aliases"),
        ("a: &x [1]\nb: *x", "line 2: aliases"),
        ("a: " + "[" * 20_000 + "]" * 20_000, "nest"),
        ("a:\n" + "  - x\n" * 1_000_000, "too large"),
        ("a: \x00", "not valid"),
        ("? [a]\n: b", "not valid"),
    ],
    ids=range(10),
)
def test_what_is_not_a_small_plain_mapping_is_refused(text, cause):
    started = time.process_time()
    with pytest.raises(MemlabError, match=cause):
        parse(text)
    assert time.process_time() - started < 5  # expanding or building any of these would take minutes


def test_changes_leave_every_other_line_as_it_was_typed():
    cents, folded, _ = parse(TYPED).entries
    made = [
        Change(cents, Entry.of("lessons_learned", "Amounts are in pence")),
        Change(folded, None),
        Change(None, Entry.of("user_preferences", "Don't say: maybe")),
    ]
    assert changed(TYPED, made) == (
        TYPED.replace("'Amounts are in cents'", "Amounts are in pence")
        .replace("    - >\n      A folded\n      lesson\n", "")
        .replace("- Use euros\n", '- Use euros\n- "Don\'t say: maybe"\n')
        .replace("notes: {}\n", "")
    )


def test_a_comment_outlives_the_entry_that_it_stood_on():
    assert changed("a:\n  - x  # why\n", [Change(Entry.of("a", "x"), None)]) == "  # why\n"


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_takes_a_new_entry_and_gives_up_each_old_one(layout):
    before = parse(layout).entries
    for section in ("a", "fresh"):
        after = parse(changed(layout, [Change(None, Entry.of(section, "new one"))])).entries
        assert [entry for entry in after if "new one" not in entry.text] == before
        assert len(after) == len(before) + 1
    for entry in before:
        assert parse(changed(layout, [Change(entry, None)])).entries == [other for other in before if other != entry]


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("a: [x,  # first\n  y]  # second\n", "a:  # first\n  # second\n  - x\n  - y\n  - z\n"),
        ("# top\n{a: [x]}  # all\n", "# top\n# all\na:\n  - x\n  - z\n"),
        ("a:\n  - |\n    # text\n  # note\nb: [1]\n", "a:\n  - |\n    # text\n  - z\n  # note\nb: [1]\n"),
    ],
)
def test_comments_outlast_a_change_of_layout(typed, left):
    assert changed(typed, [Change(None, Entry.of("a", "z"))]) == left


@given(st.text(min_size=1, max_size=40))
def test_any_text_is_stored_as_text(text):
    entry = Entry.of("user_preferences", text)
    if entry.text:
        assert entry in parse(changed(TYPED, [Change(None, entry)])).entries


def test_a_reworded_entry_counts_as_replaced():
    (change,) = changes_between(parse("a:\n- Show amounts in euros\n- x\n"), parse("a:\n- x\n- Show amounts in yen\n"))
    assert (change.old.text, change.new.text) == ("Show amounts in euros", "Show amounts in yen")


BASE = "a:\n  - Show amounts in euros\n  - Keep it short\nb: []\n"


def test_edits_of_different_entries_merge_with_the_comments_of_both():
    mine = "# mine\n" + BASE.replace("euros", "yen").replace("b: []", "b:\n  - my lesson")
    theirs = BASE.replace("  - Keep it short\n", "").replace("b: []", "# theirs\nb:\n  - other  # why\nc: []")
    merged = merge(BASE, mine, theirs)
    assert not merged.clashes
    assert merged.text == "# mine\na:\n  - Show amounts in yen\n# theirs\nb:\n  - my lesson\n  # why\n  - other\n"


@pytest.mark.parametrize(("side", "kept"), [("mine", ["yen"]), ("theirs", ["francs"]), ("both", ["yen", "francs"])])
def test_a_conflict_shows_both_sides_until_one_is_chosen(side, kept):
    sides = BASE, BASE.replace("euros", "yen"), BASE.replace("euros", "francs")
    (conflict,) = merge(*sides).clashes
    assert (conflict.mine.text[-3:], conflict.theirs.text[-6:]) == ("yen", "francs")
    settled = merge(*sides, {conflict.id: side})
    assert not settled.clashes
    assert [e.text.split()[-1] for e in parse(settled.text).entries if "amounts" in e.text] == kept


def test_removing_what_the_other_side_changed_is_a_conflict():
    (conflict,) = merge(BASE, BASE.replace("  - Keep it short\n", ""), BASE.replace("short", "long")).clashes
    assert conflict.mine is None


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("  - Post results in #year9-biology\n", "Post results in #year9-biology"),
        ("  - #general is for news: nothing else  # mine\n", "#general is for news: nothing else"),
        ("  colour: #ff0000\n  font: C# Sans\n", "colour: #ff0000"),
        ("  - Be brief # as asked\n", "Be brief"),
        ("  - Be brief  #asked\n", "Be brief"),
        ("  - 'Be brief' #asked\n", "Be brief"),
        ("  #later\n  group: #mine\n    - one\n", "group: one"),
        ("  - |\n    - in #ops\n", "- in #ops"),
    ],
)
def test_a_hash_inside_a_sentence_is_text_and_a_comment_stays_one(typed, read):
    document = parse(f"notes:\n{typed}")
    assert document.entries[0].text == read and parse(document.text).text == document.text


def test_a_diff_marks_the_lines_that_it_skips():
    assert line_diff("a\nb\nc\nd\ne", "A\nb\nc\nd\nE") == ["-a", "+A", " b", " ⋯", " d", "-e", "+E"]
