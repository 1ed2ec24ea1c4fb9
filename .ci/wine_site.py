"""`.ci/wine` makes this the `sitecustomize` of its Python, so that it reaches every subprocess."""

import sys


class BeforeWidgets:
    """Stops Qt from reading the desktop's colours, through a service that Wine 8 lacks."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name == "PySide6.QtWidgets":
            from PySide6.QtGui import QGuiApplication

            QGuiApplication.setDesktopSettingsAware(False)


sys.meta_path.insert(0, BeforeWidgets)
