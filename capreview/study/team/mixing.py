"""Choosing the hidden checks of each pack, so that they look like the rest of its work.

A check is never a practice caption or identical to one, and a ruling on it is not sent back. One
that is on top of a caption's own reviewers counts only if a later round needs that reviewer there.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from capreview.core.errors import Refusal
from capreview.core.model.caption import Caption
from capreview.core.model.identity import digest
from capreview.core.model.sharing import Terms
from capreview.core.words import count, listed, quoted
from capreview.scoring.capeval.stored import Checklists
from capreview.store.contents import Contents
from capreview.store.reviewer_quality.checks import verdicts_by
from capreview.study.team.practice import shares_a_pass
from capreview.study.team.round_shares import round_shares
from capreview.study.team.shares import Shares, missing_work


def shares_with_checks(
    contents: Contents, reviewers: Sequence[str], terms: Terms, resend: bool
) -> Shares:
    """The checks are added last, so all the other work is shared as it would be without them."""
    if terms.round:
        shares = round_shares(contents, reviewers, terms, terms.round, resend)
    else:
        shares = missing_work(contents, reviewers, terms, resend)
    if shares.no_round or not (terms.checks and terms.lead):
        return shares
    contents.require_reviewer(terms.lead)
    shares.lead = contents.roster.person_named(terms.lead)
    errors = _answered(contents, shares.lead)
    if not any(errors.values()):
        raise Refusal(
            f"{contents.file.path}: {quoted(terms.lead)} has fully reviewed no caption that has an "
            "error, practice apart, so a check would have nothing to catch. Review some first."
        )
    if Checklists(contents).sample:
        raise Refusal(f"{contents.file.path}: an audit's packs ask for no rewriting to check.")
    sizes = Counter(c.clip for c in contents.captions.values() if _is_asked(contents, c))
    short, conspicuous = [], []
    # A pack of checks alone would announce them.
    for person in (p for p in shares.names if shares.new[p] and p != shares.lead):
        own = {caption.id for caption in shares.new[person]}
        chosen = _chosen(contents, person, own, errors, sizes, terms)
        shares.checks[person] = {caption.id: caption.id not in own for caption in chosen}
        extras = [caption for caption in chosen if caption.id not in own]
        shares.new[person] += extras
        if len(chosen) < terms.checks:
            short.append(f"{shares.names[person]} gets {len(chosen):,}")
        given = Counter(caption.clip for caption in shares.new[person])
        usual = min(given[c.clip] for c in shares.new[person] if c.id in own)
        if any(given[c.clip] < min(usual, sizes[c.clip]) for c in extras):
            conspicuous.append(shares.names[person])
    if short:
        shares.warnings.append(
            f"Too few of {terms.lead}'s answers are new to everyone for "
            f"{count(terms.checks, 'hidden check')} each: {listed(short)}. Review more to add more."
        )
    if conspicuous:
        shares.warnings.append(
            f"For {listed(conspicuous)}, some checks are on clips with fewer captions than the "
            "rest, and may stand out. Review every model's caption of those clips to hide them."
        )
    return shares


def _is_asked(contents: Contents, caption: Caption) -> bool:
    return caption.id not in contents.practice and bool(contents.twins.to_review(caption))


def _answered(contents: Contents, lead: str) -> dict[Caption, bool]:
    """The captions that the lead has answered in full, and whether each has an error."""
    name = contents.roster.name_of(lead)
    begun = {c for (c, _), own in contents.latest.items() if any(s.reviewer == name for s in own)}
    found = {}
    for caption in (contents.captions[identity] for identity in sorted(begun)):
        if shares_a_pass(contents, caption, contents.practice):
            continue  # Every pack holds that answer.
        answers = verdicts_by(contents, caption, lead)
        if _is_asked(contents, caption) and answers.keys() >= {*contents.twins.to_review(caption)}:
            found[caption] = any(c.modes for review in answers.values() for c in review.changes)
    return found


def _chosen(
    contents: Contents,
    person: str,
    own: set[str],
    errors: dict[Caption, bool],
    sizes: Counter[str],
    terms: Terms,
) -> list[Caption]:
    """Clip by clip, as other work comes, until there are enough."""
    name, earlier = contents.roster.name_of(person), contents.assignments.get(person, set())

    def has_met(identity: str) -> bool:
        reviewed = name in contents.reviews_of(contents.captions[identity])
        return reviewed or identity in earlier or (identity, person) in contents.checks

    by_clip: dict[str, list[Caption]] = defaultdict(list)
    for caption in errors:
        twins = {t for p in caption.passes for t in contents.twins.sets.get((caption.id, p), ())}
        if not any(map(has_met, twins | {caption.id})) and (caption.id in own or not twins & own):
            by_clip[caption.clip].append(caption)

    def merit(clip: str) -> tuple[bool, bool, bool, str]:
        """Last are clips with nothing to catch, then those that stand out, then added work."""
        captions = by_clip[clip]
        added = any(caption.id not in own for caption in captions)
        faultless = not any(errors[caption] for caption in captions)
        partial = added and len(captions) < sizes[clip]
        return faultless, partial, added, digest(f"{terms.seed}\n{person}\n{clip}")

    chosen: list[Caption] = []
    for clip in sorted(by_clip, key=merit):
        if len(chosen) < terms.checks:
            chosen += by_clip[clip]
    return chosen
