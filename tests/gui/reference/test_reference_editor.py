import json
import random

import pytest

from capreview.core.errors import Refusal
from capreview.core.model.camera import Camerawork
from tests.commands import as_json, run, write_lines
from tests.gui.driver import click_timeline, drag, in_dialog, press, wait_for_work, words_on, write
from tests.scoring.omnicap.references.editing.samples import FILE, saved, subshots, yard


@pytest.fixture
def edit(app, clips, settle, monkeypatch):
    """Runs the command, and returns its window. Each clip has a measured cut at two seconds."""
    monkeypatch.setattr("capreview.cli.reference_edit.start_app", lambda _: app)
    monkeypatch.setattr(app, "run", lambda: None)
    monkeypatch.setattr(
        "capreview.media.camera.cache.cached",
        lambda clip: Camerawork(3000 if clip.stem == "street" else 6000, (2000,), (), {}),
    )

    def opened(*videos):
        if videos:
            write_lines(FILE, videos)
        run("reference", "edit", FILE, "--clips", clips)
        app.window.resize(1366, 768)
        settle(app.window)
        return app.window

    return opened


def keys(window, *steps):
    """Keys to press and words to type, in turn."""
    for number, step in enumerate(steps):
        (write if number % 2 else press)(window, step)


def caption(window):
    window.autosave.flush()
    return saved()["mtss_caption"]


def lane(window, title):
    return next(each.blocks for each in window.timeline.lanes if each.title == title)


def test_a_reference_is_built_from_nothing_by_keyboard_and_scored(edit):
    window = edit()
    keys(window, "K")
    for words, taken in (("[cyclist", "Down Enter"), ("[cy", "Enter")):
        keys(window, "E", "wi", "Tab", "eye", "Tab", "st", "Enter Down E", words, taken, " rides.")
        press(window, "Enter Down")
    keys(window, "N E", "In a red helmet.", "Enter Shift+Left Shift+Left Shift+Left")
    keys(window, "3", "Watch out!", "Tab", "cy", "Tab", "A shout.", "Enter Shift+Right O")
    in_dialog(lambda dialog: keys(dialog, "", "r2", "Enter"))
    press(window, "Ctrl+Enter")
    assert window.top.video.text().endswith("more/yard.mp4")
    assert subshots(caption(window)) == [
        [(0, 2, "[PERSON_1] rides.")],
        [(2, 3, "[PERSON_1] rides.")],
    ]
    (event,) = caption(window)["events"]
    assert (event["time_range"], event["content"]["speaker"]) == ([0, 1], "PERSON_1")
    assert saved()["checked_by"] == ["r2"]
    assert as_json("reference", "check", FILE)["problems"] == []
    row = saved() | {"status": "success", "model_prediction": caption(window)}
    write_lines("m1.jsonl", [row])
    assert "100.0" in run("score", "structured", FILE, "m1.jsonl").output


def test_the_lanes_show_names_and_follow_a_renaming(edit):
    window = edit(yard())
    assert [each.title for each in window.timeline.lanes] == [
        "Shots",
        "Subshots",
        "Events",
        "Entities",
    ]
    keys(window, "Shift+Tab E Ctrl+A", "The <b>owner", "Enter")
    assert lane(window, "Subshots")[1].text == "[<b>owner] waves at [child]."
    assert lane(window, "Events")[0].text == "[<b>owner] “Come here.”"
    assert "[PERSON_1]" not in words_on(window)


def test_an_entity_is_merged_into_one_chosen_by_name(edit):
    window = edit(yard())
    in_dialog(lambda dialog: keys(dialog, "", "chi", "Enter"))
    press(window, "Shift+Tab Shift+M")
    assert subshots(caption(window))[0][0][2] == "[PERSON_10] sweeps."
    press(window, "Ctrl+Z")
    assert caption(window) == yard()["mtss_caption"]


def test_a_finding_leads_to_its_field_and_goes_when_it_is_mended(edit):
    window = edit(json.loads(json.dumps(yard()).replace("[PERSON_10] runs.", "[PERSON_7]")))
    assert "PERSON_7" in window.panel.findings.topLevelItem(0).text(1)
    press(window, "N")
    assert (window.panel.title.text(), window.player.time) == ("Subshot 2.1", 3000)
    keys(window, "E Ctrl+A", "[ga", "Enter Backspace", "[ch", "Enter Esc")
    assert subshots(caption(window))[1] == [(3, 6, "[PERSON_10]")]
    assert window.panel.findings.topLevelItemCount() == 0


def test_a_subshot_is_split_at_the_playhead_and_the_caret(edit):
    window = edit(yard())
    keys(window, "Down Down Shift+Right E Ctrl+A", "Up. Down.", "Left " * 5 + "Ctrl+Shift+S")
    assert subshots(caption(window))[0][1:] == [(1, 2, "Up."), (2, 3, "Down.")]


def test_a_typed_time_counts_on_leaving_its_field_and_a_bad_one_does_not(edit):
    window = edit(yard())
    keys(window, "4", "A bell.", "Tab", "4", "Tab", "soon", "Enter")
    assert '"soon" is not a time' in window.footer.notice.text()
    keys(window, "Ctrl+A", "0:04.5", "Enter")
    assert [e["time_range"] for e in caption(window)["events"]] == [[1, 2], [4, 4.5]]


def test_the_mouse_selects_and_retimes(edit):
    window = edit(yard())
    click_timeline(window, 1, 500)
    drag(window, 1000, 2000)
    assert [each[:2] for each in subshots(caption(window))[0]] == [(0, 2), (2, 3)]


def test_typing_reaches_the_file_with_no_key_to_save_it(edit, qtbot):
    window = edit(yard())
    keys(window, "Down E", " Slowly")
    assert window.top.saved.text() == "Saving…"
    qtbot.waitUntil(lambda: window.top.saved.text() == "✓ Saved")
    assert "sweeps. Slowly" in FILE.read_text(encoding="utf-8")


def test_words_that_cannot_be_saved_are_there_on_the_next_opening(edit, monkeypatch):
    def full(_):
        raise Refusal("No space left.")

    window = edit(yard())
    with monkeypatch.context() as disk:
        disk.setattr("capreview.scoring.omnicap.references.file.ReferenceFile.write", full)
        keys(window, "Down E", " Slowly", "Ctrl+S")
        assert "No space left." in window.footer.notice.text()
        in_dialog(lambda dialog: dialog.ok.click())
        window.close()
        wait_for_work()
        assert not window.isVisible() and saved() == yard()
    window.editor.page.stored = window.editor.page.video
    assert "Slowly" in subshots(caption(edit()))[0][0][2]


def test_a_change_by_someone_else_is_not_overwritten_until_the_person_says_so(edit):
    window = edit(yard())
    keys(window, "Down E", " Slowly")
    write_lines(FILE, [yard() | {"theirs": 1}])
    assert caption(window) == yard()["mtss_caption"]
    assert "someone else has changed" in window.footer.notice.text()
    in_dialog(lambda dialog: press(dialog, "Enter"))
    press(window, "Ctrl+S")
    assert "Slowly" in FILE.read_text(encoding="utf-8") and window.top.saved.text() == "✓ Saved"


def test_any_keys_on_a_faulty_video_can_be_undone(edit):
    video = yard()
    tracks = video["mtss_caption"]
    tracks["references"] += ["a dog", {"ref_id": 7, "appearance_anchor": "tall"}, {}]
    tracks["events"] += [None, {"time_range": "0:01-0:02", "content": "A bang.", "type": ["sfx"]}]
    tracks["shots"] += [
        {"time_range": [9, 4], "visual_description": "Fade.", "active_events": 3},
        5,
    ]
    window, chance = edit(video), random.Random(1)
    some = (
        "Down Down Up Tab Shift+Tab Enter Esc Esc E N I O Shift+O Shift+S Shift+N Del Shift+Right"
    )
    some += " K 1 2 3 6 9 [ a Backspace Ctrl+Z Ctrl+Y"
    press(window, " ".join(chance.choices(some.split(), k=100)))
    assert window.editor.page.video.written != video
    while window.footer.notice.text() != "There is nothing to undo.":
        press(window, "Esc Esc Ctrl+Z")
    window.autosave.flush()
    assert saved() == video


@pytest.mark.parametrize(
    ("typed", "then", "kept"),
    [
        ("pan", "Tab", "pan"),
        ("zoom", "Enter", "zoom"),
        ("ti", "Tab", "ti"),
        ("pan r", "Tab", "pan right"),
        ("pan", "Down Down Tab", "pan right"),
    ],
)
def test_a_usual_value_replaces_typed_words_only_if_it_alone_fits_or_is_chosen(
    edit, typed, then, kept
):
    window = edit(yard())
    keys(window, "E Tab Tab", typed, then)
    assert caption(window)["shots"][0]["camera"]["movement"] == kept


def test_a_new_entity_waits_for_its_type_to_be_chosen(edit):
    window = edit(yard())
    keys(window, "Down E Ctrl+A", "[bus", "Enter Enter Tab")
    assert len(caption(window)["references"]) == 2 and "bus" in window.footer.notice.text()
    keys(window, "Down Down Down Enter", " stops.")
    assert caption(window)["references"][2]["type"] == "object"
    assert subshots(caption(window))[0][0][2] == "[OBJECT_1] stops."


def test_a_video_with_empty_subshots_is_marked_as_checked_only_after_a_yes(edit):
    window, asked = edit(), []
    window.editor.person = "r1"

    def decline(dialog):
        asked.append(words_on(dialog))
        press(dialog, "Enter")

    in_dialog(decline)
    press(window, "K Ctrl+Enter")
    assert caption(window) and "checked_by" not in saved()
    assert "2 empty subshots" in asked[0]
    in_dialog(lambda dialog: dialog.ok.click())
    press(window, "Ctrl+Enter")
    assert caption(window) and saved()["checked_by"] == ["r1"]


def test_what_is_not_written_yet_is_to_fill_in_and_no_warning(edit):
    window = edit()
    assert "WARNING" not in window.panel.tally.text()
    press(window, "K")
    assert window.panel.tally.text().startswith("4 TO FILL IN")
    assert "⚠" not in words_on(window) and not any(b.warning for b in lane(window, "Shots"))
    keys(window, "Down E", "[PERSON_7]", "Esc")
    assert window.panel.tally.text().startswith("1 WARNING, 3 TO FILL IN")
