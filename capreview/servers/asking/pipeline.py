"""Asking about many clips at a time, while the next ones are decoded."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from queue import Empty, SimpleQueue
from typing import TypeVar

from capreview.servers.server import Halted

Job = TypeVar("Job")
Ready = TypeVar("Ready")
News = TypeVar("News")
SECONDS_TO_NOTICE = 0.1


class CancelToken:
    """Stops a run, from any thread or a signal's handler."""

    def __init__(self) -> None:
        self.presses = 0

    def press(self) -> None:
        """Cancel: a first call stops sending, and a second gives up the replies on their way."""
        self.presses += 1

    def give_up(self) -> None:
        """Stop without waiting for any reply."""
        self.presses += 2


def in_parallel(
    jobs: Iterable[Job],
    prepare: Callable[[Job], Ready],
    work: Callable[[Ready], Iterator[News]],
    at_a_time: int,
    cancel: CancelToken,
    halt: Callable[[], None],
) -> Generator[News, None, None]:
    """All that `work` yields, for the calling thread to keep.

    A worker waits until the caller has come back for more, so it sends nothing while a reply is
    not yet kept. Twice `at_a_time` jobs are in memory at most. After an error or `cancel`, `halt`
    is called, the replies on their way are still yielded, and then the first error is raised.
    """
    waiting, taking, over = iter(jobs), threading.Lock(), threading.Event()
    decoders = ThreadPoolExecutor(min(at_a_time, os.cpu_count() or 1))
    ahead: deque[Future[Ready]] = deque()
    inbox: SimpleQueue[tuple[News, threading.Event] | None] = SimpleQueue()
    errors: list[BaseException] = []

    def next_job() -> Future[Ready] | None:
        with taking:
            if cancel.presses or errors or over.is_set():
                return None
            wanted = at_a_time + 1 - len(ahead)
            ahead.extend(decoders.submit(prepare, job) for job in islice(waiting, wanted))
            return ahead.popleft() if ahead else None

    def worker() -> None:
        try:
            while job := next_job():
                for news in work(job.result()):
                    inbox.put((news, kept := threading.Event()))
                    while not kept.wait(SECONDS_TO_NOTICE):
                        if over.is_set():
                            return
        except Halted:
            pass
        except BaseException as error:
            errors.append(error)
        finally:
            inbox.put(None)

    # As daemons, so that a request that hangs cannot hold the program open.
    for _ in range(working := at_a_time):
        threading.Thread(target=worker, daemon=True).start()
    try:
        while working and (cancel.presses < 2 or not inbox.empty()):
            letter = None
            with suppress(Empty):
                letter = inbox.get(timeout=SECONDS_TO_NOTICE)
                working -= letter is None
            if letter:
                yield letter[0]
            if cancel.presses or errors:
                halt()
            if letter:
                letter[1].set()
    finally:
        with taking:
            over.set()
        halt()
        decoders.shutdown(wait=False, cancel_futures=True)
    if errors:
        raise errors[0]
