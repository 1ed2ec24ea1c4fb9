"""Keys pressed on Windows' desktop, through the same queue as a keyboard's."""

import ctypes
import time
from ctypes import wintypes

KEYBOARD, RELEASED, CHARACTER = 1, 2, 4
NAMED_KEYS = {"ctrl": 0x11, "shift": 0x10, "Return": 0x0D, "Escape": 0x1B, "Next": 0x22}


class KeyInput(ctypes.Structure):
    _fields_ = (
        ("key", wintypes.WORD),
        ("character", wintypes.WORD),
        ("flags", wintypes.DWORD),
        ("time", wintypes.DWORD),
        ("extra", ctypes.c_size_t),
    )


class Input(ctypes.Structure):
    """Windows' INPUT, which has room for a mouse's longer record."""

    _fields_ = (("kind", wintypes.DWORD), ("key", KeyInput), ("room", ctypes.c_byte * 8))


class WindowsDesktop:
    """Made before the program starts. Keys have xdotool's names."""

    def __init__(self):
        self._user = ctypes.WinDLL("user32")
        self._user.GetForegroundWindow.restype = wintypes.HWND
        self._earlier = self._owner()
        self._program = None

    def has_focus(self, process):
        """A launcher may start the program as its child, so a new Qt window is taken for it."""
        owner = self._owner()
        if owner != self._earlier and self._ask(self._user.GetClassNameW).startswith("Qt"):
            self._program = owner
        return self._program is not None

    def press(self, chords):
        for chord in chords:
            keys = [NAMED_KEYS.get(name) or ord(name.upper()) for name in chord.split("+")]
            self._wait_for_program()
            for key in keys:
                self._send(KeyInput(key))
            for key in reversed(keys):
                self._send(KeyInput(key, flags=RELEASED))

    def write(self, text):
        for character in text:
            self._wait_for_program()
            for flags in (CHARACTER, CHARACTER | RELEASED):
                self._send(KeyInput(0, ord(character), flags))

    def title(self):
        return self._ask(self._user.GetWindowTextW)

    def _wait_for_program(self):
        deadline = time.monotonic() + 20
        while self._owner() != self._program:
            assert time.monotonic() < deadline, "another program has the keyboard"
            time.sleep(0.05)

    def _send(self, key):
        event = Input(KEYBOARD, key)
        assert self._user.SendInput(1, ctypes.byref(event), ctypes.sizeof(event)) == 1
        # Under Wine a busy program sees the modifiers as they are when it reads a key, and not
        # as they were when it was pressed. So wait until it answers an empty message.
        for _ in range(2):
            time.sleep(0.008)
            self._user.SendMessageTimeoutW(self._in_front(), 0, None, None, 0, 20_000, None)

    def _in_front(self):
        return wintypes.HWND(self._user.GetForegroundWindow())

    def _owner(self):
        process = wintypes.DWORD()
        self._user.GetWindowThreadProcessId(self._in_front(), ctypes.byref(process))
        return process.value

    def _ask(self, question):
        answer = ctypes.create_unicode_buffer(512)
        question(self._in_front(), answer, len(answer))
        return answer.value
