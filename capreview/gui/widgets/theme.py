"""Colours and text size, for the style sheet and for what is painted by hand."""

import json
from string import Template

from msgspec import Struct
from PySide6.QtGui import QBrush, QColor, QPainter, QPalette, QPen
from PySide6.QtWidgets import QApplication, QWidget

from capreview.core.disk.folders import shipped
from capreview.core.edits.measure import Severity

TEXT_PERCENTS = (100, 115, 130, 150)
MARKS = {Severity.NONE: "✓", Severity.MINOR: "◆", Severity.MODERATE: "●", Severity.CRITICAL: "▲"}
"""A shape for each severity, so that colour is never the only sign."""


class _Look(Struct):
    colours: dict[str, str]
    scale: float = 1.0


_look = _Look({})


def apply_theme(name: str, text_percent: int) -> None:
    """Give every window these colours and this size of text."""
    themes = json.loads(shipped("ui/themes.json").read_text(encoding="utf-8"))
    _look.colours = themes.get(name, themes["dark"])
    _look.scale = max(TEXT_PERCENTS[0], min(TEXT_PERCENTS[-1], text_percent)) / 100
    sizes = {f"px{size}": f"{scaled(size)}px" for size in (11, 12, 13, 15, 17, 26)}
    icons = shipped("resources/icons").as_posix()
    sheet = Template(shipped("ui/desk.qss").read_text(encoding="utf-8"))
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.setPalette(_palette())
    application.setStyleSheet(sheet.substitute(_look.colours, icons=icons, **sizes))


def look() -> tuple[str, float]:
    """Something that changes whenever the theme or the text size does."""
    return _look.colours["back"], _look.scale


def colour(role: str) -> QColor:
    """The theme's colour for a role in themes.json."""
    return QColor(_look.colours[role])


def hex_of(role: str) -> str:
    """The theme's colour for a role, written for HTML."""
    return _look.colours[role]


def scaled(pixels: float) -> int:
    """A length that grows with the text."""
    return round(pixels * _look.scale)


def paint_focus(painter: QPainter, widget: QWidget) -> None:
    """A ring round a part that is painted by hand, while it has the keyboard."""
    if widget.hasFocus():
        painter.setPen(QPen(colour("accent"), 4))
        painter.setBrush(QBrush())
        painter.drawRect(widget.rect())


def _palette() -> QPalette:
    """A palette for the parts of stock dialogs that the style sheet does not reach."""
    palette, role = QPalette(colour("raised"), colour("back")), QPalette.ColorRole
    for name, roles in {
        "text": (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        "muted": (role.PlaceholderText,),
        "field": (role.Base,),
        "panel": (role.AlternateBase, role.ToolTipBase),
        "accent": (role.Highlight, role.Link),
        "on_accent": (role.HighlightedText,),
    }.items():
        for each in roles:
            palette.setColor(each, colour(name))
    return palette
