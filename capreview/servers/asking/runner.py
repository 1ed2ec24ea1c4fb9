"""A run over many clips: their order, how far it has come, and when it gives up."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Container, Iterator, Sequence
from contextlib import closing
from typing import Generic, Protocol, TypeVar

from capreview.core.errors import Refusal
from capreview.core.words import listed
from capreview.servers.asking.pipeline import CancelToken, in_parallel
from capreview.servers.asking.tally import RunTally
from capreview.servers.server import ModelServer

UNANSWERED_IN_A_ROW = 8
"""How many clips in a row get no reply before the server is taken to be down."""
Told = Callable[[RunTally], None]
"""Called as a run begins, and after each step."""


class ClipState(Protocol):
    """What the runner needs to know of one clip's work."""

    clip: str
    bad_file: str
    """Why the clip cannot be sent at all."""
    no_reply: str
    """Why the server gave no reply, which leaves the clip for another run."""


Work = TypeVar("Work", bound=ClipState)


class Runner(ABC, Generic[Work]):
    """One run, made under its `run_lock`. A subclass says what is asked and where it is kept."""

    def __init__(self, clips: Collection[str], at_a_time: int, cancel: CancelToken) -> None:
        self.tally = RunTally(len(clips))
        self._clips, self._at_a_time, self._cancel = clips, at_a_time, cancel
        self._in_a_row = 0

    @property
    @abstractmethod
    def servers(self) -> Sequence[ModelServer]:
        """Every server that the run asks. The run closes them."""

    @abstractmethod
    def unanswered_before(self) -> Container[str]:
        """The clips that an earlier run got no reply about."""

    @abstractmethod
    def prepare(self, clip: str) -> Work:
        """Decode what the first request needs. Called on any thread."""

    @abstractmethod
    def steps(self, work: Work) -> Iterator[Work]:
        """Ask what is not yet paid for, and yield what there is to keep. Called on any thread."""

    @abstractmethod
    def keep(self, work: Work) -> None:
        """Store a step, and count a clip that is added or has failed. On the run's own thread."""

    def silent_server(self, work: Work) -> ModelServer:
        """The server that gave no reply about the clip."""
        return self.servers[0]

    def is_stopping(self) -> bool:
        """Whether nothing more will be sent."""
        return bool(self._cancel.presses or self.tally.fatal)

    def run(self, told: Told) -> RunTally:
        """Ask about every clip.

        An error that ends the run is in the tally's `fatal`, beside what was kept before it.
        """
        tally = self.tally
        try:
            # Clips that got no reply before go last, so that a few such cannot hold up the rest.
            clips = sorted(self._clips, key=self.unanswered_before().__contains__)
            told(tally)
            steps = in_parallel(
                clips, self.prepare, self.steps, self._at_a_time, self._cancel, self._halt
            )
            with closing(steps):
                for work in steps:
                    self._take(work)
                    told(tally)
        except Refusal as refusal:
            tally.fatal = str(refusal)
        finally:
            for server in self.servers:
                server.close()
        for cause, clips in tally.unanswered.items():
            tally.warnings.append(f"No reply about {listed(clips)}: {cause.rstrip('.')}.")
        for server in self.servers:
            if server.uploads:
                names = listed(sorted(server.uploads))
                tally.warnings.append(f"{server.name}: it would not delete the uploads {names}.")
        return tally

    def _take(self, work: Work) -> None:
        tally = self.tally
        if work.bad_file:
            if not self.is_stopping():  # Stopping cuts an encoding short, which is no bad file.
                tally.bad_files += 1
                tally.warnings.append(work.bad_file)
            return
        self.keep(work)
        self._in_a_row = self._in_a_row + 1 if work.no_reply else 0
        if work.no_reply:
            tally.unanswered.setdefault(work.no_reply, []).append(work.clip)
            server = self.silent_server(work)
            if self._in_a_row >= UNANSWERED_IN_A_ROW or not server.has_answered:
                tally.fatal = f"{server.name}: it gives no reply ({work.no_reply})."
                self._halt()

    def _halt(self) -> None:
        for server in self.servers:
            server.stop()
