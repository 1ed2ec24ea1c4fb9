"""Raw replies, in the shapes that models give them."""

import json

import pytest

from tests.commands import refused, run
from tests.formats.reading import THREE, filled, imported, one, saved, spans

CLOCK = ("0:00", "0:03.2", "0:06.5", "0:10")
LIST = json.dumps([{"start": a, "end": b, "description": t} for a, b, t in THREE])
SHAPES = {
    "lines": filled("{a} - {b}: {t}"),
    "seconds on one line": filled("{a} - {b} seconds, {t}", joiner="  "),
    "bullets": "Here are the events:\n\n"
    + filled("* **{a}-{b}:** {t}", CLOCK)
    + "\n\nLet me know if you want more.",
    "numbered": filled("{n}. {a}s–{b}s: {t}"),
    "starts and ends": filled("Starts at {a} seconds and ends at {b} seconds: {t}"),
    "sbv": filled("0:00:{a},0:00:{b}\n{t}\n", ("00.000", "03.200", "06.500", "10.000")),
    "conversation": json.dumps(
        {"conversations": [{"from": "human", "value": "?"}, {"from": "gpt", "value": LIST}]}
    ),
    "brackets": filled("[{a} - {b}] {t}", ("00:00:000", "00:03:200", "00:06:500", "00:10:000")),
    "each time in brackets": filled("[{a}] - [{b}] {t}", CLOCK),
    "pairs": filled("[{a}, {b}] {t}"),
    "angles": filled("<{a} - {b}> {t}", joiner=" "),
    "arrows": filled("{a} --> {b} {t}", CLOCK),
    "dash after": filled("- {a} to {b} - {t}", CLOCK),
    "decimal commas": filled("{a} – {b} s: {t}", ("0", "3,2", "6,5", "10")),
    "minutes in words": filled("{a} - {b}: {t}", ("0s", "3.2s", "0m6.5s", "0m10s")),
    "from and to": "The video is short. " + filled("From {a} to {b} seconds, {t}", joiner=" "),
    "between": filled("Between {a} and {b}, {t}", CLOCK, " "),
    "scenes": filled("**Scene {n} ({a} - {b}):** {t}", CLOCK, "\n\n"),
    "headings": "# Timeline\n\n" + filled("### {a} – {b}\n\n{t}", CLOCK, "\n\n---\n\n"),
    "blocks": filled("{n}.\nStart time: {a}\nEnd time: {b}\nDescription: {t}", joiner="\n\n"),
    "bold blocks": filled(
        "**Event {n}**\n- **Start:** {a}\n- **End:** {b}\n- **Caption:** {t}", CLOCK, "\n\n"
    ),
    "description first": filled("Event {n}:\nDescription: {t}\nTime: {a} - {b}", CLOCK, "\n\n"),
    "trailing": filled("{t} ({a}-{b})", CLOCK, " "),
    "trailing lines": "Key events:\n" + filled("- {t} [{a}s - {b}s]"),
    "trailing words": filled("{t}", joiner=" ")
    .replace("passes.", "passes from 0 to 3.2 seconds.")
    .replace("café.", "café (3.2s-6.5s).")
    .replace("rains.", "rains, from 6.5 to 10 seconds."),
    "table": "Sure!\n\n| # | Time | What happens |\n|---|:---|---|\n"
    + filled("| {n} | {a} - {b} | {t} |", CLOCK)
    + "\n\nDone.",
    "table of two times": "Start (s) | End (s) | Notes\n--- | --- | ---\n"
    + filled("{a} | {b} | **{t}**"),
    "fence": f"<think>Maybe 1-2 s: [{{}}]</think>Here's it:\n```json\n{LIST}\n```\nThat's it.",
    "bare json in prose": f"The events are {LIST} as asked.",
    "trailing comma": "```\n" + LIST.replace("}]", ",},]") + "\n```",
    "python": str([(a, b, t) for a, b, t in THREE]),
    "lines in a fence": "```jsonl\n"
    + filled('{{"start": {a}, "end": {b}, "text": "{t}"}}')
    + "\n```",
    "unquoted times": "```json\n["
    + filled('{{"start": {a}, "end": {b}, "text": "{t}"}}', CLOCK, ",")
    + "]\n```",
    "range as key": "{" + filled('"{a} - {b}": "{t}"', CLOCK, ",") + "}",
    "range as text": "["
    + filled('{{"id": {n}, "time": "{a} to {b}", "event": "{t}"}}', CLOCK, ",")
    + "]",
    "strings": "[" + filled('"{a}-{b}: {t}"', CLOCK, ",") + "]",
    "nested": '```json\n{"video_analysis": {"key_moments": ' + LIST + "}}\n```",
    "milliseconds": json.dumps(
        [{"startMs": a * 1000, "endMs": b * 1000, "text": t} for a, b, t in THREE]
    ),
    "lengths": json.dumps(
        [{"start": a, "duration": round(b - a, 1), "text": t} for a, b, t in THREE]
    ),
    "subtitles in a fence": "Here:\n```srt\n" + filled("{n}\n{a} --> {b}\n{t}\n", CLOCK) + "\n```",
    "openai": json.dumps(
        {"id": "x", "choices": [{"message": {"content": filled("{a}-{b}s: {t}")}}]}
    ),
    "gemini": json.dumps(
        {
            "candidates": [
                {"content": {"parts": [{"text": "0-1s: hm", "thought": True}, {"text": LIST}]}}
            ]
        }
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_shape_gives_the_same_windows(shape, line_end):
    caption = one(SHAPES[shape].replace("\n", line_end))
    assert (spans(caption), caption["clip"], caption.get("overview")) == (THREE, "bikes", None)


@pytest.mark.parametrize(
    "form",
    [
        "**Overview:** Street scenes.\n\n**Timeline:**\n{}",
        "## Summary\nStreet\nscenes.\n\n## Events\n{}",
        "Overview: Street scenes.\n{}",
        "{}\n\nOverall summary: Street scenes.\n\nI hope this helps!",
    ],
)
@pytest.mark.parametrize("shape", ["numbered", "table of two times", "trailing comma"])
def test_a_part_headed_overview_is_the_overview(form, shape):
    caption = one(form.format(SHAPES[shape]))
    assert (caption["overview"], spans(caption)) == ("Street scenes.", THREE)


@pytest.mark.parametrize(
    ("reply", "windows"),
    [
        ("0-1 min: a\n1.5 - 2 minutes: b", [(0, 60, "a"), (90, 120, "b")]),
        ("30 seconds - 1 minute 5 seconds: a", [(30, 65, "a")]),
        ("0秒-3秒：一\n3秒至6秒：二", [(0, 3, "一"), (3, 6, "二")]),
        (
            "At 0:07, he sits. Finally, at 0:12 he reads.",
            [(7, 12, "he sits."), (12, 13, "he reads.")],
        ),
        (
            "He enters (0:00-0:04). A hat. He sits (0:04-0:09). A cat.",
            [(0, 4, "He enters. A hat."), (4, 9, "He sits. A cat.")],
        ),
        ('{"summary": "A dog.", "0:00-0:03": "It runs."}', [(0, 3, "It runs.")]),
        (
            '{"text": "Hi.", "segments": [{"id": 0, "start": 0, "end": 1, "text": "Hi."}]}',
            [(0, 1, "Hi.")],
        ),
        (
            "0:00-0:05 He waits 2-3 seconds. 4-5 men pass.\n0:05-0:09 A sign says 9:00 - 17:00.",
            [(0, 5, "He waits 2-3 seconds. 4-5 men pass."), (5, 9, "A sign says 9:00 - 17:00.")],
        ),
        (
            "0-5s: The score is\n2-1 at half time.\n5-9s: Goal.",
            [(0, 5, "The score is 2-1 at half time."), (5, 9, "Goal.")],
        ),
        (
            "He waves. (0:01-0:02, 0:07-0:08) She runs. (0:03-0:04)",
            [(1, 2, "He waves."), (3, 4, "She runs."), (7, 8, "He waves.")],
        ),
        (
            "A bus passes (0:00-0:03), and a man waits (0:03-0:06).",
            [(0, 3, "A bus passes"), (3, 6, "a man waits.")],
        ),
        ("From 00 to 32, a bus. From 32 to 20, a man.", [(0, 32, "a bus."), (32, 20, "a man.")]),
        (
            "**Opening (0:00-0:03):** A bus.\n**Street (0:03-0:06):** A man.",
            [(0, 3, "Opening: A bus."), (3, 6, "Street: A man.")],
        ),
        (
            "0:00 - 2 men walk.\n0:04 - A bus.\n0:04 - Rain.",
            [(0, 4, "2 men walk."), (4, 5, "A bus."), (4, 5, "Rain.")],
        ),
        ("At 0:01, a bus comes. At 0:04, it goes.", [(1, 4, "a bus comes."), (4, 5, "it goes.")]),
        ("0:00-0:03: A bus.\n0:03 - end: A man.", [(0, 3, "A bus."), (3, 4, "A man.")]),
        (
            "0:00-0:03 一辆车经过。\n0:03-0:06 下雨了。",
            [(0, 3, "一辆车经过。"), (3, 6, "下雨了。")],
        ),
    ],
)
def test_which_numbers_are_times(reply, windows):
    assert spans(one(reply)) == windows


@pytest.mark.parametrize(
    "text",
    [
        "A man counts from 1 to 10.",
        "The clock shows 10:30, and 2-3 people wait.",
        "Open 9:00 am - 5:00 pm.",
        "A shop. It is open from 9:00 to 17:00.",
    ],
)
def test_a_reply_with_no_times_is_an_overview_with_a_warning(text):
    (caption,), warnings = imported(saved(text))
    assert caption["overview"] == text and "no times" in warnings


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (f"```json\n{LIST[:-30]}", "not valid JSON"),
        (f"Here it is: {LIST[:-1]}", "not valid JSON"),
        ("<!DOCTYPE html><h1>502</h1>", "HTML"),
        ("1\n00:00:01,000 --> 00:00:02,000\nOne\n\n2\n00:00:03,0", "line 6: the end is missing"),
        ("0:00 - 0:03: A bus.\n0:03 - 0:6O: A man.", "is not a time"),
        ("0 - 3: A bus.\n3 - inf: A man.", "is not a time"),
        (LIST.replace("3.2", "Infinity"), "is not a time"),
        ('{"error": {"message": "Rate limit"}}', "Rate limit"),
    ],
)
def test_a_broken_reply_is_refused_and_never_read_as_prose(reply, cause):
    assert cause in refused("import", "a.capreview", saved(reply))


def test_a_batch_names_its_clips_and_the_raw_reply_is_kept():
    def line(clip):
        body = {"model": "m-1", "choices": [{"message": {"content": SHAPES["fence"]}}]}
        return json.dumps(
            {"id": "batch_req_1", "custom_id": clip, "response": {"body": body}, "error": None}
        )

    captions, _ = imported(saved(f"{line('a.mp4')}\n{line('b.mp4')}", "out.jsonl"))
    assert [(c["clip"], c["model"], spans(c)) for c in captions] == [
        ("a", "m-1", THREE),
        ("b", "m-1", THREE),
    ]
    assert run("history", "read.capreview", "a", "--reply").stdout == SHAPES["fence"] + "\n"
    run("import", "read.capreview", saved(line("a.mp4").replace("m-1", "m-2"), "more.jsonl"))
    both = run("history", "read.capreview", "a", "--reply")
    assert both.stdout == f"{SHAPES['fence']}\n\n{SHAPES['fence']}\n"
    assert both.stderr == "── m-1 ──\n── m-2 ──\n"


@pytest.mark.parametrize(
    "form",
    [
        "第{a}-{b}秒：{t}",
        "第{a}秒到第{b}秒，{t}",
        "从{a}秒至{b}秒：{t}",
        "【{a}－{b}秒】{t}",
        "{t}（{a}-{b}秒）",
        "0分{a}秒-0分{b}秒：{t}",
        "00：{a}-00：{b} {t}",
        "{a}秒から{b}秒まで：{t}",
        "{a}〜{b}秒：{t}",
        "{a}초부터 {b}초까지: {t}",
        "0분 {a}초 ~ 0분 {b}초: {t}",
        "00:{a} à 00:{b} : {t}",
        "00:{a}\xa0a\u0300\xa000:{b}\u202f: {t}",
        "0 min {a} à 0 min {b} : {t}",
        "0分{a}-0分{b}：{t}",
        "{a}-{b} Sek.: {t}",
        "De {a} à {b} secondes, {t}",
        "Entre 0:{a} et 0:{b}, {t}",
        "- De 0:{a} a 0:{b}: {t}",
        "{a} a {b} segundos: {t}",
        "0:{a} até 0:{b} - {t}",
        "Von {a} bis {b} Sekunden: {t}",
        "**0:{a} tot 0:{b}** {t}",
        "С 0:{a} до 0:{b}: {t}",
        "{a}–{b} сек: {t}",
    ],
)
def test_times_in_other_languages(form):
    (caption,), warnings = imported(saved(filled(form, ("10", "13", "16", "20"))))
    assert spans(caption) == [(10, 13, THREE[0][2]), (13, 16, THREE[1][2]), (16, 20, THREE[2][2])]
    assert "left out" not in warnings


@pytest.mark.parametrize(
    ("written", "times"),
    [("1分05秒-1分12秒", (65, 72)), ("第1-2分钟", (60, 120)), ("de 0:03 à 0:08", (3, 8))],
)
def test_a_cell_holds_a_range_in_another_language(written, times):
    table = f"time,text\n{written},A bus.\n"
    assert spans(one(table, name="bikes.csv")) == [(*times, "A bus.")]


@pytest.mark.parametrize(
    "text",
    [
        "Il attend 2 à 3 secondes.",
        "Le magasin est ouvert de 9:00 à 17:00.",
        "10 bis 15 Minuten backen.",
        "De 2 a 3 personas esperan.",
        "他等了2-3秒，然后离开。",
        "他坐下，2-3秒后起身。",
        "她把面团放置10到15分钟。",
    ],
)
def test_an_amount_in_another_language_is_no_window(text):
    assert one(text)["overview"] == text
