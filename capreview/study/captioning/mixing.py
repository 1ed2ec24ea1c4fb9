"""Keeping one name to one model's answers to one prompt."""

import dataclasses
from collections.abc import Collection, Iterable
from pathlib import Path

import msgspec
from msgspec.structs import replace

from capreview.core.disk.folders import shipped
from capreview.core.errors import Refusal
from capreview.core.model.clip import PICTURE_ENDINGS
from capreview.core.model.identity import canonical
from capreview.core.words import listed, quoted
from capreview.servers.asking.captions import CaptionOrder, usual_prompt
from capreview.servers.asking.options import SERVERS_OWN
from capreview.store.file import StudyFile
from capreview.store.records import AskingRecord
from capreview.store.usage import differences, usages

_OUR_PROMPTS = {
    "prompt": "the usual one",
    "asking/structured": "that of --structured",
    "asking/window": "that of --each-window",
    "asking/picture": "the usual one",
}


def begun_way_name(model: str) -> str:
    """The local value with how a model was asked, while it has replies and no finished clip."""
    return f"begun {canonical(model)}"


def earlier_ways(file: StudyFile, model: str) -> list[AskingRecord]:
    """How the model's captions and failures were asked for; or with none, its replies so far."""
    if own := usages(file.contents).get(model):
        return list(dict.fromkeys(asking for asking, _ in own.values()))
    begun = file.local(begun_way_name(model))
    return [msgspec.json.decode(begun, type=AskingRecord)] if begun else []


def carrying_on(order: CaptionOrder, earlier: Collection[AskingRecord]) -> CaptionOrder:
    """Gemini's usual temperature is its own, but a name that it was asked under at 0 stays at 0."""
    server = order.server
    is_usual = server.api == "gemini" and server.temperature is None
    if is_usual and {way.temperature for way in earlier} == {0}:
        return dataclasses.replace(order, server=dataclasses.replace(server, temperature=0.0))
    return order


def refuse_a_mix(
    file: StudyFile, order: CaptionOrder, earlier: Collection[AskingRecord], clips: Iterable[Path]
) -> list[str]:
    """Refuse another model, prompt or temperature. Returns the other settings that differ.

    Pictures are held to pictures, and videos to videos. A name that already has several ways
    may carry on in any of them.
    """
    fitted: list[str] = []
    temperatures = {order.server.wanted_temperature}
    if order.server.temperature is None and _rejected_temperature(file, order.server.model):
        temperatures.add(None)
    for still in sorted({path.suffix[1:].lower() in PICTURE_ENDINGS for path in clips}):
        alike = [way for way in earlier if (way.send == "picture") is still]
        clashes = {way: _clashes(way, order, temperatures, bool(alike)) for way in alike or earlier}
        if all(clashes.values()):
            nearest = min(clashes.values(), key=len)
            raise Refusal(
                f"{file.path}: {quoted(order.model)} was asked in another way before: "
                f"{'; '.join(nearest)}. Nothing was sent. Ask as before to "
                "carry on, or give this run another name in the study (--model)."
            )
        if alike and not still:
            fitted = min((_fitted(way, order) for way in alike if not clashes[way]), key=len)
    return fitted


def refuse_imported(study: Path, model: str) -> Refusal:
    """The refusal for adding a server's captions to a name whose own came from files."""
    return Refusal(
        f"{study}: the captions by {quoted(model)} were imported, so this may be another model or "
        "prompt. Nothing was sent. Give this run another name in the study (--model). If "
        "both are the same, caption only the missing clips under that name, and join the two with "
        "`capreview amend --rename-model`."
    )


def fitting_remark(model: str, settings: list[str]) -> str:
    """Says that a run carries on with its request fitted in another way."""
    return (
        f"This run differs from the earlier ones of {quoted(model)} in {listed(settings)}. "
        "The report will say so."
    )


def _rejected_temperature(file: StudyFile, server_model: str) -> bool:
    return any(
        msgspec.json.decode(asked)[1] == server_model and "temperature" in fields.split(",")
        for asked, fields in file.locals_under("rejected ").items()
    )


def _clashes(
    way: AskingRecord, order: CaptionOrder, temperatures: set[float | None], same_kind_of_clip: bool
) -> list[str]:
    found = []
    if way.server_model != order.server.model:
        before, now = quoted(way.server_model, 200), quoted(order.server.model, 200)
        found.append(f"the model on the server (--server-model) was {before}, and is now {now}")
    if way.temperature not in temperatures:
        before, now = map(_temperature_in_words, (way.temperature, order.server.wanted_temperature))
        found.append(f"the temperature (--temperature) was {before}, and is now {now}")
    if not same_kind_of_clip:
        return found
    still = way.send == "picture"
    prompt = order.prompt or usual_prompt(order.structured, order.each_window, still)
    if way.prompt != prompt:
        before, now = _prompt_in_words(way.prompt), _prompt_in_words(prompt)
        change = f"was {before}, and is now {now}" if before != now else f"{now} has been edited"
        found.append(f"the prompt {change}")
    if not still and way.each_window != order.each_window:
        found.append(f"asking window by window was {'on' if way.each_window else 'off'}")
    return found


def _fitted(way: AskingRecord, order: CaptionOrder) -> list[str]:
    fps, max_frames = order.server.sampling
    send = "video" if order.server.sends_video else "frames"
    return differences([way, replace(way, send=send, fps=fps, max_frames=max_frames)])


def _prompt_in_words(prompt: str) -> str:
    ours = (words for name, words in _OUR_PROMPTS.items() if _text_of(name) == prompt)
    return next(ours, quoted(prompt))


def _temperature_in_words(temperature: float | None) -> str:
    return quoted(SERVERS_OWN) if temperature is None else f"{temperature:g}"


def _text_of(name: str) -> str:
    return shipped(f"resources/{name}.txt").read_text(encoding="utf-8").strip()
