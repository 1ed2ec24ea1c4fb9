"""A study's checklists, and the verdicts on their items."""

from collections import defaultdict
from functools import cached_property

from capreview.checklists.items import Item, Verdict
from capreview.store import kinds
from capreview.store.chains import heads
from capreview.store.contents import Contents

ItemKey = tuple[str, str]
"""A caption's id, and the key of one of its clip's items."""


class Checklists:
    """The questions about a study's captions, and who has answered what."""

    def __init__(self, contents: Contents, only: str | None = None) -> None:
        """With `only`, no other person's verdicts count."""
        self.contents, self._only = contents, only

    @cached_property
    def items(self) -> dict[str, list[Item]]:
        """By live caption."""
        by_clip = {
            clip: [Item(number, *row) for number, row in enumerate(content.items)]
            for (clip,), content in heads(self.contents.file, kinds.CHECKLIST).items()
        }
        live = self.contents.live.items() if by_clip else ()
        return {caption: by_clip[entry.clip] for caption, entry in live if by_clip.get(entry.clip)}

    @cached_property
    def sample(self) -> set[ItemKey]:
        """The items drawn for an audit, but for any that the study no longer has."""
        return {
            (caption, item.key)
            for (caption,), content in heads(self.contents.file, kinds.AUDIT).items()
            for item in self.items.get(caption, ())
            if item.key in content.items
        }

    @cached_property
    def asked(self) -> dict[str, list[Item]]:
        """What people are to judge: everything, or during an audit only its sample."""
        if not self.sample:
            return self.items
        chosen = {c: [i for i in own if (c, i.key) in self.sample] for c, own in self.items.items()}
        return {caption: own for caption, own in chosen.items() if own}

    @cached_property
    def verdicts(self) -> dict[ItemKey, dict[str, Verdict]]:
        """And then by person."""
        found: dict[ItemKey, dict[str, Verdict]] = defaultdict(dict)
        for (caption, item, key), content in heads(self.contents.file, kinds.VERDICT).items():
            if content.verdict:
                found[caption, item][self.contents.roster.person(key)] = Verdict(content.verdict)
        return dict(found)

    def counted(self, key: ItemKey) -> list[Verdict]:
        """The verdicts on one item that count."""
        excluded = self.contents.roster.excluded
        return [
            v
            for person, v in sorted(self.verdicts.get(key, {}).items())
            if person not in excluded and self._only in (None, person)
            if (key[0], person) not in self.contents.extra_checks
        ]

    def finished_by(self, caption: str) -> set[str]:
        """The people who have answered all that is asked about a caption."""
        each = [
            set(self.verdicts.get((caption, item.key), ())) for item in self.asked.get(caption, ())
        ]
        return set.intersection(*each) if each else set()
