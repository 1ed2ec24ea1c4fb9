"""A job in another process, and what stopping it leaves behind."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from capreview.core.errors import Refusal
from capreview.study.worker import CutOff, Stopped, StudyWorker
from tests.commands import as_json, bundled, make_study, review
from tests.real_window import wait_for


def files():
    return sorted(path for path in Path().rglob("*") if ".user" not in path.parts)


def stopped_midway(study, job):
    """`job` is given a progress that goes no further than its second step."""

    def work(opened, tell):
        def linger(done, total):
            while done:
                tell(done, total)
                time.sleep(0.01)

        return job(opened, linger)

    worker = StudyWorker(study)
    future = worker.submit(work)
    wait_for(lambda: worker.reached[0] or future.done())
    worker.stop()
    return future


def test_a_stopped_merge_leaves_the_study_as_it_was():
    bundle = bundled(make_study("b.capreview", reviews=[review("r1", overview="accept")]))
    study = make_study()
    before = study.read_bytes(), files()
    with pytest.raises(Stopped):
        stopped_midway(study, lambda own, told: own.imports.merge([Path(bundle)], told)).result(30)
    assert (study.read_bytes(), files()) == before


def test_stopping_between_two_packs_leaves_neither_and_assigns_nothing():
    from capreview.core.model.sharing import Terms

    study, folder = make_study(), Path("packs")
    future = stopped_midway(
        study, lambda own, told: own.team.assign(["r1", "r2"], Terms(2), folder, progress=told)
    )
    with pytest.raises(Stopped):
        future.result(30)
    assert not list(folder.glob("*")) and not as_json("status", study)["reviewers"]


def test_once_an_export_is_on_disk_it_is_too_late_to_stop():
    def export(study, tell):
        written = study.exports.write(Path("out.jsonl"), "captions")
        for _ in range(30):
            tell(1, 2)
            time.sleep(0.01)
        return written

    worker = StudyWorker(make_study())
    future = worker.submit(export)
    wait_for(lambda: worker.reached[0] or future.done())
    worker.stop()
    assert future.result(30) == "3 captions"


def test_a_refusal_a_fault_and_a_death_each_come_back():
    worker = StudyWorker(make_study())
    with pytest.raises(Refusal, match='no model "yak"'):
        worker.submit(lambda study, _: study.captions.of_clip("street", "yak")).result(30)
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        worker.submit(lambda *_: 1 / 0).result(30)
    with pytest.raises(CutOff, match="cut off"):
        worker.submit(lambda *_: os._exit(1)).result(30)


def test_a_module_in_the_working_folder_is_not_run():
    study = make_study()
    for name in ("select", "multiprocessing", "signal", "cloudpickle"):
        Path(f"{name}.py").write_text("open('ran', 'w')")
    assert StudyWorker(study).submit(lambda own, _: len(own.captions.all())).result(30) == 3
    assert not Path("ran").exists()


def test_python_dash_m_does_not_run_one_either():
    study = make_study()
    Path("click.py").write_text("open('ran', 'w')")
    subprocess.run([sys.executable, "-m", "capreview", "status", study], check=True)
    assert not Path("ran").exists()


def test_a_process_that_ends_by_itself_is_not_put_down_to_memory():
    with pytest.raises(CutOff, match="code 3") as caught:
        StudyWorker(make_study()).submit(lambda *_: os._exit(3)).result(30)
    assert "memory" not in str(caught.value)
