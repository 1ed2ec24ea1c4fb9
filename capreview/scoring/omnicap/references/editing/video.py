"""One version of a video's record, as the editor holds it."""

from dataclasses import dataclass
from functools import cached_property

from capreview.formats.captions.structured import TRACKS
from capreview.formats.parsing.json_text import Record
from capreview.scoring.omnicap.references import record
from capreview.scoring.omnicap.references.checking import lacks_events, length_problems
from capreview.scoring.omnicap.references.editing.item_json import (
    read_tracks,
    text_in,
    write_tracks,
)
from capreview.scoring.omnicap.references.editing.items import Tracks
from capreview.scoring.omnicap.references.problems import Problem
from capreview.scoring.omnicap.references.rules import problems_of


@dataclass(frozen=True)
class EditedVideo:
    """It never changes: an edit makes another, so undo and saving can keep the earlier ones."""

    written: Record
    """Its JSON, for the file and the journal."""

    @classmethod
    def blank(cls, name: str) -> "EditedVideo":
        """A video with nothing described."""
        return cls({"video_path": name, record.CAPTION: {track: [] for track in TRACKS}})

    @classmethod
    def predicted(cls, name: str, caption: Record, model: str) -> "EditedVideo":
        """A video as a model described it."""
        origin = {
            record.LABELLING: record.MODEL_LABELLED,
            record.WRITTEN_BY: dict.fromkeys(TRACKS, model),
        }
        return cls({"video_path": name, record.CAPTION: caption} | origin)

    @property
    def name(self) -> str:
        return text_in(self.written.get("video_path"))

    @property
    def duration(self) -> int:
        """The length that it states, in milliseconds, or 0."""
        return round(1000 * (record.duration_of(self.written) or 0))

    @property
    def checkers(self) -> list[str]:
        return record.checkers(self.written)

    @property
    def is_model_labelled(self) -> bool:
        return record.is_model_labelled(self.written)

    @property
    def lacks_events(self) -> bool:
        return lacks_events(self.written)

    @cached_property
    def tracks(self) -> Tracks:
        """Its items, only to read."""
        return self.tracks_to_change()

    def tracks_to_change(self) -> Tracks:
        """A copy of its items, to change and give to `with_tracks`."""
        return read_tracks(self.written.get(record.CAPTION))

    def with_tracks(self, tracks: Tracks) -> "EditedVideo":
        """The video with these items. Any given cuts follow shots whose times have changed."""
        caption = write_tracks(tracks)
        written = self.written | {record.CAPTION: caption}
        if written.get(record.CUTS):
            cuts = _ranges(caption["shots"])
            if cuts != _ranges([shot.written for shot in self.tracks.shots]):
                # The rules hold the shots to the cuts, and the person at the footage knows better.
                written[record.CUTS] = cuts
        return EditedVideo(written)

    def with_length(self, seconds: float | None) -> "EditedVideo":
        """The video with its clip's length and bucket, where it states none."""
        measured = record.new_video(self.name, seconds) if seconds else {}
        given = {key: value for key, value in self.written.items() if value or key not in measured}
        return EditedVideo(measured | given)

    def checked_by(self, person: str) -> "EditedVideo":
        """The video, marked as checked by this person too."""
        written = dict(self.written)
        record.mark_checked(written, person)
        return EditedVideo(written)

    def problems(self, seconds: float | None) -> list[Problem]:
        """What the rules find. `seconds` is the clip's length, if that is known."""
        lengths = length_problems(self.written, seconds) if seconds else ()
        return [*lengths, *problems_of(self.written, seconds)]


def _ranges(shots: list[object]) -> list[object]:
    return [shot.get("time_range") if isinstance(shot, dict) else None for shot in shots]
