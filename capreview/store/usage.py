"""How each model was asked for its captions, and what they took."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from msgspec.structs import replace

from capreview.core.address import public_address
from capreview.store import kinds
from capreview.store.chains import heads
from capreview.store.contents import Contents
from capreview.store.records import AskingRecord, UsageRecord

Usages = dict[str, tuple[AskingRecord, UsageRecord]]
"""By clip."""
_SETTINGS = {
    "prompt": "the prompt",
    "each_window": "asking window by window",
    "send": "sending frames or video",
    "fps": "the frames a second",
    "max_frames": "the most frames",
    "temperature": "the temperature",
}


def usages(contents: Contents) -> dict[str, Usages]:
    """By model, for the captions and failures that count and that capreview asked for."""
    ways = {  # An older study has whole paths, which may hold a token.
        key: replace(way, server=public_address(way.server))
        for key, way in heads(contents.file, kinds.ASKING).items()
    }
    if not ways:
        return {}
    failed = {(failure.clip, failure.model) for failure in contents.failures}
    used = {
        (clip, record.model or model): record.usage
        for (clip, model), record in contents.failure_records.items()
        if record.usage and not record.withdrawn and (clip, record.model or model) in failed
    }
    for (caption,), usage in heads(contents.file, kinds.USAGE).items():
        if (entry := contents.live.get(caption)) and entry.model:
            used[entry.clip, entry.model] = usage
    found: dict[str, Usages] = defaultdict(dict)
    for (clip, model), usage in sorted(used.items()):
        if asking := ways.get((usage.asking,)):
            found[model][clip] = asking, usage
    return dict(found)


def prices_of(contents: Contents) -> dict[str, float]:
    """The price of a caption, for each model that has one: the lead's, or else the mean paid."""
    paid = {
        model: fmean(costs)
        for model, own in usages(contents).items()
        if (costs := [usage.cost for _, usage in own.values() if usage.cost is not None])
    }
    return paid | contents.settings.prices


def differences(ways: Iterable[AskingRecord], of_one_model: bool = False) -> list[str]:
    """The settings in which these ways differ, in words. Pictures are compared with pictures."""
    distinct = set(ways)
    groups = [[w for w in distinct if (w.send == "picture") is still] for still in (False, True)]
    settings = _SETTINGS | ({"server_model": "the model on the server"} if of_one_model else {})
    return [
        words
        for name, words in settings.items()
        if any(len({getattr(way, name) for way in group}) > 1 for group in groups)
    ]
