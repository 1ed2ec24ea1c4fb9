"""Sharing out only what the decision needs next."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from statistics import fmean

from capreview.core.model.sharing import RoundTerms, Terms
from capreview.store.contents import Contents
from capreview.study.rounds.next_step import Advisor, decision_on
from capreview.study.rounds.stock import take_stock
from capreview.study.rounds.work import round_work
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
    advisor = Advisor(contents, evidence, decision, names)
    if stock.owing.keys() - leaving and not decision.decided:
        released = {each.id for person in leaving for each in stock.owing.get(person, ())}
        one_each = replace(terms, overlap=1, replace_released=True)
        shares = missing_work(contents, reviewers, one_each, resend, released)
        if not (released or resend):
            shares.no_round = Advisor(contents, evidence, decision).next_step()
        return shares
    reviews = wanted.hours and _reviews_bought(contents, names, terms, wanted.hours)
    work = round_work(contents, evidence, decision, stock, names, reviews)
    captions = {each.id for own in work.captions.values() for each in own}
    shares = missing_work(contents, reviewers, terms, resend, captions)
    if work.ending:
        shares.no_round = advisor.after(work)
    else:
        shares.round = work.size(hours=0)
    return shares


def _reviews_bought(
    contents: Contents, people: Collection[str], terms: Terms, hours: float
) -> float:
    """The captions that the team's hours pay for, once second reviews and practice are paid."""
    pace, roster = pace_of(contents), contents.roster
    each = fmean(pace.hours(roster.name_of(person), 1) for person in people)
    newcomers = sum(not contents.assignments.get(person) for person in people)
    extras = newcomers * len(contents.practice) + terms.checks * len(people)
    return max(0.0, hours / each - extras) / (1 + terms.share * (terms.overlap - 1))
