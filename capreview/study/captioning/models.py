"""Each model of a study: how far it has captioned the clips, and how to ask it for the rest."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from capreview.core.address import public_address
from capreview.media.files import is_present
from capreview.servers.asking.captions import CaptionOrder, usual_prompt
from capreview.servers.asking.options import SERVERS_OWN, ServerOptions, Temperature
from capreview.store.file import StudyFile
from capreview.store.links import clips_with_files
from capreview.store.records import AskingRecord
from capreview.store.usage import prices_of, usages


@dataclass(frozen=True, slots=True)
class ModelRow:
    """One model. Its captions, failures and `left` add up to the study's clips."""

    name: str
    captions: int
    failures: dict[str, int]
    """How many, by reason, with the commonest first."""
    left: int
    price: float | None
    """Of one caption."""
    is_checkpoint: bool
    order: CaptionOrder | None
    """How it was asked, with no clips, key or price. None if its captions came from files."""


@dataclass(frozen=True, slots=True)
class ModelsSurvey:
    """A study's models, and the clips that a server could be sent."""

    models: list[ModelRow]
    clips: int
    files: list[Path]
    currency: str


def survey_models(file: StudyFile) -> ModelsSurvey:
    """The models by name."""
    contents, linked = file.contents, clips_with_files(file, file.contents.clips)
    clips = len({*contents.clips, *linked})
    captions = Counter(model for model, _ in contents.captioned)
    failures: dict[str, Counter[str]] = defaultdict(Counter)
    for failure in contents.failures:
        failures[failure.model][failure.reason] += 1
    ways, prices = usages(contents), prices_of(contents)
    rows = [
        ModelRow(
            name=model,
            captions=captions[model],
            failures=dict(failures[model].most_common()),
            left=clips - captions[model] - failures[model].total(),
            price=prices.get(model),
            is_checkpoint=model in contents.lineage.bases,
            order=_order_like(model, [way for way, _ in ways.get(model, {}).values()]),
        )
        for model in contents.models
    ]
    files = sorted(filter(is_present, set(linked.values())))
    return ModelsSurvey(rows, clips, files, contents.settings.currency)


def _order_like(model: str, ways: list[AskingRecord]) -> CaptionOrder | None:
    """An order that asks in the commonest of these ways, going by the videos if there are any."""
    if not ways:
        return None
    way = Counter([w for w in ways if w.send != "picture"] or ways).most_common(1)[0][0]
    is_picture = way.send == "picture"
    structured = way.prompt == usual_prompt(structured=True)
    usual = usual_prompt(structured, way.each_window, is_picture)
    server = ServerOptions(
        url=public_address(way.server),
        model=way.server_model,
        api=way.api,
        send=None if is_picture else way.send,
        fps=way.fps,
        max_frames=way.max_frames,
        temperature=_temperature_of(way),
    )
    prompt = None if way.prompt == usual else way.prompt
    return CaptionOrder((), model, server, prompt, structured, way.each_window)


def _temperature_of(way: AskingRecord) -> Temperature | None:
    if way.temperature == (None if way.api == "gemini" else 0):
        return None
    return SERVERS_OWN if way.temperature is None else way.temperature
