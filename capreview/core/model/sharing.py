"""Sharing captions out among reviewers, evenly and the same way every time."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

from capreview.core.model.caption import Caption
from capreview.core.model.identity import digest

SECOND_REVIEWER_SHARE = 0.2
"""The share of a round's clips that get a second reviewer."""


@dataclass(frozen=True, slots=True)
class RoundTerms:
    """How far a round goes, and which models it is to decide among."""

    hours: float | None = None
    """Of the whole team. With None, the round has its usual size."""
    models: tuple[str, ...] = ()
    """None named is all of them."""


@dataclass(frozen=True, slots=True)
class Terms:
    """How many reviewers each caption gets, and the seed that settles who they are."""

    overlap: int = 2
    """How many reviewers each caption gets."""
    share: float = 1.0
    """The share of clips that get `overlap` reviewers. The rest get one."""
    seed: int = 0
    checks: int = 0
    """How many captions that `lead` has answered go into each pack, unannounced."""
    lead: str | None = None
    release: tuple[str, ...] = ()
    """The reviewers who give up what they have not finished."""
    replace_released: bool = False
    """Whether someone takes each released place, even where that is more than `overlap`."""
    round: RoundTerms | None = None
    """Hands out only what the decision needs next. With None, everything is handed out."""


def share_out(
    captions: Sequence[Caption],
    people: Sequence[str],
    terms: Terms,
    held: Mapping[str, Set[str]],
    barred: Mapping[str, Set[str]],
    least: Mapping[str, int] | None = None,
    familiar: Mapping[str, Set[str]] | None = None,
) -> dict[str, list[Caption]]:
    """What each person must take on so that every caption has its reviewers.

    By caption id, `held` is who has done it or is to, and `barred` is who must not be asked.
    `least` is how many reviewers it must have, whatever the terms. By clip, `familiar` is who
    reviewed the caption that these are to be set against. They are asked first, and where only a
    share of clips get more reviewers, nobody else is a second one: it would add nothing.
    """
    by_clip: dict[str, list[Caption]] = defaultdict(list)
    for caption in captions:
        by_clip[caption.clip].append(caption)
    familiar = {clip: own & set(people) for clip, own in (familiar or {}).items()}
    assigner = _Assigner(people, terms.seed, by_clip, held, familiar)
    doubled = assigner.doubled(terms.share)

    def turn(clip: str) -> tuple[object, ...]:
        # Clips with the same models go round together, so everyone gets their part of each kind.
        models = sorted(caption.model or "" for caption in by_clip[clip])
        return clip not in doubled, -len(models), models, assigner.tiebreak(clip)

    for clip in sorted(by_clip, key=turn):
        wanted = terms.overlap if clip in doubled else 1
        if clip in familiar and terms.share < 1:
            wanted = min(wanted, max(1, len(familiar[clip])))
        assigner.assign(clip, wanted, barred, least or {})
    return assigner.given


class _Assigner:
    def __init__(
        self,
        people: Sequence[str],
        seed: int,
        by_clip: Mapping[str, list[Caption]],
        held: Mapping[str, Set[str]],
        familiar: Mapping[str, Set[str]],
    ) -> None:
        self.given: dict[str, list[Caption]] = {person: [] for person in people}
        self._seed, self._by_clip, self._familiar = seed, by_clip, familiar
        self._holders = {c.id: set(held.get(c.id, ())) for own in by_clip.values() for c in own}
        self._load: Counter[str] = Counter()
        self._seen: Counter[tuple[str, str | None]] = Counter()
        self._met: Counter[tuple[str, str]] = Counter()
        for caption in (caption for own in by_clip.values() for caption in own):
            for person in self._holders[caption.id]:
                self._count(person, caption)

    def tiebreak(self, *names: str) -> str:
        return digest("\n".join([str(self._seed), *names]))

    def doubled(self, share: float) -> set[str]:
        """The clips to review twice. Any that already have two reviewers are chosen first."""

        def claim(clip: str) -> tuple[bool, str]:
            return all(len(self._holders[c.id]) < 2 for c in self._by_clip[clip]), self.tiebreak(
                clip
            )

        return set(sorted(self._by_clip, key=claim)[: round(share * len(self._by_clip))])

    def assign(
        self, clip: str, wanted: int, barred: Mapping[str, Set[str]], least: Mapping[str, int]
    ) -> None:
        own = self._by_clip[clip]
        while True:
            short = [c for c in own if len(self._holders[c.id]) < max(wanted, least.get(c.id, 0))]
            offers = {
                person: [
                    c for c in short if person not in {*self._holders[c.id], *barred.get(c.id, ())}
                ]
                for person in self.given
            }
            if not any(offers.values()):
                return
            person = self._choose(clip, {p: offer for p, offer in offers.items() if offer})
            for caption in offers[person]:
                self._holders[caption.id].add(person)
                self._count(person, caption)
            self.given[person] += offers[person]

    def _choose(self, clip: str, offers: Mapping[str, list[Caption]]) -> str:
        """A reviewer for a clip: one who knows it, or the least loaded who adds most variety."""
        team = {person for caption in self._by_clip[clip] for person in self._holders[caption.id]}
        knowing = team.union(self._familiar.get(clip, ()))
        able = [person for person in offers if person in knowing] or list(offers)
        least = min(self._load[person] for person in able)

        def cost(person: str) -> tuple[object, ...]:
            return (
                -len(offers[person]),
                max(0, self._load[person] - least - len(offers[person]) / 2),
                sum(self._met[person, other] for other in team),
                sum(self._seen[person, caption.model] for caption in offers[person]),
                self.tiebreak(clip, person),
            )

        return min(able, key=cost)

    def _count(self, person: str, caption: Caption) -> None:
        self._load[person] += 1
        self._seen[person, caption.model] += 1
        for other in self._holders[caption.id] - {person}:
            self._met[person, other] += 1
            self._met[other, person] += 1
