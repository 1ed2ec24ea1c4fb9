"""Which of a file's texts is the model's: by a name that says so, or else by the user's word."""

import json
from pathlib import Path

import pytest

from capreview.study.study import Study
from tests.commands import as_json, refused, run
from tests.formats.field import (
    OUTPUT,
    SENTENCES,
    SPEECH,
    TIMED_REPLY,
    TIMES,
    TRUE_WINDOWS,
    TRUTH,
    TWO,
    WINDOWS,
    columns,
    conversation,
    read,
    written,
)
from tests.formats.reading import imported, saved

TRUTHS = ["label", "caption", "answer", "gt_caption", "reference", "description"]
OUTPUTS = ["predict", "pred_caption", "prediction", "generated_caption", "modelOutput", "response"]


def references():
    with Study.open(Path("read.capreview")) as study:
        return {clip: list(texts) for clip, texts in study.file.contents.references.items()}


@pytest.mark.parametrize(("truth", "output"), list(zip(TRUTHS, OUTPUTS, strict=True)))
@pytest.mark.parametrize("as_table", [False, True])
def test_a_name_that_marks_the_output_wins_and_the_truth_can_be_references(truth, output, as_table):
    record = {"video": "potter", truth: TRUTH, output: OUTPUT}
    content = f"{','.join(record)}\n{','.join(record.values())}" if as_table else [record]
    found, warnings = read(content)
    assert found == {"potter": OUTPUT}
    assert f'"{output}" was read' in warnings and f'"{truth}" was left out' in warnings
    assert "--references" in warnings
    run("import", "read.capreview", "--references", written(content))
    assert references() == {"potter": [TRUTH]}


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"conversations": conversation(TRUTH), "prediction": OUTPUT}, OUTPUT),
        ({"caption": [TRUTH, "A vase."], "pred": [OUTPUT]}, OUTPUT),
        ({"caption": TRUTH, "eval": {"pred": OUTPUT}}, OUTPUT),
        ({"caption": TRUTH, "output": {"caption": OUTPUT}}, OUTPUT),
        ({"output": TRUTH, "predict": OUTPUT}, OUTPUT),
        ({"gt_caption": TRUTH, "caption": OUTPUT}, OUTPUT),
        ({"transcript": SPEECH, "caption": OUTPUT}, OUTPUT),
        ({"asr": [{"start": 1, "end": 2, "text": SPEECH}], "caption": OUTPUT}, OUTPUT),
        ({"transcript": {"text": SPEECH}, "video_description": {"response": OUTPUT}}, OUTPUT),
        ({"caption": OUTPUT, "prompt": TRUTH, "notes": SPEECH, "pred_score": 0.4}, OUTPUT),
        ({"events": TRUE_WINDOWS, "pred_events": WINDOWS}, TWO),
        ({"segments": TRUE_WINDOWS, "prediction": TIMED_REPLY}, TWO),
        ({"timestamps": TIMES, "sentences": [TRUTH, TRUTH], "predictions": SENTENCES}, TWO),
        (
            {
                "timestamps": [[0, 1]],
                "sentences": [TRUTH],
                "pred_timestamps": TIMES,
                "pred_sentences": SENTENCES,
            },
            TWO,
        ),
        ({"segments": [{"start": a, "end": b, "gt": TRUTH, "pred": t} for a, b, t in TWO]}, TWO),
        ({"segments": WINDOWS, "raw_response": f"Sure! {TIMED_REPLY}"}, TWO),
        ({"segments": [*WINDOWS[:1], *TRUE_WINDOWS], "response": TIMED_REPLY}, TWO),
        ({"timestamps": [[1, 2]], "sentences": SENTENCES[:1], "prediction": TIMED_REPLY}, TWO),
        ({"start": 0, "end": 3.5, "caption": TRUTH, "prediction": SENTENCES[0]}, TWO[:1]),
    ],
)
def test_the_model_s_text_is_found_in_any_shape(record, expected):
    assert read([{"video": "potter", **record}])[0] == {"potter": expected}


def test_of_two_sets_in_one_file_the_predictions_are_taken():
    content = {"annotations": [{"video": "a", "caption": TRUTH}], "predictions": {"a": OUTPUT}}
    assert read(content)[0] == {"a": OUTPUT}
    assert read(content, *columns("text=annotations"))[0] == {"a": TRUTH}


@pytest.mark.parametrize(
    "names",
    [
        ("answer", "caption"),
        ("caption", "mine"),
        ("pred_a", "pred_b"),
        ("transcript", "analysis"),
        ("summary", "caption"),
    ],
)
@pytest.mark.parametrize("as_table", [False, True])
def test_two_texts_with_an_equal_claim_are_shown_with_the_option_for_each(names, as_table):
    record = {"video": "potter", names[0]: TRUTH, names[1]: OUTPUT}
    content = f"{','.join(record)}\n{','.join(record.values())}" if as_table else [record]
    said = refused("import", "a.capreview", written(content), "--skip-bad")
    for name in names:
        assert f'--column text={name} for "{record[name]}"' in said
        assert read(content, *columns(f"text={name}"))[0] == {"potter": record[name]}


@pytest.mark.parametrize("order", [1, -1])
def test_a_record_with_no_prediction_never_gives_its_ground_truth(order):
    records = [
        {"video": "smith", "caption": "A man forges a long blade."},
        {"video": "potter", "caption": TRUTH, "prediction": OUTPUT},
    ][::order]
    assert '"prediction"' in refused("import", "a.capreview", written(records))
    assert read(records, "--skip-bad")[0] == {"potter": OUTPUT}


@pytest.mark.parametrize(
    "familiar",
    [
        {"answer": TRUTH},
        {"prediction": TRUTH},
        {"summary": TRUTH},
        {"overview": TRUTH},
        {"conversations": conversation(TRUTH)},
        {"choices": [{"message": {"content": TRUTH}}]},
        {"timestamps": [[0, 1]], "sentences": [TRUTH]},
        {"windows": TRUE_WINDOWS},
    ],
)
@pytest.mark.parametrize("role", ["text", "reply"])
def test_no_familiar_name_overrides_a_chosen_one(familiar, role):
    record = {"video": "potter", **familiar, "mine": OUTPUT}
    (caption,), _ = imported(written([record]), *columns(f"{role}=mine"))
    assert caption == {"clip": "potter", "model": "run", "overview": OUTPUT}


@pytest.mark.parametrize(
    "role", ["clip", "model", "start", "end", "time", "text", "overview", "reply"]
)
@pytest.mark.parametrize("name", ["tex", "doc.mnie"])
def test_a_mistyped_name_is_refused_in_json_and_in_a_table(role, name):
    for content in (
        [{"clip": "a", "model": "m", "windows": WINDOWS}],
        "clip,start,end,text\na,0,1,x",
    ):
        said = refused(
            "import", "a.capreview", written(content), *columns(f"{role}={name}"), "--skip-bad"
        )
        assert f'"{name}"' in said and '"clip"' in said


def test_a_choice_may_name_a_key_inside_a_reply():
    reply = '[{"a": 0, "b": 3.5, "what": "A potter wets the clay."}]'
    found, _ = read([{"video": "p", "response": reply}], *columns("start=a", "end=b", "text=what"))
    assert found == {"p": TWO[:1]}


def test_a_file_with_no_columns_says_that_a_choice_was_not_used():
    path = saved("1\n00:00:00,000 --> 00:00:01,000\nHi.\n", "a.srt")
    assert "text=notes was not used" in imported(path, *columns("text=notes"))[1]


def test_the_truth_is_whatever_was_not_chosen_as_the_model_s():
    path = written([{"take": "potter", "caption": TRUTH, "mine": OUTPUT}])
    imported(path, "--references", path, *columns("text=mine", "clip=take"))
    assert references() == {"potter": [TRUTH]}


def lmms_eval(clip):
    doc = {"video_id": clip, "caption": TRUTH}
    return {
        "doc_id": 0,
        "doc": doc,
        "target": TRUTH,
        "resps": [[OUTPUT]],
        "filtered_resps": [OUTPUT],
    }


def ms_swift(clip):
    messages = [{"role": "user", "content": "<video>"}, {"role": "assistant", "content": OUTPUT}]
    return {"response": OUTPUT, "labels": TRUTH, "messages": messages, "videos": [f"/d/{clip}.mp4"]}


def vertex(clip):
    parts = [{"text": "Say.", "fileData": None}, {"fileData": {"fileUri": f"gs://b/{clip}.mp4"}}]
    answer = {"candidates": [{"content": {"role": "model", "parts": [{"text": OUTPUT}]}}]}
    return {"status": "", "request": {"contents": [{"parts": parts}]}, "response": answer}


@pytest.mark.parametrize(
    ("tool", "chosen"),
    [
        (lmms_eval, ["clip=doc.video_id", "text=filtered_resps"]),
        (ms_swift, ["clip=videos", "reply=messages[1].content"]),
        (vertex, ["clip=request.contents.parts.fileData.fileUri"]),
        (vertex, ["clip=request.contents.0.parts.1.fileData.fileUri", "reply=response"]),
    ],
)
def test_a_tool_s_log_is_read_by_itself_or_by_paths(tool, chosen):
    records = [tool("potter"), tool("smith")]
    for content in (records, {"args": {"seed": 1}, "logs": records}):
        for options in ([], columns(*chosen)):
            assert read(content, *options)[0] == {"potter": OUTPUT, "smith": OUTPUT}


def test_a_path_reaches_into_a_table_s_cell():
    table = f"meta,caption\n\"{{'video_id': 'potter'}}\",{OUTPUT}"
    assert read(table, *columns("clip=meta.video_id"))[0] == {"potter": OUTPUT}


def test_ego4d_s_two_passes_of_narration_are_chosen_between_by_a_path():
    def narrated(text):
        return {"narrations": [{"timestamp_sec": 2, "timestamp_frame": 60, "narration_text": text}]}

    content = {
        "potter": {"narration_pass_1": narrated(OUTPUT), "narration_pass_2": narrated(TRUTH)}
    }
    path = "text=narration_pass_1.narrations.narration_text"
    assert path in refused(
        "import", "a.capreview", written(content), *columns("text=narration_text")
    )
    assert read(content, *columns(path))[0] == {"potter": [(2, 3, OUTPUT)]}


def test_ego4d_s_queries_are_found_under_each_clip_of_each_video():
    queries = [{"clip_start_sec": a, "clip_end_sec": b, "query": text} for a, b, text in TWO]
    clip = {"clip_uid": "potter", "annotations": [{"language_queries": [q]} for q in queries]}
    chosen = columns("clip=clip_uid", "text=query", "start=clip_start_sec", "end=clip_end_sec")
    assert read({"videos": [{"video_uid": "v", "clips": [clip]}]}, *chosen)[0] == {"potter": TWO}


@pytest.mark.parametrize("text", ["step_description", "videos.segments.step_description"])
def test_ego4d_s_steps_are_read_and_their_substeps_said_to_be_left_out(text):
    inner = [{"start_time": 0, "end_time": 1, "step_description": TRUTH}]
    steps = [
        {"start_time": a, "end_time": b, "step_description": t, "segments": inner}
        for a, b, t in TWO
    ]
    video = {
        "video_uid": "potter",
        "start_time": 0,
        "end_time": 9,
        "summary": [],
        "segments": steps,
    }
    found, warnings = read({"videos": [video]}, *columns(f"text={text}"))
    assert found == {"potter": TWO} and "windows within a window" in warnings
    found, _ = read({"videos": [video]}, *columns("text=segments.segments.step_description"))
    assert found == {"potter": [(0, 1, TRUTH)] * 2}


@pytest.mark.parametrize(
    ("system", "model"), [("You describe videos.", "run"), ("Qwen2 VL 7B", "Qwen2 VL 7B")]
)
def test_a_system_is_a_model_unless_it_is_a_prompt(system, model):
    record = {"system": system, "video": "potter", "response": OUTPUT}
    for content in ([record], f"{','.join(record)}\n{','.join(record.values())}"):
        assert imported(written(content))[0][0]["model"] == model


def test_import_and_check_say_which_field_played_which_role():
    path, roles = written([lmms_eval("potter")]), 'clip = "doc.video_id", reply = "filtered_resps"'
    assert roles in run("import", "a.capreview", path).stdout
    assert roles in run("check", path).stdout
    assert as_json("check", path)["files"][0]["columns"] == {
        "clip": "doc.video_id",
        "reply": "filtered_resps",
    }
    native = written([{"clip": "a", "model": "m", "windows": WINDOWS}])
    assert 'windows = "windows"' in run("import", "a.capreview", native).stdout


def test_an_evaluation_file_pasted_in_a_code_fence_is_not_taken_for_a_reply():
    record = json.dumps({"video": "potter", "caption": TRUTH, "pred_caption": OUTPUT})
    (caption,), _ = imported(saved(f"```json\n{record}\n```"))
    assert (caption["clip"], caption["overview"]) == ("potter", OUTPUT)
