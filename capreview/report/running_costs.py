"""What each model's captions took to get, and whether the models were asked alike."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import msgspec

from capreview.core.figures.rates import Number, Unavailable
from capreview.report.analysis.sample import Sample
from capreview.store.contents import Contents
from capreview.store.usage import Usages, differences, usages


@dataclass(frozen=True, slots=True)
class RunningCosts:
    """What one clip took on average, failures included, and how the model was asked."""

    price: Number
    latency: Number
    tokens_in: Number
    tokens_out: Number
    asked: list[dict[str, Any]]
    """Each set of request settings, with its number of `clips`. Empty for imported captions."""


def usages_in(contents: Contents, sample: Sample) -> dict[str, Usages]:
    """By model, what each request used, for the models and clips of the sample."""
    clips = set(sample.clips)
    found = {
        model: {clip: used for clip, used in own.items() if clip in clips}
        for model, own in usages(contents).items()
        if model in sample.models
    }
    return {model: own for model, own in found.items() if own}


def running_costs(contents: Contents, model: str, own: Usages) -> RunningCosts:
    """A model's mean costs. A price or latency set by the lead replaces the measured one."""
    used, settings = [usage for _, usage in own.values()], contents.settings
    ways = Counter(asking for asking, _ in own.values())
    uncounted = "No tokens were counted."
    return RunningCosts(
        price=settings.prices.get(model, _mean((u.cost for u in used), "No price is given.")),
        latency=settings.latencies.get(
            model, _mean((u.seconds for u in used), "No latency is given.")
        ),
        tokens_in=_mean((u.tokens_in for u in used), uncounted),
        tokens_out=_mean((u.tokens_out for u in used), uncounted),
        asked=[msgspec.structs.asdict(way) | {"clips": n} for way, n in ways.most_common()],
    )


def asked_differently(contents: Contents, sample: Sample, used: Mapping[str, Usages]) -> list[str]:
    """The settings that were not the same for every model, in words."""
    ways = {asking for own in used.values() for asking, _ in own.values()}
    found = differences(ways) if len(used) > 1 else []
    prompts = contents.prompts
    imported = {prompts[m] for m in sample.models if m not in used and m in prompts}
    if ways and imported - {way.prompt for way in ways}:
        return list(dict.fromkeys(["the prompt", *found]))
    return found


def asked_unevenly(used: Mapping[str, Usages]) -> dict[str, list[str]]:
    """By model, the settings that were not the same for all its clips."""
    found = {
        model: differences((asking for asking, _ in own.values()), of_one_model=True)
        for model, own in used.items()
    }
    return {model: changed for model, changed in found.items() if changed}


def timed_for_them(used: Mapping[str, Usages]) -> list[str]:
    """The models that were asked window by window, and so did not choose their times."""
    return [model for model, own in used.items() if any(a.each_window for a, _ in own.values())]


def _mean(values: Iterable[float | None], otherwise: str) -> Number:
    known = [value for value in values if value is not None]
    return fmean(known) if known else Unavailable(otherwise)
