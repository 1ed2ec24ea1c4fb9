"""The named tracks that an annotation tool keeps for each clip, of which one is the caption."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from capreview.errors import BadValue, Refusal
from capreview.formats.parsed import ParsedCaption, Span
from capreview.formats.parsing.columns import spellings_of
from capreview.formats.parsing.origins import TRUTH_WORDS, Origin, is_prose, origin_of, words_of
from capreview.formats.parsing.values import clip_of, text_of
from capreview.formats.shapes.rivals import Rival, TextChooser
from capreview.words import listed, quoted


@dataclass(slots=True)
class Track:
    """One field of one clip: timed texts, or one text for the whole clip."""

    name: str
    spans: list[Span] = field(default_factory=list)
    text: str | None = None
    unit: str | None = None
    typed: bool = True
    """Whether its texts were written, and not picked from a list of labels."""
    model: str | None = None
    annotator: str | None = None


@dataclass(slots=True)
class AnnotatedClip:
    """One clip's tracks."""

    place: str
    clip: str | None
    tracks: list[Track] = field(default_factory=list)


def track_captions(clips: Sequence[AnnotatedClip], chooser: TextChooser) -> list[ParsedCaption]:
    """A caption for each clip, and each model of it, from the same tracks throughout the file."""
    tracks = [track for each in clips for track in each.tracks]
    rivals = {
        track.name: Rival(track.name, sample, bool(track.spans), _origin(track))
        for track in reversed(tracks)
        if (sample := track.spans[0].text if track.spans else track.text)
    }
    rivals = dict(reversed(rivals.items()))
    chooser.findings.fields |= {name: rival.sample[:200] for name, rival in rivals.items()}
    typed = {track.name for track in tracks if track.typed}
    taken = _chosen(rivals, typed, chooser) or _best(rivals, typed, chooser)
    others = [each for each in rivals.values() if each not in taken]
    chooser.settle(taken, others, every_record=False)
    for each in taken:
        role = "text" if each.timed or len(taken) == 1 else "overview"
        chooser.roles[role] = each.name
    captions: list[ParsedCaption] = []
    names = {each.name for each in taken}
    for clip in clips:
        with chooser.findings.record(clip.place):
            own = [track for track in clip.tracks if track.name in names]
            captions += list(_captions(clip, own))
            if not own:
                which = listed(map(quoted, sorted(names)))
                chooser.findings.gather(f"it has no {which}, and was left out.", clip.place)
    return captions


def _origin(track: Track) -> Origin | None:
    """Whatever a track is called, somebody made it to describe the clip."""
    whose = origin_of(track.name)
    if whose is Origin.TRUTH and TRUTH_WORDS.isdisjoint(words_of(track.name)):
        whose = Origin.UNKNOWN
    if track.spans:
        return Origin.CAPTION if whose in (Origin.UNKNOWN, Origin.ASIDE) else None
    return Origin.CAPTION if whose is Origin.UNKNOWN and is_prose(track.text or "") else None


def _chosen(rivals: dict[str, Rival], typed: set[str], chooser: TextChooser) -> list[Rival]:
    found = []
    for role in ("reply", "text", "overview"):
        if (name := chooser.options.columns.get(role)) is None:
            continue
        fits = _fitting(name, list(rivals), lambda own: own)
        for part in (lambda own: own.rpartition(".")[2], lambda own: own.partition(".")[0]):
            fits = fits or _fitting(name, list(rivals), part)
        if not fits:
            known = listed(map(quoted, rivals), 20) or "none"
            raise Refusal(f"{chooser.file}: there is no {quoted(name)}. Its fields are {known}.")
        own = {each: rivals[each] for each in fits}
        found += list(own.values()) if len(own) == 1 else _best(own, typed, chooser)
        chooser.roles[role] = found[-1].name
    timed = {name: each for name, each in rivals.items() if each.timed}
    if timed and chooser.options.columns.keys() & {"reply", "text", "overview"} == {"overview"}:
        found = [*_best(timed, typed, chooser), *found]
    return found


def _fitting(name: str, names: list[str], part: Callable[[str], str]) -> list[str]:
    return [each for each in names if spellings_of(name, [part(each)])]


def _best(rivals: dict[str, Rival], typed: set[str], chooser: TextChooser) -> list[Rival]:
    """The best windows and the best overview. What is marked as wanted leaves no room for more."""
    left = [each for each in rivals.values() if chooser.rank(each) is not None]
    left = [each for each in left if chooser.is_marked(each)] or left
    for unwanted in (Origin.MODEL, Origin.TRUTH, Origin.SPEECH):
        wanted = [e for e in left if e.whose is not unwanted or chooser.is_marked(e)]
        left = wanted if any(each.name in typed for each in wanted) else left
    left = [each for each in left if each.name in typed] or left
    left = [each for each in left if origin_of(each.name) is not Origin.ASIDE] or left
    windows, wholes = ([each for each in left if each.timed is timed] for timed in (True, False))
    if len(windows) > 1 or (rivals and not left):
        raise chooser.question(chooser.file, windows or list(rivals.values()))
    whole = chooser.best(chooser.file, wholes, "overview" if windows else "text")
    return [*windows, *filter(None, [whole])]


def _captions(clip: AnnotatedClip, tracks: list[Track]) -> Iterable[ParsedCaption]:
    by_model: dict[str | None, ParsedCaption] = {}
    key = None if clip.clip is None else clip_of(clip.clip)
    for track in tracks:
        caption = by_model.setdefault(track.model, ParsedCaption(clip.place, key, track.model))
        caption.note_folder(clip.clip)
        if (track.spans and caption.spans) or (track.text is not None and caption.overview):
            raise BadValue(f"it has {quoted(track.name)} twice. Keep one.")
        caption.spans += track.spans
        caption.unit = caption.unit or track.unit
        if track.text is not None:
            caption.overview = text_of(track.text, "overview").strip()
    return by_model.values()
