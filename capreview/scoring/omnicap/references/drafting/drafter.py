"""One clip on its way from a file to a draft, from wherever an earlier run left off."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from pathlib import Path

from capreview.core.errors import Refusal
from capreview.core.model.clock import seconds
from capreview.core.words import count
from capreview.formats.captions.structured import TRACKS
from capreview.formats.parsing.json_text import Record
from capreview.media.excerpts import spread_over
from capreview.media.files import fingerprint
from capreview.media.index import ClipIndex, index_clip
from capreview.scoring.omnicap.references.drafting.journal import DraftJournal, JournalEntry
from capreview.scoring.omnicap.references.drafting.order import DraftOrder, NamedModel
from capreview.scoring.omnicap.references.drafting.rounds import DraftFailure, DraftRound
from capreview.scoring.omnicap.references.record import (
    CUTS,
    LABELLING,
    MISSING,
    MODEL_LABELLED,
    new_video,
)
from capreview.servers.asking.asker import Asker, is_last_word
from capreview.servers.asking.footage import footage_of, frames_to_send, is_picture
from capreview.servers.asking.options import ServerOptions
from capreview.servers.asking.tally import Spending
from capreview.servers.messages import MessagePart, NoReply
from capreview.servers.server import ModelServer

ROUND_NAMES = {"references": "entities", "events": "events", "shots": "shots"}


@dataclass(slots=True)
class ClipDraft:
    """In the end it has its `video`, or else one of four reasons why not."""

    clip: str
    """Its `video_path`."""
    path: Path
    fingerprint: str = ""
    footage: list[MessagePart] = field(default_factory=list)
    tracks: list[str] = field(default_factory=list)
    """Those to ask for."""
    video: Record = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    bad_file: str = ""
    failure: str = ""
    too_few_frames: str = ""
    no_reply: str = ""
    silent_server: ModelServer | None = None


def index_video(path: Path) -> ClipIndex:
    """Refuses a file that cannot be decoded, or is one picture."""
    if is_picture(index := index_clip(path)):
        raise Refusal(f"{path}: it is one still picture, so it has no shots.")
    return index


def tracks_to_ask(index: ClipIndex, server: ServerOptions) -> list[str]:
    """Events are asked for only where the server is given sound."""
    hears = server.sends_video and index.has_sound
    return [track for track in TRACKS if hears or track != "events"]


def frames_of_every_shot(index: ClipIndex, server: ServerOptions, edges: list[int]) -> list[int]:
    """The usual frames, moved so that each shot has one, as far as their limit allows."""
    numbers, most = frames_to_send(index, server, None), server.sampling[1]
    if not (numbers and most):
        return []
    shots: list[list[int]] = [[] for _ in edges[1:]]
    for number in numbers:
        shots[bisect_right(edges, index.frames.times[number], 1, len(shots)) - 1].append(number)
    for own, (start, end) in zip(shots, pairwise(edges), strict=True):
        fullest, is_full = max(shots, key=len), sum(map(len, shots)) >= most
        if not own and (len(fullest) > 1 or not is_full):
            own += spread_over(index.frames, start, end, 1)
            if is_full:
                del fullest[len(fullest) // 2]
    return [number for own in shots for number in own]


class Drafter:
    """Carries out an order a clip at a time, on any number of threads. Close its `servers`."""

    def __init__(
        self, order: DraftOrder, journal: DraftJournal, stopped: Callable[[], bool]
    ) -> None:
        self._order, self._journal, self._stopped = order, journal, stopped
        self._askers = {model: Asker(model.server) for model in order.models}
        self.spent = {model: Spending(model.server.price) for model in order.models}

    @property
    def servers(self) -> list[ModelServer]:
        return [asker.server for asker in self._askers.values()]

    def prepare(self, draft: ClipDraft) -> ClipDraft:
        """Measure the cuts, and decode what every request will show."""
        from capreview.media.camera.cache import camerawork

        server = self._order.writer.server
        try:
            index, draft.fingerprint = index_video(draft.path), fingerprint(draft.path)
            edges = [0, *camerawork(draft.path).cuts, index.frames.duration]
            numbers = frames_of_every_shot(index, server, edges)
            if 0 < len(numbers) < (shots := len(edges) - 1):
                draft.too_few_frames = (
                    f"{draft.path}: it has {count(shots, 'shot')}, and the model must see a frame "
                    f"of each, so it was not sent. Give --max-frames {shots}, or --send video."
                )
                return draft
            draft.footage = footage_of(index, server, stopped=self._stopped, numbers=numbers)
        except Refusal as refusal:
            draft.bad_file = str(refusal)
            return draft
        draft.tracks = tracks_to_ask(index, server)
        draft.video = new_video(draft.clip, seconds(edges[-1]))
        draft.video[CUTS] = [[seconds(start), seconds(end)] for start, end in pairwise(edges)]
        draft.video[LABELLING] = MODEL_LABELLED
        if "events" not in draft.tracks:
            draft.video[MISSING] = ["events"]
        return draft

    def steps(self, draft: ClipDraft) -> Iterator[ClipDraft]:
        """Go through the rounds, and yield the draft once."""
        for track in draft.tracks:
            own = DraftRound(self._order, draft.video, track, partial(self._ask, draft, track))
            try:
                own.run()
            except DraftFailure as cause:
                draft.failure = f"in the round of {ROUND_NAMES[track]}, {cause}"
                mark = self._order.failure_mark(draft.fingerprint)
                self._journal.keep(JournalEntry(draft.clip, track, mark, failure=draft.failure))
                break
            except NoReply:
                break
            draft.remarks += [
                f"in the round of {ROUND_NAMES[track]}, {each}" for each in own.remarks
            ]
        yield draft

    def _ask(self, draft: ClipDraft, track: str, model: NamedModel, prompt: str) -> str:
        asker, mark = (
            self._askers[model],
            self._order.mark(draft.fingerprint, model.server.model, prompt),
        )
        replies = self._journal.replies(draft.clip, track, mark)
        if not (replies and is_last_word(replies[-1])):
            cut_off_at = (replies[-1].room or 0) if replies else 0
            try:
                for reply in asker.replies(draft.footage, prompt, cut_off_at):
                    self._journal.note_cast(draft.clip, self._order.cast)
                    self._journal.keep(JournalEntry(draft.clip, track, mark, model.name, reply))
                    self.spent[model].add(reply)
                    replies.append(reply)
            except NoReply as cause:
                draft.silent_server, draft.no_reply = asker.server, str(cause)
                raise
        if replies[-1].refused:
            raise DraftFailure(f"{model.name} refused.")
        if replies[-1].cut_off:
            raise DraftFailure(f"{model.name}'s reply was cut off, however much room it had.")
        return replies[-1].text
