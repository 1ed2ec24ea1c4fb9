"""The disputes that wait for a lead, and ruling on one by its name."""

from dataclasses import dataclass

from capreview.core.errors import Refusal
from capreview.core.model.caption import Pass, PassKey
from capreview.core.model.repairs import Repair, repairs_in
from capreview.core.model.review import WITHDRAWN, Review
from capreview.core.model.standing import SavedReview
from capreview.core.words import quoted
from capreview.store.chains import review_heads
from capreview.store.contents import Contents
from capreview.store.file import StudyFile
from capreview.store.writer import Writer

SHORT_ID = 8


@dataclass(frozen=True, slots=True)
class Dispute:
    """A pass to be settled. It does not name the model."""

    name: str
    clip: str
    which: Pass
    ruled_before: bool
    reviews: list[tuple[SavedReview, list[Repair]]]
    conflict: bool
    """Whether all its reviewers reject it, and differ only in what they mended."""


def pass_name(key: PassKey) -> str:
    """What a pass is called on the command line."""
    return f"{key[0][:SHORT_ID]}-{key[1]}"


def disputes(contents: Contents) -> list[Dispute]:
    """The open disputes, in an order that says nothing of their models."""
    found = []
    for key in sorted(contents.open_disputes, key=lambda k: (contents.live[k[0]].clip, k)):
        caption, stands = contents.captions[key[0]], contents.standings[key]
        originals = caption.originals(key[1])
        reviews = [(saved, repairs_in(originals, saved.review)) for saved in stands.verdicts]
        ruled, conflict = stands.counted.is_ruling, key in contents.conflicts
        found.append(Dispute(pass_name(key), caption.clip, key[1], ruled, reviews, conflict))
    return found


def rule_for(file: StudyFile, dispute: str, reviewer: str, lead: str | None) -> str:
    """Take one reviewer's side. Returns their name as the study spells it."""
    contents = file.contents
    key, name = (
        _find(contents, dispute),
        contents.roster.name_of(contents.roster.person_named(reviewer)),
    )
    taken = [saved.review for saved in contents.standings[key].verdicts if saved.reviewer == name]
    if not taken:
        raise Refusal(f"{file.path}: there is no verdict by {quoted(reviewer)} on {dispute}.")
    _rule(file, key, lead, taken[0])
    return name


def withdraw_ruling(file: StudyFile, dispute: str, lead: str | None) -> None:
    """Leave the pass to its reviewers again."""
    key = _find(file.contents, dispute)
    if not file.contents.standings[key].counted.is_ruling:
        raise Refusal(f"{file.path}: there is no ruling on {dispute}.")
    _rule(file, key, lead, WITHDRAWN)


def _rule(file: StudyFile, key: PassKey, lead: str | None, review: Review) -> None:
    caption, by = file.contents.captions[key[0]], lead or file.local("lead") or "lead"
    Writer(file).save_ruling(caption, key[1], by, review, review_heads(file, *key))


def _find(contents: Contents, dispute: str) -> PassKey:
    found = [key for key in contents.own_standings if pass_name(key) == dispute.strip().lower()]
    if len(found) != 1:
        raise Refusal(
            f"{contents.file.path}: {quoted(dispute)} names no one reviewed pass. Copy a name like "
            f"3fa85f64-{Pass.OVERVIEW} from --list."
        )
    return found[0]
