"""What every window has: keys, a menu and help from the action table, a theme, and notices."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from types import MappingProxyType

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QMainWindow,
    QMenu,
    QPlainTextEdit,
    QTextEdit,
    QWidget,
)

from capreview.core.errors import BadValue, Refusal, refusing_bad_paths
from capreview.core.model.settings import Settings
from capreview.gui.preferences import Preferences
from capreview.gui.shell.actions import ACTIONS, Action
from capreview.gui.shell.footer import Footer
from capreview.gui.shell.keys import KeyMap, latin_shortcut, native_name
from capreview.gui.widgets.parts import Item, button, column, framed, literal, row
from capreview.gui.widgets.theme import TEXT_PERCENTS, apply_theme

Commands = Mapping[str, Callable[[], object]]
FRAME_PIXELS = 60
"""Room for a title bar. Without it, a window the size of the screen hides its bottom line."""


class Shell(QMainWindow):
    """The base of every window, which offers it commands and lays its parts out in it."""

    closed = Signal()
    wants_home = Signal()
    wants_review = Signal(object)
    """The path of a study."""
    wants_lead = Signal(object)
    wants_result = Signal(object)
    """The path of a study, to be led from its Decide step."""
    wants_other_desk = Signal(object, object, bool)
    """The study, the reviewer, and whether to judge checklists."""
    restyled = Signal()
    """The theme, the text size or the keys changed."""
    reads_aside = False
    """Whether a desk that this window leads to is read on a thread, as a large study needs."""
    labels: Mapping[str, str] = MappingProxyType({})
    """By action, what this window calls it, if not what the action table does."""

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.preferences = preferences
        self.footer = Footer(self._action_hinted_by, self.run)
        self.keys = KeyMap((), {})
        self._hinted: dict[str, str] = {}
        """The action of each key, by the name that a hint gives the key."""
        self.holds_back: Callable[[QKeyEvent, Action | None], bool] = lambda event, action: False
        """Sees each key before its action runs, and says whether the key is to do nothing."""
        self._commands: dict[str, Callable[[], object]] = {}
        self._lent: Commands = {}
        self._commands_running = 0
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        self.offer(
            {
                "theme": self._switch_theme,
                "larger_text": lambda: self._change_text(1),
                "smaller_text": lambda: self._change_text(-1),
                "guide": self._show_guide,
                "keys": self._show_keys,
                "quit": QApplication.closeAllWindows,
            }
        )
        screen = self.screen().availableGeometry()
        self.resize(min(1366, screen.width()), min(768, screen.height()))
        cramped = screen.width() < 1366 + FRAME_PIXELS or screen.height() < 768 + FRAME_PIXELS
        self._opens_maximized = cramped and QApplication.platformName() != "offscreen"

    def setVisible(self, visible: bool) -> None:
        # Not while it is being built, since Windows sends the resize event at once.
        if visible and self._opens_maximized:
            self._opens_maximized = False
            # A window that takes another's place has been given that one's shape.
            if not self.testAttribute(Qt.WidgetAttribute.WA_Moved):
                self.setWindowState(Qt.WindowState.WindowMaximized)
        super().setVisible(visible)

    def lay_out(self, header: list[Item], body: QWidget, keeps_focus: bool = False) -> None:
        """With `keeps_focus`, a click outside a text field leaves the caret in it."""
        menu = button("☰", lambda: None, "quiet", "Menu")
        menu.setMenu(self._menu)
        self.header = framed(row(*header, menu, spacing=10), "bar", (16, 6))
        layout = column(self.header, body, self.footer, spacing=0)
        layout.setStretch(1, 1)
        self._ground = framed(layout)
        self.setCentralWidget(self._ground)
        if not keeps_focus:
            self._ground.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.take_keys()

    def offer(self, commands: Commands) -> None:
        """Say which actions this window has, and what each one does here."""
        self._commands.update(commands)
        self._map_keys()

    @contextmanager
    def gathering(self) -> Iterator[Commands]:
        """Keep apart what is offered in this block, for a part to `lend` while it is in view."""
        own, self._commands = self._commands, {}
        try:
            yield self._commands
        finally:
            self._commands = own

    def lend(self, commands: Commands, in_view: bool) -> None:
        """Add or take away a part's commands. The window's own commands and keys come first."""
        if in_view != (commands is self._lent):
            self._lent = commands if in_view else {}
            self._map_keys()

    def command(self, name: str) -> Callable[[], object]:
        """What an action does now, so that it can be offered again with more to it."""
        return self._commands.get(name) or self._lent[name]

    def run(self, name: str) -> None:
        self.attempt(self.command(name))

    def attempt(self, command: Callable[[], object]) -> None:
        self._commands_running += 1
        try:
            with refusing_bad_paths():
                command()
        except BadValue as cause:
            self.footer.say(str(cause))
        except Refusal as refusal:
            self.footer.say(str(refusal), "error", lasting=True)
        finally:
            self._commands_running -= 1

    @property
    def busy(self) -> bool:
        """Whether a command is still at work, in a dialog or a long job."""
        at_work = self._commands_running > 0 or bool(self.property("waiting"))
        return at_work or QApplication.activeModalWidget() is not None

    def keep_work(self) -> Path | None:
        """Store what is typed, now. Returns where it went, if the study would not take it."""
        return None

    def settings(self) -> Settings:
        return Settings()

    def take_keys(self) -> None:
        """Leave any text field, so that single keys are commands again."""
        self._ground.setFocus()

    @property
    def typing(self) -> bool:
        field = self.focusWidget()
        return isinstance(field, QLineEdit | QPlainTextEdit | QTextEdit) and not field.isReadOnly()

    def listen_to(self, field: QWidget) -> None:
        """Give the action table the first look at the keys pressed in a text field."""
        field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if watched.property("composing"):
                return False
            if self.route(event):
                return True
            if shortcut := latin_shortcut(event):
                QApplication.sendEvent(watched, shortcut)
                return True
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.typing or not self.route(event):
            super().keyPressEvent(event)

    def route(self, event: QKeyEvent) -> bool:
        action = self.keys.action_for(event, self.typing)
        if self.holds_back(event, action):
            return True
        if action and (action.repeats or not event.isAutoRepeat()):
            self.run(action.name)
        return action is not None

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()

    def _map_keys(self) -> None:
        self._hinted = {}
        lent = self._lent.keys() - self._commands.keys()
        offered = (a for a in ACTIONS if a.name in self._commands or a.name in lent)
        labels = self.labels
        labelled = [replace(a, label=labels[a.name]) if a.name in labels else a for a in offered]
        self.keys = KeyMap(labelled, self.preferences.keys, lent)

    def _action_hinted_by(self, key: str) -> str:
        if not self._hinted:
            # A key that the user chose comes last, and so wins, as it does when it is pressed.
            names = sorted(self._commands, key=lambda name: name in self.preferences.keys)
            self._hinted = {native_name(own): n for n in names for own in self.keys.keys_of(n)}
        return self._hinted.get(key, "")

    def _fill_menu(self) -> None:
        for old in self._menu.findChildren(QMenu):
            old.deleteLater()
        self._menu.clear()
        for group, actions in groupby(self.keys.actions.values(), key=lambda action: action.group):
            submenu = self._menu.addMenu(group)
            for action in actions:
                # After a tab, a menu shows the key without binding it a second time.
                entry = submenu.addAction(literal(f"{action.label}\t{self.keys.hint(action.name)}"))
                entry.triggered.connect(lambda _=False, name=action.name: self.run(name))

    def _show_guide(self) -> None:
        from capreview.gui.shell.guide import Guide
        from capreview.gui.widgets.dialogs import open_dialog

        open_dialog(Guide(self, self.settings()))

    def _show_keys(self) -> None:
        from capreview.gui.shell.key_list import KeyList
        from capreview.gui.widgets.dialogs import open_dialog

        keys = KeyList(self, list(self.keys.actions.values()), self.preferences)
        open_dialog(keys, self._take_new_keys, self._take_new_keys)

    def _take_new_keys(self) -> None:
        self._map_keys()
        self.restyled.emit()

    def _switch_theme(self) -> None:
        self.preferences.theme = "dark" if self.preferences.theme == "light" else "light"
        self._restyle()

    def _change_text(self, notches: int) -> None:
        now = sum(percent < self.preferences.text_percent for percent in TEXT_PERCENTS)
        self.preferences.text_percent = TEXT_PERCENTS[
            max(0, min(len(TEXT_PERCENTS) - 1, now + notches))
        ]
        self._restyle()

    def _restyle(self) -> None:
        apply_theme(self.preferences.theme, self.preferences.text_percent)
        self.preferences.save()
        self.footer.restyle()
        self.restyled.emit()
