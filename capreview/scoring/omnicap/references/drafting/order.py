"""Which clips are to be drafted, and which model plays each part."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from capreview.core.model.identity import canonical, digest, tidy_name
from capreview.servers.asking.options import ServerOptions

Cast = dict[str, list[str]]
"""The models that play each part in a draft, by the option that names them."""


@dataclass(frozen=True, slots=True)
class NamedModel:
    """A model under the name that the draft gives it."""

    name: str
    server: ServerOptions

    def colleague(self, text: str, key_env: str | None = None) -> "NamedModel":
        """Another model, from `NAME` on the same server or `NAME@URL`, shown the same footage.

        `key_env` is the variable that the user named as holding another server's key.
        """
        name, *url = re.split(r"@(?=https?://)", text, maxsplit=1, flags=re.I)
        if (name := tidy_name(name)) == self.name and not url:
            return self
        server = replace(self.server, model=name)
        if url and url[0].strip("/ ") != server.url.strip("/ "):
            server = replace(
                server, url=url[0], key=None, key_env=key_env, is_other=True, price=None
            )
        return NamedModel(name, server)


@dataclass(frozen=True, slots=True)
class DraftOrder:
    """All that the user asked for."""

    clips: Path
    output: Path
    writer: NamedModel
    evaluators: Sequence[NamedModel] = ()
    rewriters: Sequence[NamedModel] = ()
    chooser: NamedModel | None = None
    """Of each item's best version. Where there are rewriters and no chooser, the writer does it."""
    limit: int | None = None
    retry_failed: bool = False

    @property
    def models(self) -> list[NamedModel]:
        """Each once, with the writer first."""
        chooser = self.chooser or self.writer
        return list(dict.fromkeys([self.writer, *self.evaluators, *self.rewriters, chooser]))

    @property
    def cast(self) -> Cast:
        """Without the servers' addresses, since a model may move."""
        chooser = self.chooser or self.writer
        return {
            "--model": [self.writer.name],
            "--server-model": [self.writer.server.model],
            "--evaluator": sorted(model.name for model in self.evaluators),
            "--rewriter": sorted(model.name for model in self.rewriters),
            "--chooser": [chooser.name] if self.rewriters else [],
        }

    @property
    def least_requests_a_round(self) -> int:
        """If every reply is accepted at once."""
        versions = 1 + len(self.rewriters)
        return versions * (1 + len(self.evaluators)) + bool(self.rewriters)

    def mark(self, fingerprint: str, *asked: str) -> str:
        """The same for the same clip, shown in the same way, with the same things asked."""
        server = self.writer.server
        return digest(canonical([fingerprint, server.sends_video, server.sampling, asked]))

    def failure_mark(self, fingerprint: str) -> str:
        """A clip that failed is asked about again when this changes."""
        return self.mark(fingerprint, *(model.server.model for model in self.models))
