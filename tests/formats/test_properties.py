"""Round trips keep text and times, and damage gives a refusal and nothing worse."""

import io
import json
import random
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from capreview import Refusal
from capreview.formats.findings import Findings
from capreview.formats.inputs.caption_file import read_source
from capreview.formats.options import TIME_UNITS, Options
from capreview.formats.registry import FORMATS
from capreview.formats.tags import read_tags
from tests.commands import call, fix, make_study, review, run, windows
from tests.formats.reading import imported, saved, spans
from tests.formats.test_kinds import SETS, TABLES
from tests.formats.test_replies import SHAPES

TRAPS = [
    "-->",
    "<i>",
    "&amp;",
    "&copy",
    "{\\an8}",
    "NOTE",
    "7",
    "=1+1",
    "00:01.000 --> 00:02.000",
    "```",
    "<0:01>",
]
WORD = st.sampled_from(TRAPS) | st.text(
    st.characters(exclude_categories=["C", "Z"]), min_size=1, max_size=6
)
TIME = st.integers(0, 4_000_000).map(lambda ms: ms / 1000)
WINDOWS = st.lists(
    st.tuples(TIME, TIME, st.lists(WORD, max_size=3).map(" ".join)), min_size=1, max_size=4
)


@pytest.mark.parametrize(
    "form", ["captions", "corrected", "vtt", "srt", "activitynet", "activitynet-submission"]
)
@settings(max_examples=30)
@given(WINDOWS)
def test_export_then_import_keeps_text_and_times(form, rows):
    Path("a.capreview").unlink(missing_ok=True)
    shutil.rmtree("out", ignore_errors=True)
    study = make_study(captions=[{"clip": "c", "model": "m", "windows": windows(*rows)}])
    target = "out" if form in ("vtt", "srt") else "m.json"
    run("export", study, "--format", form, "-o", target)
    (caption,), _ = imported(target)
    assert (caption["clip"], caption["model"]) == ("c", "m")
    assert spans(caption) == sorted(rows, key=lambda row: row[:2])


def workbook():
    book, raw = Workbook(), io.BytesIO()
    for row in (["clip", "start", "end", "text"], ["a", 0, 1, "x"]):
        book.active.append(row)
    book.save(raw)
    return raw.getvalue()


def damaged(raw, chance):
    scraps = [
        b'"',
        b"'",
        b"{",
        b"}",
        b"[",
        b"]",
        b",",
        b":",
        b"\n",
        b"-",
        b"9" * 30,
        b"null",
        b"[]",
        b"{}",
        b"\xff",
        b"|",
        b"\\ud800",
        b"1e999",
        b"true",
    ]
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(raw) + 1)
        raw = (
            raw[:at]
            + chance.choice([b"", *scraps])
            + raw[at + chance.choice([0, 1, 3, 12, 10**6]) :]
        )
    return raw


def misshapen(value, chance):
    """Still JSON, with some part of the wrong type."""
    if chance.random() < 0.12:
        return chance.choice(
            [None, True, -1, 1e308, "", "x", "1-2", [], [[]], [1, 2], {}, {"a": None}, [value]]
        )
    if isinstance(value, dict):
        return {key: misshapen(inner, chance) for key, inner in value.items()}
    return [misshapen(inner, chance) for inner in value] if isinstance(value, list) else value


def test_damaged_input_to_any_reader_is_read_or_refused():
    chance, outcomes = random.Random(6), set()
    documents = [*SETS.values(), *(json.loads(SHAPES[k]) for k in ("openai", "gemini", "lengths"))]
    tools = [form.reader().SAMPLE for form in FORMATS if form.name != "parquet"]
    documents += [json.loads(text) for text in tools if text.startswith(("[{", '{"file', '{"sys'))]
    samples = [
        text.encode()
        for text in (*SHAPES.values(), *TABLES.values(), *tools, *map(json.dumps, documents))
    ]
    inputs = [damaged(raw, chance) for raw in [*samples, workbook()] for _ in range(40)]
    inputs += [
        json.dumps(misshapen(each, chance)).encode() for each in documents for _ in range(100)
    ]
    for raw in inputs:
        path, options = saved(raw), Options(time_unit=chance.choice([None] * 9 + [*TIME_UNITS]))
        with suppress(Refusal):
            read_tags(path, Findings())
        try:
            outcomes.add(bool(read_source(path, options, Findings()).captions))
        except Refusal as refusal:
            assert str(refusal).startswith("bikes.txt"), raw
            outcomes.add("refused")
    assert outcomes == {True, False, "refused"}


def test_damaged_reviews_are_read_or_refused():
    chance, study = random.Random(7), make_study()
    line = review(
        "r",
        overview=fix("x"),
        windows=[{"sources": [0], "start": 0.5, **fix("y")}],
        segmentation=True,
    )
    inputs = [json.dumps(misshapen(line, chance)).encode() for _ in range(80)]
    inputs += [damaged(json.dumps(line).encode(), chance) for _ in range(80)]
    assert {call("import", study, "--reviews", saved(raw)).exit_code for raw in inputs} == {0, 1}
