"""Asking who is reviewing."""

from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from capreview.core.errors import BadValue
from capreview.core.model.identity import tidy_name
from capreview.gui.widgets.forms import Form


class NameForm(Form):
    """Asks under what name reviews are to be saved."""

    def __init__(self, parent: QWidget | None, suggestion: str, question: str = "") -> None:
        super().__init__(parent, "reviewer")
        self.name = ""
        if question:
            self.part(QLabel, "question").setText(question)
        self._field = self.part(QLineEdit, "name")
        self._field.setText(suggestion)
        self._field.selectAll()
        self._field.setFocus()

    def submit(self) -> None:
        if not self._field.text().strip():
            raise BadValue("Type your name, so that your reviews can be told from others’.")
        self.name = tidy_name(self._field.text())
