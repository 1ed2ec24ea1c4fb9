"""All that the lead's window shows of a study, read at one go and off the GUI thread."""

from __future__ import annotations

from dataclasses import dataclass

from capreview.core.model.settings import Settings
from capreview.store.batches import Batch, last_batch
from capreview.store.file import StudyFile
from capreview.store.links import present_links
from capreview.study.status.attention import AttentionItem, needing_attention
from capreview.study.status.progress import Status, status


@dataclass(frozen=True, slots=True)
class StudySummary:
    """What the lead's window shows of a study."""

    status: Status
    settings: Settings
    attention: list[AttentionItem]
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
    roster, unsettled = contents.roster, contents.open_disputes
    return StudySummary(
        status=status(contents),
        settings=contents.settings,
        attention=needing_attention(file),
        to_settle=len(unsettled),
        missing_clips=sorted(set(contents.clips) - present_links(file).keys()),
        withdrawn=contents.withdrawn_models,
        aliases={roster.names.get(key, key): roster.name_of(key) for key in roster.aliases},
        last_batch=last_batch(file),
        levels={tag: sorted(set(own.values())) for tag, own in sorted(contents.tags.items())},
    )
