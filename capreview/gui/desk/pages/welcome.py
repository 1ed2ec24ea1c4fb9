"""What a pack with guidelines shows when it is first opened."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from capreview.gui.widgets.changes import DiffView
from capreview.gui.widgets.parts import button, column, escaped, label
from capreview.gui.widgets.theme import scaled

JOB = (
    "A model has described these clips. Watch each one, and correct the text wherever the clip "
    "does not bear it out. Change as little as makes it true. "
    "For each clip you check its overviews, which describe all of it, and then its windows, which "
    "describe a few seconds each. A caption counts as done once you have checked both."
)


class WelcomePage(QFrame):
    """The job in brief, and the lead's guidelines."""

    def __init__(self, guidelines: str, start: Callable[[], object]) -> None:
        super().__init__()
        self._guidelines = guidelines
        self.text = DiffView()
        self.text.setAccessibleName("Guidelines")
        self.onward = button("Start", start, "primary")
        again = label("“Guidelines” in the top line shows these again.", "muted", wrap=True)
        layout = column(
            label("Before you start", "title"), self.text, again, self.onward, spacing=10
        )
        layout.setContentsMargins(16, 12, 14, 12)
        self.setLayout(layout)

    def refresh(self) -> None:
        self.text.show_html(
            f'<div style="font-size:{scaled(15)}px"><p>{JOB}</p>'
            f"<p><b>Your lead’s guidelines</b></p><p>{escaped(self._guidelines)}</p></div>"
        )
