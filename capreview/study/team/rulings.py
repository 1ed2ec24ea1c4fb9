"""The disputes that wait for a lead, and ruling on one by its name."""

from dataclasses import dataclass

from capreview.core.errors import Refusal
from capreview.core.model.caption import Pass, PassKey
from capreview.core.model.repairs import Repair
from capreview.core.model.review import Review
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


def save_ruling(file: StudyFile, key: PassKey, lead: str | None, review: Review) -> None:
    """Rule on a pass, having seen its present reviews. Call inside a transaction."""
    caption, by = file.contents.captions[key[0]], lead or file.local("lead") or "lead"
    Writer(file).save_ruling(caption, key[1], by, review, review_heads(file, *key))


def pass_named(contents: Contents, dispute: str) -> PassKey:
    """The reviewed pass that `pass_name` gives this name. Refuses any other name."""
    found = [key for key in contents.own_standings if pass_name(key) == dispute.strip().lower()]
    if len(found) != 1:
        raise Refusal(
            f"{contents.file.path}: {quoted(dispute)} names no one reviewed pass. Copy a name like "
            f"3fa85f64-{Pass.OVERVIEW} from --list."
        )
    return found[0]
