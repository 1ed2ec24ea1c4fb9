"""What models that are named together are tried on: which clips, and whose reviews of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from capreview.core.model.caption import Caption
from capreview.core.model.standing import Standing
from capreview.core.words import count, listed
from capreview.store.contents import Contents


@dataclass(frozen=True, slots=True)
class Grounds:
    """The reviews that every model of one recheck is tried on."""

    sources: list[str]
    """The models whose reviews give the facts and the accepted text."""
    reviewed: dict[str, list[tuple[Caption, Standing]]]
    """For each clip that is tried, all its reviewed passes, whether or not of a source."""
    why_none: str
    """If there is no clip to try, the cause and the way on."""

    def is_reviewed(self, model: str) -> bool:
        """Whether people have reviewed this model on any clip that is tried."""
        return any(caption.model == model for own in self.reviewed.values() for caption, _ in own)

    def told(self, models: Sequence[str]) -> str:
        """What the models are tried on and what follows from that, or why there is nothing."""
        if not self.reviewed:
            return self.why_none
        clips = count(len(self.reviewed), "clip")
        told = f"Tried on {clips}, with the reviews of {listed(self.sources)}."
        if models[0] in self.sources:
            told += f" No other model is reviewed, so no change from {models[0]} is given."
        if len(self.sources) == 1:
            told += " One model's reviews mostly measure likeness to it, so they rank nothing."
        return told


def clips_to_try(contents: Contents, models: Sequence[str]) -> set[str]:
    """The clips on which these models may be judged. No other place chooses them."""
    return set(contents.clips)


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
    return Grounds(
        sorted(sources), tried, "" if tried else _why_none(reviewed, bool(passes), models)
    )


def _why_none(reviewed: set[str], has_reviews: bool, models: Sequence[str]) -> str:
    if not has_reviews:
        return "Nothing is reviewed yet. Review another model's captions of the same clips."
    if not reviewed:
        return f"No reviewed clip is left to try {listed(models)} on. Review some new clips."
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
