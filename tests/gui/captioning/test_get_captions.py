"""Getting captions from a model in the app."""

import threading
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from tests.commands import as_json, call, make_study
from tests.gui.driver import click, drop, in_dialog, words_on, write
from tests.servers.asking.runs import GOOD, copies, in_turn
from tests.servers.mock import chat_server, fails

KEY = "sk-typed-0123456789"


def fill(form, **fields):
    for name, text in fields.items():
        form.findChild(QLineEdit, name).setFocus()
        write(form, text)


def test_a_new_study_tries_one_clip_and_then_runs_without_asking_it_again(app, clips, qtbot):
    def get_captions(form):
        click(form, "Get captions")
        assert "Give the server's address." in words_on(form)
        fill(form, server=url, key=KEY, model="zebra", price="2,10")
        click(form, "Try one clip")
        qtbot.waitUntil(lambda: "Wrong key." in words_on(form), timeout=20_000)
        click(form, "Try one clip")
        qtbot.waitUntil(lambda: "an overview and 2 windows" in words_on(form), timeout=20_000)
        assert "3 clips would cost 0.0075" in words_on(form)
        assert "Stripes flicker." in form.findChild(QPlainTextEdit, "reply").toPlainText()
        assert not Path("many.capreview").exists()
        click(form, "Get captions")

    app.home()
    with chat_server(in_turn(fails(401, "Wrong key."))) as (url, requests):
        in_dialog(lambda form: (click(form, "Get captions"), in_dialog(get_captions)))
        drop(app.window, Path(copies(clips, 3)))
        qtbot.waitUntil(
            lambda: any("3 captions added" in words_on(r) for r in app.runs), timeout=20_000
        )
    assert len(requests) == 4 and requests[-1].headers["Authorization"] == f"Bearer {KEY}"
    assert not any(
        KEY.encode() in path.read_bytes() for path in Path().rglob("*") if path.is_file()
    )
    click(app.runs[0], "Open the study")
    qtbot.waitUntil(lambda: hasattr(app.window, "seen"), timeout=20_000)
    assert app.runs == [] and as_json("status", "many.capreview")["captions"] == 3


def test_the_lead_s_run_goes_on_in_the_background_and_stops_with_its_reply_kept(app, clips, qtbot):
    go_on = threading.Event()

    def get_captions(form):
        fill(form, server=url, model="okapi")
        form.findChild(object, "jobs").setValue(1)
        click(form, "Get captions")

    app.lead(make_study(clips=clips))
    with chat_server(lambda request: go_on.wait(60) and GOOD) as (url, requests):
        in_dialog(get_captions)
        click(app.window, "Get captions")
        qtbot.waitUntil(lambda: bool(requests and app.runs), timeout=20_000)
        assert not app.window.busy and "0 of 2 clips" in words_on(app.runs[0])
        click(app.runs[0], "Stop")
        go_on.set()
        qtbot.waitUntil(lambda: "okapi" in words_on(app.window), timeout=20_000)
    assert len(requests) == 1 and "1 clip left" in words_on(app.runs[0])


def test_neither_a_typed_key_nor_the_variable_s_follows_to_another_server(
    app, clips, qtbot, monkeypatch
):
    def tried(form, words, **fields):
        for name in fields:
            form.findChild(QLineEdit, name).clear()
        fill(form, **fields)
        click(form, "Try one clip")
        qtbot.waitUntil(lambda: "Waiting" not in words_on(form), timeout=20_000)
        assert words in words_on(form)

    def get_captions(form):
        tried(form, "an overview and 2 windows", server=first, key=KEY, model="okapi")
        tried(form, f"That key was for {first}", server=f"{second}/t0k3n-of-a-path/v1")
        tried(form, "Type this server's key under Key.")
        click(form, "Cancel")

    monkeypatch.setenv("CAPREVIEW_API_KEY", KEY)
    app.lead(make_study(clips=clips))
    with chat_server(in_turn()) as (first, _), chat_server(lambda _: fails(401)) as (second, asked):
        in_dialog(get_captions)
        click(app.window, "Get captions")
        qtbot.waitUntil(lambda: bool(asked), timeout=60_000)
    assert [request.headers["Authorization"] for request in asked] == [None]
    assert not any(b"t0k3n" in path.read_bytes() for path in Path().rglob("*") if path.is_file())


def test_the_app_and_the_command_share_a_lock_and_refuse_another_model(app, clips, qtbot):
    go_on = threading.Event()

    def start(form):
        fill(form, server=url, model="okapi")
        form.findChild(object, "jobs").setValue(1)
        click(form, "Get captions")

    def refused(words, **fields):
        def attempt(form):
            form.findChild(QLineEdit, "server").clear()
            fill(form, server=url, **fields)
            for name in ("Try one clip", "Get captions"):
                click(form, name)
                assert words in words_on(form)
            click(form, "Cancel")
            closed.append(form)

        closed = []
        in_dialog(attempt)
        click(app.window, "Get captions")
        qtbot.waitUntil(lambda: bool(closed), timeout=20_000)

    app.lead(study := make_study(clips=clips))
    with chat_server(lambda request: go_on.wait(60) and GOOD) as (url, requests):
        in_dialog(start)
        click(app.window, "Get captions")
        qtbot.waitUntil(lambda: bool(requests and app.runs), timeout=20_000)
        told = call("caption", study, "--clips", clips, "--model", "okapi", "--server", url)
        assert told.exit_code == 1 and "already" in told.stderr
        refused("already", model="okapi")
        click(app.runs[0], "Stop")
        go_on.set()
        qtbot.waitUntil(lambda: "okapi" in words_on(app.window), timeout=20_000)
        refused('"okapi-72b"', model="okapi-72b", name="okapi")
    assert len(requests) == 1
