"""A job in another process, and what stopping it leaves behind."""

import subprocess
import sys
from pathlib import Path

import pytest

from capreview.core.errors import Refusal
from capreview.study.worker import CutOff, Stopped, StudyWorker, Work
from tests.commands import as_json, bundled, make_study, review
from tests.real_window import wait_for
from tests.study import slow_jobs


def files():
    return sorted(path for path in Path().rglob("*") if ".user" not in path.parts)


def stopped_midway(study, job, *arguments):
    worker = StudyWorker(study)
    future = worker.submit(Work(job, arguments))
    wait_for(lambda: worker.reached[0] or future.done())
    worker.stop()
    return future


def test_a_stopped_merge_leaves_the_study_as_it_was():
    bundle = bundled(make_study("b.capreview", reviews=[review("r1", overview="accept")]))
    study = make_study()
    before = study.read_bytes(), files()
    with pytest.raises(Stopped):
        stopped_midway(study, slow_jobs.merge_midway, Path(bundle)).result(30)
    assert (study.read_bytes(), files()) == before


def test_stopping_between_two_packs_leaves_neither_and_assigns_nothing():
    study, folder = make_study(), Path("packs")
    future = stopped_midway(study, slow_jobs.assign_midway, folder)
    with pytest.raises(Stopped):
        future.result(30)
    assert not list(folder.glob("*")) and not as_json("status", study)["reviewers"]


def test_once_an_export_is_on_disk_it_is_too_late_to_stop():
    future = stopped_midway(make_study(), slow_jobs.export_and_dawdle)
    assert future.result(30) == "3 captions"


def test_a_refusal_a_fault_and_a_death_each_come_back():
    worker = StudyWorker(make_study())
    with pytest.raises(Refusal, match='no model "yak"'):
        worker.submit(Work(slow_jobs.ask_for_a_yak)).result(30)
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        worker.submit(Work(slow_jobs.divide_by_zero)).result(30)
    with pytest.raises(CutOff, match="cut off"):
        worker.submit(Work(slow_jobs.die, (1,))).result(30)


def test_a_module_in_the_working_folder_is_not_run():
    study = make_study()
    for name in ("select", "multiprocessing", "signal", "pickle"):
        Path(f"{name}.py").write_text("open('ran', 'w')")
    assert StudyWorker(study).submit(Work(slow_jobs.count_captions)).result(30) == 3
    assert not Path("ran").exists()


def test_python_dash_m_does_not_run_one_either():
    study = make_study()
    Path("click.py").write_text("open('ran', 'w')")
    subprocess.run([sys.executable, "-m", "capreview", "status", study], check=True)
    assert not Path("ran").exists()


def test_a_process_that_ends_by_itself_is_not_put_down_to_memory():
    with pytest.raises(CutOff, match="code 3") as caught:
        StudyWorker(make_study()).submit(Work(slow_jobs.die, (3,))).result(30)
    assert "memory" not in str(caught.value)
