"""The usual names of columns and keys, and what each one means."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from capreview.errors import BadValue
from capreview.words import listed, quoted

_POINT = "{0} {0}time {0}timestamp {0}timecode {0}tc {0}at time{0} t{0} segment{0} window{0}"

# For each role, its names from the most certain to the least.
_NAMES = {
    "clip": (
        "clip",
        "videoid clipid imageid clipkey",
        "video vid videoname clipname vname image imgid youtubeid ytid",
        "videopath videofile videofilename clippath clipfile imgpath imagepath filename file path",
        "customid",
        "id key name",
    ),
    "model": ("model", "modelname modelid modelversion captioner", "system"),
    "start": (
        " ".join(_POINT.format(name) for name in ("start", "begin")),
        "from onset in t0 starts",
    ),
    "end": (
        " ".join(_POINT.format(name) for name in ("end", "stop")),
        "to until finish out t1 ends",
    ),
    "time": (
        "timerange timespan timewindow timeinterval range span interval segment",
        "time times timestamp timestamps timecode period",
    ),
    "text": (
        "text caption sentence description narration captiontext desc sentences captions",
        "eventdescription scenedescription visualdescription segmentcaption content subtitle",
        "event action activity annotation whathappens details transcript query summary",
        "label scene title",
    ),
    "overview": ("overview", "summary videosummary overallsummary globalcaption overall"),
    "reply": (
        "answer response reply output prediction pred completion generation generatedtext"
        " modeloutput modelresponse rawresponse rawoutput rawreply outputtext result",
    ),
    "duration": ("duration videoduration clipduration length videolength dur",),
    "fps": ("fps framerate",),
}
VAGUE = {role: _NAMES[role][-1].split() for role in ("clip", "text")}
"""Names that as often mean something else."""
SURE_TEXT = " ".join(_NAMES[role][0] for role in ("text", "overview", "reply")).split()
_RANKS: dict[str, list[tuple[str, int]]] = {}
for _role, _tiers in _NAMES.items():
    for _rank, _tier in enumerate(_tiers):
        for _name in _tier.split():
            _RANKS.setdefault(_name, []).append((_role, _rank))

_UNITS = {
    "seconds": "inseconds seconds second secs sec s",
    "ms": "milliseconds millis msec ms",
    "frames": "framenumber frameindex frameidx frames frame",
    "minutes": "minutes mins min",
    "percent": "percent pct",
    "": "hhmmss mmss",
}
_ENDINGS = sorted(
    ((ending, unit) for unit, endings in _UNITS.items() for ending in endings.split()),
    key=lambda each: -len(each[0]),
)
_TIMED = ("start", "end", "time", "duration")
_AFTER_ANY_TIME = 10


class Columns(NamedTuple):
    """Which of a header's names, or an object's keys, plays each role."""

    at: Mapping[str, int]
    """Each role's place among the names."""
    rivals: Mapping[str, Sequence[str]]
    """The names that fit a role equally well."""
    units: Mapping[str, str]

    def place(self, role: str) -> int | None:
        """A role's place, if it has one. Raises `BadValue` if two names fit equally well."""
        if role in self.rivals:
            names = self.rivals[role]
            raise BadValue(
                f"the {role} could be {listed(map(quoted, names)).replace(' and ', ' or ')}. "
                f"Choose with --column {role}=NAME."
            )
        return self.at.get(role)

    @property
    def unit(self) -> str | None:
        """The unit of time that the names state, if they do."""
        found = {self.units[role] for role in ("start", "end", "time") if role in self.units}
        if len(found) > 1:
            raise BadValue("the start and the end are in different units. Choose with --column.")
        return found.pop() if found else None

    @property
    def timed(self) -> bool:
        """Whether there is a start or a time range."""
        return "start" in self.at or "time" in self.at


def plain(name: str) -> str:
    """A name without its case, spaces and punctuation, for comparing."""
    return re.sub(r"[\W_]+", "", name.replace("%", "percent").casefold())


@lru_cache(256)
def columns_of(names: tuple[str, ...], chosen: tuple[tuple[str, str], ...] = ()) -> Columns:
    """`chosen` is the user's own (role, name) pairs. A time column beats a frame column."""
    fits: dict[str, list[tuple[int, int, str]]] = {}
    wanted = {plain(name) or name: role for role, name in chosen}
    for place, name in enumerate(names):
        meanings = _meanings(name)
        if role := wanted.get(plain(name) or name):
            meanings = [(role, -1, next((unit for *_, unit in meanings if unit), ""))]
        for role, rank, unit in meanings:
            fits.setdefault(role, []).append((rank, place, unit))
    at, rivals, units = {}, {}, {}
    for role, own in fits.items():
        rank, at[role], unit = min(own)
        if len(equal := [names[place] for other, place, _ in own if other == rank]) > 1:
            rivals[role] = equal
        if unit:
            units[role] = unit
    if "start" in at and "time" in at:
        frames_lose = units.get("start") == "frames" and "end" not in at
        for role in ("start",) if frames_lose or min(fits["time"])[0] < 0 else ("time",):
            del at[role]
            rivals.pop(role, None)
            units.pop(role, None)
    return Columns(at, rivals, units)


def _meanings(name: str) -> list[tuple[str, int, str]]:
    key = plain(name)
    found = [(role, rank, "") for role, rank in _RANKS.get(key, ())]
    plural = re.search(r"(?i)[a-z]s\W*$", name) and not name.endswith("S")
    for ending, unit in () if found else (e for e in _ENDINGS if not (plural and e[0] == "s")):
        stems = (
            (key.removesuffix(ending), key.removeprefix(ending))
            if len(ending) > 2
            else (key.removesuffix(ending),)
        )
        for stem in (stem for stem in stems if stem != key):
            penalty = {"frames": _AFTER_ANY_TIME, "seconds": 0, "": 0}.get(unit, 5)
            meant = _RANKS.get(
                stem or ("time" if unit in ("seconds", "frames") and len(key) > 1 else ""), ()
            )
            if timed := [(role, rank + penalty, unit) for role, rank in meant if role in _TIMED]:
                return timed
    return found
