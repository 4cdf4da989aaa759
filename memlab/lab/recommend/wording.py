"""The verdict in words: today's cost, the change, the saving, the risk, and how to undo it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memlab.base.formatting import clipped, counted, listed, money, percent
from memlab.lab.bills.costs import Play
from memlab.lab.probes.generated import made_up_of
from memlab.lab.probes.risk import Case
from memlab.lab.recommend import levers
from memlab.lab.recommend.advice import Advice
from memlab.lab.recommend.projection import dollars
from memlab.lab.recommend.setups import Requirements, cheapest, most_faithful
from memlab.lab.recommend.traffic import LEAST_PROBES, LEAST_WRITTEN_PROBES
from memlab.lab.results.caveats import priced_as
from memlab.lab.results.totals import LEAST_SAVING, Results, Total, totals
from memlab.lab.results.verdict import UNSURE_LEAD

_CASES_QUOTED = 3
_NO_RISK = "None to the agent's work: every request stays as it is."


@dataclass(frozen=True)
class VerdictLine:
    title: str
    text: str
    code: str = ""
    cases: Sequence[str] = ()
    """The worst that a change would have done. They quote the conversations."""


@dataclass(frozen=True)
class Recommendation:
    headline: str
    lines: list[VerdictLine]
    notes: list[str]
    change: levers.Lever | None = None

    @property
    def cases(self) -> list[str]:
        return [case for line in self.lines for case in line.cases]


def verdict_of(advice: Advice, monthly: int) -> Recommendation:
    """Lead with the largest saving, which may be prompt caching and no change to the memory."""
    now, change = VerdictLine("Today", today(advice.results, monthly)), None
    if not advice.has_enough:
        why_not = VerdictLine("Why not", _too_few(advice))
        return Recommendation("Change nothing. Not enough to recommend.", [now, why_not], [])
    if advice.change:
        change = levers.change_for(advice.change.overall, advice.traffic, advice.required)
        headline, lines = f"{change.what}.", _the_change(change, advice.change.overall, advice, monthly)
    else:
        reason, lines = _why_not(advice)
        headline = f"Change nothing. {reason}"
    notes = _notes(advice)
    if cached := _caching_alone(advice):
        saving = cached.saving(advice.baseline.overall)
        if advice.today_will_do and saving > (advice.change.overall.saving() if advice.change else 0):
            start = "Turn on prompt caching first" if change else "Change nothing in the memory, but turn on caching"
            headline = f"{start}: alone it saves {percent(saving)}."
            lines.insert(0, VerdictLine("Caching", _about_caching(cached, advice)))
        else:
            notes.insert(0, f"Try prompt caching too. {_about_caching(cached, advice)}")
    return Recommendation(headline, [now, *lines], notes, change)


def today(results: Results, monthly: int) -> str:
    """State the baseline's cost, which every saving is measured against."""
    baseline, count = totals(results)[0], len(results.records)
    how = "As logged, it" if baseline.is_as_logged else "Sending the full history"
    if baseline.cost_usd is None:
        return f"{how} takes {baseline.input_tokens:,} input tokens a conversation, on {priced_as(results)}."
    in_all = f", {money(baseline.cost_usd * count)} for these {count:,}" if count > 1 else ""
    text = f"{how} costs {money(baseline.cost_usd)} a conversation{in_all}, on {priced_as(results)}."
    if not (results.pricing.model or baseline.is_as_logged):
        text += " No bill is on record, so that model is an assumption."
    return f"{text} That is {dollars(baseline.cost_usd * monthly)} for {counted(monthly, 'conversation')} a month."


def worst_cases(total: Total) -> list[str]:
    """Quote the worst of what it lost and the baseline did not, or else the first questions that it missed."""
    baseline = total.baseline
    cases: list[Case] = []
    for play, base in zip(total.plays, baseline.plays, strict=True):
        found = play.result.risk.worst(_CASES_QUOTED, base.result.risk) if play.result.risk else []
        cases += [replace(case, text=_with_title(case.text, play, total)) for case in found]
    texts = [case.text for case in sorted(cases, key=lambda case: -case.severity)]
    for row, base_row in zip(total.deciding, baseline.deciding, strict=True):
        if not cases and base_row.mark.delivered and not row.mark.delivered:
            probe, play = row.scored.probe, total.plays[row.scored.conversation]
            text = f"It lacked “{clipped(probe.answers[0], 60)}” for: {clipped(probe.question, 140)}"
            texts.append(_with_title(text, play, total))
    return list(dict.fromkeys(texts))[:_CASES_QUOTED]


def _with_title(text: str, play: Play, total: Total) -> str:
    return f"{text} (From “{clipped(play.record.scenario.title, 40)}”.)" if len(total.plays) > 1 else text


def _too_few(advice: Advice) -> str:
    probes = made_up_of(row.scored.probe for row in advice.baseline.chosen_on.deciding)
    return (
        f"Only {probes} could be scored. A verdict takes {LEAST_PROBES} probes, or {LEAST_WRITTEN_PROBES} that "
        "you wrote. Give more conversations, or write some questions."
    )


def _the_change(change: levers.Lever, total: Total, advice: Advice, monthly: int) -> list[VerdictLine]:
    risk = _NO_RISK if total.setup.cache_minutes else _fidelity(total, advice)
    return [
        VerdictLine("Change", f"{change.what}. {change.where}:", change.code),
        VerdictLine("Saving", _saving(total, monthly)),
        VerdictLine("Risk", f"{risk} {change.caveat}".strip(), cases=worst_cases(total)),
        VerdictLine("To undo it", change.undo),
    ]


def _saving(total: Total, monthly: int) -> str:
    baseline = total.baseline
    text = f"{_more_or_less(total)}: {total.price_tag} a conversation instead of {baseline.price_tag}"
    if total.refetch_usd:
        text += f", with an estimated {money(total.refetch_usd)} for fetching results again"
    if total.cost and total.expense < baseline.expense:
        return f"{text}. That saves {dollars((baseline.expense - total.expense) * monthly)} a month."
    return f"{text}."


def _more_or_less(total: Total, other: Total | None = None) -> str:
    saving = total.saving(other)
    if saving <= -0.5:
        return f"{1 - saving:.1f} times as much"
    return f"{percent(abs(saving))} {'less' if saving > 0 else 'more'}" if abs(saving) >= 0.005 else "about the same"


def _fidelity(total: Total, advice: Advice) -> str:
    """Lead with whole actions and the user's words, where the conversations have actions."""
    baseline, delivered = total.baseline, f"{advice.results.measure} {total.headline} {total.probe_noun}"
    if not (advice.traffic.acts and total.actions_whole.total):
        return f"It {delivered} ({percent(total.fidelity)}), against {percent(baseline.fidelity)} today."
    text = f"{total.actions_whole} actions had every value that they used ({baseline.actions_whole.hits:,.0f} today)."
    if total.instructions_kept.total:
        text += (
            f" The user's earlier instructions, refusals and corrections were there "
            f"{percent(total.instructions_kept.value, 1)} of the time "
            f"({percent(baseline.instructions_kept.value, 1)} today)."
        )
    return f"{text} It {delivered} ({baseline.headline.hits:,.0f} today)."


def _why_not(advice: Advice) -> tuple[str, list[VerdictLine]]:
    """Give the rest of the headline, and the lines that describe the nearest miss."""

    def lines(text: str, nearest: Total | None) -> list[VerdictLine]:
        found = [VerdictLine("Why not", " ".join(text.split()))]
        if nearest and not nearest.setup.cache_minutes:
            found.append(VerdictLine("Its risk", _fidelity(nearest, advice), cases=worst_cases(nearest)))
        return found

    required, chosen = advice.required, advice.chosen
    if chosen and (rest := chosen.held_out) and not advice.holds_up(chosen):
        return "No saving was confirmed.", lines(_not_confirmed(chosen.chosen_on, rest, required), rest)
    allowed = [total for total in advice.tried if not required.obstacle(total)]
    part = " on the half used to choose" if advice.traffic.held_out else ""
    if not advice.today_will_do:
        nearest = min(allowed, key=most_faithful) if allowed else min(advice.tried, key=lambda t: t.longest_prompt)
        text = f"The nearest is {nearest.setup}, for {nearest.price_tag} a conversation{part}. "
        text += required.obstacle(nearest)
        blocked = [total for total in advice.tried if required.reached_by(total) and total is not nearest]
        if total := min(blocked, key=lambda total: total.longest_prompt, default=None):
            text += f" {total.setup} reaches {required.about_fidelity}. {required.obstacle(total)}"
        return "Nothing that was tried meets these needs.", lines(text, nearest)
    saving = [total for total in allowed if total.saving() > advice.least_saving and advice.can_use(total)]
    kind = f"setting of {advice.product}" if advice.product else "change"
    if not saving:
        return f"No {kind} saves enough.", lines(
            f"None that was tried saves over {percent(advice.least_saving)}.", None
        )
    nearest = min(saving, key=lambda total: max(total.losses().values()))
    what = levers.change_for(nearest, advice.traffic, required).what
    text = f"The nearest is this: {what}. It costs {_more_or_less(nearest)}{part}. {_shortfall(nearest, required)}"
    return f"Each {kind} saves little or loses too much.", lines(text, nearest)


def _shortfall(total: Total, required: Requirements) -> str:
    if required.fidelity is not None:
        return f"It reaches {percent(total.fidelity)}, where {percent(required.fidelity)} is required."
    what, loss = max(total.losses().items(), key=lambda item: item[1])
    return f"It loses {percent(loss, 1)} of {what} against today, where {100 * required.most_loss:g}% is allowed."


def _not_confirmed(chosen_on: Total, rest: Total, required: Requirements) -> str:
    fault = required.obstacle(rest) or _shortfall(rest, required)
    if required.met_by(rest):
        fault = f"There it cost {_more_or_less(rest)}, which is no sure saving."
    return (
        f"The choice, {rest.setup}, met your requirements on the {counted(len(chosen_on.plays), 'conversation')} used "
        f"to choose it, for {_more_or_less(chosen_on)}, but not on the other {len(rest.plays):,}. {fault}"
    )


def _notes(advice: Advice) -> list[str]:
    notes = [_how_sure(advice), _alternative(advice), _better(advice), _about_restarts(advice)]
    if advice.undecided:
        names = listed(total.name for total in advice.undecided)
        notes.append(f"Not ruled out: {names} fell short with extractive upkeep, and may do better with a real model.")
    return [note for note in notes if note]


def _how_sure(advice: Advice) -> str:
    if not (winner := advice.change):
        return ""
    if rest := winner.held_out:
        return (
            f"It was chosen from {len(advice.tried):,} setups on "
            f"{counted(len(winner.chosen_on.plays), 'conversation')}. "
            f"On the {len(rest.plays):,} held out it {advice.results.measure} {rest.headline} {rest.probe_noun}, "
            f"for {_more_or_less(rest)}."
        )
    share, least = winner.overall.headline, advice.required.fidelity
    if share.interval and least and share.interval[0] < least:
        return (
            f"With {counted(share.total, 'probe')}, its true share could be as low as {percent(share.interval[0])} "
            "(95% interval). More conversations would make this surer."
        )
    return ""


def _alternative(advice: Advice) -> str:
    """Name the cheapest other change that met the requirements on both parts."""
    passing = [f for f in advice.finalists if advice.qualifies(f) and advice.holds_up(f)]
    others = [f.overall for f in passing if f not in (advice.winner, advice.baseline)]
    if not others or (advice.change and not advice.traffic.acts):
        return ""
    other = min(others, key=cheapest)
    change = levers.change_for(other, advice.traffic, advice.required)
    needs_a_loop = f" {change.caveat}" if change.language == "python" and change.caveat else ""
    return f"Also within your requirements, for {_more_or_less(other)} than today: {change.what}.{needs_a_loop}"


def _better(advice: Advice) -> str:
    """Say what more money would buy, where a share of the probes was asked for."""
    if not advice.change or advice.required.fidelity is None:
        return ""
    own = advice.change.chosen_on
    better = [total for total in advice.tried if total.fidelity > own.fidelity and not advice.required.obstacle(total)]
    sentences = []
    for other in dict.fromkeys(min(better, key=key) for key in (cheapest, most_faithful) if better):
        lead = ", a clear lead" if other.against(own).clear else UNSURE_LEAD
        sentences.append(
            f"For {_more_or_less(other, own)}, {other.setup} {advice.results.measure} {other.headline}{lead}."
        )
    return " ".join(sentences)


def _about_restarts(advice: Advice) -> str:
    if not (advice.change and advice.required.survives_restart):
        return ""
    total = advice.change.overall
    how = "persist=true saves its turns" if total.result.options.get("persist") else "It keeps its own store"
    tested = "" if any(play.record.restarts for play in total.plays) else ", though there is none here to test it"
    return f"{how}, so it survives a restart{tested}."


def _caching_alone(advice: Advice) -> Total | None:
    """Price today's requests with caching, if that saves much. A log without usage does not show whether it is on."""
    baseline, pricing = advice.baseline.overall, advice.results.pricing
    if baseline.is_as_logged or pricing.caching is not None or pricing.cache_minutes:
        return None
    cached = _with_caching(baseline)
    return cached if cached.saving(baseline) >= LEAST_SAVING else None


def _about_caching(cached: Total, advice: Advice) -> str:
    text = (
        f"With it, today's requests cost {_more_or_less(cached, advice.baseline.overall)}, {cached.price_tag} a "
        "conversation, and nothing is lost. If your agent has it already, price with caching."
    )
    if not advice.change:
        return text
    both = _with_caching(advice.change.overall)
    text += f" On top of caching, the change to the memory would cost {_more_or_less(both, cached)}"
    return f"{text}." if both.saving(cached) >= LEAST_SAVING else f"{text}, so make it only if you cannot cache."


def _with_caching(total: Total) -> Total:
    return totals(Results([[play.repriced(caching=True)] for play in total.plays]))[0]
