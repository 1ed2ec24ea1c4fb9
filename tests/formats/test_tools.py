"""The files that annotation tools, recognisers and data sets write."""

import io
import json
import sys
from decimal import Decimal
from pathlib import Path

import pytest

from capreview.formats.inputs.sorting import kind_of
from tests.commands import fix, make_study, refused, review, run
from tests.formats.field import (
    OUTPUT,
    SENTENCES,
    SPEECH,
    TIMES,
    TRUE_WINDOWS,
    TRUTH,
    TWO,
    WINDOWS,
    columns,
    read,
    written,
)
from tests.formats.reading import imported, one, saved, spans

A, B = SENTENCES
CLOCKS = {0: "00:00:00.000", 3.5: "00:00:03.500", 4.5: "00:00:04.500", 8: "00:00:08.000"}
FORMS = {
    "hh:mm:ss.ms": CLOCKS.get,
    "ss.msec": lambda time: f"{time:.1f}",
    "msec": lambda time: f"{time * 1000:.0f}",
}


@pytest.mark.parametrize(
    "forms", [["hh:mm:ss.ms"], ["ss.msec"], ["msec"], list(FORMS)[:2], list(FORMS)]
)
@pytest.mark.parametrize(
    "times", [["Begin Time", "End Time"], ["Begin Time", "End Time", "Duration"]]
)
@pytest.mark.parametrize("separator", ["\t", ";"])
def test_elan_s_export_in_any_of_its_forms_with_or_without_a_header(forms, times, separator):
    def cells(start, end):
        return [
            FORMS[form](time) for time in (start, end, end - start)[: len(times)] for form in forms
        ]

    header = [*(f"{time} - {form}" for time in times for form in forms), "my tier"]
    for rows in (
        [header, *([*cells(a, b), text] for a, b, text in TWO)],
        [["my tier", "", *cells(a, b), text] for a, b, text in TWO],
    ):
        assert spans(one("\n".join(map(separator.join, rows)))) == TWO


def test_elan_s_tiers_are_chosen_between_and_its_media_line_names_the_clip():
    media = '"#file:///C:/v/potter.mp4 -- offset: 0, duration: 00:00:08.000 / 8.0 / 8000"\n\n'
    path = saved(f"{media}one\tAnn\t0.0\t3.5\t3.5\t{A}\ntwo\tBo\t1.0\t2.0\t1.0\t{SPEECH}\n")
    assert f'--column text=two for "{SPEECH}"' in refused("import", "a.capreview", path)
    (caption,), _ = imported(path, *columns("text=one"))
    assert (caption["clip"], spans(caption)) == ("potter", TWO[:1])


def test_a_spoilt_time_in_a_short_elan_export_is_refused_by_its_row():
    path = saved(f"one\t\tabout 0\t3.5\t3.5\t{A}\none\t\t3.5\t8.0\t4.5\t{B}\n")
    assert 'row 1: the start "about 0"' in refused("import", "s.capreview", path)


def test_a_comment_above_one_record_does_not_make_it_a_reply():
    record = json.dumps({"predict": OUTPUT, "label": TRUTH})
    assert one(f"// run 2\n{record}\n")["overview"] == OUTPUT


def test_no_break_spaces_between_a_cell_s_items_are_spaces():
    table = f'clip,timestamp,caption\npotter,"[[0, 3.5],\xa0[3.5, 8]]","[{A!r},\xa0{B!r}]"\n'
    assert spans(one(table)) == TWO


def test_elan_s_export_of_several_files_is_a_caption_for_each():
    rows = [f"{a}\t{b}\t{text}\t\t{name}.eaf" for (a, b, text), name in zip(TWO, "ab", strict=True)]
    header = "Begin Time - ss.msec\tEnd Time - ss.msec\tAction\tSpeech\tFile"
    found, _ = read("\n".join([header, *rows, f"1\t2\t\t{SPEECH}\ta.eaf"]))
    assert found == {"a": TWO[:1], "b": TWO[1:]}


@pytest.mark.parametrize("extra", ["model", "duration"])
def test_a_table_with_a_header_of_its_own_is_not_taken_for_elan_s(extra):
    rows = [
        {"clip": clip, "model": "m", "start": a, "end": b, "duration": b - a, "text": text}
        for clip, (a, b, text) in zip("abb", [*TWO, (8, 9, OUTPUT)], strict=True)
    ]
    names = [name for name in rows[0] if name == extra or name not in ("model", "duration")]
    lines = [names, *([str(row[name]) for name in names] for row in rows)]
    found, _ = read("\n".join(map("\t".join, lines)))
    assert found == {"a": TWO[:1], "b": [TWO[1], (8, 9, OUTPUT)]}


def results(windows):
    for n, window in enumerate(windows):
        times = {"start": window["start"], "end": window["end"]}
        yield {
            "id": f"r{n}",
            "type": "labels",
            "from_name": "label",
            "value": {**times, "labels": ["Act"]},
        }
        yield {
            "id": f"r{n}",
            "type": "textarea",
            "from_name": "said",
            "value": {**times, "text": [window["text"]]},
        }


def task(video="potter.mp4", **works):
    return {"id": 1, "data": {"video": video}, "annotations": [], "predictions": [], **works}


@pytest.mark.parametrize(
    "video",
    [
        "/data/upload/3/8a2f3c1b-potter.mp4",
        "/data/local-files/?d=v%2Fpotter.mp4",
        "https://x.org/potter.mp4?t=1",
    ],
)
def test_label_studio_s_regions_are_the_windows_of_the_file_that_was_given_to_it(video):
    works = [
        {"result": list(results(WINDOWS))},
        {"was_cancelled": True, "result": list(results(WINDOWS))},
    ]
    assert read([task(video, annotations=works)])[0] == {"potter": TWO}


def test_label_studio_s_predictions_are_the_model_s_unless_annotations_are_chosen():
    prediction = {"model_version": "v2", "result": list(results(WINDOWS))}
    tasks = [task(predictions=[prediction], annotations=[{"result": list(results(TRUE_WINDOWS))}])]
    (caption,), warnings = imported(written(tasks))
    assert (caption["model"], spans(caption)) == ("v2", TWO) and "--references" in warnings
    assert read(tasks, *columns("text=annotations"))[0]["potter"][0] == (0, 5, TRUTH)


def test_two_people_s_work_on_one_task_is_two_captions():
    works = [{"completed_by": n, "result": list(results(WINDOWS[n - 1 : n]))} for n in (1, 2)]
    captions, _ = imported(written([task(annotations=works)]))
    assert {c["model"]: spans(c) for c in captions} == {
        "annotator 1": TWO[:1],
        "annotator 2": TWO[1:],
    }


def test_label_studio_s_timeline_counts_frames_from_one():
    value = {"ranges": [{"start": 1, "end": 84}], "timelinelabels": [A]}
    whole = {"type": "textarea", "from_name": "summary", "value": {"text": [OUTPUT]}}
    region = {"type": "timelinelabels", "from_name": "steps", "value": value}
    assert read([task(annotations=[{"result": [region]}])], "--fps", "24")[0] == {"potter": TWO[:1]}
    assert read([task(annotations=[{"result": [whole]}])])[0] == {"potter": OUTPUT}


def test_json_min_s_texts_go_with_its_regions_in_order():
    regions = [{"start": a, "end": b, "channel": 0, "labels": ["Act"]} for a, b in TIMES]
    about = {"id": 1, "annotator": 1, "annotation_id": 4, "lead_time": 3.2}
    tasks = [
        {"video": "a.mp4", "label": regions, "caption": SENTENCES, **about},
        {"video": "b.mp4", "label": regions[:1], "caption": A, **about},
    ]
    assert read(tasks)[0] == {"a": TWO, "b": TWO[:1]} and kind_of(written(tasks)) == "captions"
    tasks[1]["label"] = regions
    assert "Export as JSON" in refused("import", "a.capreview", written(tasks))


def via(attributes, values):
    segments = {
        f"1_{n}": {"vid": "7", "z": TIMES[n], "xy": [], "av": av} for n, av in enumerate(values)
    }
    files = {"file": {"2": {"fname": "potter.mp4"}}, "view": {"7": {"fid_list": ["2"]}}}
    return {"project": {"pid": "p"}, "attribute": attributes, "metadata": segments, **files}


def test_via_s_typed_attribute_is_the_text_and_a_picked_one_is_read_by_its_label():
    attributes = {
        "1": {"aname": "Activity", "type": 4, "options": {"3": A, "4": B}},
        "2": {"aname": "Comment", "type": 1},
    }
    project = via(attributes, [{"1": "3", "2": OUTPUT}, {"1": "4", "2": TRUTH}])
    assert read(project)[0] == {"potter": [(0, 3.5, OUTPUT), (3.5, 8, TRUTH)]}
    assert read(project, *columns("text=activity"))[0] == {"potter": TWO}


def test_via_s_pictures_have_overviews():
    picture = {
        "filename": "a.jpg",
        "size": 9,
        "regions": [],
        "file_attributes": {"caption": OUTPUT},
    }
    assert (
        read({"a.jpg9": picture})[0]
        == read({"_via_img_metadata": {"a": picture}})[0]
        == {"a": OUTPUT}
    )


WORDS = [{"word": "A", "start": 0, "end": 0.2, "score": 0.9}]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(
            {
                "segments": [{**w, "text": f" {w['text']}", "words": WORDS} for w in WINDOWS],
                "word_segments": WORDS,
            }
        ),
        json.dumps(
            {
                "model": {"type": "base"},
                "transcription": [
                    {"offsets": {"from": a * 1000, "to": b * 1000}, "text": f" {t}"}
                    for a, b, t in TWO
                ],
            }
        ),
        f"start\tend\ttext\n0\t3500\t{A}\n3500\t8000\t{B}\n",
        f'start,end,text\n0,3500," {A}"\n3500,8000," {B}"\n',
        "".join(f"[{CLOCKS[a]} --> {CLOCKS[b]}]   {text}\n" for a, b, text in TWO),
    ],
    ids=["WhisperX", "whisper.cpp", "tsv", "csv", "console"],
)
def test_whisper_s_segments_are_the_windows(content):
    assert spans(one(content)) == TWO


def test_panda_70m_s_lists_in_cells_are_windows():
    times = [[CLOCKS[a][1:], CLOCKS[b][1:]] for a, b in TIMES]
    rows = f'a,https://x.org/a,"{times}","{SENTENCES}"\nb,https://x.org/b,"{times[:1]}",[\'{A}\']'
    assert read(f"videoID,url,timestamp,caption\n{rows}")[0] == {"a": TWO, "b": TWO[:1]}
    short = f"videoID,timestamp,caption\na,\"{times}\",['{A}']"
    assert "row 2: there are 2 time ranges for 1" in refused(
        "import", "a.capreview", written(short)
    )


@pytest.mark.parametrize(
    "table",
    [
        f"Here:\n\n```csv\nclip,start,end,text\na,0,3.5,{A}\nb,3.5,8,{B}\n```\nAnything else?",
        f"```;;;\nclip;start;end;text\na;0;3,5;{A}\nb;3,5;8;{B}\n```;;;\n",
        f"```md\n| clip | time | text |\n|--|--|--|\n| a | 0-3.5 | {A} |\n| b | 3.5-8 | {B} |\n```",
    ],
)
@pytest.mark.parametrize("name", ["pasted.csv", "pasted.txt"])
def test_a_table_in_a_code_fence_is_a_table(table, name):
    captions, _ = imported(saved(table, name))
    assert {c["clip"]: spans(c) for c in captions} == {"a": TWO[:1], "b": TWO[1:]}


def test_a_reply_may_be_a_table_in_a_code_fence():
    reply = f'Sure:\n```csv\nstart,end,description\n0,3.5,{A}\n3.5,8,"{B}"\n```'
    assert read([{"video": "a", "response": reply}])[0] == {"a": TWO}


def parquet(rows):
    arrow, raw = pytest.importorskip("pyarrow"), io.BytesIO()
    pytest.importorskip("pyarrow.parquet").write_table(arrow.Table.from_pylist(rows), raw)
    return saved(raw.getvalue(), "train.parquet")


@pytest.mark.parametrize(
    "rows",
    [
        [{"video_id": "a", "start": Decimal(str(s)), "end": e, "caption": t} for s, e, t in TWO],
        [{"video_id": "a", "timestamps": TIMES, "sentences": SENTENCES}],
        [{"video": {"bytes": b"\0\xff", "path": "a.mp4"}, "events": WINDOWS, "answer_id": 3}],
        [{"doc": {"video_id": "a"}, "events": TRUE_WINDOWS, "prediction": json.dumps(WINDOWS)}],
    ],
)
def test_parquet_is_read_as_json_records_are(rows):
    (caption,), _ = imported(parquet(rows))
    assert (caption["clip"], spans(caption)) == ("a", TWO)


def test_damaged_parquet_is_refused():
    path = parquet(WINDOWS)
    assert "damaged" in refused("import", "a.capreview", saved(path.read_bytes()[:-30], path.name))


def test_parquet_without_its_extra_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert "pip install pyarrow" in refused("check", saved(b"PAR1\x15\4\0PAR1", "train.parquet"))


def test_the_challenge_s_submission_holds_one_model_s_corrected_windows():
    caption = {"clip": "v_a", "model": "m", "windows": WINDOWS}
    repair = review("r", caption, windows=[{"sources": [1], **fix("She lowers the rim.")}])
    study = make_study(captions=[caption, {**caption, "model": "other"}], reviews=[repair])
    command = ("export", study, "--format", "activitynet-submission", "-o", "out.json")
    assert "--model" in refused(*command)
    for _ in range(2):
        run(*command, "--model", "m")
    assert json.loads(Path("out.json").read_text()) == {
        "version": "VERSION 1.0",
        "results": {
            "v_a": [
                {"sentence": A, "timestamp": [0, 3.5]},
                {"sentence": "She lowers the rim.", "timestamp": [3.5, 8]},
            ]
        },
        "external_data": {"used": False, "details": ""},
    }
