"""The named tracks that an annotation tool keeps for each clip, of which one is the caption."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from capreview.core.errors import BadValue, Refusal
from capreview.core.words import listed, quoted
from capreview.formats.findings import Findings
from capreview.formats.input_file import InputFile
from capreview.formats.parsed import ParsedCaption, ParsedFile, Span
from capreview.formats.parsing.columns import spellings_of
from capreview.formats.parsing.origins import TRUTH_WORDS, Origin, is_prose, origin_of, words_of
from capreview.formats.parsing.values import clip_of, text_of
from capreview.formats.shapes.claims import Text, best, claim_of, question, tell_left_out, wanted


@dataclass(slots=True)
class Track:
    """One field of one clip: timed texts, or one text for the whole clip."""

    name: str
    spans: list[Span] = field(default_factory=list)
    text: str | None = None
    unit: str | None = None
    typed: bool = True
    """Whether the track's texts were written, and not picked from a list of labels."""
    model: str | None = None
    annotator: str | None = None


@dataclass(slots=True)
class AnnotatedClip:
    """One clip's tracks."""

    place: str
    clip: str | None
    tracks: list[Track] = field(default_factory=list)


def track_captions(
    clips: Sequence[AnnotatedClip], file: InputFile, findings: Findings
) -> ParsedFile:
    """A caption for each clip, and each model of it, from the same tracks throughout the file."""
    tracks = [track for each in clips for track in each.tracks]
    texts = {
        track.name: Text(track.name, sample, bool(track.spans), _origin(track))
        for track in reversed(tracks)
        if (sample := track.spans[0].text if track.spans else track.text)
    }
    texts = dict(reversed(texts.items()))
    findings.fields |= {name: rival.sample[:200] for name, rival in texts.items()}
    typed = {track.name for track in tracks if track.typed}
    taken = _chosen(texts, typed, file) or _best(texts, typed, file)
    tell_left_out(str(file.path), taken, list(texts.values()), file.options, findings)
    roles = {"text" if e.timed or len(taken) == 1 else "overview": e.name for e in taken}
    given = file.options.columns.keys() & {"reply", "overview"}
    roles |= {role: each.name for role in given - roles.keys() for each in taken[-1:]}
    captions: list[ParsedCaption] = []
    names = {each.name for each in taken}
    for clip in clips:
        with findings.record(clip.place):
            own = [track for track in clip.tracks if track.name in names]
            captions += list(_captions(clip, own))
            if not own:
                which = listed(map(quoted, sorted(names)))
                findings.gather(f"it has no {which}, and was left out.", clip.place)
    return ParsedFile(captions, roles)


def _origin(track: Track) -> Origin | None:
    """Whose text a track holds. Whatever its name, somebody made it to describe the clip."""
    whose = origin_of(track.name)
    if whose is Origin.TRUTH and TRUTH_WORDS.isdisjoint(words_of(track.name)):
        whose = Origin.UNKNOWN
    if track.spans:
        return Origin.CAPTION if whose in (Origin.UNKNOWN, Origin.ASIDE) else None
    return Origin.CAPTION if whose is Origin.UNKNOWN and is_prose(track.text or "") else None


def _chosen(texts: dict[str, Text], typed: set[str], file: InputFile) -> list[Text]:
    found = []
    for role in ("reply", "text", "overview"):
        if (name := file.options.columns.get(role)) is None:
            continue
        fits = _fitting(name, list(texts), lambda own: own)
        for part in (lambda own: own.rpartition(".")[2], lambda own: own.partition(".")[0]):
            fits = fits or _fitting(name, list(texts), part)
        if not fits:
            known = listed(map(quoted, texts), 20) or "none"
            raise Refusal(f"{file.path}: there is no {quoted(name)}. Its fields are {known}.")
        own = {each: texts[each] for each in fits}
        found += list(own.values()) if len(own) == 1 else _best(own, typed, file)
    timed = {name: each for name, each in texts.items() if each.timed}
    if timed and file.options.columns.keys() & {"reply", "text", "overview"} == {"overview"}:
        found = [*_best(timed, typed, file), *found]
    return found


def _fitting(name: str, names: list[str], part: Callable[[str], str]) -> list[str]:
    return [each for each in names if spellings_of(name, [part(each)])]


def _best(texts: dict[str, Text], typed: set[str], file: InputFile) -> list[Text]:
    """The best windows and the best overview. What is marked as wanted leaves no room for more."""
    left = [each for each in texts.values() if claim_of(each, file.options) is not None]
    left = [each for each in left if each.whose is wanted(file.options)] or left
    for unwanted in (Origin.MODEL, Origin.TRUTH, Origin.SPEECH):
        kept = [e for e in left if e.whose is not unwanted or unwanted is wanted(file.options)]
        left = kept if any(each.name in typed for each in kept) else left
    left = [each for each in left if each.name in typed] or left
    left = [each for each in left if origin_of(each.name) is not Origin.ASIDE] or left
    windows, wholes = ([each for each in left if each.timed is timed] for timed in (True, False))
    if len(windows) > 1 or (texts and not left):
        raise question(str(file.path), windows or list(texts.values()))
    whole = best(str(file.path), wholes, file.options, role="overview" if windows else "text")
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
