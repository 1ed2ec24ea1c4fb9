"""The app as a process of its own, in a real window, worked by keys."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

from tests.windows_desktop import WindowsDesktop


@contextmanager
def virtual_display(*options, size="1366x768x24"):
    """Yields the environment of a program that is to use it."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", size, "-nolisten", "tcp", "-noreset"]
    # Keys do not repeat. xdotool lets go of Ctrl first, so a stall would type the chord's letter.
    command += ["-r", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            display = f":{int(server.stdout.readline())}"
            yield {**os.environ, "DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
        finally:
            server.terminate()


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


class X11Desktop:
    """An X display, worked with xdotool."""

    def __init__(self, environment):
        self._environment = environment | {"PATH": os.environ["PATH"]}

    def has_focus(self, process):
        return self._xdotool("getwindowfocus", "getwindowpid") == str(process.pid)

    def press(self, chords):
        self._xdotool("key", "--delay", "25", *chords)

    def write(self, text):
        self._xdotool("type", "--delay", "6", text)

    def click(self, x, y):
        self._xdotool("mousemove", str(x), str(y), "click", "1", "sleep", "0.3")

    def title(self):
        return self._xdotool("getwindowfocus", "getwindowname")

    def _xdotool(self, *arguments):
        command = ["xdotool", *arguments]
        done = subprocess.run(command, env=self._environment, capture_output=True, text=True)
        return done.stdout.strip()


class RealWindow:
    """The app's window, from when it has the keyboard until the block ends."""

    def __init__(self, environment, *arguments, program=(sys.executable, "-m", "capreview")):
        self._desktop = WindowsDesktop() if os.name == "nt" else X11Desktop(environment)
        command = list(map(str, [*program, *arguments]))
        self.process = subprocess.Popen(
            command, env=environment, stderr=subprocess.PIPE, encoding="utf-8", errors="replace"
        )

    def __enter__(self):
        try:
            wait_for(lambda: self.process.poll() or self._desktop.has_focus(self.process))
            assert self.process.poll() is None, f"it stopped with code {self.process.returncode}"
        except AssertionError as failure:
            self.__exit__()
            failure.add_note(self.errors)
            raise
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.errors = self.process.communicate()[1]

    def press(self, keys):
        self._desktop.press(keys.split())

    def write(self, text):
        self._desktop.write(text)

    def click(self, x, y):
        self._desktop.click(x, y)

    def title(self):
        return self._desktop.title()

    def quit(self):
        self.press("ctrl+q")
        assert self.process.wait(60) == 0
