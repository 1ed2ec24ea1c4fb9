"""Failures, spoilt cells and tools' own layouts, in files of records."""

from pathlib import Path

import pytest
from openpyxl import Workbook

from capreview.formats.findings import Findings
from capreview.formats.inputs.caption_file import read_source
from capreview.formats.options import Options
from capreview.formats.replies import outcome
from tests.commands import call, refused, run
from tests.formats.field import OUTPUT, SENTENCES, TRUTH, TWO, WINDOWS, columns, read, written
from tests.formats.reading import imported, saved, spans

A, B = SENTENCES


def outcomes(content, *options):
    captions, _ = imported(written(content), *options)
    return {(c["clip"], c["model"]): c.get("failed") or spans(c) or c["overview"] for c in captions}


def openai(message, stop="stop"):
    body = {"model": "m", "choices": [{"message": message, "finish_reason": stop}]}
    return {"response": {"status_code": 200, "body": body}, "error": None}


def openai_error(code, message):
    return {"response": {"status_code": 400, "body": {"error": {"code": code, "message": message}}}}


def anthropic(text, stop="end_turn"):
    content = [{"type": "text", "text": text}] if text else []
    message = {"role": "assistant", "model": "m", "content": content, "stop_reason": stop}
    return {"result": {"type": "succeeded", "message": message}}


def vertex(**response):
    return {"status": "", "response": {"modelVersion": "m", **response}}


OPENAI, ANTHROPIC = openai({"content": OUTPUT}), anthropic(OUTPUT)
VERTEX = vertex(candidates=[{"content": {"parts": [{"text": OUTPUT}]}, "finishReason": "STOP"}])
PLAIN = {"model": "m", "caption": TRUTH, "prediction": OUTPUT}


@pytest.mark.parametrize(
    ("good", "failed", "reason"),
    [
        (PLAIN, PLAIN | {"prediction": None}, outcome.EMPTY),
        (PLAIN, PLAIN | {"prediction": " "}, outcome.EMPTY),
        (PLAIN, PLAIN | {"prediction": [""]}, outcome.EMPTY),
        (PLAIN, PLAIN | {"prediction": float("nan")}, outcome.EMPTY),
        (PLAIN, PLAIN | {"prediction": "I cannot describe this video."}, outcome.REFUSED),
        ({"model": "m", "caption": OUTPUT}, {"model": "m", "caption": ""}, outcome.EMPTY),
        (OPENAI, openai({"content": None}, "content_filter"), outcome.FILTERED),
        (OPENAI, openai({"content": None, "refusal": "No."}), outcome.REFUSED),
        (OPENAI, openai({"content": ""}, "length"), outcome.CUT_OFF),
        (OPENAI, openai_error("content_filter", "Filtered."), outcome.FILTERED),
        (ANTHROPIC, anthropic("", "refusal"), outcome.REFUSED),
        (VERTEX, vertex(promptFeedback={"blockReason": "OTHER"}), outcome.FILTERED),
        (VERTEX, vertex(candidates=[{"finishReason": "SAFETY"}]), outcome.FILTERED),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_no_answer_is_the_model_s_failure_and_is_never_skipped(good, failed, reason, order):
    records = [{"custom_id": "a", **good}, {"custom_id": "b", **failed}][::order]
    assert outcomes(records, "--skip-bad") == {("a", "m"): OUTPUT, ("b", "m"): reason}


@pytest.mark.parametrize(
    ("good", "lost"),
    [
        (PLAIN, PLAIN | {"prediction": "Failed to obtain answer via API."}),
        (PLAIN, PLAIN | {"prediction": None, "error": "CUDA out of memory"}),
        (OPENAI, {"response": None, "error": {"code": "batch_expired", "message": "Expired."}}),
        (OPENAI, openai_error("rate_limit_exceeded", "Slow down.")),
        (OPENAI, openai({"content": "A potter sha"}, "abort")),
        (ANTHROPIC, {"result": {"type": "expired"}}),
        (ANTHROPIC, {"result": {"type": "errored", "error": {"error": {"message": "Busy."}}}}),
        (VERTEX, {"status": "Bad Request: no such file", "response": {}}),
        (VERTEX, vertex(candidates=[{"finishReason": "OTHER"}])),
    ],
)
def test_a_request_s_own_error_is_neither_a_caption_nor_a_failure(good, lost):
    records = [{"custom_id": "b", **lost}, {"custom_id": "a", **good}]
    assert "line 1" in refused("import", "a.capreview", written(records))
    assert outcomes(records, "--skip-bad") == {("a", "m"): OUTPUT}


def test_a_blank_cell_and_an_empty_list_of_windows_are_failures():
    failed = {("b", "run"): outcome.EMPTY}
    table = f"video,answer,prediction\na,{TRUTH},{OUTPUT}\nb,{TRUTH},"
    assert outcomes(table) == {("a", "run"): OUTPUT, **failed}
    assert outcomes({"results": {"a": WINDOWS, "b": []}}) == {("a", "run"): TWO, **failed}
    rows = f"video,start,end,prediction\na,0,3.5,{A}\nb,0,3.5,"
    assert outcomes(rows) == {("a", "run"): TWO[:1], **failed}


def test_a_reference_that_reads_like_a_refusal_is_kept():
    text = "I cannot describe this video."
    path = written([{"video": "a", "gt": text, "pred": OUTPUT}])
    (read_one,) = read_source(path, Options(ground_truth=True), Findings()).captions
    assert read_one.caption.overview == text


def test_a_cause_is_given_once_however_many_records_have_it():
    table = "clip,start,end,text\n" + "".join(f"a,x{n},1,{A}\n" for n in range(500))
    said = refused("import", "a.capreview", written(table))
    assert said.count("is not a time") == 1 and "500 records" in said and len(said) < 400


def workbook(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save("t.xlsx")
    return "t.xlsx"


def test_a_hard_return_in_a_cell_is_a_space_or_a_reply_s_new_line():
    broken = "A potter_x000D_\nwets the clay."
    path = workbook(["clip", "start", "end", "text"], ["a", 0, 3.5, broken])
    assert spans(imported(path)[0][0]) == TWO[:1]
    path = workbook(["clip", "response"], ["a", f"0-3.5s: {A}_x000D_\n3.5-8s: {B}"])
    assert spans(imported(path)[0][0]) == TWO


@pytest.mark.parametrize("spoilt", ["#NAME?", "#ИМЯ?", "7.3E+18", "7,31234E+18", 7.3e18])
def test_an_id_that_a_spreadsheet_spoilt_is_refused(spoilt):
    path = workbook(["video_id", "caption"], [spoilt, A], ["b", B])
    assert "spreadsheet" in refused("import", "a.capreview", path)


@pytest.mark.parametrize(
    "form", ["{}.mp4|||{}", "{}.mp4: {}", "{}.mp4 {}", "v/{}.mp4,{}", "{}\t{}", "{}|||{}", "{} {}"]
)
def test_a_list_with_a_clip_a_line(form):
    captions, _ = imported(saved(f"{form.format('pot_1', A)}\n{form.format('pot_2', B)}\n"))
    assert {c["clip"]: c["overview"] for c in captions} == {"pot_1": A, "pot_2": B}


@pytest.mark.parametrize("key", ["video", "url"])
def test_an_address_s_signature_is_neither_kept_nor_shown(key):
    address = "https://ann:SECRET@x.example/set/{}.mp4?Expires=9&Signature=SEC/RET.SECRET"
    path = written([{key: address.format(clip), "caption": A} for clip in "ab"])
    done = run("import", "a.capreview", path)
    assert b"SECRET" not in Path("a.capreview").read_bytes() + done.output.encode()
    assert [caption["clip"] for caption in imported(path)[0]] == ["a", "b"]


def test_an_address_keeps_the_part_of_its_query_that_names_the_video():
    records = [{"video": f"https://x.example/watch?v={v}&token=SECRET", "caption": A} for v in "ab"]
    assert list(read(records)[0]) == ["watch?v=a", "watch?v=b"]


@pytest.mark.parametrize("name", ["t.csv", "t.txt"])
def test_a_header_in_another_language_is_asked_about_once(name):
    path = saved(f"Видео;Начало;Конец;Текст\na;0;3,5;{A}\na;3,5;8;{B}", name)
    said = refused("import", "a.capreview", path, "--skip-bad")
    assert '"Начало"' in said and "--column start=NAME" in said
    chosen = columns("clip=Видео", "start=Начало", "end=Конец", "text=Текст")
    assert spans(imported(path, *chosen)[0][0]) == TWO


def test_models_that_differ_by_a_stop_are_warned_of():
    assert "nearly alike" in read(f"clip,model,text\na,m 1,{A}\nb,m 1.,{B}")[1]


def test_the_samples_are_read_beside_a_harness_s_scores():
    samples = [{"id": "a", "target": TRUTH, "output": {"choices": [{"text": OUTPUT}]}}]
    assert read({"results": {"scores": [], "n": 1}, "samples": samples})[0] == {"a": OUTPUT}
    by_task = {"task": [{"doc": {"video_id": "a"}, "target": TRUTH, "filtered_resps": [OUTPUT]}]}
    assert read({"results": {"task": {"bleu": 0.3}}, "samples": by_task})[0] == {"a": OUTPUT}


def test_a_description_of_the_session_is_not_taken_for_each_window_s():
    table = f"video,description,start,end,code\na,{TRUTH},0,3.5,wet\na,{TRUTH},3.5,8,lift"
    assert "--column text=code" in refused("import", "a.capreview", written(table))
    assert read(table, *columns("text=code"))[0] == {"a": [(0, 3.5, "wet"), (3.5, 8, "lift")]}


def test_a_start_row_and_a_stop_row_are_one_window():
    table = f"time,video,action,kind\n0,a,{A},Start\n2,a,{B},Start\n3.5,a,{A},Stop\n"
    assert read(f"{table}8,a,{B},Stop")[0] == {"a": [(0, 3.5, A), (2, 8, B)]}
    assert "row 3" in refused("import", "a.capreview", written(table))


def test_an_annotation_of_elan_s_own_file_has_the_times_of_the_one_it_refers_to():
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n}"/>' for n in (0, 3500))
    tier = (
        '<TIER TIER_ID="{0}"><ANNOTATION><{1} ANNOTATION_ID="{0}" {2}>'
        "<ANNOTATION_VALUE>{3}</ANNOTATION_VALUE></{1}></ANNOTATION></TIER>"
    )
    content = (
        '<ANNOTATION_DOCUMENT><HEADER><MEDIA_DESCRIPTOR MEDIA_URL="file:///v/my%20pot.mp4"/>'
        f"</HEADER><TIME_ORDER>{slots}</TIME_ORDER>"
        + tier.format(
            "one", "ALIGNABLE_ANNOTATION", 'TIME_SLOT_REF1="t0" TIME_SLOT_REF2="t3500"', B
        )
        + tier.format("two", "REF_ANNOTATION", 'ANNOTATION_REF="one"', A)
        + "</ANNOTATION_DOCUMENT>"
    )
    path = saved(content, "a.eaf")
    assert "--column text=two" in refused("import", "a.capreview", path)
    (caption,), _ = imported(path, *columns("text=two"))
    assert (caption["clip"], spans(caption)) == ("my pot", TWO[:1])
    assert "damaged" in call("check", saved(content[:-9], "a.eaf")).stderr


@pytest.mark.parametrize(
    ("durations", "length"), [((3.5, 4.5), None), ((3.5,), None), ((20, 20), 20_000)]
)
def test_a_window_s_own_duration_is_not_its_clip_s(durations, length):
    rows = [{"clip": "a", **w, "duration": d} for w, d in zip(WINDOWS, durations, strict=False)]
    table = "\n".join(",".join(map(str, row)) for row in [rows[0], *(r.values() for r in rows)])
    for content in (rows, table):
        (caption,) = read_source(written(content), Options(), Findings()).captions
        assert caption.stated_length == length
