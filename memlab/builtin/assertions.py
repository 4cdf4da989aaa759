"""What a mental model's entry asserts that a database or a source file could check. Nothing is looked up here."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from memlab.base.text import stems, words

LITERAL = r"""-?\d+(?:[._]\d+|,\d{3}(?!\d))*|"[^"\n]*"|'[^'\n]*'|(?i:true|false|none|null)\b"""
PATH = re.compile(r"(?<![\w./\\-])(?:[\w.-]+[/\\])*[\w.-]*\.[A-Za-z]\w*(?![\w(])")

_JOINING = words(
    "the a an to it its is are in on and with also now by default use where called named "
    "table column has have contains sets defines provides setting constant"
)
_CLAUSE_END = re.compile(r"[;:!?]\s|\.\s|\sbut\s")
_NOT_ASSERTED = re.compile(
    r"\b(?:not|no|never|without|instead|if|when|unless|would|should|try|avoid|was|were|had|used to|formerly|previously"
    r"|old|until|will|removed|renamed|dropped|gone|fail(?:s|ed)?|do(?:es)?nt)\b|n['’]t\b",
    re.IGNORECASE,
)
_CODE = re.compile(r"[\w/]+\.\w+|\w+\(\)|`\w+`")
_AND = r"(?:,? and |, )"

_QUALIFIED = re.compile(
    r"(?<![\w./@])(?P<table>\w+)\.(?!(?:csv|json|sql|py|md|txt|db|xlsx?|ya?ml|com|org)\b)"
    r"(?![A-Z][a-z]+ [a-z])(?P<column>[a-zA-Z_]\w*)(?![(\w])"
)
_NAME = r"""[`"']?\w+[`"']?"""
_HAS_COLUMNS = re.compile(
    rf"(?i)(?P<table>{_NAME})(?: table)? (?:(?P<denied>has no|does(?:n['’]?| no)t have)|has|have|contains)"
    rf"(?: an?| the| any)? (?:column (?:named|called) (?P<named>{_NAME})"
    rf"|(?P<listed>{_NAME}(?:{_AND}{_NAME})*) columns?\b)"
)
_NO_COLUMN = re.compile(
    rf"(?i)\bno (?:such column\W+(?:\w+\.)?(\w+)|(?:column (?:named|called) ({_NAME})|({_NAME}) column)(?= (?:in|on) ))"
)
_TABLE = re.compile(
    r"(?i)\b(?:(?P<there>there(?:['’]?s| is)|we have|(?:database|db|schema) has) (?:an?|(?P<denied>no))|the) "
    rf"(?:table (?:named|called) (?P<named>{_NAME})|(?P<before>{_NAME}) table\b)"
)

_SETTING = re.compile(
    rf"(?<![\w.])(?P<name>[A-Za-z_]\w*)`?(?: ?[=:] ?| (?:is set to|defaults to|is|to) )`?"
    rf"(?P<value>(?:{LITERAL})(?: ?[*+/]\*? ?\d+(?:\.\d+)?)*)"
    r"(?P<more>,?\w|%| ?- ?\d| (?!and\b|in\b|by\b|for\b)[a-zA-Z])?"
)
_SYMBOL = r"(?:`[A-Za-z_]\w*(?:\(\))?`|(?<![\w.])[A-Za-z_]\w*\(\))"
_SYMBOLS = re.compile(rf"{_SYMBOL}(?:{_AND}{_SYMBOL})*")
_DEFINES = re.compile(r"(?i)\b(?:defines|contains|provides|exports|has|holds|implements):? (?:the )?(?:\w+s )?$")


class SchemaAssertion(NamedTuple):
    """That a table exists or, if a column is given, that the table has it."""

    table: str
    column: str
    words: str
    """The words that say so."""
    denied: bool = False
    plain: bool = True
    """It cannot be read in another way, as "the lookup table" or "a date column" can."""


def asserted(text: str, place: int) -> bool:
    """Tell whether the clause around `place` says how things are now, and does not deny, suppose or recall."""
    start = max((found.end() for found in _CLAUSE_END.finditer(text, 0, place + 1)), default=0)
    end = re.compile(rf"{_CLAUSE_END.pattern}|, |$").search(text, place)
    return not _NOT_ASSERTED.search(_CODE.sub("", text[start : end.start() if end else None]))


def words_besides(text: str, covered: str = "") -> list[str]:
    """List the words of a text that are not covered, leaving out those that only join the others."""
    known, said = set(stems([*words(covered), *_JOINING])), list(dict.fromkeys(words(text)))
    return [word for word, stem in zip(said, stems(said), strict=True) if stem not in known]


def items_in(text: str) -> list[str]:
    """Split a list as a person writes it. What stands in brackets belongs to the item before."""
    return [item.strip() for item in re.split(r"(?:[,;]|\sand\s|&)(?![^()]*\))", text) if item.strip()]


def about_a_schema(text: str, tables: Collection[str]) -> Iterator[SchemaAssertion]:
    """Find what a sentence says about tables and columns. `tables` are the real ones, in lower case."""
    yield from _about_columns(text, tables)
    for found in filter(_holds_now, _TABLE.finditer(text)):
        name = found["named"] or found["before"]
        says_only_that = bool(found["there"]) and not words_besides(text, found[0])
        plain = bool(found["named"]) or says_only_that or not name.isalpha()
        if found["there"] or _bare(name).casefold() not in tables:
            yield SchemaAssertion(_bare(name), "", found[0], bool(found["denied"]), plain)


def _about_columns(text: str, tables: Collection[str]) -> Iterator[SchemaAssertion]:
    for found in _QUALIFIED.finditer(text):
        if found["table"].casefold() in tables and asserted(text, found.start()):
            yield SchemaAssertion(found["table"], found["column"], f"{found['table']} {found['column']}")
    for found in _HAS_COLUMNS.finditer(text):
        if _bare(found["table"]).casefold() in tables and _holds_now(found):
            for column in re.split(_AND, found["named"] or found["listed"]):
                table, plain = _bare(found["table"]), bool(found["named"]) or not column.isalpha()
                yield SchemaAssertion(table, _bare(column), found[0], bool(found["denied"]), plain)
    mentioned = {word.casefold() for word in re.findall(r"\w+", text)} & set(tables)
    for found in _NO_COLUMN.finditer(text) if len(mentioned) == 1 else ():
        table, column = min(mentioned), _bare(found[1] or found[2] or found[3])
        yield SchemaAssertion(table, column, f"there {table} {found[0]}", denied=True)


def _bare(name: str) -> str:
    return name.strip("`\"'")


def _holds_now(found: re.Match[str]) -> bool:
    """Tell whether the words around a phrase leave it asserted. The phrase itself may be a denial."""
    return asserted(found.string.replace(found[0], "it"), found.start())


def settings_in(text: str, describes_its_file: bool) -> Iterator[tuple[str, str, bool]]:
    """Find each name that is said to have a value, with the value and whether that is plain.

    It is not plain if its clause says more, as "Raise LIMIT to 9 for big jobs" does, or if a unit follows the figure.
    """
    for found in _SETTING.finditer(text):
        if asserted(text, found.start()):
            before = PATH.sub("", re.split(r"[;:.]\s", text[: found.start()])[-1])
            before = _SYMBOLS.sub("", _SETTING.sub("", before))
            after = re.split(r"[,;(]|\.\s|\band\b", PATH.sub("", text[found.end() :]))[0]
            if describes_its_file and found["name"].isupper() and " to " not in found[0]:
                before = ""  # it says what the file is for
            yield found["name"], found["value"], not (found["more"] or words_besides(f"{before} {after}"))


def symbols_in(text: str) -> Iterator[tuple[str, bool]]:
    """Find each function or name in backquotes, with whether it is plainly said to be defined in the file."""
    for found in _SYMBOLS.finditer(text):
        if asserted(text, found.start()):
            before, after = text[: found.start()], text[found.end() :]
            listing = _DEFINES.search(before) and not re.match(r" (?!and|for|to|which)\w", after)
            placed = listing or not (before or after) or re.match(rf" (?:is )?in `?{PATH.pattern}", after)
            yield from ((symbol, bool(placed)) for symbol in re.split(_AND, found[0]))
