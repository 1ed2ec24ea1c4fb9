"""The usual names of columns and keys, and what each one means."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from capreview.core.errors import BadValue
from capreview.core.words import quoted

Chosen = tuple[tuple[str, str], ...]
"""Pairs of a role and the name that is to play it."""
_POINT = "{0} {0}time {0}timestamp {0}timecode {0}tc {0}at time{0} t{0} segment{0} window{0}"

# For each role, its names from the most certain to the least.
_NAMES = {
    "clip": (
        "clip",
        "videoid clipid imageid clipkey",
        "video vid videoname clipname vname image imgid youtubeid ytid",
        "videopath videofile videofilename clippath clipfile imgpath imagepath filename file path",
        "customid",
        "vidname videouid clipuid videouuid clipuuid videokey fileid mediaid movieid",
        "id key name",
    ),
    "model": ("model", "modelname modelid modelversion captioner", "system"),
    "start": (
        " ".join(_POINT.format(name) for name in ("start", "begin")),
        "from onset in t0 starts starttimes",
    ),
    "end": (
        " ".join(_POINT.format(name) for name in ("end", "stop")),
        "to until finish out t1 ends endtimes finishtime",
    ),
    "time": (
        "timerange timespan timewindow timeinterval range span interval segment",
        "time times timestamp timestamps timecode period",
        "relevantwindows",
    ),
    "text": (
        "text caption sentence description narration captiontext desc sentences captions",
        "eventdescription scenedescription visualdescription segmentcaption content subtitle",
        "event action activity behavior behaviour annotation whathappens details transcript"
        " query summary",
        "label scene title",
    ),
    "overview": ("overview", "summary videosummary overallsummary globalcaption overall"),
    "reply": (
        "answer response reply output prediction pred completion generation generatedtext"
        " modeloutput modelresponse rawresponse rawoutput rawreply outputtext result",
    ),
    "duration": ("duration videoduration clipduration length videolength dur",),
    "fps": ("fps framerate", "videofps avgfps framespersecond"),
    "frames": ("numframes totalframes nframes nbframes framecount numberofframes",),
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
_PENALTIES = {"frames": 10, "seconds": 0, "": 0}
"""Of columns that give one time in several units, the lowest wins. Any other unit has 5."""
_ELAN_ENDINGS = {"ssmsec": ("seconds", 0), "hhmmssms": ("", 1)}
_ENDINGS = sorted(
    [
        *(
            (ending, unit, _PENALTIES.get(unit, 5))
            for unit, endings in _UNITS.items()
            for ending in endings.split()
        ),
        *((ending, unit, penalty) for ending, (unit, penalty) in _ELAN_ENDINGS.items()),
    ],
    key=lambda each: -len(each[0]),
)
_TIMED = ("start", "end", "time", "duration")
_EXCLUDED = {"start": ("start", "time"), "time": ("start", "time")}
"""By chosen role, the other roles that no usual name may then play."""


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
            raise BadValue(could_be(role, self.rivals[role]))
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


def could_be(role: str, names: Sequence[str]) -> str:
    """The cause to give where several names fit a role equally well."""
    return f"the {role} could be {either(map(quoted, names))}. Choose with --column {role}=NAME."


def either(names: Iterable[str]) -> str:
    """`a, b or c`."""
    *others, last = names
    return f"{', '.join(others)} or {last}" if others else last


@lru_cache(4096)
def plain(name: str) -> str:
    """A name without its case, spaces and punctuation, for comparing."""
    return re.sub(r"[\W_]+", "", name.replace("%", "percent").casefold())


@lru_cache(256)
def columns_of(names: tuple[str, ...], chosen: Chosen = ()) -> Columns:
    """Give each role a name. A `chosen` role takes that name or none. Times beat frames."""
    fits: dict[str, list[tuple[int, int, str]]] = {}
    wanted = {name: role for role, given in chosen for name in spellings_of(given, names)}
    taken = {other for role, _ in chosen for other in _EXCLUDED.get(role, (role,))}
    for place, name in enumerate(names):
        meanings = [meaning for meaning in meanings_of(name) if meaning[0] not in taken]
        if role := wanted.get(name):
            meanings = [(role, -1, _unit_in(name) if role in _TIMED else "")]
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
        loser = "start" if frames_lose or min(fits["time"])[0] < 0 else "time"
        del at[loser]
        rivals.pop(loser, None)
        units.pop(loser, None)
    return Columns(at, rivals, units)


def spellings_of(given: str, names: Sequence[str]) -> list[str]:
    """The names that `given` means: itself, or else those alike but for case and punctuation."""
    if given in names:
        return [given]
    return [name for name in names if (plain(name) or name) == (plain(given) or given)]


def present(chosen: Chosen, names: Sequence[str]) -> Chosen:
    """The choices that are among these names, which leaves the other roles to the usual ones."""
    return tuple(pair for pair in chosen if spellings_of(pair[1], names))


def _unit_in(name: str) -> str:
    """The unit that a chosen name states, even if the rest of it is unknown."""
    if known := meanings_of(name):
        return next((unit for *_, unit in known if unit), "")
    last = re.split(r"[\W_]+", name.casefold().strip(" )]"))[-1]
    return next((unit for ending, unit, _ in _ENDINGS if ending == last and unit != "minutes"), "")


@lru_cache(4096)
def meanings_of(name: str) -> list[tuple[str, int, str]]:
    """Each role that a name fits, with how well, from 0 for the best, and any unit it states."""
    key = plain(name)
    found = [(role, rank, "") for role, rank in _RANKS.get(key, ())]
    plural = re.search(r"(?i)[a-z]s\W*$", name) and not name.endswith("S")
    endings = () if found else (e for e in _ENDINGS if not (plural and e[0] == "s"))
    for ending, unit, penalty in endings:
        stems = (
            (key.removesuffix(ending), key.removeprefix(ending))
            if len(ending) > 2
            else (key.removesuffix(ending),)
        )
        for stem in (stem for stem in stems if stem != key):
            meant = _RANKS.get(
                stem or ("time" if unit in ("seconds", "frames") and len(key) > 1 else ""), ()
            )
            if timed := [(role, rank + penalty, unit) for role, rank in meant if role in _TIMED]:
                return timed
    return found
