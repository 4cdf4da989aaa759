import errno
import os

import pytest

from memlab.base.errors import MemlabError
from memlab.base.files import decode, safe_name, write_atomic
from memlab.base.formatting import money
from memlab.importers.pipeline import files


def test_a_full_disk_keeps_the_old_file_and_says_so(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_atomic(tmp_path / "saved", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(MemlabError, match="No space left on device"):
        write_atomic(tmp_path / "saved", "new")
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("text", ["../../etc", "CON", "a/b\\c:*?", "猫", ""])
def test_any_text_makes_a_plain_file_name_of_its_own(text):
    assert safe_name(text).replace("-", "").isalnum() and safe_name(text).isascii()
    assert safe_name(text) != safe_name(f"{text}!")


@pytest.mark.parametrize(
    ("usd", "text"),
    [(None, "unpriced"), (0, "$0"), (0.000711, "$0.000711"), (0.0661, "$0.0661"), (1234.5, "$1,234.50")],
)
def test_money(usd, text):
    assert money(usd) == text


@pytest.mark.parametrize("text", ["from Привет", "key → ✓", "never\x1b[0m", '<meta charset="windows-1252"> é', "a"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_short_unicode_texts_are_never_misread(text, encoding):
    data = text.encode(encoding)
    assert decode(data, "a.txt") == files.text_of(data, "a.txt") == text


@pytest.mark.parametrize("damage", ["你".encode()[:-1], b"caf\xe9 au lait"], ids=["cut", "mixed"])
def test_damaged_utf8_is_refused_with_its_line(damage):
    with pytest.raises(MemlabError, match="line 52"):
        files.text_of(("User: a long and plain line\n" * 50 + "User: café\n").encode() + damage, "a.txt")
