"""Which clips a model is still to be asked about, and what asking would send."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from capreview.core.errors import Refusal, refuse_all
from capreview.core.model.clip import clip_key
from capreview.core.model.sources import sources_of
from capreview.core.progress import Progress, no_progress
from capreview.core.words import count, listed, quoted
from capreview.formats.inputs.gathering import clip_files
from capreview.media.files import candidates, fingerprint, is_clip
from capreview.servers.asking.asker import key_for, server_name
from capreview.servers.asking.captions import CaptionOrder, questions_about
from capreview.servers.messages import Reply
from capreview.store.file import StudyFile
from capreview.store.links import clips_with_files
from capreview.store.queries import imported_models


@dataclass(slots=True)
class CaptionPlan:
    """An order, set against what the study already has."""

    order: CaptionOrder
    clips: dict[str, Path] = field(default_factory=dict)
    """The clips to ask about."""
    captioned: int = 0
    failed: int = 0
    """These two count the clips that are done, and so are not asked about."""
    former_names: list[str] = field(default_factory=list)
    """What the model was called before it was renamed."""
    warnings: list[str] = field(default_factory=list)
    tried: dict[str, dict[str, list[Reply]]] = field(default_factory=dict)
    """By clip, the replies that a trial has paid for."""
    currency: str = ""

    @property
    def done_before(self) -> str:
        """What is not asked again, in a sentence. Empty if nothing is."""
        done = [count(self.captioned, "caption")] if self.captioned else []
        done += [count(self.failed, "failure")] if self.failed else []
        return f"The study already had {listed(done)} by this model." if done else ""


def refuse_other_files(clips: Iterable[tuple[str, Path]]) -> Refusal:
    """The refusal for files that have a clip's name and are other footage."""
    return refuse_all(
        [(str(p), f"this is not the file that the study has as {quoted(c)}.") for c, p in clips],
        "Every model must see the same footage. Rename the file, or put it in the other's place "
        "with `capreview relink`.",
    )


def forecast(plan: CaptionPlan, progress: Progress = no_progress) -> str:
    """What the run would send, and where, in words. Nothing is sent."""
    from capreview.media.index import index_clip
    from capreview.servers.asking.footage import frames_to_send

    server = plan.order.server
    where = server_name(server)
    clips = requests = frames = videos = 0
    for number, path in enumerate(plan.clips.values()):
        progress(number, len(plan.clips))
        try:
            questions = questions_about(index := index_clip(path), plan.order)
        except Refusal as refusal:
            plan.warnings.append(str(refusal))
            continue
        each = [len(frames_to_send(index, server, question.span)) for question in questions]
        clips, requests = clips + 1, requests + len(each)
        frames, videos = frames + sum(each), videos + each.count(0)
    load = [count(frames, "frame")] if frames or not videos else []
    load += [count(videos, "video")] if videos else []
    return (
        f"{count(requests, 'request')} with {listed(load)}, about {count(clips, 'clip')}, would "
        f"go to {quoted(server.model, 200)} at {where}. {key_for(server).outlook} Nothing was sent."
    )


def clips_of(file: StudyFile | None, order: CaptionOrder, warnings: list[str]) -> dict[str, Path]:
    """Each clip's file, under the key that the study has for it, or else its own."""
    files = list(filter(is_clip, clip_files(order.clips, warnings)))
    if not files:
        raise Refusal(f"{listed(map(str, order.clips))}: there is no video or picture there.")
    fitting = candidates(files)
    keys = {path: clip for clip in (file.contents.clips if file else ()) for path in fitting(clip)}
    own = clips_with_files(file, file.contents.clips) if file else {}
    linked = {path: clip for clip, path in own.items()}
    found: dict[str, Path] = {}
    for name in dict.fromkeys(clip_key(path.name) for path in files):
        fits = fitting(name)
        if not name.isprintable():
            warnings.append(f"{fits[0]}: its name is not plain text, so it was left out.")
        elif len(fits) > 1 and len(set(map(_mark_of, fits))) > 1:
            warnings.append(
                f"The clip {quoted(name)} could be {listed(map(str, fits))}, so it was left out. "
                "Give them different names."
            )
        else:
            path = fits[0]
            found.setdefault(
                linked.get(path.resolve()) or keys.get(path, clip_key(path.name)), path
            )
    return found


def first_clips(
    file: StudyFile | None, files: dict[str, Path], limit: int | None
) -> list[tuple[str, Path]]:
    """The clips in the order that the study will have once they are in it, up to a limit."""
    marks = {clip: mark for clip, path in files.items() if limit and (mark := _mark_of(path))}
    sources = file.contents.sources_with(files, marks) if file else sources_of(files, {}, marks)
    return [(clip, files[clip]) for clip in sources.order if clip in files][:limit]


def _mark_of(path: Path) -> str | None:
    with suppress(Refusal):
        return fingerprint(path)
    return None


def refuse_other_footage(file: StudyFile, clips: list[tuple[str, Path]]) -> None:
    """Refuse files that have the name of one of the study's clips, but other footage."""
    known = file.contents.footage
    if others := [
        (clip, path)
        for clip, path in clips
        if clip in known and _mark_of(path) not in (None, known[clip].fingerprint)
    ]:
        raise refuse_other_files(others)


def refuse_unfit(file: StudyFile, model: str) -> None:
    """Refuse the work on a pack, and a model that has been renamed."""
    if file.pack_reviewer:
        raise Refusal(f"{file.path}: this is a reviewer's pack. Name the lead's study.")
    if names := sorted(new for old, new in renamings(file) if old == model):
        raise Refusal(
            f"{file.path}: {quoted(model)} has been renamed {listed(map(quoted, names))}. "
            "Give that name to carry on, or a new one to begin again."
        )


def renamings(file: StudyFile) -> set[tuple[str, str]]:
    """Each name that is no longer in use, with the name that its results now have."""
    contents = file.contents
    stored = imported_models(file).items()
    names = {(old, contents.live[key].model) for key, old in stored if key in contents.live}
    names |= {(old, r.model) for (_, old), r in contents.failure_records.items() if not r.withdrawn}
    return {(old, new) for old, new in names if old and new and old not in contents.models}
