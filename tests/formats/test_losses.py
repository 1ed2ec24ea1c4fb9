"""No clip, time or word is lost in silence."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from capreview.formats.findings import Findings
from capreview.formats.options import Options
from capreview.formats.replies.reply import read_reply
from tests.commands import exported, refused, run
from tests.formats.field import (
    OUTPUT,
    SENTENCES,
    TIMES,
    TRUTH,
    TWO,
    WINDOWS,
    columns,
    read,
    written,
)
from tests.formats.reading import imported, one, saved, spans

A, B = SENTENCES


@pytest.mark.parametrize(
    "prose",
    [
        "Let it rest for 10 to 15 minutes.",
        "He holds it for 5 to 10 seconds. Then he rests for 2 to 3 seconds.",
        "Bake it (10-15 minutes). Cool it (5-10 minutes). Then slice it.",
        "10 to 15 minutes later, the dough has risen. She bakes it.",
        "A man walks in. From 0:02 to 0:05 he waves. He then sits down and reads.",
        "A parrot sits.\n\nAt the start (00:00:00) it preens (00:00:01).\n\nAt 00:00:04, it drops.",
        "A kitchen with a cook.\n\nAt 0:02 he chops. At 0:09 he fries.\n\nIt is calm and well lit.",
        "A chef works. He chops (0:02-0:04). He sings. A cat sits. He fries (0:20-0:24). Dusk.",
        "Steps:\n1. Knead the dough.\n2. Rest it: 10-15 minutes.\n3. Bake: 20-25 minutes.",
    ],
)
def test_prose_that_only_mentions_times_is_the_overview_whole(prose):
    assert one(prose) == {"clip": "bikes", "model": "bikes", "overview": prose}
    for key in ("caption", "response"):
        assert read([{"video": "a", key: prose}])[0] == {"a": prose}


def test_what_is_around_a_timeline_is_quoted_as_left_out():
    reply = "<think>Hm.</think>A busy street.\n\n0:00-0:03: A bus.\n0:03-0:06: Rain.\n\nIt is calm."
    (caption,), warnings = imported(saved(reply))
    assert spans(caption) == [(0, 3, "A bus."), (3, 6, "Rain.")]
    assert '"A busy street." and "It is calm."' in warnings and "thinking was left out" in warnings


FORMS = [
    "{w}.",
    "{w} for 10 to 15 minutes {v}.",
    "{w} ({t}) {v}.",
    "At {t}, {w}.",
    "Finally, at {t} {w}.",
    "From {t} to {u}, {w}.",
    "{w} ({t}-{u}).",
    "{t} - {u}: {w}",
    "* **{w} ({t} - {u}):** {v}",
    "## {w}",
    "{w}:",
    "Here is {w}:",
    "Let me know {w}.",
    "Overview: {w}.",
    "| Time | Event |\n|---|---|\n| {t} - {u} | {w} |\n",
]
JSON_FORM = '[{{"start": "{t}", "end": "{u}", "text": "{w}", "camera": "{v}"}}]'


@settings(max_examples=400, derandomize=True)
@given(
    st.lists(
        st.tuples(st.sampled_from(FORMS), st.sampled_from([" ", "\n", "\n\n"])),
        min_size=1,
        max_size=7,
    ),
    st.booleans(),
)
def test_every_word_of_a_reply_is_in_the_caption_or_said_to_be_left_out(parts, with_json):
    parts, reply = [*parts, *[(JSON_FORM, "\n")] * with_json], ""
    for n, (form, joiner) in enumerate(parts):
        words = {"w": f"zq{chr(97 + n)}one zq{chr(97 + n)}two", "v": f"zq{chr(97 + n)}three"}
        reply += form.format(t=f"0:{5 * n:02}", u=f"0:{5 * n + 5:02}", **words) + joiner
    findings = Findings()
    caption = read_reply("reply", reply, Options(), findings)
    told = [warning for warning in findings.all_warnings() if "left out" in warning]
    accounted = " ".join([caption.overview or "", *(span.text for span in caption.spans), *told])
    assert [word for word in re.findall(r"zq\w+", reply) if word not in accounted] == []


@pytest.mark.parametrize("name", ["video_uid", "file_id"])
def test_more_names_of_a_clip_are_known(name):
    table = f"{name},start,end,text\npotter,0,3.5,{A}\nsmith,3.5,8,{B}"
    assert read(table)[0] == {"potter": TWO[:1], "smith": TWO[1:]}


@pytest.mark.parametrize(
    ("name", "values"), [("movie", "ab"), ("asset", "ab"), ("of", ["a.mp4", "b.mp4"])]
)
def test_an_unknown_key_that_tells_clips_apart_never_merges_them(name, values):
    records = [{name: value, **WINDOWS[0]} for value in values]
    table = f"{name},start,end,text\n" + "".join(f"{value},0,3.5,{A}\n" for value in values)
    for content in (records, table, {"segments": records}):
        if name != "of":
            assert f"--column clip={name}" in refused("import", "a.capreview", written(content))
            assert len(read(content, "--clip", "one")[0]["one"]) == 2
        assert read(content, *columns(f"clip={name}"))[0] == {"a": TWO[:1], "b": TWO[:1]}


def test_a_row_number_that_is_taken_for_the_clip_points_to_the_video_s_name():
    found, warnings = read([{"id": 7, "media": {"file": "v/potter.mp4"}, "caption": A}])
    assert found == {"7": A} and "--column clip=media.file" in warnings


def test_a_speaker_or_a_row_number_is_no_clip():
    table = f"row,speaker,segment_id,start,end,text\n1,ann,s1,0,3.5,{A}\n2,bo,s2,3.5,8,{B}"
    assert read(table)[0] == {"run": TWO}


@pytest.mark.parametrize(
    ("times", "chosen"),
    [
        ({"moment": [0, 3.5]}, ["time=moment"]),
        ({"when": "0:00 - 0:03.5"}, ["time=when"]),
        ({"clip_start": 0, "clip_end": 3.5}, ["start=clip_start", "end=clip_end"]),
        ({"start": 0, "clip_end": 3.5}, ["end=clip_end"]),
        ({"where": {"start": 0, "end": 3.5}}, ["start=where.start", "end=where.end"]),
    ],
)
def test_times_under_an_unknown_name_are_asked_about(times, chosen):
    records = [{"video": "potter", **times, "caption": A}]
    assert " ".join(columns(*chosen)) in refused("import", "a.capreview", written(records))
    assert read(records, *columns(*chosen))[0] == {"potter": TWO[:1]}


def test_numbers_that_are_not_a_window_s_times_are_let_be():
    record = {"video": "a", "inference_time": 3.2, "size": [1280, 720], "caption": OUTPUT}
    assert read([record])[0] == {"a": OUTPUT}


def test_a_query_has_a_window_for_each_of_its_relevant_windows():
    expected = {"a": [(a, b, A) for a, b in TIMES]}
    assert read([{"vid": "a", "query": A, "relevant_windows": TIMES}])[0] == expected
    assert read(f'vid,query,relevant_windows\na,{A},"{TIMES}"')[0] == expected


@pytest.mark.parametrize(
    ("about", "end"),
    [({"num_frames": 250}, 3.5), ({"duration": 8.3}, 3.5), ({}, 3.5), ({"duration": 200}, 105)],
)
def test_whole_numbers_beside_a_frame_rate_are_frames_unless_they_fit_as_seconds(about, end):
    record = {"video": "a", "fps": 30, **about, "start": 0, "end": 105, "text": A}
    for content in ([record], f"{','.join(record)}\n{','.join(map(str, record.values()))}"):
        found, warnings = read(content)
        assert found == {"a": [(0, end, A)]} and ("frame numbers" in warnings) == (end == 3.5)
        assert read(content, "--time-unit", "seconds")[0] == {"a": [(0, 105, A)]}


def test_a_frame_rate_in_a_record_s_metadata_counts_too():
    windows = [{"start": 0, "end": 105, "text": A}]
    for duration, end in ((8.3, 3.5), (200, 105)):
        record = {"video": "a", "metadata": {"fps": 30, "duration": duration}, "events": windows}
        assert read([record])[0] == {"a": [(0, end, A)]}


def test_skipping_a_clip_s_only_record_leaves_no_empty_caption():
    records = [{"video": "a", "text": A, "times": [1, 2, 3]}, {"video": "b", **WINDOWS[0]}]
    assert read(records, "--skip-bad")[0] == {"b": TWO[:1]}


@pytest.mark.parametrize("other", ["qwen 2", "QWEN2", "Qwen_2"])
def test_models_that_are_nearly_alike_are_warned_of(other):
    table = f"clip,model,text\na,Qwen 2,{A}\nb,{other},{B}"
    assert "nearly alike" in read(table)[1] and "nearly alike" in run("check", "run.csv").stderr
    run("import", "a.capreview", written(f"clip,text\na,{A}"), "--model", "Qwen 2")
    assert "nearly alike" in run("import", "a.capreview", "run.csv", "--model", other).stderr


@pytest.mark.parametrize(
    ("cue", "text"),
    [
        ("\nOpen\n09:00 - 17:00", "Open 09:00 - 17:00"),
        ("\n09:00 - 17:00", "09:00 - 17:00"),
        ("\nRoom\n12\n09:00 - 17:00", "Room 12 09:00 - 17:00"),
        ("\n<ruby>漢<rt>かん</rt>字<rt>じ</ruby>です", "漢字です"),
        ("\n<ruby>漢<rp>(</rp><rt>かん</rt><rp>)</rp></ruby>", "漢"),
        (" align: start\nHi", "Hi"),
        (" line:50% odd\nHi", "Hi"),
        ("\nSalt &amp; pepper&#33;", "Salt & pepper!"),
    ],
)
@pytest.mark.parametrize("form", ["1\n{}\n\n2\n{}\n", "WEBVTT\n\n{}\n\n{}\n"])
def test_a_cue_s_text_is_all_its_own(cue, text, form):
    content = form.format(
        f"00:00:00.000 --> 00:00:03.500{cue}", "00:00:03.500 --> 00:00:08.000\nBye"
    )
    assert spans(one(content)) == [(0, 3.5, text), (3.5, 8, "Bye")]


def test_an_address_in_srt_is_not_decoded():
    content = "1\n00:00:00,000 --> 00:00:01,000\nx.org?a=1&copy=2&notes;\n"
    assert spans(one(content)) == [(0, 1, "x.org?a=1&copy=2&notes;")]


def test_a_block_of_webvtt_that_is_no_cue_is_said_to_be_left_out():
    content = (
        "WEBVTT\n\nNOTE was 00:01.000 --> 00:02.000\n\n00:00.000 --> 00:01.000\nHi\n\nStray.\n"
    )
    (caption,), warnings = imported(saved(content))
    assert spans(caption) == [(0, 1, "Hi")] and '"Stray."' in warnings


def follow(advice, command):
    run(*re.search(rf"`capreview ({command} [^`]*)`", advice)[1].split())


@pytest.mark.parametrize("command", ["undo", "amend"])
def test_importing_over_a_wrong_import_says_how_to_replace_it(command):
    run("import", "a.capreview", written([{"clip": "a", "model": "run", "overview": TRUTH}]))
    path = written([{"video": "a", "caption": TRUTH, "pred_caption": OUTPUT}])
    follow(refused("import", "a.capreview", path), command)
    run("import", "a.capreview", path)
    assert [caption["overview"] for caption in exported("a.capreview", "captions")] == [OUTPUT]
