"""Dialogs laid out by the Qt Designer forms in `ui/`."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtUiTools import QUiLoader
from PySide6.QtWidgets import QDialog, QLabel, QPushButton, QWidget

from capreview.core.disk.folders import shipped
from capreview.core.errors import BadValue, Refusal, refusing_bad_paths
from capreview.gui.widgets.parts import column, set_tone
from capreview.gui.widgets.theme import scaled
from capreview.gui.widgets.window_words import without_commands

Part = TypeVar("Part", bound=QWidget)


class Form(QDialog):
    """A dialog from a form, which must have `ok` and `cancel` buttons and a `problem` label."""

    def __init__(self, parent: QWidget | None, name: str) -> None:
        super().__init__(parent)
        form = QUiLoader().load(str(shipped(f"ui/{name}.ui")), self)
        self.setWindowTitle(form.windowTitle())
        self.setLayout(column(form))
        self.setMinimumWidth(scaled(form.width()))
        for each in self.findChildren(QLabel):
            each.setTextFormat(Qt.TextFormat.PlainText)
        self.problem = self.part(QLabel, "problem")
        set_tone(self.problem, "error")
        self.problem.hide()
        self.ok = self.part(QPushButton, "ok")
        self.ok.setDefault(True)
        self.ok.clicked.connect(self.accept)
        self.part(QPushButton, "cancel").clicked.connect(self.reject)

    def part(self, kind: type[Part], name: str) -> Part:
        found = self.findChild(kind, name)
        assert found is not None, name
        return found

    def submit(self) -> None:
        """Do what the form is for. An error keeps the form open, with the reason shown.

        So does starting a query or a change, whose callback then calls `finish`.
        """

    def complain(self, text: str) -> None:
        lines = without_commands(text).splitlines()
        self.problem.setText("\n".join(lines if len(lines) <= 6 else [*lines[:4], "…", lines[-1]]))
        self.problem.setVisible(bool(text))

    def attempt(self, command: Callable[[], object]) -> bool:
        """Run a command, and show why if it is refused. Returns whether it worked."""
        try:
            with refusing_bad_paths():
                command()
        except (BadValue, Refusal) as cause:
            self.complain(str(cause))
            return False
        return True

    def accept(self) -> None:
        if self.attempt(self.submit) and not self.property("waiting"):
            self.finish()

    def finish(self) -> None:
        """Close the form as accepted."""
        super().accept()


class Question(Form):
    """A form that asks whether to go ahead."""

    def __init__(self, parent: QWidget, question: str, yes: str) -> None:
        super().__init__(parent, "question")
        self.part(QLabel, "question").setText(question)
        self.ok.setText(yes)
        self.ok.setFocus()
