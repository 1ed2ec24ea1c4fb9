import os
import shutil
import subprocess
import sys
from pathlib import Path

from PySide6.QtGui import QImage

from capreview.review.spot_check import spot_check
from tests.commands import (
    CAPTIONS,
    STREET,
    STREET_TOO,
    YARD,
    as_json,
    exported,
    make_study,
    write_lines,
)
from tests.gui.driver import (
    click,
    drop,
    frame_on,
    in_dialog,
    marked,
    press,
    wait_for_work,
    words_on,
    write,
)
from tests.gui.long_captions import prose


def titles(window):
    return [
        lane.title.removeprefix("▸ ") for lane in window.timeline.lanes if lane.title != "Camera"
    ]


def test_models_are_lanes_under_one_paused_playhead(app, clips, settle):
    app.spot_check(spot_check(clips / "street.mp4", [write_lines("c.jsonl", CAPTIONS)]), at=1500)
    window = app.window
    settle(window)
    assert titles(window) == ["zebra-model", "quokka-model"] and not window.player.playing
    assert window.picture.overlay == "He lifts a cup, then drinks."
    press(window, "M")
    assert window.picture.overlay == "They talk."


def test_a_folder_or_a_study_is_paged_through_to_the_next_flagged_clip(app, clips, settle):
    folder = Path(shutil.copytree(clips, "folder"))
    shutil.copy(clips / "street.mp4", folder / "track.mp4")
    captions = [STREET, {**STREET, "clip": "track"}, YARD]
    write_lines(folder / "captions.jsonl", captions)
    for target in (folder, make_study(captions=captions, clips=folder)):
        app.spot_check(spot_check(target))
        press(app.window, "N")
        settle(app.window)
        assert app.window.clip.text() == "yard" and "gap of 3.0 s" in words_on(app.window)
        assert "«gap of 3.0 s»" in marked(app.window.panel.columns[0].windows)
        press(app.window, "PgUp")
        assert app.window.clip.text() == "track"


def test_dropped_captions_join_the_view_and_one_action_makes_a_study(app, clips, qtbot):
    app.preferences.reviewer = "r1"
    app.spot_check(spot_check(clips / "street.mp4"))
    drop(app.window, write_lines("a.jsonl", [STREET]))
    drop(app.window, write_lines("b.jsonl", [STREET_TOO]))
    Path("bad.jsonl").write_text('{"clip": ')
    drop(app.window, Path("bad.jsonl"))
    assert len(titles(app.window)) == 2 and "bad.jsonl, line 1" in app.window.footer.notice.text()
    in_dialog(lambda form: press(form, "Enter"))
    press(app.window, "Ctrl+N")
    qtbot.waitUntil(lambda: hasattr(app.window, "session") and app.window.player.settled)
    assert as_json("status", app.preferences.recent[0])["captions"] == 2


def test_the_preview_lets_the_user_set_columns_unit_and_model_before_anything_is_written(app):
    from capreview.gui.lead.models.files_form import FilesForm

    Path("t.csv").write_text("clip,start,end,caption,description\nc,500,1500,One.,Two.\n")
    form = FilesForm(None, Path("t.capreview"), [Path("t.csv")])
    form.show()
    wait_for_work()
    preview = form.preview
    assert '"caption" or "description"' in preview.remarks.text()
    for box, keys in ((preview.columns["text"], "End"), (preview.unit, "Down Down")):
        box.setFocus()
        press(form, keys)
    assert preview.table.words.rows == [("c", "t", "0:00.50", "0:01.50", "Two.", "")]
    preview.model.setFocus()
    write(form, "mine")
    assert not Path("t.capreview").exists()
    form.ok.click()
    wait_for_work()
    assert exported("t.capreview", "captions") == [
        {"clip": "c", "model": "mine", "windows": [{"start": 0.5, "end": 1.5, "text": "Two."}]}
    ]


def test_the_start_page_makes_a_study_from_dropped_files_and_lists_it_afterwards(
    app, clips, qtbot, settle
):
    def create(form):
        assert "3 captions with 6 windows" in words_on(form)
        form.ok.click()

    app.home()
    in_dialog(create)
    drop(app.window, write_lines("run.jsonl", CAPTIONS), clips)
    qtbot.waitUntil(lambda: bool(getattr(app.window, "seen", None)), timeout=20_000)
    in_dialog(lambda naming: (write(naming, "Reviewer 1"), press(naming, "Enter")))
    app.window.run("review")
    qtbot.waitUntil(lambda: hasattr(app.window, "session"), timeout=20_000)
    press(app.window, "Enter Ctrl+W")
    qtbot.waitUntil(lambda: hasattr(app.window, "recent"))
    press(app.window, "Enter")
    qtbot.waitUntil(lambda: hasattr(app.window, "session"))
    press(app.window, "R Space")
    settle(app.window)
    assert frame_on(app.window.picture) == 0 and "caption 2 of 2" in words_on(app.window)
    assert list(as_json("status", "run.capreview")["reviewers"]) == ["Reviewer 1"]


def view_with_no_display(*arguments):
    bare = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and k != "QT_QPA_PLATFORM"}
    command = [sys.executable, "-m", "capreview", "view", *map(str, arguments)]
    return subprocess.run(command, env=bare, capture_output=True, encoding="utf-8", timeout=120)


def test_the_view_is_drawn_to_a_picture_with_no_display(clips, qapp):
    done = view_with_no_display(
        clips / "street.mp4", write_lines("c.jsonl", CAPTIONS), "-o", "v.png"
    )
    assert (done.returncode, done.stderr) == (0, "")
    image = QImage("v.png")
    assert image.width() == 1366 and image.pixelColor(200, 380).red() > 180


def test_an_undecodable_clip_is_one_message_and_no_picture():
    Path("street.mp4").write_bytes(b"\0\1" * 5000)
    done = view_with_no_display("street.mp4", write_lines("c.jsonl", CAPTIONS), "-o", "v.png")
    assert done.returncode == 1 and done.stderr.startswith(
        "street.mp4: this clip cannot be decoded"
    )
    assert not Path("v.png").exists()


def test_each_models_text_stands_whole_in_a_column_and_further_models_come_round(
    app, clips, settle
):
    captions = [{**STREET, "model": f"m{n}", "overview": prose(200 + n)} for n in range(4)]
    app.spot_check(spot_check(clips / "street.mp4", [write_lines("c.jsonl", captions)]), at=1500)
    app.window.resize(1366, 768)
    columns = app.window.panel.columns
    settle(app.window)
    for each, caption in zip(columns, captions[:3], strict=True):
        assert each.isVisible() and each.overview.text == caption["overview"]
        assert "«He lifts a cup, then drinks.»" in marked(each.windows)
    press(app.window, "M M M")
    assert [each.model.text() for each in columns] == ["m1", "m2", "m3"]
    click(app.window, "m0")
    assert [each.model.text() for each in columns] == ["m0", "m1", "m2"]


def test_long_texts_are_shown_from_their_start(app, clips, settle):
    captions = [{**STREET, "model": f"m{n}", "overview": prose(900 + n)} for n in range(4)]
    app.spot_check(spot_check(clips / "street.mp4", [write_lines("c.jsonl", captions)]))
    settle(app.window)
    bars = [each.overview.verticalScrollBar() for each in app.window.panel.columns]
    assert all(bar.maximum() > 0 and bar.value() == 0 for bar in bars)
    bars[0].setValue(bars[0].maximum())
    press(app.window, "M M M")
    assert bars[0].value() == 0
