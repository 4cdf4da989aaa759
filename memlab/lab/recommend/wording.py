"""The verdict in words: today's cost, the change, the saving, the risk, and how to undo it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from memlab.base.formatting import clipped, counted, listed, money, percent
from memlab.lab.bills.costs import Play
from memlab.lab.probes.generated import made_up_of
from memlab.lab.probes.risk import Case
from memlab.lab.recommend import levers
from memlab.lab.recommend.advice import Advice, Finalist
from memlab.lab.recommend.projection import dollars
from memlab.lab.recommend.setups import cheapest, most_faithful
from memlab.lab.recommend.traffic import LEAST_PROBES, LEAST_WRITTEN_PROBES
from memlab.lab.results.caveats import priced_as
from memlab.lab.results.totals import LEAST_SAVING, Results, Total, totals

CHANGE_NOTHING = "Change nothing."
_CASES_QUOTED = 3


@dataclass(frozen=True)
class Line:
    title: str
    text: str
    code: str = ""
    cases: Sequence[str] = ()


@dataclass(frozen=True)
class Verdict:
    headline: str
    today: str
    change: levers.Change | None = None
    saving: str = ""
    risk: str = ""
    cases: list[str] = field(default_factory=list)
    """The worst that the change, or the one that came nearest, would have done. They quote the conversations."""
    why_not: str = ""
    notes: list[str] = field(default_factory=list)

    @property
    def lines(self) -> list[Line]:
        """Give the parts that apply, in the order in which they are read."""
        if change := self.change:
            return [
                Line("Today", self.today),
                Line("Change", f"{change.what}. {change.where}:", change.code),
                Line("Saving", self.saving),
                Line("Risk", self.risk, cases=self.cases),
                Line("To undo it", change.undo),
            ]
        lines = [
            Line("Today", self.today),
            Line("Why not", self.why_not),
            Line("Its risk", self.risk, cases=self.cases),
        ]
        return [line for line in lines if line.text]


def verdict_of(advice: Advice, monthly: int) -> Verdict:
    now, notes = today(advice.results, monthly), _notes(advice)
    if winner := advice.change:
        change = levers.change_for(winner.overall, advice.traffic, advice.required)
        risk = " ".join(filter(None, [_risk(winner.overall, advice), change.caveat]))
        saving, cases = _saving(winner.overall, advice, monthly), worst_cases(winner.overall, advice.baseline.overall)
        return Verdict(f"{change.what}.", now, change, saving, risk, cases, notes=notes)
    if not advice.has_enough:
        probes = made_up_of(row.scored.probe for row in advice.baseline.chosen_on.deciding)
        why_not = (
            f"Only {probes} could be scored. A verdict takes {LEAST_PROBES} probes, or {LEAST_WRITTEN_PROBES} that "
            "you wrote. Give more conversations, or write some questions."
        )
        return Verdict(f"{CHANGE_NOTHING} Not enough to recommend.", now, why_not=why_not)
    headline, why_not, nearest, baseline = _why_not(advice)
    if nearest is None or nearest.setup.cache_minutes:
        return Verdict(f"{CHANGE_NOTHING} {headline}", now, why_not=why_not, notes=notes)
    risk, cases = _fidelity(nearest, baseline, advice), worst_cases(nearest, baseline)
    return Verdict(f"{CHANGE_NOTHING} {headline}", now, risk=risk, cases=cases, why_not=why_not, notes=notes)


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


def worst_cases(total: Total, baseline: Total) -> list[str]:
    """Quote the worst of what it lost and the baseline did not, or else the first questions that it missed."""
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


def _saving(total: Total, advice: Advice, monthly: int) -> str:
    baseline = advice.baseline.overall
    text = f"{_more_or_less(total, baseline)}: {total.price_tag} a conversation instead of {baseline.price_tag}"
    if total.refetch_usd:
        text += f", with an estimated {money(total.refetch_usd)} for fetching results again"
    if total.cost and total.expense < baseline.expense:
        return f"{text}. That saves {dollars((baseline.expense - total.expense) * monthly)} a month."
    return f"{text}."


def _more_or_less(total: Total, baseline: Total) -> str:
    saving = total.saving(baseline)
    if saving <= -0.5:
        return f"{1 - saving:.1f} times as much"
    return f"{abs(saving):.0%} {'less' if saving > 0 else 'more'}" if abs(saving) >= 0.005 else "about the same"


def _risk(total: Total, advice: Advice) -> str:
    if total.setup.cache_minutes:
        return "None to the agent's work: every request stays as it is."
    return _fidelity(total, advice.baseline.overall, advice)


def _fidelity(total: Total, baseline: Total, advice: Advice) -> str:
    """Lead with whole actions and the user's words, where the conversations have actions."""
    delivered = f"{advice.results.measure} {total.headline} {total.probe_noun}"
    if not (advice.traffic.acts and total.actions_whole.total):
        return f"It {delivered} ({percent(total.fidelity)}), against {percent(baseline.fidelity)} today."
    text = f"{total.actions_whole} actions had every value that they used ({baseline.actions_whole.hits:,.0f} today)."
    if total.instructions_kept.total:
        text += (
            f" The user's earlier instructions, refusals and corrections were there "
            f"{total.instructions_kept.value:.1%} of the time ({baseline.instructions_kept.value:.1%} today)."
        )
    return f"{text} It {delivered} ({baseline.headline.hits:,.0f} today)."


def _why_not(advice: Advice) -> tuple[str, str, Total | None, Total]:
    """Give the rest of the headline, the reason, and the totals of the nearest miss and its baseline."""
    required, baseline, chosen = advice.required, advice.baseline, advice.chosen
    if chosen and chosen.held_out and baseline.held_out and not advice.holds_up(chosen):
        return "No saving was confirmed.", _not_confirmed(chosen, advice), chosen.held_out, baseline.held_out
    base = baseline.chosen_on
    allowed = [total for total in advice.tried if not required.obstacle(total)]
    part = " on the half used to choose" if advice.traffic.held_out else ""
    if not advice.today_will_do:
        nearest = min(allowed, key=most_faithful) if allowed else min(advice.tried, key=lambda t: t.longest_prompt)
        text = f"The nearest is {nearest.setup}, for {nearest.price_tag} a conversation{part}. "
        text += required.obstacle(nearest)
        blocked = [total for total in advice.tried if required.reached_by(total, base) and total is not nearest]
        for total in sorted(blocked, key=lambda total: total.longest_prompt)[:1]:
            text += f" {total.setup} reaches {required.about_fidelity}. {required.obstacle(total)}"
        return "Nothing that was tried meets these needs.", " ".join(text.split()), nearest, base
    saving = [total for total in allowed if total.saving(base) > advice.least_saving and advice.can_use(total)]
    kind = f"setting of {advice.product}" if advice.product else "change"
    if not saving:
        return f"No {kind} saves enough.", f"None that was tried saves over {percent(advice.least_saving)}.", None, base
    nearest = min(saving, key=lambda total: max(total.losses(base).values()))
    what = levers.change_for(nearest, advice.traffic, required).what
    text = f"The nearest is this: {what}. It costs {_more_or_less(nearest, base)}{part}. "
    text += _shortfall(nearest, base, advice)
    return f"Each {kind} saves little or loses too much.", text, nearest, base


def _shortfall(total: Total, baseline: Total, advice: Advice) -> str:
    required = advice.required
    if required.fidelity is not None:
        return f"It reaches {percent(total.fidelity)}, where {percent(required.fidelity)} is required."
    what, loss = max(total.losses(baseline).items(), key=lambda item: item[1])
    return f"It loses {loss:.1%} of {what} against today, where {100 * required.most_loss:g}% is allowed."


def _not_confirmed(chosen: Finalist, advice: Advice) -> str:
    rest, base = chosen.held_out, advice.baseline.held_out
    assert rest and base
    fault = advice.required.obstacle(rest) or _shortfall(rest, base, advice)
    if advice.required.met_by(rest, base):
        fault = f"There it cost {_more_or_less(rest, base)}, which is no sure saving."
    return (
        f"The choice, {chosen.setup}, met your requirements on the "
        f"{counted(len(chosen.chosen_on.plays), 'conversation')} used to "
        f"choose it, for {_more_or_less(chosen.chosen_on, advice.baseline.chosen_on)}, but not on the other "
        f"{len(rest.plays):,}. {fault}"
    )


def _notes(advice: Advice) -> list[str]:
    notes = [_about_caching(advice), _how_sure(advice), _alternative(advice), _better(advice), _about_restarts(advice)]
    if advice.undecided:
        names = listed(total.name for total in advice.undecided)
        notes.append(f"Not ruled out: {names} fell short with extractive upkeep, and may do better with a real model.")
    return [note for note in notes if note]


def _how_sure(advice: Advice) -> str:
    if not (winner := advice.change):
        return ""
    if (rest := winner.held_out) and (base := advice.baseline.held_out):
        return (
            f"It was chosen from {len(advice.tried):,} setups on "
            f"{counted(len(winner.chosen_on.plays), 'conversation')}. "
            f"On the {len(rest.plays):,} held out it {advice.results.measure} {rest.headline} {rest.probe_noun}, "
            f"for {_more_or_less(rest, base)}."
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
    cost = _more_or_less(other, advice.baseline.overall)
    return f"Also within your requirements, for {cost} than today: {change.what}.{needs_a_loop}"


def _better(advice: Advice) -> str:
    """Say what more money would buy, where a share of the probes was asked for."""
    if not advice.change or advice.required.fidelity is None:
        return ""
    own = advice.change.chosen_on
    better = [total for total in advice.tried if total.fidelity > own.fidelity and not advice.required.obstacle(total)]
    sentences = []
    for other in dict.fromkeys(min(better, key=key) for key in (cheapest, most_faithful) if better):
        lead = ", a clear lead." if other.against(own).clear else "; on these probes that is too close to call."
        sentences.append(
            f"For {_more_or_less(other, own)}, {other.setup} {advice.results.measure} {other.headline}{lead}"
        )
    return " ".join(sentences)


def _about_restarts(advice: Advice) -> str:
    if not (advice.change and advice.required.survives_restart):
        return ""
    total = advice.change.overall
    how = "persist=true saves its turns" if total.result.options.get("persist") else "It keeps its own store"
    tested = "" if any(play.record.restarts for play in total.plays) else ", though there is none here to test it"
    return f"{how}, so it survives a restart{tested}."


def _about_caching(advice: Advice) -> str:
    """A log without usage does not show whether its agent caches, and that may matter more than any memory."""
    baseline, pricing = advice.baseline.overall, advice.results.pricing
    if baseline.is_as_logged or pricing.caching is not None or pricing.cache_minutes:
        return ""
    cached = _with_caching(baseline)
    if (saving := cached.saving(baseline)) < LEAST_SAVING:
        return ""
    text = f"Try prompt caching first: alone it saves {percent(saving)}. If your agent has it, price with caching."
    if advice.change:
        text += f" With it, this change would cost {_more_or_less(_with_caching(advice.change.overall), cached)}."
    return text


def _with_caching(total: Total) -> Total:
    plays = [[Play(play.record, play.result, replace(play.pricing, caching=True))] for play in total.plays]
    return totals(Results(plays))[0]
