"""Who wins at what, in one conversation or in a benchmark, in sentences that need no glossary."""

from collections.abc import Sequence
from itertools import groupby

from memlab.base.formatting import counted, listed, percent
from memlab.lab.probes.generated import is_generated_question
from memlab.lab.results.caveats import ranked_by
from memlab.lab.results.names import plain_name
from memlab.lab.results.totals import ANSWERED, LEAST_SAVING, MOST_LOSS, Results, Total, best_first, totals

CLOSE_PROBES = 2
UNSURE_LEAD = ", a lead that more tests could overturn"


def choice(results: Results) -> str:
    """Say in one short sentence what to choose, and why."""
    found = [total for total in totals(results) if total.ranked]
    baseline = next((total for total in found if total.is_as_logged), None)
    found = [total for total in found if total is not baseline]
    found = [total for total in found if not total.plays[0].oversized] or found
    if not found:
        return ""
    if not found[0].headline.total:
        cheapest = min(found, key=_known_expense)
        return f"Nothing could be tested here, so only cost is compared: {_plain(cheapest)} is the cheapest."
    return _against_the_log(found) if baseline else _best_remembered(results, found)


def verdict(results: Results) -> list[str]:
    """Give the details behind `choice`: fidelity, cost, what does not fit, and what a restart did."""
    found = [total for total in totals(results) if total.ranked]
    failed = [setup.name for setup in results.failures]
    left_out = [f"{listed(failed)} failed, and left the ranking."] if failed else []
    if not found:
        return left_out
    scored = bool(found[0].headline.total)
    unknown = [total for total in found if total.upkeep_unknown]
    sentences = [
        _fidelity(results, found) if scored else "",
        _lost_words(min(_by_score(found)[0], key=_known_expense)),
        _cost(found) if len(found) - len(unknown) > 1 else "",
        f"The upkeep of {_names(unknown)} is unknown, so its cost is not compared." if unknown else "",
        _too_long(results, found),
        _overflows(results, found),
        _restart(results) if scored else "",
    ]
    return [sentence for sentence in sentences if sentence] + left_out


def _plain(total: Total) -> str:
    return plain_name(total.name, total.setup.budget)


def _known_expense(total: Total) -> tuple[bool, float]:
    return total.upkeep_unknown, total.expense


def _against_the_log(found: Sequence[Total]) -> str:
    safe = [total for total in found if total.loses_at_most(MOST_LOSS) and not total.upkeep_unknown]
    best = min(safe, key=_known_expense, default=None)
    if best is None or best.saving() < LEAST_SAVING:
        return (
            f"Change nothing: no strategy here saves {percent(LEAST_SAVING)} without losing things that the agent used."
        )
    return (
        f"Choose {_plain(best)}: it costs {percent(best.saving())} less than the log did, "
        "and loses next to nothing that the agent used."
    )


def _best_remembered(results: Results, found: Sequence[Total]) -> str:
    leaders = _by_score(found)[0]
    best = min(leaders, key=_known_expense)
    did = f"answered {best.headline} questions" if results.measure == ANSWERED else f"remembered {best.headline} facts"
    if len(found) == 1:
        return f"{_plain(best)} {did}. Add another strategy to compare it with."
    if not best.headline.hits:
        return "None of these remembered what was asked. Try a larger budget, or another strategy."
    if len(leaders) == 1:
        return f"Choose {_plain(best)}: it {did}{_doubt(found) or ', more than any other'}."
    if len(leaders) == len(found) and len({total.price_tag for total in found}) == 1:
        return f"Any will do here: each {did}, at the same cost."
    if best.upkeep_unknown or sum(total.price_tag == best.price_tag for total in leaders) > 1:
        return f"Choose {_plain(best)}: it {did}, and none did better or as well for less."
    return f"Choose {_plain(best)}: it {did}, and is the cheapest that did."


def _by_score(found: Sequence[Total]) -> list[list[Total]]:
    """Group those with the same score, the best first."""
    ranked = sorted(found, key=lambda total: -total.headline.hits)
    return [list(group) for _, group in groupby(ranked, lambda total: total.headline.hits)]


def _leaders(found: Sequence[Total]) -> list[Total]:
    """List the best, and those within a probe or two of it."""
    best = max(total.headline.hits for total in found)
    return [total for total in found if best - total.headline.hits <= CLOSE_PROBES]


def _doubt(found: Sequence[Total]) -> str:
    """Qualify a lead that may be chance. The choice and its details both end with this, so that they agree."""
    best, second, *_ = _by_score(found)
    return "" if best[0].against(second[0]).clear else UNSURE_LEAD


def _names(found: Sequence[Total]) -> str:
    return listed(total.name for total in found)


def _score(group: Sequence[Total]) -> str:
    score = str(group[0].headline)
    return f"at least {score}" if any(total.lower_bound for total in group) else score


def _scores(found: Sequence[Total]) -> str:
    return listed(f"{_names(g)} ({_score(g)}{' each' if len(g) > 1 else ''})" for g in _by_score(found))


def _fidelity(results: Results, found: Sequence[Total]) -> str:
    when, did = _what_was_tested(results, found[0])
    generated = sum(is_generated_question(row.scored.probe) for row in found[0].deciding)
    origin = f" memlab generated {counted(generated, 'question')} for this." if generated else ""
    best, *others = _by_score(found)
    if not others:
        return f"{when}, {best[0].name if len(best) == 1 else 'every strategy'} {did} {_score(best)} times.{origin}"
    close = [total for total in _leaders(found) if total not in best]
    runners_up = _scores(close or others[0])
    return f"{when}, {_scores(best)} most often {did}, ahead of {runners_up}{_doubt(found)}.{origin}"


def _lost_words(best: Total) -> str:
    """Say if the winner lost some of the user's instructions, since its score counts only values."""
    risk, kept = best.result.risk, best.instructions_kept
    if not (risk and kept.hits < kept.total and (worst := risk.worst(1))):
        return ""
    return f"{best.name} kept only {percent(kept.value)} of the user's instructions. {worst[0].text}"


def _what_was_tested(results: Results, total: Total) -> tuple[str, str]:
    asked, gave = "When test questions asked about earlier turns", "gave the model the fact it needed"
    if results.measure == ANSWERED:
        return asked, "led the model to the right answer"
    needs = [row.scored.probe.need is not None for row in total.deciding]
    if all(needs):
        return "When the agent reused a value from earlier in its log", "gave the model that value"
    return ("When a test question or the agent's next step drew on earlier turns" if any(needs) else asked), gave


def _cost(found: Sequence[Total]) -> str:
    leaders = [total for total in _leaders(found) if not total.upkeep_unknown]
    found = [total for total in found if not total.upkeep_unknown]
    least, dearest = min(found, key=_known_expense), max(found, key=_known_expense)
    cheapest = [total for total in found if total.price_tag == least.price_tag]
    if len(cheapest) == len(found):
        return f"All cost the same: {least.price_tag} a conversation."
    unit = "a conversation with fetching again" if any(total.refetch_usd for total in found) else "a conversation"
    sentence = (
        f"{_names(cheapest)} {'is' if len(cheapest) == 1 else 'are'} the cheapest{_if_too_long(cheapest)}, at "
        f"{least.price_tag} {unit}; {dearest.name} costs {_how_much_more(dearest, least)}."
    )
    if len(leaders) > 1 and (value := min(leaders, key=_known_expense)).price_tag != least.price_tag:
        sentence += f" Of the leaders, {value.name} costs least{_if_too_long([value])}: {value.price_tag}."
    return sentence


def _how_much_more(dearest: Total, least: Total) -> str:
    ratio = dearest.expense / (least.expense or dearest.expense)
    if ratio >= 1.5:
        return f"{ratio:.1f} times as much"
    return f"{ratio - 1:.0%} more" if ratio >= 1.01 else dearest.price_tag


def _if_too_long(group: Sequence[Total]) -> str:
    return " (though its prompts do not all fit)" if any(total.plays[0].oversized for total in group) else ""


def _too_long(results: Results, found: Sequence[Total]) -> str:
    too_long = {total.name: over for total in found if (over := total.plays[0].oversized)}
    if not too_long:
        return ""
    first = min(too_long.values(), key=lambda over: (over.first_turn, over.first_step))
    whose = f"{results.pricing.model_for(results.records[0].bill)}'s input"
    whose = "the context" if first.limit == results.settings.context_limit else whose
    requests = counted(sum(over.requests for over in too_long.values()), "request")
    step = f", step {first.first_step:,}" if first.first_step > 1 else ""
    return (
        f"{listed(too_long)} would not run as priced, with {requests} over {whose} limit of {first.limit:,} tokens. "
        f"The first has {first.first_tokens:,}, at turn {first.first_turn:,}{step}."
    )


def _overflows(results: Results, found: Sequence[Total]) -> str:
    counts = {total.name: sum(mark.cause == "overflow" for mark in total.result.probes) for total in found}
    if not (lost := [f"{name} {counted(count, 'test')}" for name, count in counts.items() if count]):
        return ""
    limit = results.settings.context_limit
    return f"The context limit{f' of {limit:,} tokens' if limit else ''} cost {listed(lost)}."


def _restart(results: Results) -> str:
    """Name only those that do not survive a restart, since most misses of the others have another cause."""
    after = [total for total in totals(results, results.records[0].follows_restart) if total.headline.total]
    after = [total for total in after if total.ranked]
    fragile = [total for total in after if not total.result.survives_restart]
    losers = [total for total in fragile if any(mark.cause == "lost-at-restart" for mark in total.result.probes)]
    if not losers:
        return ""
    best, better = _by_score(after)[0], ""
    if best[0].headline.hits > max(total.headline.hits for total in losers):
        better = f", against {_score(best)} for {_names(best)}"
    scores = listed(_score([total]) for total in losers) if len(_by_score(losers)) > 1 else _score(losers)
    return f"A restart wiped facts from {_names(losers)}, which then scored {scores}{better}."


def bench_size(results: Results, planned: int) -> str:
    done = len(results.records)
    part = counted(done, "conversation") if done == planned else f"{done:,} of {counted(planned, 'conversation')}"
    return f"{part}, {counted(sum(scored.deliverable for scored in results.scored), 'probe')} with an answer"


def is_unbound(total: Total) -> bool:
    """Say whether it ignores the budget that the others were held to."""
    return bool(total.setup.budget and total.result.ignores_budget)


def bench_verdict(results: Results) -> list[str]:
    """Name the leader among those that the budget binds, since the others are no match for them."""
    found = [total for total in best_first(totals(results)) if total.headline.total and total.ranked]
    bound = [total for total in found if not is_unbound(total)] or found
    if not bound:
        return []
    within = f"Within {results.settings.budget:,} tokens, " if len(bound) < len(found) else ""
    sentences = [within + _leader(bound, results.measure)]
    if len(bound) > 1:
        sentences.append(comparison(bound[0], bound[1], results.measure))
    if free := next((total for total in found if total not in bound), None):
        sent = f"{free.context_tokens or 0:,.0f} tokens"
        sentences.append(f"{free.name} ignores the budget, and {results.measure} {free.headline} with {sent}.")
    if losers := [total.name for total in found if any(row.mark.cause == "lost-at-restart" for row in total.deciding)]:
        sentences.append(f"Restarts between sessions lost facts for {listed(losers)}.")
    return [*sentences, ranked_by(results)]


def comparison(first: Total, second: Total, verb: str) -> str:
    paired = first.against(second)
    if not (paired.only_first or paired.only_second):
        return f"Too close to call: {first.name} and {second.name} {verb} the very same probes."
    if paired.only_second > paired.only_first:
        return comparison(second, first, verb)
    chance = "p < 0.001" if paired.p_value < 0.001 else f"p = {paired.p_value:.3f}"
    verdict = f"{first.name} beats {second.name}" if paired.clear else "Too close to call"
    return (
        f"{verdict}: {first.name} alone {verb} {counted(paired.only_first, 'probe')}, and {second.name} alone "
        f"{paired.only_second:,} ({chance})."
    )


def _leader(bound: list[Total], verb: str) -> str:
    best = bound[0]
    level = [total.name for total in bound if total.headline.hits == best.headline.hits]
    if len(bound) == 1:
        return f"{best.name} {verb} these {best.probe_noun}: {best.headline.in_full()}."
    if not best.headline.hits:
        return f"No strategy {verb} any of the {best.headline.total:,} {best.probe_noun}."
    who = f"{listed(level)} each" if len(level) > 1 else best.name
    return f"{who} {verb} the most {best.probe_noun}: {best.headline.in_full()}."
