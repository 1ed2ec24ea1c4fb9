"""Keeping each reply as it arrives, so that none is paid for twice."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from capreview.core.disk.whole import written_whole
from capreview.core.errors import Refusal
from capreview.core.model.caption import Caption
from capreview.core.model.clip import Footage
from capreview.core.model.identity import canonical, digest
from capreview.core.words import quoted
from capreview.servers.asking.captioner import ClipWork
from capreview.servers.asking.captions import ReadReplies
from capreview.servers.asking.footage import is_picture
from capreview.servers.messages import Reply
from capreview.servers.server import ModelServer
from capreview.store import kinds
from capreview.store.batches import Batch, batch_of, last_batch
from capreview.store.bundle.merge import remeasure_open_times
from capreview.store.chains import chain
from capreview.store.file import StudyFile, creating
from capreview.store.links import add_links, links
from capreview.store.records import (
    AskingRecord,
    FailureRecord,
    FootageRecord,
    NameRecord,
    TextRecord,
    UsageRecord,
    WithdrawalRecord,
)
from capreview.store.writer import Writer
from capreview.study.captioning.mixing import begun_way_name
from capreview.study.captioning.plan import CaptionPlan, refuse_other_files
from capreview.study.imports.checkpoints import mark_checkpoint

SECONDS_TO_WAIT_FOR_A_LOCK = 120
"""A reply is paid for, so it outwaits a long merge."""
Paid = dict[str, list[Reply]]


class _OnlyTrying(Exception):
    """Takes back the file that was made to see whether one can be."""


class ReplyStore:
    """One run's writes to a study, which is made when the first reply needs it.

    The replies about an unfinished clip are local values, which do not travel.
    """

    def __init__(self, path: Path, opened: Callable[[], StudyFile], plan: CaptionPlan) -> None:
        """Refuses a study that cannot be written, before anything is paid for."""
        self._path, self._opened, self._order = path, opened, plan.order
        names = (*plan.former_names, plan.order.model)
        self._prefixes = [f"asking {canonical(name)} " for name in names]
        """Of the local values with unfinished clips' replies. New ones go under the last."""
        self._batch: Batch | None = None
        self._others_writes: int | None = None
        self._captioned: set[str] = set()
        self._known_clips: set[str] = set()
        self._linked: dict[str, Path] = {}
        self._footage: dict[str, Footage] = {}
        self._has_results = False
        self._base_to_mark = plan.order.base
        self.warnings: list[str] = []
        if path.exists():
            opened().check_writable()
            opened().wait_at_most(SECONDS_TO_WAIT_FOR_A_LOCK)
            self._has_results = plan.order.model in opened().contents.models
        else:
            with suppress(_OnlyTrying), written_whole(path) as scratch:
                scratch.touch()
                raise _OnlyTrying

    def mark_as_checkpoint(self) -> None:
        """If the order says so of a model that has results. A new one is marked with its first."""
        if self._base_to_mark and self._has_results:
            file = self._opened()
            with file.transaction(), self._in_batch(file) as batch:
                self._mark(Writer(file, batch))

    def _mark(self, writer: Writer) -> None:
        if self._base_to_mark:
            mark_checkpoint(writer, self._order.model, self._base_to_mark)
            self._base_to_mark = None

    def unfinished(self) -> dict[str, Paid]:
        """The clips that an earlier run began, with the replies that it got."""
        kept: dict[str, str] = {}
        for prefix in self._prefixes if self._path.exists() else ():
            kept |= self._opened().locals_under(prefix)
        return {clip: msgspec.json.decode(paid, type=Paid) for clip, paid in kept.items()}

    def rejected_by(self, server: ModelServer) -> list[str]:
        """The fields that this server turned down in an earlier run."""
        kept = self._opened().local(_rejected_name(server)) if self._path.exists() else None
        return kept.split(",") if kept else []

    def keep(self, work: ClipWork, server: ModelServer) -> None:
        """Store the clip's caption or failure if it has one, or else its replies so far."""
        if not self._path.exists():
            if not work.paid:
                return
            self._create()
        file, begun_way = self._opened(), begun_way_name(self._order.model)
        names = [prefix + work.clip for prefix in self._prefixes]
        with file.transaction():
            file.set_local(_rejected_name(server), ",".join(sorted(server.rejected.copy())))
            if work.read is None:
                file.set_local(names[-1], msgspec.json.encode(work.paid).decode())
                if work.paid and not self._has_results:
                    way = self._asking(work, server)
                    file.set_local(begun_way, msgspec.json.encode(way).decode())
                return
            self._catch_up(file)
            if (known := self._footage.get(work.clip)) and known.fingerprint != work.fingerprint:
                raise refuse_other_files([(work.clip, work.path)])
            for name in (*names, begun_way):
                file.drop_local(name)
            self._has_results = True
            if work.clip in self._captioned:
                self.warnings.append(
                    f"Another program captioned {quoted(work.clip)} meanwhile, and that stands."
                )
                return
            with self._in_batch(file) as batch:
                self._add(writer := Writer(file, batch), work, work.read, server)
                self._mark(writer)

    def _create(self) -> None:
        try:
            with creating(self._path):
                pass
        except Refusal:
            if not self._path.exists():  # Otherwise a run for another model got there first.
                raise
        self._opened().wait_at_most(SECONDS_TO_WAIT_FOR_A_LOCK)

    def _catch_up(self, file: StudyFile) -> None:
        """The whole study is read again only when another program has written."""
        if self._others_writes != file.edition[0]:
            self._others_writes, live = file.edition[0], file.contents.live.values()
            self._captioned = {entry.clip for entry in live if entry.model == self._order.model}
            self._known_clips, self._linked = {entry.clip for entry in live}, links(file)
            self._footage = file.contents.footage

    @contextmanager
    def _in_batch(self, file: StudyFile) -> Iterator[int]:
        """The whole run is one batch for `undo`, unless an import comes between."""
        if self._batch and self._batch == last_batch(file):
            yield self._batch.number
            return
        with batch_of(file, f"captioning by {self._order.model}") as number:
            yield number
        self._batch = last_batch(file)

    def _add(self, writer: Writer, work: ClipWork, read: ReadReplies, server: ModelServer) -> None:
        asking, model = self._asking(work, server), self._order.model
        key = digest(canonical(msgspec.to_builtins(asking)))
        writer.revise(kinds.ASKING, (key,), asking)
        usage = self._usage(key, [reply for own in work.paid.values() for reply in own])
        if isinstance(caption := read.result, Caption):
            writer.add_captions([caption])
            writer.revise(
                kinds.REPLY, (caption.id, digest(canonical(read.raw))), TextRecord(read.raw)
            )
            writer.revise(kinds.USAGE, (caption.id,), usage)
            # The model may have written these very words before it was withdrawn or renamed.
            if chain(writer.file, kinds.WITHDRAWAL, (caption.id,)):
                writer.revise(kinds.WITHDRAWAL, (caption.id,), WithdrawalRecord(False))
            if chain(writer.file, kinds.NAME, (caption.id,)):
                writer.revise(kinds.NAME, (caption.id,), NameRecord(model))
        else:
            failure = FailureRecord(caption.reason, reply=read.raw, usage=usage)
            writer.revise(kinds.FAILURE, (work.clip, model), failure)
        has_prompt = chain(writer.file, kinds.PROMPT, (model,))
        if not asking.each_window and not (has_prompt and asking.send == "picture"):
            writer.revise(kinds.PROMPT, (model,), TextRecord(asking.prompt))
        if self._linked.get(work.clip) != work.path.resolve():
            add_links(writer.file, {work.clip: work.path}, writer.batch)
        assert work.index is not None
        footage = FootageRecord(work.fingerprint, work.index.frames.duration)
        if writer.revise(kinds.FOOTAGE, (work.clip,), footage) and work.clip in self._known_clips:
            remeasure_open_times(writer.file)

    def _asking(self, work: ClipWork, server: ModelServer) -> AskingRecord:
        options, by_parts = self._order.server, len(work.questions) > 1
        still = work.index is not None and is_picture(work.index)
        fps, max_frames = (None, None) if still else options.sampling
        return AskingRecord(
            server=server.name,
            api=options.api,
            server_model=options.model,
            prompt=work.questions[0].prompt,
            send="picture" if still else "video" if options.sends_video else "frames",
            fps=fps,
            max_frames=max_frames,
            temperature=server.temperature,
            each_window=by_parts,
            overview_prompt=work.questions[-1].prompt if by_parts else None,
        )

    def _usage(self, asking: str, replies: list[Reply]) -> UsageRecord:
        tokens_in = _total(reply.tokens_in for reply in replies)
        tokens_out = _total(reply.tokens_out for reply in replies)
        price, seconds = self._order.server.price, round(sum(r.seconds for r in replies), 3)
        cost = price.cost(tokens_in, tokens_out) if price else None
        return UsageRecord(asking, len(replies), seconds, tokens_in, tokens_out, cost)


def _rejected_name(server: ModelServer) -> str:
    return f"rejected {canonical([server.name, server.model])}"


def _total(counts: Iterable[int | None]) -> int | None:
    known = [each for each in counts if each is not None]
    return sum(known) if known else None
