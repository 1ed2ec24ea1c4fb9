"""Times as they are written. The unit is a whole file's, and never guessed value by value."""

import re
from collections.abc import Callable
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_EVEN, Decimal
from functools import cache
from typing import Any

from capreview.core.errors import BadValue
from capreview.core.words import quoted

LATEST = 10**9
SECONDS = (
    r"(?:(?:se[gk]|сек)\.(?= ?[:)\]]|\Z)"
    r"|second(?:[eo]s?|en|i|s)?|secs?|segundos?|segs?|sekund(?:en?|er|y)?|sek|saniye|detik|giây"
    r"|s|秒[钟鐘]?|초|секунд[аыуе]?(?![а-я])|сек(?![а-я])|с(?![а-я]| [а-я]))"
)
MINUTES = r"(?:minut(?:[eo]s?|en|i)|mins?|m|分[钟鐘]?|분|минут[аыуе]?(?![а-я])|мин(?![а-я]))"
HOURS = r"(?:hours?|hrs?|h|小[时時]|時間|시간)"
FROM = r"(?:(?:de|du|des?de|dal?|von|van|från|fra|od|с|от|từ|dari|entre|zwischen)\b|[从從在自第])"
"""What leads into a range in other languages than English."""
TO = (
    r"(?:(?<![^\W\d])(?:à|jusqu['’]à|hasta|até|bis|tot|til|do|до|по|đến|sampai|hingga)\b"
    r"|(?<= )a\u0300"
    r"|(?<= )al?(?= \d+:\d\d| \d[\d.,]* ?(?:s? ?[:)\]]|s?$|seg|secondi|minut[oi]))"
    r"|至|到|から|부터|에서)"
)
"""What joins the ends of a range in those languages. "a" is an English word too."""
UNTIL = r"(?:まで|까지|之[间間])"
DASH = rf"(?:-->|->|→|[-‐‑‒–—−－~～〜]{{1,2}}|to\b|until\b|till\b|through\b|{TO})"
AND = r"(?:and|et|und|y|e)"
_DIGITS = r"(\d{1,12}(?:[.,]\d*)?|\.\d+)"
_WORDED = (
    rf"(?:(\d{{1,9}})\s*{HOURS}\s*)?(?:(\d{{1,9}}(?:\.\d+)?)\s*{MINUTES}\s*)?"
    rf"(?:{_DIGITS}\s*(?(2){SECONDS}?|{SECONDS}))?"
)
_SPREADSHEET_EPOCHS = (datetime(1899, 12, 30), datetime(1904, 1, 1))


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source)


def time_of(value: Any, what: str) -> int:
    """A time in seconds or on a clock, as milliseconds."""
    kind = type(value)
    if (kind is float or kind is int) and -LATEST < value < LATEST:
        near: int = round(exact := value * 1000)
        return near if -0.49 < exact - near < 0.49 else _thousandths(Decimal(repr(value)))
    if value is None or (kind is str and not value.strip()):
        raise BadValue(f"the {what} is missing.")
    found = _spelt(value) if kind is str else _typed(value)
    if found is None or abs(found) >= LATEST:
        timecode = str(value).replace(";", ":").count(":") == 3
        advice = "For a timecode, give --time-unit mm:ss:ff" if timecode else "Write 6.5 or 0:06.5"
        raise BadValue(f"the {what} {quoted(value)} is not a time. {advice}.")
    return _thousandths(found)


def count_of(value: Any, what: str, unit: str) -> int:
    """A plain number of some other unit, in thousandths."""
    if type(value) is str:
        suffix = {"ms": "ms", "percent": "%", "minutes": "min"}.get(unit, "")
        value = value.strip().removesuffix(suffix).strip()
        if unit in ("ms", "frames") and _pattern(r"[1-9]\d{0,2}[.,]\d{3}").fullmatch(value):
            raise BadValue(
                f"the {what} {quoted(value)} could be thousands or a fraction. Write it without "
                "a separator."
            )
        plain = not value or bool(_pattern(rf"-?{_DIGITS}(?:[eE]\+?\d\d?)?").fullmatch(value))
    else:
        plain = value is None or type(value) in (int, float)
    if not plain:
        raise BadValue(f"the {what} {quoted(value)} is not a number of {unit}. Check --time-unit.")
    return time_of(value, what)


def timecode_of(value: Any, what: str, frame_rate: Callable[[], float]) -> int:
    """A timecode, `MM:SS:FF` or `HH:MM:SS:FF`, as milliseconds."""
    fields = _pattern(r"(?:(\d{1,9}):)?(\d{1,9}):(\d{1,2})[:;](\d{1,3})").fullmatch(
        str(value).strip()
    )
    if fields is None:
        raise BadValue(
            f"the {what} {quoted(value)} is not a time like 01:05:00. Check --time-unit."
        )
    hours, minutes, seconds, frames = (int(field or 0) for field in fields.groups())
    if frames and frames >= frame_rate():
        raise BadValue(
            f"the {what} {quoted(value)} has more frames than a second holds. Check --fps."
        )
    part = round(1000 * frames / frame_rate()) if frames else 0
    return ((hours * 60 + minutes) * 60 + seconds) * 1000 + part


def ends_of(value: Any) -> tuple[Any, Any]:
    """The start and the end in a range of any spelling. A lone time has no end."""
    if isinstance(value, list | tuple):
        if len(value) == 1:
            return ends_of(value[0])
        if len(value) != 2 or value[1] is None:
            raise BadValue(f"the time range {quoted(value)} is not a start and an end.")
        return value[0], value[1]
    if not isinstance(value, str) or len(value) > 200:
        return value, None
    around = rf"(?i)^(?:(?:from|between|at)\b|{FROM})|{UNTIL}$|[\[\]()（）【】*]|<|(?<!-)>"
    text = _pattern(around).sub("", value.strip()).strip()
    parts = _pattern(
        rf"(?i)(.+?)\s*(?:{DASH}|and\b| {AND} |[,;] |(?<=\.\d),|(?<=\.\d\d),)\s*(.+)"
    ).fullmatch(text)
    if parts is None:
        return text or value, None
    return with_one_unit(parts[1], None if parts[2].lower() in ("end", "the end") else parts[2])


def is_time(value: Any) -> bool:
    """Whether a value can be read as a time."""
    try:
        time_of(value, "time")
    except BadValue:
        return False
    return True


def is_range(value: Any) -> bool:
    """Whether a value can be read as a start and an end."""
    try:
        return all(map(is_time, ends_of(value)))
    except BadValue:
        return False


def with_one_unit(start: str, end: str | None) -> tuple[str, str | None]:
    """A range's ends, with the end's unit given to the start too, as in `1-2 min`."""
    unit = end and _pattern(rf"(?i)第?[\d.]+\s*(ms|{MINUTES})").fullmatch(end)
    bare = start.removeprefix("第").replace(".", "").isdigit()
    return start + unit[1] if unit and bare else start, end


def _spelt(value: str) -> Decimal | None:
    text = value.strip().lower().removeprefix("第").replace("：", ":").lstrip()
    if not 0 < len(text) <= 60:
        return None
    if clock := _pattern(
        rf"(-?)(?:(?:(\d{{1,9}}):)?(\d{{1,9}}):)?{_DIGITS}\s*{SECONDS}?"
    ).fullmatch(text):
        sign, hours, minutes, rest = clock.groups()
        if hours and len(rest) == 3 and rest.isdigit():
            hours, minutes, rest = None, hours, f"{minutes}.{rest}"
    elif clock := _pattern(r"(-?)(\d{1,9}):(\d\d):(\d\d):(\d{3})").fullmatch(text):
        sign, hours, minutes, rest = *clock.groups()[:3], f"{clock[4]}.{clock[5]}"
    elif clock := _pattern(rf"(-?){_DIGITS}\s*ms").fullmatch(text):
        return Decimal(clock[1] + clock[2].replace(",", ".")) / 1000
    elif _pattern(r"-?\d\.?\d*e[-+]?\d\d?").fullmatch(text):
        return Decimal(text)
    elif clock := _pattern(_WORDED).fullmatch(text):
        sign, (hours, minutes, rest) = "", clock.groups()
    else:
        return None
    total = (
        int(hours or 0) * 3600
        + Decimal(minutes or 0) * 60
        + Decimal((rest or "0").replace(",", "."))
    )
    return -total if sign else total


def _typed(value: Any) -> Decimal | None:
    """A spreadsheet's time cell."""
    if isinstance(value, datetime):
        near = (value - day for day in _SPREADSHEET_EPOCHS if 0 <= (value - day).days < 3)
        value = next(near, None)
    if isinstance(value, time):
        value = datetime.combine(datetime.min, value) - datetime.min
    return Decimal(repr(value.total_seconds())) if isinstance(value, timedelta) else None


def _thousandths(value: Decimal) -> int:
    """A number in thousandths. Halves round as frame times do, so a time stays on its frame."""
    return int((value * 1000).to_integral_value(ROUND_HALF_EVEN))
