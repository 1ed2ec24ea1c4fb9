"""The lead's window on a large study: how soon it shows, and the longest that it ever blocks."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QDialog

from benchmarks.processes import capreview
from benchmarks.replica import CLIPS, MODELS, bundles, sentence_rows
from benchmarks.results import check, run
from benchmarks.startup import BARE, INSTALLED, median_seconds
from capreview.core.collector import collect_seldom, keep_loaded_objects
from capreview.gui.app import App
from capreview.gui.lead.window import LeadWindow
from capreview.gui.shell.reader import readers
from capreview.gui.shell.waiting import JobDialog, waits
from tests.clips import make_clip
from tests.commands import write_lines
from tests.gui.driver import LEFT, PLAIN, click, in_a_hurry, press, write

LIMIT_MS = 100
ASIDE_KEYS = {"Captions": "Ctrl+B", "Questions": "Ctrl+U"}


class Stopwatch:
    """Times the gaps between the ticks of a timer, which cannot tick while the window blocks.

    The time that its thread was ready, but other programs had every core, is told apart.
    """

    def __init__(self, captions: int) -> None:
        self._captions, self._last, self._longest = captions, (0.0, 0.0), (0.0, 0.0)
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    @contextmanager
    def step(self, what: str) -> Iterator[None]:
        """It lasts until no page is still at work."""
        self._tick()
        self._longest, began = (0.0, 0.0), time.perf_counter()
        yield
        settle()
        took = time.perf_counter() - began
        pause(0.2)
        whole, stall = (1000 * seconds for seconds in self._longest)
        figure = f"blocks {stall:.0f} ms ({whole:.0f} with waits for a core), done in {took:.1f} s"
        check(f"{self._captions:,} captions, {what}", figure, f"{LIMIT_MS} ms", stall <= LIMIT_MS)

    def _tick(self) -> None:
        queued = int(Path("/proc/thread-self/schedstat").read_bytes().split()[1]) / 1e9
        now, (whole, own) = time.perf_counter(), self._longest
        gap, waited = now - self._last[0], queued - self._last[1]
        self._last, self._longest = (now, queued), (max(whole, gap), max(own, gap - waited))


def pause(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def settle() -> None:
    pause(0.02)
    while waits or QApplication.activeModalWidget() or any(each.working for each in readers):
        pause(0.02)


def answer(act: Callable[[QDialog], object], job: bool = False) -> None:
    """Do this to the next form; or with `job`, to the next bar."""
    dialog = QApplication.activeModalWidget()
    ready = isinstance(dialog, JobDialog) if job else not waits
    if isinstance(dialog, QDialog) and ready:
        QTimer.singleShot(100, lambda: act(dialog))
    else:
        QTimer.singleShot(20, lambda: answer(act, job))


def accept(form: QDialog) -> None:
    form.accept()


def turn_to(lead: LeadWindow, title: str) -> None:
    """Straight there, so that the pages between start no work."""
    if title in ASIDE_KEYS:
        press(lead, ASIDE_KEYS[title])
    else:
        if not lead.side.isVisible():
            click(lead.header, "‹")
        QTest.mouseClick(lead.side.buttons[title], LEFT)
    assert lead.pages.currentWidget() is lead.titled[title]


def read_pages(lead: LeadWindow, watch: Stopwatch) -> None:
    captions = lead.captions
    with watch.step("the Captions page"):
        turn_to(lead, "Captions")
        while not (captions.viewer and captions.viewer.pages and captions.viewer.player.settled):
            pause(0.02)
    with watch.step("twelve keys in the search box"):
        captions.search.setFocus()
        for letter in "cyclist left":
            write(lead, letter)
            pause(0.1)
    assert 0 < len(captions.table.words.rows) < lead.seen.status.captions
    with watch.step("sorting by state"):
        captions.search.clear()
        header = captions.table.horizontalHeader()
        spot = header.rect().center()
        spot.setX(header.sectionPosition(2) + 20)
        QTest.mouseClick(header.viewport(), LEFT, PLAIN, spot)
    assert captions.table.words.rows[0][2] == "accepted"
    with watch.step("ten pages down the list"):
        captions.table.setFocus()
        for _ in range(10):
            press(lead, "PgDown")
            pause(0.05)
    with watch.step("reading the study again"):
        press(lead, "F5")
    with watch.step("the Questions page"):
        turn_to(lead, "Questions")
    with watch.step("answering a question"):
        press(lead, "Enter")
        write(lead, "It is a cup.")
        press(lead, "Enter")
    assert "1 answer to send" in lead.questions.tally.text()
    with watch.step("back to the Captions page"):
        turn_to(lead, "Captions")


def compute(lead: LeadWindow, watch: Stopwatch) -> None:
    report = lead.report
    with watch.step("the report"):
        turn_to(lead, "Decide")
        settle()
        while any(sheet.laying_out.isActive() for sheet in report.sheets):
            pause(0.02)
    with watch.step("the captions behind a bar, and one's clip"):
        report.tabs[-1].click()
        report.figures.plots[0].setFocus()
        press(lead, "Right Right")
        settle()
        report.evidence.table.selectRow(1)
        pause(0.5)
    assert report.evidence.player.feed
    with watch.step("the checkpoints"):
        turn_to(lead, "Checkpoints")
    assert lead.titled["Checkpoints"].found
    with watch.step("back to the Review page"):
        turn_to(lead, "Review")


def do_jobs(lead: LeadWindow, watch: Stopwatch, folder: Path) -> None:
    def assign(form: QDialog) -> None:
        write(form, "r0, r1, r2, r3")
        form.findChild(QComboBox, "extent").setCurrentIndex(1)
        form.accept()
        answer(accept)

    before = lead.seen.status
    with watch.step("a merge that is stopped"):
        answer(QDialog.reject, job=True)
        lead.attempt(lambda: lead.take([folder / "bundles" / "r3.capbundle"]))
    assert lead.footer.notice.text().startswith("Stopped")
    with watch.step("assigning"):
        answer(assign)
        press(lead, "Ctrl+G")
    with watch.step("a merge"):
        answer(accept)
        lead.take([folder / "bundles" / "r3.capbundle"])
    assert lead.seen.status.reviews > before.reviews
    with watch.step("an export"):
        answer(lambda form: (click(form, "Backup"), form.accept()))
        press(lead, "Ctrl+E")
    assert lead.footer.notice.text().startswith("Exported")
    with watch.step("an import"):
        answer(accept)
        lead.take([folder / "more.jsonl"])
    assert lead.seen.status.captions > before.captions
    with watch.step("the form of Get captions"):
        lead.run("get_captions")
        pause(0.5)


def build(folder: Path, copies: int) -> None:
    """A study that lacks one reviewer's bundle and one model's captions, with its clips."""
    (folder / "clips").mkdir(parents=True)
    capreview(
        "merge",
        *bundles(folder / "bundles", copies, unsure=0.02)[:3],
        "-o",
        folder / "made.capreview",
    )
    clip = make_clip(folder / "clip.mp4", frames=300)
    for number in range(CLIPS * copies):
        os.link(clip, folder / "clips" / f"clip{number}.mp4")
    capreview("relink", folder / "made.capreview", folder / "clips")
    write_lines(folder / "more.jsonl", sentence_rows("model-new", copies))


def walk(folder: Path, copies: int) -> None:
    study = Path(shutil.copy(folder / "made.capreview", folder / "large.capreview"))
    app = App()
    app.lead(study)
    # As the command has it.
    collect_seldom()
    keep_loaded_objects()
    lead, watch = app.window, Stopwatch(CLIPS * MODELS * copies)
    assert isinstance(lead, LeadWindow)
    QTest.qWaitForWindowExposed(lead)
    with watch.step("from showing to the figures"):
        pass
    read_pages(lead, watch)
    compute(lead, watch)
    do_jobs(lead, watch, folder)
    with watch.step("opening the desk"):
        answer(lambda form: (write(form, "me"), form.accept()))
        lead.run("review_all")
        while app.window is lead:
            pause(0.02)
    app.window.close()


def main(work: Path) -> None:
    for copies in (10, 50):
        build(folder := work / f"leading{copies}", copies)
        lead = [*INSTALLED, "lead", str(folder / "made.capreview")]
        commands = {"bare": [sys.executable, "-c", BARE], "lead": lead}
        took = median_seconds(work, commands, sign=lambda blue, red: blue + red > 0)
        figure = f"{took['lead']:.2f} s, against {took['bare']:.2f} s for a bare Qt window"
        what = f"{CLIPS * MODELS * copies:,} captions, the window shows"
        check(what, figure, "3x and a second", took["lead"] <= 3 * took["bare"] + 1)
        with in_a_hurry():
            walk(folder, copies)


if __name__ == "__main__":
    run(main)
