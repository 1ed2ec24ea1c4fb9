"""Which clips are still to be drafted, and what drafting them would send."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from capreview.core.errors import Refusal
from capreview.core.model.clip import VIDEO_ENDINGS
from capreview.core.progress import Progress, no_progress
from capreview.core.words import count, listed, quoted
from capreview.media.files import fingerprint, is_present
from capreview.scoring.omnicap.references.clips import ClipFolder, video_path_of
from capreview.scoring.omnicap.references.drafting.drafter import index_video, tracks_to_ask
from capreview.scoring.omnicap.references.drafting.journal import DraftJournal
from capreview.scoring.omnicap.references.drafting.mixing import refuse_other_models
from capreview.scoring.omnicap.references.drafting.order import DraftOrder
from capreview.scoring.omnicap.references.drafting.rounds import ATTEMPTS
from capreview.scoring.omnicap.references.file import ReferenceFile, read_reference_file
from capreview.servers.asking.asker import key_for, server_name
from capreview.servers.asking.footage import frames_to_send


@dataclass(slots=True)
class DraftPlan:
    """An order, set against what the output already has."""

    order: DraftOrder
    journal: DraftJournal
    clips: dict[str, Path] = field(default_factory=dict)
    """Those to ask about, by `video_path`."""
    present: int = 0
    """Clips that the output has. They are left alone, since a person may have mended them."""
    failed: dict[str, str] = field(default_factory=dict)
    """Why each failed in an earlier run, and is not asked about again."""
    warnings: list[str] = field(default_factory=list)

    @property
    def done_before(self) -> str:
        """What is left alone, in a sentence. Empty if nothing is."""
        return f"It already had {count(self.present, 'clip')}." if self.present else ""


def output_so_far(path: Path) -> ReferenceFile:
    """The file to add to. Refuses one that is anything but a reference."""
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return ReferenceFile(path)
    if not path.is_file():
        raise Refusal(f"{path}: this is a folder or a device. Name a file to write.")
    try:
        return read_reference_file(path)
    except Refusal as refusal:
        raise Refusal(
            f"{path}: this is not a reference file, and would be overwritten. Name another file."
        ) from refusal


def plan_drafts(order: DraftOrder) -> DraftPlan:
    """Refuses to add other models' drafts to the output. Nothing is written or sent."""
    _refuse_a_shared_key(order)
    earlier, plan = output_so_far(order.output).videos, DraftPlan(order, DraftJournal(order.output))
    named = {str(video.get("video_path")) for video in earlier}
    folder = ClipFolder(order.clips, plan.warnings)
    videos = [path for path in folder.files if path.suffix[1:].lower() in VIDEO_ENDINGS]
    if not videos:
        raise Refusal(f"{order.clips}: there is no video there.")
    present = set()
    for name in named:
        own = order.output.parent / name
        with suppress(Refusal):
            clip = folder.find(name)
            # A record that leads to another file is about a namesake.
            if not is_present(own) or fingerprint(own) == fingerprint(clip):
                present.add(clip)
    for path in videos[: order.limit]:
        name = video_path_of(path, order.output)
        if name in named or path in present:
            plan.present += 1
        elif not name.isprintable():
            plan.warnings.append(f"{path}: its name is not plain text, so it was left out.")
        elif not order.retry_failed and (cause := _failed_before(plan, name, path)):
            plan.failed[name] = cause
        else:
            plan.clips[name] = path
    refuse_other_models(order, earlier, plan.journal)
    return plan


def _refuse_a_shared_key(order: DraftOrder) -> None:
    """A key that no server has accepted yet could be any one's of several."""
    keys = [(model.server, key_for(model.server)) for model in order.models]
    unnamed = [key for server, key in keys if server.is_other and key.value and not server.key_env]
    if len(origins := dict.fromkeys(key.origin for key in unnamed)) > 1:
        raise Refusal(
            f"{unnamed[0].name} would go to {listed(origins)}. Draft a clip with only the server "
            f"that it is for, and it then goes to no other. If it is for all of them, add "
            f"--other-key-env {unnamed[0].name}."
        )


def _failed_before(plan: DraftPlan, name: str, path: Path) -> str:
    with suppress(Refusal):
        failed = plan.journal.failures.get(name)
        if failed and failed.mark == plan.order.failure_mark(fingerprint(path)):
            return failed.failure
    return ""


def forecast_drafts(plan: DraftPlan, progress: Progress = no_progress) -> str:
    """What the run would send, and where, in words. Nothing is sent."""
    order, server = plan.order, plan.order.writer.server
    clips = requests = frames = unheard = begun = 0
    for number, (name, path) in enumerate(plan.clips.items()):
        progress(number, len(plan.clips))
        try:
            index = index_video(path)
        except Refusal as refusal:
            plan.warnings.append(str(refusal))
            continue
        tracks = tracks_to_ask(index, server)
        own = len(tracks) * order.least_requests_a_round
        clips, requests = clips + 1, requests + own
        frames += own * len(frames_to_send(index, server, None))
        unheard += "events" not in tracks
        begun += plan.journal.has_begun(name)
    load = "the video in each" if server.sends_video else count(frames, "frame")
    where = [f"{quoted(m.server.model, 200)} at {server_name(m.server)}" for m in order.models]
    told = [
        f"{count(requests, 'request')} with {load}, about {count(clips, 'clip')}, would go to "
        f"{listed(where, len(where))}. A round with faults takes up to {ATTEMPTS} attempts.",
        begun and f"The replies so far about {count(begun, 'clip')} would not be asked for again.",
        unheard and f"With no sound sent, events would be missing from {count(unheard, 'clip')}.",
        plan.failed and f"{count(len(plan.failed), 'clip')} failed before, and would be left out.",
        *dict.fromkeys(key_for(model.server).outlook for model in order.models),
        "Nothing was sent.",
    ]
    return " ".join(sentence for sentence in told if isinstance(sentence, str))
