"""One name holds one model's answers to one prompt, and one run at a time adds to it."""

import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from importlib.metadata import distributions
from pathlib import Path

import pytest

from tests.clips import make_still
from tests.commands import as_json, call, run, write_lines
from tests.processes import posix_only
from tests.servers.asking.runs import GOOD, STUDY, arguments, caption, copies, in_turn, stored
from tests.servers.mock import chat_server, fails, says

OTHER_WAYS = [
    (("--server-model", "zebra-72b"), '"zebra-72b"'),
    (("--prompt", "own.txt"), "Say what you see."),
    (("--temperature", 0.7), "0.7"),
    (("--temperature", "server"), "--temperature"),
    (("--structured",), "--structured"),
    (("--each-window",), "--each-window"),
]


@pytest.fixture
def folder(clips):
    Path("own.txt").write_text("Say what you see.")
    return copies(clips, 3)


@pytest.mark.parametrize("more", [(), ("--dry-run",), ("--limit", 1)])
@pytest.mark.parametrize(("way", "named"), OTHER_WAYS)
def test_another_model_or_prompt_is_refused_before_sending(folder, way, named, more):
    with chat_server(in_turn()) as (url, requests):
        caption(url, folder, "--limit", 1)
        told = caption(url, folder, *way, *more, code=1).stderr
    assert named in told and "--model" in told and len(requests) == 1


@pytest.mark.parametrize(("way", "named"), OTHER_WAYS)
def test_a_way_that_is_left_off_is_named_and_carries_on_when_given(folder, way, named):
    with chat_server(in_turn()) as (url, _):
        caption(url, folder, *way, "--limit", 1)
        assert named in caption(url, folder, code=1).stderr
        caption(url, folder, *way)
        caption(url, folder, model="okapi")
    assert len(stored()) == 6


def test_a_failure_is_retried_only_in_the_same_way(folder):
    with chat_server(in_turn(says(""))) as (url, requests):
        caption(url, folder, "--limit", 1)
        caption(url, folder, "--retry-failed", "--server-model", "better", code=1)
    assert len(requests) == 1


def test_settings_that_fit_the_request_to_a_server_carry_on(folder):
    with chat_server(in_turn()) as (first, _), chat_server(in_turn()) as (second, _):
        caption(first, folder, "--limit", 1)
        assert "most frames" in caption(second, folder, "--max-frames", 2, "--dry-run").stderr
        caption(second, folder, "--max-frames", 2, "--timeout", 50, "--price", "1,1")
    assert len(stored()) == 3


def test_a_server_that_rejected_the_usual_temperature_carries_on_at_another_port(folder):
    def respond(request):
        return fails(400, "No.", param="temperature") if "temperature" in request else GOOD

    with chat_server(respond) as (first, _), chat_server(respond) as (second, _):
        caption(first, folder, "--limit", 1)
        caption(second, folder)
    assert len(stored()) == 3


@pytest.mark.skipif(not any(distributions(name="google-genai")), reason="needs the gemini extra")
def test_gemini_that_was_asked_at_zero_carries_on_at_zero(folder):
    from tests.servers.asking.test_gemini import gemini

    with gemini() as (url, requests):
        caption(url, folder, "--api", "gemini", "--temperature", 0, "--limit", 1)
        caption(url, folder, "--api", "gemini")
    assert [request["generationConfig"]["temperature"] for request in requests] == [0, 0, 0]


def test_a_picture_s_prompt_is_not_held_against_a_video_s(folder):
    still = make_still(Path("clock.png"), 9)
    with chat_server(in_turn()) as (url, _):
        caption(url, still)
        caption(url, folder, "--server-model", "other", code=1)
        caption(url, folder, "--prompt", "own.txt")
        caption(url, still)
    assert len(stored()) == 4


def test_a_half_finished_clip_holds_the_name_to_its_way(folder):
    with chat_server(in_turn(fails(404), says("and", "length"), fails(401))) as (url, requests):
        caption(url, folder, "--server-model", "mistyped", code=1)
        caption(url, folder, code=1)
        assert '"other"' in caption(url, folder, "--server-model", "other", code=1).stderr
        assert len(requests) == 3
        caption(url, folder)
    assert requests[3]["max_tokens"] == 8192


def test_a_run_that_was_taken_back_frees_its_name(folder):
    with chat_server(in_turn(GOOD, says("and", "length"), fails(401))) as (url, _):
        caption(url, folder, code=1)
        run("undo", STUDY)
        caption(url, folder, "--prompt", "own.txt")
    assert len(stored()) == 3


def test_a_renamed_model_keeps_its_way_and_its_half_finished_clips(folder):
    with chat_server(in_turn(GOOD, says("and", "length"), fails(401))) as (url, requests):
        caption(url, folder, code=1)
        run("amend", STUDY, "--rename-model", "zebra", "okapi")
        assert '"zebra"' in caption(url, folder, model="okapi", code=1).stderr
        caption(url, folder, "--server-model", "zebra", model="okapi")
    assert [request["max_tokens"] for request in requests[3:]] == [8192, 8192]


def test_the_old_name_of_a_model_that_only_failed_is_refused(folder):
    with chat_server(in_turn(says(""))) as (url, _):
        caption(url, folder, "--limit", 1)
        run("amend", STUDY, "--rename-model", "zebra", "okapi")
        assert 'renamed "okapi"' in caption(url, folder, code=1).stderr


def test_imported_captions_are_added_to_only_by_joining_two_names(folder):
    rows = [{"clip": "c00", "model": "zebra", "overview": "A road."}]
    run("import", STUDY, write_lines("c.jsonl", rows))
    with chat_server(in_turn()) as (url, requests):
        assert "imported" in caption(url, folder, code=1).stderr and not requests
        caption(url, f"{folder}/c01.mp4", "--server-model", "zebra", model="rest")
        run("amend", STUDY, "--rename-model", "rest", "zebra")
        caption(url, folder)
    assert len(requests) == 2


def test_a_study_of_the_first_release_carries_on(folder):
    shutil.copy(Path(__file__).parents[2] / "fixtures/v1-team/study.capreview", STUDY)
    before = as_json("status", STUDY)["captions"]
    with chat_server(in_turn()) as (url, _):
        caption(url, folder, "--structured", code=1)
        assert caption(url, folder, "--max-frames", 2).stderr == ""
    assert as_json("status", STUDY)["captions"] == before + 3


@pytest.mark.parametrize("model", ["zebra", "okapi"])
def test_other_footage_under_a_clip_s_name_is_refused(folder, clips, model):
    with chat_server(in_turn()) as (url, requests):
        caption(url, folder, "--limit", 1)
        shutil.copy(clips / "more/yard.mp4", f"{folder}/c00.mp4")
        assert "c00.mp4" in caption(url, folder, model=model, code=1).stderr
    assert len(requests) == 1


@contextmanager
def under_way(folder):
    """A run in another process, whose first request waits until the block ends."""
    reached, go_on = threading.Event(), threading.Event()

    def respond(request):
        if not reached.is_set():
            reached.set()
            go_on.wait(60)
        return GOOD

    with chat_server(respond) as (url, requests):
        command = [sys.executable, "-m", "capreview", *arguments(url, folder, "--jobs", "1")]
        with subprocess.Popen(command) as process:
            try:
                assert reached.wait(60)
                yield url, requests, process
            finally:
                go_on.set()


def test_a_second_start_sends_nothing_while_another_model_may_run(folder):
    with under_way(folder) as (url, requests, _):
        assert "already" in caption(url, folder, code=1).stderr and len(requests) == 1
        caption(url, folder, "--dry-run")
        caption(url, folder, model="okapi")
    assert len(requests) == len(stored()) == 6 and not list(Path().glob(".*.lock"))


@posix_only
def test_the_lock_holds_for_other_spellings_of_the_path(folder):
    Path("link.capreview").symlink_to(STUDY)
    with under_way(folder) as (url, requests, _):
        for path in ("link.capreview", f"{folder}/../{STUDY}", Path(STUDY).resolve()):
            assert "already" in call("caption", path, *arguments(url, folder)[2:]).stderr
        assert len(requests) == 1


def test_the_lock_dies_with_its_process(folder):
    with under_way(folder) as (url, _, process):
        process.kill()
        process.wait()
        caption(url, folder)
    assert len(stored()) == 3 and not list(Path().glob(".*.lock"))


def test_two_runs_at_once_cannot_give_one_clip_two_files(folder, clips):
    Path("other").mkdir()
    shutil.copy(clips / "more/yard.mp4", "other/c00.mp4")
    with under_way(folder) as (url, _, process):
        caption(url, "other", model="okapi")
    assert process.returncode == 1 and [each["model"] for each in stored()] == ["okapi"]


def test_a_refused_start_leaves_no_folder():
    options = arguments("http://127.0.0.1:1", "nowhere")[2:]
    assert call("caption", f"new/deep/{STUDY}", *options).exit_code == 1
    assert not Path("new").exists()


def test_a_run_from_a_base_makes_a_checkpoint_and_one_from_no_model_sends_nothing(folder):
    with chat_server(in_turn()) as (url, requests):
        caption(url, folder, model="base")
        assert "nobody" in caption(url, folder, "--from", "nobody", code=1).stderr
        assert len(requests) == 3
        caption(url, folder, "--from", "base")
    assert as_json("status", STUDY)["models"]["zebra"]["state"] == "checkpoint"
    run("undo", STUDY)
    assert list(as_json("status", STUDY)["models"]) == ["base"]
