"""Starting the app, for the commands that open a window."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from capreview.core.collector import collector_paused
from capreview.core.errors import Refusal

if TYPE_CHECKING:
    from capreview.gui.app import App


def start_app(player: str | None, headless: bool = False) -> App:
    """Start Qt, or refuse with the reason that it cannot start here."""
    from capreview.gui.display import why_no_qt, why_no_window

    context = click.get_current_context()
    # Loading a window makes no garbage to look for. `App.run` resumes once the window is up.
    context.with_resource(collector_paused())
    if reason := why_no_qt() if headless else why_no_window():
        raise Refusal(f"{'Nothing can be drawn' if headless else 'No window can open'}: {reason}")
    from capreview.gui.app import App

    return App(player or context.find_root().params.get("player"), headless)
