"""From a folder of clips to several models' captions, in the lead's window."""

import threading
from pathlib import Path

import pytest
from PySide6.QtTest import QTest

from capreview.gui.lead.models.page import ModelsPage
from capreview.gui.preferences import Preferences
from capreview.servers.asking.captions import usual_prompt
from tests.commands import STREET, as_json, call, make_study, write_lines
from tests.gui.driver import (
    LEFT,
    PLAIN,
    click,
    drop,
    press,
    turn_to,
    wait_for_work,
    words_on,
    write,
)
from tests.servers.asking.runs import GOOD, STUDY, caption, copies, in_turn, parts
from tests.servers.mock import chat_server, fails, says

KEY = "sk-typed-0123456789"
LISTING = 200, {"data": [{"id": name} for name in ("gnu", "okapi", "zebu")]}, {}


def listing_then(respond):
    return chat_server(lambda request: LISTING if request.method == "GET" else respond(request))


def kept_anywhere(secret):
    return any(secret.encode() in path.read_bytes() for path in Path().rglob("*") if path.is_file())


@pytest.fixture
def until(qtbot):
    def wait(window, words):
        qtbot.waitUntil(lambda: words in words_on(window), timeout=30_000)
        wait_for_work()

    return wait


def type_in(field, text):
    field.setFocus()
    field.clear()
    write(field.window(), text)


def click_cell(panel, row, column):
    table = panel.models.table
    QTest.mouseClick(
        table.viewport(), LEFT, PLAIN, table.visualItemRect(table.item(row, column)).center()
    )


def panel_for(window, url, *typed):
    turn_to(window, "Models")
    page = window.page(ModelsPage)
    if not (page.panel and page.panel.isVisible()):
        click(page, "From a server")
    type_in(page.panel.address, url)
    for model in typed:
        type_in(page.panel.models.search, model)
        press(window, "Enter")
    return page.panel


def test_a_dropped_folder_and_a_server_s_list_give_two_models_captions(
    app, clips, qtbot, until, real_workers
):
    app.home()
    drop(app.window, Path(copies(clips, 3)))
    qtbot.waitUntil(lambda: bool(getattr(app.window, "seen", None)), timeout=30_000)
    window = app.window
    click(window.next, "Get captions")
    with listing_then(in_turn(fails(401, "Wrong key."))) as (url, requests):
        write(window, url.removeprefix("http://"))
        panel = window.page(ModelsPage).panel
        assert not window.next.main.isVisible(), "The form has the one blue button."
        type_in(panel.key, KEY)
        press(window, "Enter")
        until(panel, "It has 3 models")
        for row, column in ((0, 0), (2, 0), (2, 2)):
            click_cell(panel, row, column)
        write(window, "2,10")
        type_in(panel.models.currency, "€")
        click(panel, "Try one clip")
        until(panel, "Wrong key.")
        click(panel, "Try one clip")
        until(panel, "3 clips would cost €0.0075")
        assert "Stripes flicker." in words_on(panel) and "{" not in words_on(panel)
        assert [block.text for block in panel.trial.timeline.lanes[0].blocks] == ["One.", "Two."]
        click(panel, "Caption with 2 models")
        until(window, "2, all captioned")
    until(window, "€0.0025 a caption")
    assert len(requests) == 1 + 1 + 2 * 3, "The trial's reply is not paid for again."
    assert parts(requests[-1])[-1]["text"] == usual_prompt()
    assert requests[-1].headers["Authorization"] == f"Bearer {KEY}" and not kept_anywhere(KEY)
    assert list(as_json("status", "many.capreview")["models"]) == ["gnu", "zebu"]
    remembered = Preferences.load()
    assert list(remembered.servers) == [url] and remembered.price_of(f"{url}/v1", "zebu") == "2,10"


def test_a_checkpoint_is_counted_apart_from_the_models(app):
    tuned = write_lines("tuned.jsonl", [{**STREET, "model": "tuned"}])
    call("import", study := make_study(), tuned, "--from", "zebra-model")
    app.lead(study)
    turn_to(app.window, "Models")
    page = app.window.page(ModelsPage)
    assert "2 models and 1 checkpoint" in words_on(page)
    assert [name for name, card in page.cards.items() if "checkpoint" in words_on(card)] == [
        "tuned"
    ]


def test_a_run_goes_on_beside_other_work_and_stops_with_its_reply_kept(app, clips, qtbot, until):
    go_on = threading.Event()
    app.lead(study := make_study(clips=clips))
    with chat_server(lambda request: go_on.wait(60) and GOOD) as (url, requests):
        panel = panel_for(app.window, url, "okapi")
        panel.asking.jobs.setValue(1)
        click(panel, "Caption with 1 model")
        qtbot.waitUntil(lambda: bool(requests), timeout=20_000)
        told = call("caption", study, "--clips", clips, "--model", "okapi", "--server", url)
        assert told.exit_code == 1 and "already" in told.stderr
        app.home()
        app.lead(study)
        turn_to(app.window, "Models")
        assert "Wait for the captions" in words_on(app.window.next)
        card = app.window.page(ModelsPage).cards["okapi"]
        click(card, "Stop")
        go_on.set()
        until(card, "Carry on")
    assert len(requests) == 1 and "1 of 2 clips" in words_on(card)


def test_a_row_shows_failures_and_carries_on_as_the_model_was_asked(app, clips, until):
    Path("p.txt").write_text("Say what happens.")
    with chat_server(in_turn(says(""))) as (url, requests):
        options = "--prompt", "p.txt", "--temperature", 0.5, "--server-model", "z-7b", "--fps", 1
        caption(url, clips / "more", *options)
        app.lead(Path(STUDY).absolute())
        turn_to(app.window, "Clips")
        drop(app.window, clips)
        until(app.window, "1 clip added")
        turn_to(app.window, "Models")
        page = app.window.page(ModelsPage)
        assert "1 of 2 clips" in words_on(page) and "1 failure" in words_on(page)
        click(page, "Carry on")
        click(page, "Caption with 1 model")
        until(page.cards["zebra"], "All 2 clips")
    last = requests[-1]
    assert (last["model"], last["temperature"]) == ("z-7b", 0.5) and len(requests) == 2
    assert parts(last)[-1]["text"] == "Say what happens." and "⚠" not in words_on(page)


def test_neither_a_typed_key_nor_the_variable_s_follows_to_another_server(
    app, clips, until, monkeypatch
):
    monkeypatch.setenv("CAPREVIEW_API_KEY", KEY)
    app.lead(make_study(clips=clips))
    with (
        listing_then(in_turn()) as (first, _),
        chat_server(lambda _: fails(401)) as (second, asked),
    ):
        panel = panel_for(app.window, first, "okapi")
        type_in(panel.key, KEY)
        press(app.window, "Enter")
        until(panel, "It has 3 models")
        type_in(panel.address, f"{second}/t0k3n-of-a-path/v1")
        press(app.window, "Enter")
        assert "That key was for another server" in words_on(panel) and not asked
        click(panel, "Try one clip")
        until(panel, "Type this server's key")
    assert [request.headers["Authorization"] for request in asked] == [None]
    assert not kept_anywhere("t0k3n")


def test_a_name_that_is_taken_is_refused_with_no_command_or_option(app, clips):
    app.lead(make_study(clips=clips))
    with chat_server(in_turn()) as (url, requests):
        panel = panel_for(app.window, url, "quokka-model")
        click(panel, "Caption with 1 model")
    told = panel.told.text()
    assert "were imported" in told and "--" not in told and "capreview" not in told
    assert not requests
