"""What is said before the figures: doubts about the input, and what went wrong."""

from collections import Counter

from memlab.base.formatting import clipped, counted, listed
from memlab.base.language import ENGLISH, language_name
from memlab.lab.bills.costs import Play
from memlab.lab.probes.result import NEVER_SAID
from memlab.lab.results.totals import Results
from memlab.models import embeddings

NOT_RANKED = "not ranked"
FLAG_HINT = " Add --embedder multilingual."


def warnings(results: Results) -> list[str]:
    """Say what the import lost or guessed, and what does not work in the conversations' languages."""
    imported = dict.fromkeys(warning for record in results.records for warning in record.scenario.warnings)
    return [*imported, *_about_languages(results)]


def problems(results: Results) -> list[str]:
    """Name each stop, failed strategy and failed answer with its cause."""
    stops = [record.stopped for record in results.records if record.stopped]
    marks = [mark for plays in results.tried.values() for play in plays for mark in play.result.probes]
    errors = Counter(mark.note for mark in marks if mark.verdict == "error" and mark.scorable)
    found = [*stops, *_failed_setups(results)]
    found += [f"{counted(number, 'answer')} failed. {note}" for note, number in errors.most_common(3)]
    if unsaid := list(dict.fromkeys(mark.probe for mark in marks if not mark.said)):
        found.append(f"Not scored: probe {clipped(listed(unsaid), 80)}. {NEVER_SAID}")
    return list(dict.fromkeys(found))


def why_unscored(results: Results) -> str:
    """Say what to show in the place of a fidelity chart that has nothing to draw."""
    if results.failed_probes or any(record.stopped for record in results.records):
        return "Not measured: calls failed or the run stopped before any probe was scored for every strategy."
    if not all(record.finished for record in results.records) and any(probe.answers for probe in results.probes):
        return "No probe has been scored for every strategy yet."
    return "Not measured: no probe has an answer that can be scored. The Scenarios page adds probes."


def _failed_setups(results: Results) -> list[str]:
    """Name together the setups that broke with the same error."""
    broken: dict[str, dict[str, None]] = {}
    found = []
    for setup, plays in results.tried.items():
        failures = [event for play in plays for event in play.result.failures]
        if play := next((play for play in plays if play.result.error), None):
            broken.setdefault(f"{_where(play, results)}. {play.result.error}", {})[setup.name] = None
        elif setup in results.failures:
            found.append(f"{setup.name} is not ranked. {results.failures[setup]}")
        elif failures:
            found.append(f"{setup.name} had {counted(len(failures), 'failure')}. The last: {failures[-1].text}")
    return [f"{listed(names)} could not be played{cause}" for cause, names in broken.items()] + found


def _where(play: Play, results: Results) -> str:
    return f" on “{clipped(play.record.scenario.title, 40)}”" if len(results.records) > 1 else ""


def _about_languages(results: Results) -> list[str]:
    """Give one warning, or none if every conversation is in English."""
    languages, settings = [record.language for record in results.records], results.settings
    others = [language for language in languages if language != ENGLISH]
    if not others:
        return []
    which = "This conversation is"
    if len(languages) > 1:
        which = f"{len(others):,} of the {len(languages):,} conversations {'are' if others[1:] else 'is'}"
    text = f"{which} in {listed(dict.fromkeys(map(language_name, others)))}. "
    if settings.builtin:
        text += "The built-in reader, the extraction of summaries and facts, and “forget X” know only English."
    else:
        text += "“Forget X”, and the rule for when a new value replaces an old one, know only English."
    if unranked := list(dict.fromkeys(setup.name for setup in results.plays if not results.is_ranked(setup))):
        text += f" So {listed(unranked)} {'are' if unranked[1:] else 'is'} {NOT_RANKED}."
    if settings.embedder == embeddings.ENGLISH:
        text += f" Search by meaning also misses much with the English embedder.{FLAG_HINT}"
    return [text]
