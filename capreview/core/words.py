"""Small pieces of English that messages are built from."""

from collections.abc import Iterable

_SIGNS = (
    {code: 0x2400 + code for code in range(0x20) if chr(code) not in "\t\n"}
    | {0x7F: 0x2421}
    | dict.fromkeys(range(0x80, 0xA0), 0xFFFD)
)


def count(number: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun: `1 clip`, `1,200 clips`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def already(number: int) -> str:
    """A note of how many were there before, to follow a count. Empty if none were."""
    return f" ({number:,} already there)" if number else ""


def listed(names: Iterable[str], most: int = 5) -> str:
    """Names as `a, b and c`, cut short after `most` names."""
    items = list(names)
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def quoted(value: object, most: int = 60) -> str:
    """A user's value as it is shown in a message: quoted, on one line and short."""
    text = "".join(c if c.isprintable() else " " for c in str(value)[: most + 1])
    return f'"{text[:most]}…"' if len(text) > most else f'"{text}"'


def printable(text: str) -> str:
    """The text with a sign such as ␛ for each control character, which a terminal would obey."""
    return text.replace("\r\n", "\n").translate(_SIGNS)


def shortened(label: str, most: int) -> str:
    """A label cut in the middle to fit, since versions of a model differ at the end."""
    return label if len(label) <= most else f"{label[: most // 2]}…{label[1 + most // 2 - most :]}"


def time_left(hours: float) -> str:
    """The time left in words, rounded as an estimate should be."""
    if hours >= 1.5:
        return f"about {round(hours):,} h left"
    minutes = hours * 60
    return f"about {max(1, round(minutes) if minutes < 10 else 5 * round(minutes / 5))} min left"


def hours_in_words(hours: float) -> str:
    """A length of time in words: `40 min`, `2.5 h`, `120 h`."""
    if hours < 1:
        return f"{max(1, round(hours * 60))} min"
    return f"{round(hours, 1):g} h" if hours < 10 else f"{hours:,.0f} h"
