"""The annotator's guide, with the study's own failure modes and guidelines."""

from markdown_it import MarkdownIt
from PySide6.QtWidgets import QWidget

from capreview.core.disk.folders import shipped
from capreview.core.model.settings import Settings
from capreview.gui.widgets.page_dialog import PageDialog
from capreview.gui.widgets.parts import escaped
from capreview.gui.widgets.theme import hex_of


def guide_html() -> str:
    """The annotator's guide, as a page."""
    text = shipped("resources/guide.md").read_text(encoding="utf-8")
    page: str = MarkdownIt().enable("table").render(text)
    return page.replace("<table>", '<table cellpadding="3">').replace("<th>", '<th align="left">')


class Guide(PageDialog):
    """The guide, with the study's own guidelines and failure modes."""

    def __init__(self, parent: QWidget, settings: Settings) -> None:
        modes = "".join(
            f"<tr><td><b>{place}</b></td><td><b>{escaped(mode.label)}</b></td>"
            f'<td>{escaped(mode.definition)}<br><span style="color:{hex_of("muted")}">'
            f"{escaped(mode.example)}</span></td></tr>"
            for place, mode in enumerate(settings.modes, 1)
        )
        own = (
            f"<h2>For this study</h2><p>{escaped(settings.guidelines)}</p>"
            if settings.guidelines
            else ""
        )
        general = guide_html().replace("h2>", "h3>").replace("h1>", "h2>")
        page = f'{own}<h2>Kinds of mistake</h2><table cellpadding="5">{modes}</table>{general}'
        super().__init__(parent, "Guide and kinds of mistake", page)
