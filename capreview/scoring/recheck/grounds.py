"""What models that are named together are tried on: which clips, and whose reviews of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from capreview.core.model.caption import Caption
from capreview.core.model.standing import Standing
from capreview.core.words import count, listed
from capreview.store.contents import Contents
from capreview.store.training.wording import if_untrained, only_held_out


@dataclass(frozen=True, slots=True)
class Grounds:
    """The reviews that every model of one recheck is tried on."""

    sources: list[str]
    """The models whose reviews give the facts and the accepted text."""
    reviewed: dict[str, list[tuple[Caption, Standing]]]
    """For each clip that is tried, all its reviewed passes, whether or not of a source."""
    why_none: str
    """If there is no clip to try, the cause and the way on."""
    held_out: str
    """If training keeps some clips out, a sentence that says so."""

    def is_reviewed(self, model: str) -> bool:
        """Whether people have reviewed this model on any clip that is tried."""
        return any(caption.model == model for own in self.reviewed.values() for caption, _ in own)

    def told(self, models: Sequence[str]) -> str:
        """What the models are tried on and what follows from that, or why there is nothing."""
        if not self.reviewed:
            return self.why_none
        clips = count(len(self.reviewed), "clip")
        told = f"Tried on {clips}, with the reviews of {listed(self.sources)}. {self.held_out}"
        told = told.strip()
        if models[0] in self.sources:
            told += f" No other model is reviewed, so no change from {models[0]} is given."
        if len(self.sources) == 1:
            told += " One model's reviews mostly measure likeness to it, so they rank nothing."
        return told


def clips_to_try(contents: Contents, models: Sequence[str]) -> set[str]:
    """The clips on which these models may be judged. No other place chooses them."""
    return set(contents.clips).difference(*map(contents.trained_on, models))


def grounds_for(contents: Contents, models: Sequence[str]) -> Grounds:
    """The reviews of the models that were not named, or of the first if no other is reviewed."""
    allowed, standings = clips_to_try(contents, models), contents.own_standings
    passes = [
        (caption, standings[caption.id, which])
        for caption in contents.captions.values()
        for which in caption.passes
        if caption.model and (caption.id, which) in standings
    ]
    by_clip: dict[str, list[tuple[Caption, Standing]]] = {}
    for caption, standing in passes:
        if caption.clip in allowed:
            by_clip.setdefault(caption.clip, []).append((caption, standing))
    reviewed = {caption.model or "" for own in by_clip.values() for caption, _ in own}
    sources = reviewed if reviewed == {models[0]} and models[1:] else reviewed.difference(models)
    tried = {
        clip: own
        for clip, own in by_clip.items()
        if any(caption.model in sources for caption, _ in own)
    }
    later, held_out = [model for model in models if contents.trained_on(model)], ""
    if later:
        held_out = only_held_out(later, len(contents.clips) - len(allowed))
    if tried:
        why_none = ""
    elif later and not reviewed:
        left = "No other clip is reviewed. Review some." if allowed else "Add new clips."
        why_none = f"{held_out} {left} {if_untrained(later)}"
    else:
        why_none = _why_none(reviewed, models)
    return Grounds(sorted(sources), tried, why_none, held_out)


def _why_none(reviewed: set[str], models: Sequence[str]) -> str:
    if not reviewed:
        return "Nothing is reviewed yet. Review another model's captions of the same clips."
    way_on = (
        "Review another model's captions of the same clips."
        if len(models) == 1
        else f"Name {listed(reviewed)} first."
        if len(reviewed) == 1
        else "Name fewer models, or one at a time."
    )
    return (
        "A model is not tried on facts known only from its own captions, or from those of a model "
        f"named with it, and no other is reviewed. {way_on}"
    )
