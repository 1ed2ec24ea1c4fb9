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
    servers: dict[str, str] = field(default_factory=dict)
    """The API of each server that has been asked, by address, with the latest first."""
    token_prices: dict[str, str] = field(default_factory=dict)
    """As typed, by a server's address and a model's name."""

    @classmethod
    def load(cls) -> "Preferences":
        found = cls()
        with suppress(OSError, ValueError, AttributeError):
            for name, value in json.loads(_path().read_text(encoding="utf-8")).items():
                if name in vars(found) and type(value) is type(getattr(found, name)):
                    setattr(found, name, value)
        found.keys = {n: [str(k) for k in v] for n, v in found.keys.items() if isinstance(v, list)}
        found.recent = [str(path) for path in found.recent]
        found.servers = {
            url: api for url, api in found.servers.items() if api in ("openai", "gemini")
        }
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

    def remember_server(self, url: str, api: str, prices: dict[str, str] | None = None) -> None:
        """Keep a server and its models' prices, but no address that may hold a key."""
        if public_address(url) == url:
            others = [each for each in self.servers.items() if each[0] != url]
            self.servers = dict([(url, api), *others][:MOST_RECENT])
        typed = {_price_name(url, model): price for model, price in (prices or {}).items()}
        self.token_prices = {
            name: price for name, price in (self.token_prices | typed).items() if price
        }
        self.save()

    def price_of(self, url: str, model: str) -> str:
        """The price that was last typed for a server's model, if any was."""
        return str(self.token_prices.get(_price_name(url, model), ""))


def _price_name(url: str, model: str) -> str:
    """By the server's host, since a study keeps the address with its version spelt out."""
    return f"{'/'.join(public_address(url).split('/')[:3])} {model}"


def _path() -> Path:
    return settings_folder() / "preferences.json"
