"""Getting one clip's caption from a model, from wherever an earlier run left off."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from capreview.core.errors import Refusal
from capreview.core.model.identity import canonical, digest
from capreview.media.files import fingerprint
from capreview.media.index import ClipIndex, index_clip
from capreview.servers.asking.asker import ROOMS, Asker, is_last_word
from capreview.servers.asking.captions import (
    CaptionOrder,
    ClipQuestion,
    ReadReplies,
    questions_about,
    read_replies,
)
from capreview.servers.asking.footage import footage_of
from capreview.servers.messages import MessagePart, NoReply, Reply


@dataclass(slots=True)
class ClipWork:
    """One clip on its way from a file to a caption."""

    clip: str
    path: Path
    paid: dict[str, list[Reply]] = field(default_factory=dict)
    index: ClipIndex | None = None
    fingerprint: str = ""
    questions: list[ClipQuestion] = field(default_factory=list)
    first_footage: list[MessagePart] | None = None
    newest: Reply | None = None
    """The reply that has just arrived, if one has."""
    read: ReadReplies | None = None
    no_reply: str = ""
    """Why the server gave no reply, which leaves the clip for another run."""
    bad_file: str = ""
    """Why the clip cannot be sent at all."""


class Captioner:
    """Carries out an order a clip at a time, on any number of threads. Close it when done."""

    def __init__(self, order: CaptionOrder, stopped: Callable[[], bool] = lambda: False) -> None:
        self.asker = Asker(order.server, least_room=ROOMS[1] if order.structured else 0)
        self._order, self._stopped = order, stopped

    def prepare(self, work: ClipWork) -> ClipWork:
        """Do the decoding that the first request needs."""
        try:
            work.index, work.fingerprint = index_clip(work.path), fingerprint(work.path)
            work.questions = questions_about(work.index, self._order)
            work.first_footage = self._footage(work.index, work.questions[0])
        except Refusal as refusal:
            work.bad_file = str(refusal)
        return work

    def steps(self, work: ClipWork) -> Iterator[ClipWork]:
        """Yield the work after each reply. The last has the caption, or says why there is none."""
        if work.index is None or work.bad_file:
            yield work
            return
        marks = [self._mark(work, question) for question in work.questions]
        work.paid = {mark: work.paid[mark] for mark in marks if mark in work.paid}
        answers: list[Reply] = []
        for question, mark in zip(work.questions, marks, strict=True):
            own, footage, work.first_footage = work.paid.get(mark, []), work.first_footage, None
            work.newest = None
            if not (own and is_last_word(own[-1])):
                try:
                    footage = footage or self._footage(work.index, question)
                except Refusal as refusal:
                    work.bad_file = str(refusal)
                    break
                cut_off_at = (own[-1].room or 0) if own else 0
                try:
                    for work.newest in self.asker.replies(footage, question.prompt, cut_off_at):
                        own = work.paid[mark] = [*own, work.newest]
                        if not is_last_word(work.newest):
                            yield work
                except NoReply as cause:
                    work.newest, work.no_reply = None, str(cause)
                    break
            answers.append(own[-1])
            model = self._order.model
            work.read = read_replies(work.clip, model, work.index, work.questions, answers)
            if work.read:
                break
            if work.newest:
                yield work
        yield work

    def close(self) -> None:
        """Hang up."""
        self.asker.close()

    def _footage(self, index: ClipIndex, question: ClipQuestion) -> list[MessagePart]:
        return footage_of(index, self._order.server, question.span, self._stopped)

    def _mark(self, work: ClipWork, question: ClipQuestion) -> str:
        server = self._order.server
        shown: list[object] = [work.fingerprint, question.span, server.sends_video, server.sampling]
        if server.wanted_temperature != 0:
            shown.append(server.wanted_temperature)
        return digest(canonical([server.model, question.prompt, shown]))
