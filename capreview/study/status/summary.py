"""All that the lead's window shows of a study, read at one go and off the GUI thread."""

from __future__ import annotations

from dataclasses import dataclass

from capreview.model.caption import Caption
from capreview.model.settings import Settings
from capreview.store.batches import Batch, last_batch
from capreview.store.contents import Contents
from capreview.store.file import StudyFile
from capreview.store.links import present_links
from capreview.study.status.attention import AttentionItem, needing_attention
from capreview.study.status.progress import Status, status
from capreview.study.team.amending import withdrawn_models
from capreview.study.team.rulings import open_disputes


@dataclass(frozen=True, slots=True)
class Listed:
    """A caption in the lead's list, with its state in words."""

    caption: Caption
    state: str
    reviewers: list[str]


@dataclass(frozen=True, slots=True)
class StudySummary:
    """What the lead's window shows of a study."""

    status: Status
    settings: Settings
    attention: list[AttentionItem]
    captions: list[Listed]
    to_settle: int
    missing_clips: list[str]
    withdrawn: list[str]
    aliases: dict[str, str]
    """The name that each joined spelling counts as."""
    last_batch: Batch | None
    levels: dict[str, list[str]]
    """Of each tag."""


def summary(file: StudyFile) -> StudySummary:
    """Read it all at one go."""
    contents = file.contents
    roster, unsettled = contents.roster, open_disputes(contents)
    disputed = {caption for caption, _ in unsettled}
    return StudySummary(
        status=status(contents),
        settings=contents.settings,
        attention=needing_attention(file),
        captions=[
            Listed(
                c,
                "disputed" if c.id in disputed else _state(contents, c),
                [*contents.reviews_of(c)],
            )
            for c in contents.captions.values()
        ],
        to_settle=len(unsettled),
        missing_clips=sorted(set(contents.clips) - present_links(file).keys()),
        withdrawn=withdrawn_models(contents),
        aliases={roster.names.get(key, key): roster.name_of(key) for key in roster.aliases},
        last_batch=last_batch(file),
        levels={tag: sorted(set(own.values())) for tag, own in sorted(contents.tags.items())},
    )


def _state(contents: Contents, caption: Caption) -> str:
    if caption.id in contents.practice:
        return "practice"
    passes = [contents.standings.get((caption.id, which)) for which in caption.passes]
    if passes[0] is None:
        return "not reviewed"
    how = ", ruled" if any(each and each.counted.is_ruling for each in passes) else ""
    how += ", carried over" if any(each and each.carried_from for each in passes) else ""
    if passes[0].counted.accepted and any(each and not each.counted.accepted for each in passes):
        return f"windows rejected{how}"
    return f"{passes[0].counted.review.outcome}{how}"
