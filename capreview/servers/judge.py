"""A model judge: its prompts, its cache of answers, and what to do with an unreadable one."""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from functools import cache
from pathlib import Path
from string import Template
from typing import TypeVar

from capreview.core.disk.folders import cache_folder, shipped
from capreview.core.disk.whole import write_text
from capreview.core.errors import BadValue, Refusal
from capreview.core.model.identity import digest
from capreview.servers.chat import ChatServer
from capreview.servers.keys import KeySource
from capreview.servers.messages import NoReply, Reply

Answer = TypeVar("Answer")
KEY_VARIABLE = "CAPREVIEW_JUDGE_KEY"
READINGS, FAILURES_IN_A_ROW = 2, 5
"""The tries at a question with unreadable replies; and the failed requests that end a run."""
TOKENS_TO_REASON = 4000


def prompt(name: str, **parts: object) -> str:
    """The named prompt of `resources/judge/`, filled in."""
    return _template(name).substitute(parts).strip()


@cache
def _template(name: str) -> Template:
    return Template(shipped(f"resources/judge/{name}.txt").read_text(encoding="utf-8"))


class Judge:
    """Puts questions to one model, `jobs` at a time. Close it when done."""

    def __init__(
        self,
        url: str,
        model: str,
        jobs: int = 4,
        timeout: float = 120,
        progress: Callable[[int, int], None] = lambda done, total: None,
        key_env: str | None = None,
    ) -> None:
        """`key_env` is the variable that the user named as holding this server's key."""
        try:
            self._server = ChatServer(url, model, KeySource(KEY_VARIABLE, key_env), timeout)
        except BadValue as cause:
            raise Refusal(f"--judge: {cause}") from cause
        self._jobs, self._progress = jobs, progress
        self.trouble = ""
        """Why the last question that was left unjudged got no answer."""
        self._has_judged = False
        self._failures = 0
        self._least_room = 0

    def ask_all(
        self, prompts: Sequence[str], read: Callable[[str], Answer | None], longest: int
    ) -> list[Answer | None]:
        """Each prompt's answer, or None if unreadable. Answers are cached, so a run can resume."""
        answers: dict[str, Answer | None] = dict.fromkeys(prompts)

        def answer_to(text: str) -> Answer | None:
            return self._answer(text, read, longest)

        with ThreadPoolExecutor(self._jobs) as pool:
            jobs = {pool.submit(answer_to, text): text for text in answers}
            try:
                for done, job in enumerate(as_completed(jobs), 1):
                    answers[jobs[job]] = job.result()
                    self._progress(done, len(jobs))
            except BaseException:
                self._server.stop()
                pool.shutdown(cancel_futures=True)
                raise
        self._has_judged |= any(answer is not None for answer in answers.values())
        return [answers[text] for text in prompts]

    def refuse_if_nothing_judged(self) -> None:
        """Refuse at the end of a run in which questions were asked and none was answered."""
        if self.trouble and not self._has_judged:
            raise Refusal(
                f"{self._server.name}: nothing could be judged ({self.trouble}). "
                "Check the server and --judge-model."
            )

    def close(self) -> None:
        """Hang up."""
        self._server.close()

    def _answer(
        self, text: str, read: Callable[[str], Answer | None], longest: int
    ) -> Answer | None:
        place = self._cached_at(text)
        with suppress(OSError, ValueError):
            if (answer := read(json.loads(place.read_text(encoding="ascii")))) is not None:
                return answer
        room, was_cut_off = max(longest, self._least_room), False
        for _ in range(READINGS):
            reply = self._reply(text, room)
            if reply is None:
                return None
            if reply.cut_off:
                # Reasoning cannot be told from rambling: many templates hold its opening tag.
                trouble = f"its reply was cut off at {room:,} tokens"
                room, was_cut_off = max(2 * room, TOKENS_TO_REASON), True
            elif (answer := read(reply.text)) is None:
                trouble = f"its reply could not be read, {self._server.quoted(reply.text)}"
                room *= 2
            else:
                if was_cut_off:  # So the other questions are not each paid for twice.
                    self._least_room = TOKENS_TO_REASON
                with suppress(Refusal):
                    write_text(place, json.dumps(reply.text))
                return answer
        self.trouble = trouble
        return None

    def _cached_at(self, text: str) -> Path:
        name = digest(json.dumps([str(self._server.endpoint), self._server.model, text]))
        return cache_folder() / "judge" / name[:2] / name

    def _reply(self, text: str, room: int) -> Reply | None:
        try:
            reply = self._server.ask(text, room)
        except NoReply as cause:
            self.trouble = str(cause)
            self._failures += 1
            if self._failures >= FAILURES_IN_A_ROW:
                raise Refusal(
                    f"{self._server.name}: the judge keeps failing ({cause}). "
                    "The answers so far are kept: mend it, and run this again."
                ) from cause
            return None
        self._failures = 0
        return reply
