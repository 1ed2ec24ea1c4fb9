"""Data sets, tables, subtitles, folders and units."""

import datetime
import json
import shutil
from pathlib import Path

import pytest
from openpyxl import Workbook

from tests.commands import as_json, bundled, call, exported, make_study, refused, run
from tests.formats.reading import THREE, filled, imported, one, saved, spans

SENTENCES = [{"sentence": t, "timestamp": [a, b]} for a, b, t in THREE]
SETS = {
    "activitynet": {
        "bikes": {
            "duration": 10,
            "timestamps": [w[:2] for w in THREE],
            "sentences": [f" {w[2]}" for w in THREE],
        }
    },
    "results": {"version": "1", "external_data": {"used": True}, "results": {"bikes": SENTENCES}},
    "bare results": {"bikes.mp4": SENTENCES},
    "youcook2": {
        "database": {
            "bikes": {
                "annotations": [{"id": 0, "segment": [a, b], "sentence": t} for a, b, t in THREE]
            }
        }
    },
    "a row a window": [
        {"Video ID": "bikes", "Start": a, "End": b, "Caption": t} for a, b, t in THREE
    ],
    "records": [{"video": "v/bikes.mp4", "segments": SENTENCES}],
    "answers": {
        "data": [{"video_id": "bikes", "question": "What?", "pred": filled("{a}-{b}s: {t}")}]
    },
}
CSV = "video_id,start,end,caption\n" + filled("bikes,{a},{b},{t}")
TABLES = {
    "csv": CSV,
    "tabs": CSV.replace(",", "\t").upper().partition("\n")[0]
    + "\n"
    + filled("bikes\t{a}\t{b}\t{t}"),
    "european": "sep=;\nMy captions;;;\n\n Clip ; Start (s) ; End (s) ; Text\n"
    + filled("bikes; {a}; {b}; {t} \n;;;", ("0", "3,2", "6,5", "10")),
    "quoted": '"clip","from","to","text"\n'
    + filled('"bikes", "{a}" ,"{b}","{t}"', ("0", "3,2", "6,5", "10")),
    "time beats frames": "narration_id,video_id,start_frame,stop_frame,"
    "start_timestamp,stop_timestamp,narration\n"
    + filled(
        "x{n},bikes,1,2,{a},{b},{t}", ("00:00:00.00", "00:00:03.20", "00:00:06.50", "00:00:10.00")
    ),
    "one range": "clip|time|description\n" + filled("bikes|{a} - {b}|{t}"),
    "milliseconds": "clip,start_ms,end_ms,text\n"
    + filled("bikes,{a},{b},{t}", ("0", "3200", "6500", "10000")),
    "no header": filled('bikes,{a},{b},"{t}"'),
    "charades": filled("bikes {a} {b}##{t}"),
    "labels": filled("{a}\t{b}\t{t}"),
    "srt": filled(
        "{n}\n00:{a} --> 00:{b} X1:4\n<i>{t}</i>\n ", ("00,000", "03,200", "06,500", "10,000")
    ),
    "srt with no gaps": filled(
        "{n}\n00:{a} --> 00:{b}\n{t}", ("00,000", "03,200", "06,500", "10,000")
    ),
    "vtt": "WEBVTT\n\n"
    + filled(
        "cue {n}\n00:{a} --> 00:{b} align:start\n<v Ann>{t}\n\nNOTE hm\n",
        ("00.000", "03.200", "06.500", "10.000"),
    )
    .replace("é", "&eacute;")
    .replace("waits ", "waits\n"),
}


@pytest.mark.parametrize("kind", SETS)
@pytest.mark.parametrize("indent", [None, 1])
def test_data_sets(kind, indent):
    caption = one(json.dumps(SETS[kind], indent=indent), name="run.dat")
    assert (caption["clip"], caption["model"], spans(caption)) == ("bikes", "run", THREE)


@pytest.mark.parametrize("kind", TABLES)
@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_tables_and_subtitles_however_they_are_saved(kind, encoding, line_end):
    caption = one(TABLES[kind].replace("\n", line_end).encode(encoding))
    assert (caption["clip"], spans(caption)) == ("bikes", THREE)


def test_a_workbook_with_time_cells_under_a_title():
    book = Workbook()
    for row in (["Batch 1"], [], ["Video", "Start time", "End time", "Sentence"]):
        book.active.append(row)
    for start, end, text in THREE:
        book.active.append([7.0, datetime.timedelta(seconds=start), end, text])
    book.save("t.xlsx")
    ((caption,), _) = imported("t.xlsx")
    assert (caption["clip"], spans(caption)) == ("7", THREE)


def test_image_captions_are_overviews_and_find_their_pictures(clips):
    text = "A sign: 10:00 - 11:00, 12:00 - 13:00."
    Path("c").mkdir()
    shutil.copy(clips / "street.mp4", "c/COCO_val2014_000000000042.mp4")
    ((caption,), warnings) = imported(
        saved(json.dumps([{"id": 1, "image_id": 42, "caption": text}])), "--clips", "c"
    )
    assert (caption["clip"], caption["overview"], warnings) == ("42", text, "")


def test_a_structured_caption_has_shots_and_subshots_as_windows_and_events_apart():
    shot = {
        "time_range": [0, 4],
        "camera": {"movement": "static"},
        "visual_description": [{"sub_shot_time": [0, 2], "sub_shot_content": "A bus."}],
    }
    event = {"type": "dialogue", "time_range": [1, 2], "content": {"line": "Stop!"}}
    row = {
        "video_path": "v/a.mp4",
        "status": "success",
        "model_prediction": {"shots": [shot], "events": [event]},
    }
    caption = one(json.dumps(row))
    assert spans(caption) == [(0, 2, "A bus."), (0, 4, "Camera: static.")]
    assert caption["events"] == [{"start": 1, "end": 2, "text": "“Stop!”"}]
    assert as_json("check", "bikes.txt")["overlap"] == 0 and one(json.dumps(caption)) == caption


def test_in_a_folder_the_path_names_the_model_and_the_clip():
    for name in ("runs/alpha/a.txt", "runs/alpha/b.srt", "runs/beta/a.txt"):
        saved(TABLES["srt"], name)
    saved("About these runs.", "runs/README.md")
    saved(b"\0\1", "runs/beta/b.txt")
    said = refused("import", "a.capreview", "runs")
    assert f"{Path('runs/beta/b.txt')}: this is not a text file" in said
    captions, _ = imported("runs", "--skip-bad")
    assert [(c["model"], c["clip"]) for c in captions] == [
        ("alpha", "a"),
        ("beta", "a"),
        ("alpha", "b"),
    ]
    assert {c["model"] for c in imported("runs/alpha")[0]} == {"alpha"}


@pytest.mark.parametrize(
    ("content", "cause", "options"),
    [
        (
            CSV.replace("caption", "caption,description"),
            '"caption" or "description"',
            ["--column", "text=Caption"],
        ),
        (CSV.replace("caption", "Notes"), "--column text=NAME", ["--column", "text=notes"]),
        (CSV.replace("video_id", "id"), "--column clip=id", ["--column", "clip=id"]),
        (
            "a,b,c,d\n" + filled("{t},{a},x,{b}"),
            "--column start=NAME",
            ["--column", "text=a", "--column", "start=b", "--column", "end=d"],
        ),
        (
            "clip,start_frame,end_frame,text\n"
            + filled("bikes,{a},{b},{t}", ("0", "32", "65", "100")),
            "--fps",
            ["--fps", "10"],
        ),
    ],
)
def test_what_could_be_read_two_ways_names_the_option_that_decides(content, cause, options):
    assert cause in refused("import", "a.capreview", saved(content, "t.csv"))
    assert spans(one(content, *options, name="t.csv")) == THREE


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("bikes,0:6O,7,x", 'row 5: the start "0:6O" is not a time'),
        ("bikes,1,,x", "row 5: the end is missing"),
        ("bikes,1,2,a, b", "row 5: it has more cells"),
        (",1,2,x", "row 5: the clip is missing"),
    ],
)
def test_a_bad_row_is_named_and_can_be_skipped(row, cause):
    assert cause in refused("import", "a.capreview", saved(f"{CSV}\n{row}"))
    assert spans(one(f"{CSV}\n{row}", "--skip-bad")) == THREE


def test_an_unclosed_quote_swallows_no_rows():
    assert "row 2" in refused("import", "a.capreview", saved(CSV.replace("A bus", '"A bus')))


@pytest.mark.parametrize(
    ("unit", "times"),
    [
        ("ms", ("0", "1000", "2000", "3000")),
        ("frames", ("0", "25", "50", "75")),
        ("mm:ss:ff", ("00:00:00", "00:01:00", "00:02:00", "00:03:00")),
        ("percent", ("0", "33.333", "66.667", "100")),
    ],
)
def test_a_unit_is_warned_of_and_never_guessed(unit, times, clips):
    path = saved(filled("{a} - {b}: {t}", times), "street.txt")
    assert "--time-unit" in imported(path, "--clips", clips)[1]
    (caption,), warnings = imported(path, "--clips", clips, "--time-unit", unit)
    assert [span[:2] for span in spans(caption)] == [(0, 1), (1, 2), (2, 3)] and not warnings


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("0:00 A bus.\n0:01.5 Rain.", []),
        ("0-50: A bus.\n50-100: Rain.", ["--time-unit", "percent"]),
    ],
)
def test_a_caption_is_the_same_one_whether_or_not_its_clip_was_at_hand(text, options, clips):
    path = saved(text, "street.txt")
    run("import", "a.capreview", path, *options)
    run("import", "b.capreview", path, *options, "--clips", clips)
    run("merge", bundled("b.capreview"), "-o", "a.capreview")
    (caption,) = exported("a.capreview", "captions")
    assert spans(caption) == [(0, 1.5, "A bus."), (1.5, 3, "Rain.")]
    assert "(1 already there)" in run("import", "a.capreview", "exported.jsonl").stdout


def test_check_counts_a_models_mistakes_and_writes_nothing(clips):
    path = saved("2-1s: a\n1-1s: b\n0-9s: c\n0.5-1s: c", "street.txt")
    found = as_json("check", path, "--clips", clips, "--model", "m")["models"]["m"]
    assert [
        found[k] for k in ("windows", "backwards", "empty", "overrun", "overlap", "repeated")
    ] == [4, 1, 1, 1, 1, 1]
    result = call("check", path, saved("", "empty.json"))
    assert result.exit_code == 1 and "a model's reply" in result.stdout and "empty" in result.stderr
    assert not list(Path().glob("*.capreview"))


def test_the_encoding_can_be_named():
    raw = "0-1s: Привет".encode("cp1251")
    assert "--encoding" in imported(saved(raw))[1]
    assert spans(one(raw, "--encoding", "cp1251")) == [(0, 1, "Привет")]


def test_tags_and_reviews_are_as_tolerant():
    study = make_study()
    assert (
        "1 tag set"
        in run("import", study, "--tags", saved('{"v_STREET.mp4": {"lit": true}}')).stdout
    )
    repair = {"source": 0, "End": "0:00,5", "Modes": "Timing; wrong detail"}
    record = {"Video ID": "STREET", "Model": "zebra-model", "Annotator": "r", "Windows": [repair]}
    lines = f"[{record},]"
    run("import", study, "--reviews", saved(lines.encode("utf-16")))
    assert exported(study, "reviews")[0]["windows"] == [
        {"sources": [0], "end": 0.5, "modes": ["timing", "wrong_detail"]}
    ]
    assert as_json("report", study)["totals"]["clips"] == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("0-1s: " + "x" * 100_001, "100,000 characters"),
        ("0-1s: x\n" * 10_001, "10,000 windows"),
        ("clip,start,end,text\n" + "a,0,1,x\n" * 10_001, "10,000 windows"),
        ('{"clip": "a", "overview": "x", "y": ' + "[" * 101 + "]" * 101 + "}", "100 levels"),
    ],
    ids=["text", "reply", "rows", "nesting"],
)
def test_limits(content, cause):
    assert cause in refused("import", "a.capreview", saved(content))


def test_a_table_of_tags_is_not_taken_for_captions():
    from capreview.formats.inputs.sorting import kind_of

    assert kind_of(saved("clip,scene,time\na,kitchen,day")) == "tags"
    assert kind_of(saved(CSV)) == "captions"


def test_a_file_over_the_limit_is_refused_unread():
    with Path("big.jsonl").open("wb") as file:
        file.truncate(512 * 2**20 + 1)
    assert "512 MB" in refused("check", "big.jsonl")


def test_a_cell_merged_down_its_clip_s_rows_counts_for_each():
    book = Workbook()
    book.active.append(["One title over four columns"])
    book.active.append(["Clip", "Start", "End", "Text"])
    for clip in ("bikes", "yard"):
        for number, window in enumerate(THREE):
            book.active.append([None if number else clip, *window])
    for cells in ("A1:D1", "A3:A5", "A6:A8"):
        book.active.merge_cells(cells)
    book.save("t.xlsx")
    captions, _ = imported("t.xlsx")
    assert {c["clip"]: spans(c) for c in captions} == {"bikes": THREE, "yard": THREE}


def test_native_lines_pasted_in_a_fence_are_several_captions():
    lines = [json.dumps({"clip": clip, "model": "m", "overview": "A bus."}) for clip in "ab"]
    captions, _ = imported(saved("\n".join(["```jsonl", *lines, "```"]), "pasted.jsonl"))
    assert [caption["clip"] for caption in captions] == ["a", "b"]
