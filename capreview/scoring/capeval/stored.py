"""A study's checklists, and the verdicts on their items."""

from collections import ChainMap, defaultdict
from functools import cached_property

from capreview.core.model.identity import canonical, digest
from capreview.scoring.capeval.items import StoredItem, Verdict, numbered_questions
from capreview.store import kinds
from capreview.store.chains import Chain, chains, heads
from capreview.store.contents import Contents
from capreview.store.records import ChecklistRecord

ItemKey = tuple[str, str]
"""A caption's id, and the key of one of its clip's items."""


class Checklists:
    """The questions about a study's captions, and who has answered what."""

    def __init__(self, contents: Contents, only: str | None = None) -> None:
        """With `only`, no other person's verdicts count."""
        self.contents, self._only = contents, only

    @cached_property
    def items(self) -> dict[str, list[StoredItem]]:
        """The checklist items of each live caption, by the caption's id."""
        by_clip = {c.key[0]: _items(c) for c in chains(self.contents.file, kinds.CHECKLIST)}
        live = self.contents.live.items() if by_clip else ()
        return {caption: by_clip[entry.clip] for caption, entry in live if by_clip.get(entry.clip)}

    @cached_property
    def sample(self) -> set[ItemKey]:
        """The items drawn for an audit, but for any that the study no longer has."""
        return {
            (caption, item.key)
            for (caption,), content in heads(self.contents.file, kinds.AUDIT).items()
            for item in self.items.get(caption, ())
            if any(key in content.items for key in item.keys)
        }

    @cached_property
    def asked(self) -> dict[str, list[StoredItem]]:
        """What people are to judge: everything, or during an audit only its sample."""
        if not self.sample:
            return self.items
        chosen = {c: [i for i in own if (c, i.key) in self.sample] for c, own in self.items.items()}
        return {caption: own for caption, own in chosen.items() if own}

    @cached_property
    def verdicts(self) -> dict[ItemKey, dict[str, Verdict]]:
        """Each item's verdicts, by the person who gave them."""
        saved: dict[ItemKey, dict[str, str | None]] = defaultdict(dict)
        for (caption, key, reviewer), content in heads(self.contents.file, kinds.VERDICT).items():
            saved[caption, key][reviewer] = content.verdict
        found: dict[ItemKey, dict[str, Verdict]] = {}
        for caption in {caption for caption, _ in saved}:
            for item in self.items.get(caption, ()):
                given = ChainMap(*(saved.get((caption, key), {}) for key in item.keys))
                found[caption, item.key] = {
                    self.contents.roster.person(reviewer): Verdict(verdict)
                    for reviewer, verdict in given.items()
                    if verdict
                }
        return found

    def counted(self, key: ItemKey) -> list[Verdict]:
        """The verdicts on one item that count."""
        left_out = self.contents.left_out
        return [
            v
            for person, v in sorted(self.verdicts.get(key, {}).items())
            if person not in left_out and self._only in (None, person)
            if (key[0], person) not in self.contents.extra_checks
        ]

    def finished_by(self, caption: str) -> set[str]:
        """The people who have answered all that is asked about a caption."""
        each = [
            set(self.verdicts.get((caption, item.key), ())) for item in self.asked.get(caption, ())
        ]
        return set.intersection(*each) if each else set()


def _items(chain: Chain[ChecklistRecord]) -> list[StoredItem]:
    """A clip's present questions, each with the keys that it had in every earlier list."""
    owners: dict[str, tuple[str, int]] = {}
    places: list[tuple[str, tuple[str, int]]] = []
    for revision in chain.revisions:
        questions = numbered_questions(question for _, _, question in revision.content.items)
        places = [(digest(canonical([n, each[0]]))[:16], each) for n, each in enumerate(questions)]
        for key, question in places:
            owners.setdefault(key, question)
    keys = defaultdict(list)
    for key, question in reversed(owners.items()):
        keys[question].append(key)
    return [
        StoredItem(number, *chain.head.content.items[number], tuple(keys[question] or [key]))
        for number, (key, question) in enumerate(places)
    ]
