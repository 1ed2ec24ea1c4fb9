"""The videos that a study's clips were cut from, and the order of clips that follows from them."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping
from typing import Literal

from msgspec import Struct

from capreview.core.model.identity import digest
from capreview.core.model.tasks import natural
from capreview.core.words import count

SOURCE_TAG = "source"
FEWEST_SOURCES = 10
LARGEST_SOURCE = 0.2
"""The share of the clips that one source may hold, if sources are to be read from the keys."""
MOST_NUMBERS = 8
"""A time range such as `00-01-10.5_00-01-20.5` has the most."""
_LAST_NUMBER = re.compile(
    r"(?i)(?:[\W_]+(?:scene|shot|clip|cut|part|seg|segment|chunk|to|start|end|[tse]))?"
    r"[\W_]*\d+(?:m?s)?[)\]]?$"
)


class Sources(Struct, frozen=True):
    """Each clip's source. Clips of one source are not independent of each other."""

    of: Mapping[str, str]
    """By clip. A clip that shares no source with another has one of its own."""
    basis: Literal["tag", "keys", "clips"]

    @property
    def number(self) -> int:
        return len(set(self.of.values()))

    @property
    def too_few(self) -> bool:
        """Whether the clips come from so few videos that clips must be counted in their place."""
        return self.number < min(FEWEST_SOURCES, len(self.of))

    @property
    def order(self) -> list[str]:
        """The study's order: by hash, with a clip of each source before a second of any.

        Any first part of it is a fair sample. Under ten clips decide nothing, and so go by name.
        """
        place = digest if len(self.of) >= FEWEST_SOURCES else natural
        met: Counter[str] = Counter()
        places = {}
        for clip in sorted(self.of, key=place):
            met[source := self.of[clip]] += 1
            places[clip] = met[source], place(source)
        return sorted(places, key=places.__getitem__)

    def __str__(self) -> str:
        clips, videos = count(len(self.of), "clip"), count(self.number, "video")
        if self.number == len(self.of):
            return (
                "Each clip is taken to be from a video of its own. If several were cut from one, "
                f'give them a "{SOURCE_TAG}" tag.'
            )
        told = {
            "tag": f'By the "{SOURCE_TAG}" tag, the {clips} come from {videos}.',
            "keys": f"By their names, the {clips} are taken to come from {videos}. If that is "
            f'wrong, give them a "{SOURCE_TAG}" tag.',
            "clips": f"Some files are identical, so the {clips} count as {videos}.",
        }[self.basis]
        return f"{told} Any result holds for those videos only." if self.too_few else told


def sources_of(
    clips: Iterable[str], tagged: Mapping[str, str], fingerprints: Mapping[str, str]
) -> Sources:
    """A clip's source is its tag, or else what the keys suggest. Identical files have one."""
    keys = sorted(clips)
    by_tag = {clip: f"{SOURCE_TAG} {tagged[clip]}" for clip in keys if clip in tagged}
    by_key = {} if len(by_tag) == len(keys) else _from_keys(keys)
    found = {clip: by_tag.get(clip) or by_key.get(clip, clip) for clip in keys}
    grouped = len(set(by_key.values())) < len(by_key)
    return Sources(
        _joined(found, fingerprints), "tag" if by_tag else "keys" if grouped else "clips"
    )


def stem_among(key: str, stems: Container[str]) -> str:
    """The key less as many trailing numbers as make it one of these stems, or else the key."""
    stem = key
    for _ in range(MOST_NUMBERS):
        if stem in stems:
            break
        stem = _LAST_NUMBER.sub("", stem)
    return stem if stem in stems else key


def _from_keys(keys: list[str]) -> dict[str, str]:
    """The keys less as many trailing numbers as still leaves enough sources, and none too large."""
    found: dict[str, str] = {}
    stems = keys
    for _ in range(MOST_NUMBERS):
        shorter = [_LAST_NUMBER.sub("", stem) or stem for stem in stems]
        sizes = Counter(shorter)
        enough = len(sizes) >= FEWEST_SOURCES and max(sizes.values()) <= LARGEST_SOURCE * len(keys)
        if shorter == stems or not enough:
            break
        stems = shorter
        if len(sizes) < len(keys):
            found = dict(zip(keys, stems, strict=True))
    return found


def _joined(sources: dict[str, str], fingerprints: Mapping[str, str]) -> dict[str, str]:
    """With one name, the least, for sources that have a file in common."""
    joins: dict[str, str] = {}
    first: dict[str, str] = {}

    def name(source: str) -> str:
        while source in joins:
            source = joins[source]
        return source

    for clip, source in sources.items():
        if clip in fingerprints:
            kept, other = sorted([name(first.setdefault(fingerprints[clip], source)), name(source)])
            if kept != other:
                joins[other] = kept
    return {clip: name(source) for clip, source in sources.items()}
