"""Sharing out only what the decision needs next."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from statistics import fmean

from capreview.core.model.sharing import RoundTerms, Terms
from capreview.core.words import count
from capreview.report.deciding.rounds import RoundsEnd
from capreview.report.deciding.verdict import held_out_remarks
from capreview.store.contents import Contents
from capreview.store.training.wording import if_untrained
from capreview.study.rounds.next_step import Advisor, change_between, decision_on
from capreview.study.rounds.stock import take_stock, team_of
from capreview.study.status.pace import pace_of
from capreview.study.team.shares import Shares, leaving_of, missing_work, team_named


def round_shares(
    contents: Contents, reviewers: Sequence[str], terms: Terms, wanted: RoundTerms, resend: bool
) -> Shares:
    """The next round, or else `no_round` with the reason.

    While a round is out, only the work of those who are released is passed on.
    """
    names = team_named(contents, reviewers)
    leaving, stock = leaving_of(contents, names, terms), take_stock(contents)
    evidence, decision = decision_on(contents, wanted.models)
    change = change_between(contents, evidence, decision, wanted.models)
    advisor = Advisor(contents, evidence, decision, names, change=change)
    if advisor.awaited.keys() - leaving:
        released = {each.id for person in leaving for each in stock.owing.get(person, ())}
        one_each = replace(terms, overlap=1, replace_released=True)
        shares = missing_work(contents, reviewers, one_each, resend, released)
        if not (released or resend):
            team = {*names, *team_of(contents)}
            shares.no_round = Advisor(contents, evidence, decision, team, change=change).next_step()
        return shares
    reviews = wanted.hours and _reviews_bought(contents, names, terms, wanted.hours)
    work = advisor.next_work(reviews)
    familiar = _baseline_s_reviewers(contents, change.baseline, work.owed) if change else {}
    captions = {
        each.id
        for clip, own in work.captions.items()
        for each in (work.owed[clip] if clip in familiar else own)
    }
    shares = missing_work(contents, reviewers, terms, resend, captions, familiar)
    shares.warnings += held_out_remarks(evidence)
    if work.ending is RoundsEnd.NO_MORE_CLIPS and evidence.trained_on:
        shares.warnings.append(if_untrained(list(evidence.trained_on)))
    if change and (strange := sum(own.isdisjoint(names) for own in familiar.values())):
        shares.warnings.append(
            f"On {count(strange, 'clip')}, nobody named has reviewed {change.baseline}. A change "
            "shows best where one person reviews both captions, so name them if you can."
        )
    if work.ending:
        shares.no_round = advisor.after(work)
    else:
        shares.round = work.size(hours=0)
    return shares


def _baseline_s_reviewers(
    contents: Contents, baseline: str, clips: Collection[str]
) -> dict[str, set[str]]:
    """For each of these clips on which the baseline is reviewed, the people who did that."""
    return {
        caption.clip: {
            contents.roster.person_named(saved.reviewer)
            for which in caption.passes
            if (standing := contents.standings.get((caption.id, which)))
            for saved in standing.verdicts
        }
        for caption in contents.captions.values()
        if caption.model == baseline and caption.clip in clips and contents.is_reviewed(caption)
    }


def _reviews_bought(
    contents: Contents, people: Collection[str], terms: Terms, hours: float
) -> float:
    """The captions that the team's hours pay for, once second reviews and practice are paid."""
    pace, roster = pace_of(contents), contents.roster
    each = fmean(pace.hours(roster.name_of(person), 1) for person in people)
    newcomers = sum(not contents.assignments.get(person) for person in people)
    extras = newcomers * len(contents.practice) + terms.checks * len(people)
    return max(0.0, hours / each - extras) / (1 + terms.share * (terms.overlap - 1))
