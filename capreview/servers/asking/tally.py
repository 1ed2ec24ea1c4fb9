"""How far a run has come, and what it has cost."""

import threading
import time
from dataclasses import dataclass, field

from capreview.core.figures.numbers import money
from capreview.servers.asking.options import TokenPrice
from capreview.servers.messages import Reply


@dataclass(slots=True)
class Spending:
    """What one model's replies have taken in a run. Any thread may add to it."""

    price: TokenPrice | None = None
    requests: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    cost: float | None = None
    """The cost so far. None where there is no price, or the server counts no tokens."""
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def add(self, reply: Reply) -> None:
        """Count a reply that has just been paid for."""
        cost = self.price.cost(reply.tokens_in, reply.tokens_out) if self.price else None
        with self._lock:
            self.requests += 1
            self.tokens_in += reply.tokens_in or 0
            self.tokens_out += reply.tokens_out or 0
            if cost is not None:
                self.cost = (self.cost or 0) + cost

    def in_words(self) -> str:
        """The tokens and their cost. Empty if the server counted none."""
        if not (self.tokens_in or self.tokens_out):
            return ""
        cost = "" if self.cost is None else f", at a cost of {money(self.cost)}"
        return f"{self.tokens_in:,} tokens in and {self.tokens_out:,} out{cost}"


@dataclass(slots=True)
class RunTally:
    """What a run has done so far."""

    clips: int
    added: int = 0
    """How many captions or drafts were added."""
    failures: int = 0
    unanswered: dict[str, list[str]] = field(default_factory=dict)
    """The clips that got no reply, by cause."""
    held_back: int = 0
    """The clips that were not sent because they need other settings."""
    bad_files: int = 0
    spent: list[Spending] = field(default_factory=list)
    """What was spent on each model."""
    began: float = field(default_factory=time.monotonic)
    warnings: list[str] = field(default_factory=list)
    fatal: str = ""
    """Why the run could not go on, if it could not."""

    @property
    def done(self) -> int:
        """How many clips the run has been through, with whatever result."""
        unanswered = sum(map(len, self.unanswered.copy().values()))
        return self.added + self.failures + self.bad_files + self.held_back + unanswered

    @property
    def left(self) -> int:
        """The clips that another run would ask about."""
        return self.clips - self.added - self.failures - self.bad_files

    @property
    def cost(self) -> float | None:
        """The total cost of the models whose cost is known."""
        known = [each.cost for each in self.spent if each.cost is not None]
        return sum(known) if known else None

    @property
    def outlook(self) -> str:
        """The time left and the cost so far, as far as they are known."""
        parts = []
        if done := self.done:
            seconds = round((time.monotonic() - self.began) / done * (self.clips - done))
            parts.append(f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02} left")
        if (cost := self.cost) is not None:
            parts.append(f"cost so far {money(cost)}")
        return " · ".join(parts)
