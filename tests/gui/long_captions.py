"""Captions of the length that today's models write, made up for the tests."""

from tests.commands import STREET, windows

SENTENCES = [
    "A man lifts a jar from the shelf.",
    "A helicopter passes overhead.",
    "He sets the jar beside two green jars.",
    "The light does not change.",
]
SHELF = {
    **STREET,
    "overview": " ".join(SENTENCES),
    "windows": windows(
        (0.0, 1.0, "A hand takes the jar. It is green."),
        (1.0, 2.0, "Jars stand ajar. The jar's lid is off."),
        (2.0, 3.0, "One JAR is left. Nothing moves."),
    ),
}


def prose(words):
    """That many words, in sentences of ten, at the usual length of an English word."""
    line = "Another cyclist passes slowly behind the parked van number {}."
    return " ".join(" ".join(line.format(n) for n in range(words // 10 + 1)).split()[:words])
