"""The texts of the made-up files in the shapes of the field's tools."""

import json

from tests.formats.reading import imported, saved, spans

TRUTH, OUTPUT = "A woman throws a vase on a wheel.", "A potter shapes a bowl."
SPEECH = "Mind the edge of that pot."
TWO = [(0, 3.5, "A potter wets the clay."), (3.5, 8, "She lifts the rim.")]
TIMES, SENTENCES = [[a, b] for a, b, _ in TWO], [text for *_, text in TWO]
WINDOWS = [{"start": a, "end": b, "text": text} for a, b, text in TWO]
TRUE_WINDOWS = [{"start": 0, "end": 5, "text": TRUTH}, {"start": 5, "end": 9, "text": "It grows."}]
TIMED_REPLY = " ".join(f"{a} - {b} seconds, {text}" for a, b, text in TWO)


def conversation(answer):
    return [
        {"from": "human", "value": "<video> Say what happens."},
        {"from": "gpt", "value": answer},
    ]


def written(content):
    """Text is saved as a table, a list as JSON Lines, and anything else as one JSON document."""
    if isinstance(content, str):
        return saved(content, "run.csv")
    if isinstance(content, list):
        return saved("".join(json.dumps(each) + "\n" for each in content), "run.jsonl")
    return saved(json.dumps(content, indent=1), "run.json")


def columns(*pairs):
    return [part for pair in pairs for part in ("--column", pair)]


def read(content, *options):
    """By clip, a caption's overview or else its windows; and the warnings."""
    captions, warnings = imported(written(content), *options)
    return {c["clip"]: spans(c) or c["overview"] for c in captions}, warnings
