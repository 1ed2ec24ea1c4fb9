"""Typing a time: one to go to, or the two ends of a window."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QFormLayout, QLabel, QLineEdit, QWidget

from capreview.core.errors import BadValue
from capreview.core.model.clock import clock
from capreview.formats.parsing.times import time_of
from capreview.gui.widgets.dialogs import open_dialog
from capreview.gui.widgets.forms import Form


def ask_for_times(
    parent: QWidget,
    title: str,
    times: Mapping[str, int],
    duration: int | None,
    then: Callable[..., object],
) -> None:
    """Have the named times retyped, and call `then` with them. Each must come after the last."""
    form = TimeForm(parent.window(), title, times, duration)
    open_dialog(form, lambda: then(*form.times))


class TimeForm(Form):
    """A field for each time. A changed time must lie within the clip."""

    def __init__(
        self, parent: QWidget, title: str, times: Mapping[str, int], duration: int | None
    ) -> None:
        super().__init__(parent, "times")
        self.setWindowTitle(title)
        self.part(QLabel, "heading").setText(title)
        self._before, self._duration = times, duration
        self.times = list(times.values())
        self.fields = {name: QLineEdit(clock(time)) for name, time in times.items()}
        rows = self.findChild(QFormLayout, "rows")
        assert rows is not None
        for name, field in self.fields.items():
            field.setAccessibleName(name.capitalize())
            rows.addRow(name.capitalize(), field)
        first = next(iter(self.fields.values()))
        first.setFocus()
        first.selectAll()

    def submit(self) -> None:
        times = [self._read(name) for name in self.fields]
        if times != sorted(set(times)):
            raise BadValue("The end must come after the start.")
        self.times = times

    def _read(self, name: str) -> int:
        try:
            time = time_of(self.fields[name].text(), name)
        except BadValue as cause:
            raise BadValue(f"The {name} is not clear. Write it as 6.5 or 0:06.5.") from cause
        last = time if self._duration is None else self._duration
        if time != self._before[name] and not 0 <= time <= last:
            raise BadValue(f"The {name} is outside the clip, which ends at {clock(last)}.")
        return time
