"""The clips' tags: those that the lead has set, laid over those measured from the footage."""

from collections import defaultdict
from typing import NamedTuple

from capreview.core.model.camera import LEVELS
from capreview.core.model.tags import tag_key, usual_spellings
from capreview.store import kinds
from capreview.store.chains import chains, heads
from capreview.store.connection import Connection

Levels = dict[str, dict[str, str]]
"""By tag, and then by clip."""


class ClipTags(NamedTuple):
    """The levels of every tag, and the levels that were measured."""

    levels: Levels
    measured: Levels


def clip_tags(file: Connection) -> ClipTags:
    """Read a study's tags. A level that the lead has set wins over a measured one."""
    own = _set_by_lead(file)
    measured = _measured(file, own)
    found = dict(measured)
    for tag, levels in own.items():
        if (key := tag_key(tag)) in measured:
            found[key] = found[key] | {clip: tag_key(level) for clip, level in levels.items()}
        else:
            found[tag] = levels
    return ClipTags(found, measured)


def levels_set_by_lead(file: Connection, tag: str) -> dict[str, str]:
    """One tag's level by clip, however its name is spelt."""
    own = _set_by_lead(file, only=tag_key(tag))
    return next(iter(own.values()), {})


def _measured(file: Connection, own: Levels) -> Levels:
    """Measured tags, without any to which the lead has given levels of another kind."""
    found: Levels = defaultdict(dict)
    for (clip,), content in heads(file, kinds.MEASURED).items():
        for tag, level in content.tags.items():
            found[tag][clip] = level
    given = {tag_key(tag): {*map(tag_key, by.values())} for tag, by in own.items()}
    return {
        tag: levels
        for tag, levels in found.items()
        if given.get(tag, set()) <= {*LEVELS.get(tag, ())}
    }


def _set_by_lead(file: Connection, only: str | None = None) -> Levels:
    """The lead's tags, with one spelling for each name and level. The later of two levels wins."""
    wanted = (each for each in chains(file, kinds.TAG) if only in (None, tag_key(each.key[1])))
    records = sorted(wanted, key=lambda each: each.head.number)
    names = usual_spellings(each.key[1] for each in records)
    latest = {(tag_key(each.key[1]), each.key[0]): each.head.content.level for each in records}
    found: Levels = defaultdict(dict)
    for (tag, clip), level in sorted(latest.items()):
        if level is not None:
            found[names[tag]][clip] = level
    for levels in found.values():
        usual = usual_spellings(levels.values())
        levels.update({clip: usual[tag_key(level)] for clip, level in levels.items()})
    return dict(found)
