"""Other processes, signals, full disks and closed folders."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from capreview.store.file import StudyFile
from tests.commands import STREET, as_json, bundled, call, fix, make_study, refused, review, run
from tests.processes import locked, posix_only, run_apart, without_root

TAKE_THE_LOCK = (
    "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
)
SIGNAL_AT = """
import os, signal, {module} as module
signal.signal(signal.SIGINT, signal.default_int_handler)
real = module.{function}
def signalled(*arguments, **named):
    os.kill(os.getpid(), signal.{name})
    return real(*arguments, **named)
module.{function} = signalled
"""


@pytest.mark.parametrize(
    "command",
    [
        "status a.capreview",
        "report a.capreview",
        "check a.capreview",
        "merge a.capreview -o b.capreview",
        "merge . -o b.capreview",
        "export a.capreview -o a.capreview",
        "view a.capreview a.capreview a.capreview",
    ],
)
def test_looking_at_a_study_does_not_drop_this_process_s_lock_on_it(command):
    study = make_study()
    with locked(study):
        call(*command.split())
        other = subprocess.run([sys.executable, "-c", TAKE_THE_LOCK, study], capture_output=True)
    assert b"database is locked" in other.stderr


def test_an_error_that_is_no_sign_of_damage_is_not_called_damage():
    with closing(sqlite3.connect(study := make_study())) as connection:
        connection.execute("ALTER TABLE captions RENAME TO other")
    message = refused("status", study)
    assert "no such table" in message and "damaged" not in message


def test_a_write_is_pushed_past_a_mac_s_drive_cache():
    with StudyFile.open(make_study()) as file:
        assert file.value("PRAGMA fullfsync") == 1


@posix_only
@pytest.mark.parametrize("existing", [False, True])
def test_ctrl_c_after_a_merge_is_final_does_not_say_that_it_failed(existing):
    bundle = bundled(make_study())
    if existing:
        make_study("b.capreview", [STREET])
    late = SIGNAL_AT.format(module="click", function="echo", name="SIGINT")
    done = run_apart("merge", bundle, "-o", "b.capreview", before=late)
    assert (done.returncode, done.stderr) == (0, "") and "Merged into" in done.stdout


@posix_only
@pytest.mark.parametrize(("name", "leftovers"), [("SIGINT", 0), ("SIGTERM", 0), ("SIGKILL", 1)])
def test_what_a_stopped_command_leaves_is_cleared_by_the_next(name, leftovers):
    study = make_study()
    early = SIGNAL_AT.format(module="os", function="fsync", name=name)
    assert run_apart("export", study, "-o", "x.capbundle", before=early).returncode
    assert len(list(Path().glob(".*.part"))) == leftovers and not Path("x.capbundle").exists()
    bundled(study, "y.capbundle")
    assert not list(Path().glob(".*.part"))


def test_a_scratch_file_that_is_still_being_written_is_left_alone():
    from capreview.core.disk.whole import written_whole

    study = make_study()
    with written_whole(Path("slow.txt")) as scratch:
        scratch.write_text("Whole.")
        assert run_apart("export", study, "-o", "x.capbundle").returncode == 0
    assert Path("slow.txt").read_text() == "Whole."


@posix_only
@pytest.mark.parametrize(("words", "room"), [(1, 2000), (5000, 8000)])
def test_a_workbook_on_a_full_disk_is_refused_with_no_traceback(words, room):
    study = make_study(reviews=[review("r1", overview=fix("Rain. " * words))])
    full = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    done = run_apart("export", study, "--format", "repairs", "-o", "r.xlsx", before=full)
    assert done.returncode == 1 and done.stderr.startswith("r.xlsx: cannot be written")
    assert done.stderr.count("\n") == 1 and not list(Path().glob("*r.xlsx*"))


@posix_only
@pytest.mark.parametrize(
    "command",
    [
        "status shut/a.capreview",
        "check shut/c.jsonl",
        "check captions.jsonl --clips shut/clips",
        "check captions.jsonl --clips shut",
        "import shut/a.capreview captions.jsonl",
        "merge shut/b.capbundle -o a.capreview",
        "merge shut -o a.capreview",
        "export a.capreview -o shut/b.capbundle",
        "view shut/street.mp4",
        "footage shut/street.mp4",
    ],
)
def test_a_path_in_a_closed_folder_is_refused_by_name(command, monkeypatch):
    with TemporaryDirectory() as folder:
        monkeypatch.chdir(folder)
        make_study()
        call(*command.replace("shut", "absent").split())  # Loads its modules while it may.
        Path(folder).chmod(0o755)
        Path("shut").mkdir(0)
        with without_root():
            message = refused(*command.split())
    assert "shut" in message and "ermission" in message


@posix_only
def test_a_study_whose_clips_are_in_a_closed_folder_still_opens(clips, monkeypatch):
    with TemporaryDirectory() as folder:
        monkeypatch.chdir(folder)
        run("status", make_study(clips=shutil.copytree(clips, "clips")))
        Path(folder).chmod(0o755)
        Path("clips").chmod(0)
        with without_root():
            assert as_json("status", "a.capreview")["captions"] == 3
