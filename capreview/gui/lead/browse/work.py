"""What the page of captions reads, in the reader's process, which loads no Qt."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from capreview.gui.lead.work import CaptionStory, story_of

if TYPE_CHECKING:
    from capreview.core.model.caption import Caption
    from capreview.study.parts.captions import CaptionSearch, Listed
    from capreview.study.study import Study


@dataclass(frozen=True, slots=True)
class CaptionInPlace:
    """A caption, with its clip and every model's caption of that clip."""

    row: Listed
    story: CaptionStory
    path: Path | None
    beside: tuple[Caption, ...]


def find_captions(
    study: Study, search: CaptionSearch, wanted: str | None
) -> tuple[Sequence[Listed], int]:
    """The captions that fit a search, and the row of the one with the `wanted` id."""
    return study.captions.listing().find(search, wanted)


def caption_in_place(study: Study, identity: str) -> CaptionInPlace | None:
    """None if the caption is no longer in the study."""
    if (story := story_of(study, identity)) is None:
        return None
    clip, row = story.caption.clip, study.captions.listing().row_of(identity)
    return CaptionInPlace(
        row, story, study.clip_paths().get(clip), tuple(study.captions.of_clip(clip))
    )
