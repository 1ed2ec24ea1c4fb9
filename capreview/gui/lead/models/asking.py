"""How models are asked: the prompt, and under More, what is sent with it."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFrame,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from capreview.gui.widgets.parts import button, column, framed, label, row, yielding
from capreview.gui.widgets.theme import scaled
from capreview.servers.asking import options
from capreview.servers.asking.captions import CaptionOrder, usual_prompt

_SENDS = (None, *options.WAYS_TO_SEND)
_STRUCTURED, _EACH_WINDOW = 1, 2
"""Places in the list of forms."""
_FOLDED = "[The form of the reply is added here. More shows it.]"


def _reply_form() -> str:
    """The line of the usual prompt that is written for the model, and not for people."""
    return next(line for line in usual_prompt().splitlines() if line.startswith("{"))


class AskingFields(QFrame):
    """The same for every model that is ticked, so that they can be compared."""

    def __init__(self) -> None:
        super().__init__()
        self.form, self.send = QComboBox(), QComboBox()
        self.form.setAccessibleName("Ask for")
        self.form.addItems(
            [
                "An overview and timed windows",
                "A structured caption, as in OmniCapBench",
                "Window by window, if it cannot write times",
            ]
        )
        self.send.addItems(["What suits", "Frames", "The video"])
        self.prompt = QPlainTextEdit(tabChangesFocus=True)
        self.prompt.setAccessibleName("Prompt")
        self._usual = usual_prompt()
        self._fps: float | None = None
        self.form.currentIndexChanged.connect(self._follow_form)
        self.max_frames = QSpinBox(maximum=10_000)
        self.max_frames.setSpecialValueText("The usual")
        self.most_clips = QSpinBox(maximum=1_000_000)
        self.most_clips.setSpecialValueText("All")
        self.most_clips.setToolTip("A fair sample, which is the same for every model")
        self.jobs = QSpinBox(minimum=1, maximum=64, value=options.USUAL_JOBS)
        self.temperature = QLineEdit(placeholderText="The usual")
        self.retry = QCheckBox("Ask again where a model gave no caption")
        self._more = self._lay_out_more()
        self._more.hide()
        self.more = button("More", self._show_more, "chip", focus=True)
        self.more.setCheckable(True)
        self._show_prompt(self._usual)
        heading = row(label("Prompt", "title"), self.form, self.more)
        heading.setStretch(1, 1)
        yielding(self.form)
        self.prompt.setMinimumHeight(scaled(60))
        self.setLayout(column(heading, self._more, self.prompt, spacing=6))

    def order(self, name: str, server: options.ServerOptions) -> CaptionOrder:
        """The order for one model, with no clips. The usual prompt is left to suit each clip."""
        temperature, prompt = self.temperature.text().strip(), self._typed_prompt
        server = replace(
            server,
            send=_SENDS[self.send.currentIndex()],
            fps=self._fps,
            max_frames=self.max_frames.value() or None,
            jobs=self.jobs.value(),
            temperature=options.temperature_of(temperature) if temperature else None,
        )
        return CaptionOrder(
            clips=(),
            model=name,
            server=server,
            prompt=None if prompt in ("", self._usual) else prompt,
            structured=self.form.currentIndex() == _STRUCTURED,
            each_window=self.form.currentIndex() == _EACH_WINDOW,
            limit=self.most_clips.value() or None,
            retry_failed=self.retry.isChecked(),
        )

    def show_order(self, order: CaptionOrder) -> None:
        """Fill the fields so as to ask in the same way."""
        server = order.server
        self.form.setCurrentIndex(_EACH_WINDOW if order.each_window else int(order.structured))
        self._show_prompt(order.prompt or self._usual)
        suits = server.sends_video == replace(server, send=None).sends_video
        self.send.setCurrentIndex(0 if suits else _SENDS.index(server.send))
        is_usual = server.sampling == replace(server, fps=None, max_frames=None).sampling
        self._fps = None if is_usual else server.fps
        self.max_frames.setValue(0 if is_usual else server.max_frames or 0)
        self.temperature.setText("" if server.temperature is None else str(server.temperature))

    @property
    def _typed_prompt(self) -> str:
        return self.prompt.toPlainText().strip().replace(_FOLDED, _reply_form())

    def _show_prompt(self, prompt: str) -> None:
        whole = self.more.isChecked()
        self.prompt.setPlainText(prompt if whole else prompt.replace(_reply_form(), _FOLDED))

    def _show_more(self) -> None:
        self._more.setVisible(self.more.isChecked())
        self._show_prompt(self._typed_prompt)

    def _lay_out_more(self) -> QFrame:
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        parts: dict[str, QWidget] = {
            "Most clips": self.most_clips,
            "Send": self.send,
            "Most frames": self.max_frames,
            "At a time": self.jobs,
            "Temperature": self.temperature,
        }
        for place, (name, part) in enumerate(parts.items()):
            part.setAccessibleName(name)
            yielding(part)
            grid.addWidget(label(name, "small"), 0, place)
            grid.addWidget(part, 1, place)
            grid.setColumnStretch(place, 1)
        grid.addWidget(self.retry, 2, 0, 1, len(parts))
        return framed(grid)

    def _follow_form(self, form: int) -> None:
        """A prompt of the user's own stays."""
        is_own = self._typed_prompt not in ("", self._usual)
        self._usual = usual_prompt(form == _STRUCTURED, form == _EACH_WINDOW)
        if not is_own:
            self._show_prompt(self._usual)
