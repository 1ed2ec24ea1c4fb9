"""What one person prefers on one computer. Losing it is never worth an error."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from capreview.core.address import public_address
from capreview.core.disk.folders import settings_folder
from capreview.core.disk.whole import write_text
from capreview.core.errors import Refusal

MOST_RECENT = 12


@dataclass
class Preferences:
    """The look, the keys and the recent studies."""

    theme: str = "dark"
    text_percent: int = 100
    player: str = "pyav"
    speed: float = 1.0
    volume: int = 100
    text_width_percent: int = 47
    """Where the desk's divider is."""
    reviewer: str = ""
    keys: dict[str, list[str]] = field(default_factory=dict)
    """The keys of the actions that were changed, by action."""
    recent: list[str] = field(default_factory=list)
    reviewing: list[str] = field(default_factory=list)
    """The recent studies that were last open at the desk, and not in the lead's window."""
    server: str = ""
    server_api: str = "openai"
    """These two are of the server that captions were last asked of."""

    @classmethod
    def load(cls) -> "Preferences":
        found = cls()
        with suppress(OSError, ValueError, AttributeError):
            for name, value in json.loads(_path().read_text(encoding="utf-8")).items():
                if name in vars(found) and type(value) is type(getattr(found, name)):
                    setattr(found, name, value)
        found.keys = {n: [str(k) for k in v] for n, v in found.keys.items() if isinstance(v, list)}
        found.recent = [str(path) for path in found.recent]
        found.server = _without_a_key(found.server)
        return found

    def save(self) -> None:
        with suppress(Refusal):
            write_text(_path(), json.dumps(asdict(self), indent=1))

    def remember(self, study: Path, at_desk: bool) -> None:
        path, was = str(study.resolve()), (self.recent, self.reviewing)
        self.recent = [path, *(other for other in self.recent if other != path)][:MOST_RECENT]
        kept = [other for other in self.reviewing if other in self.recent[1:]]
        self.reviewing = [path, *kept] if at_desk else kept
        if was != (self.recent, self.reviewing):
            self.save()

    def remember_server(self, url: str, api: str) -> None:
        """Not an address that may hold a key."""
        self.server, self.server_api = _without_a_key(url), api
        self.save()


def _without_a_key(url: str) -> str:
    """The address, or nothing: one with a part left out would lead nowhere."""
    return url if public_address(url) == url else ""


def _path() -> Path:
    return settings_folder() / "preferences.json"
