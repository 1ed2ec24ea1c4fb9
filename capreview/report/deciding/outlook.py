"""Where a study stands, and what may be true of its models, for a forecast of its rounds."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from capreview.report.deciding.contrast import FEWEST_CLIPS, TINY, Paired, level_for
from capreview.report.deciding.evidence import Evidence, Floats, Numbers
from capreview.report.deciding.pair import Matchup, SharedClips
from capreview.report.deciding.rounds import RoundsEnd, contenders, next_round
from capreview.report.deciding.rule import Decision

SPREADS = np.array([0.05, 0.1, 0.2, 0.3, 0.5, 1.0])
"""How far a study's models may lie apart, as a standard deviation over their mean repair."""
SPREAD_ODDS = np.array([0.1, 0.2, 0.3, 0.25, 0.12, 0.03])
USUAL_REPAIR = 0.1
FAR_BEHIND = 2.5
"""A model that needs this many times the leader's repair says nothing of how close the rest are."""
ASSUMED_CLIPS = 8
"""The assumed noise counts for as much as this many reviewed clips."""
ASSUMED_LIKENESS = 0.3
"""The correlation of two clips of one video, until the reviews can tell."""


@dataclass(frozen=True, eq=False)
class Outlook:
    """Arrays are by model: the leader, the rest that are still in, and then any that are out."""

    still_in: int
    """How many models that is. Those that are out only show how far apart the models lie."""
    margin: float
    level: float
    """Of each test."""
    reviewed: Numbers
    """The clips that each model shares with the leader."""
    means: Floats
    """Each one's share repaired, by its gap to the leader."""
    noise: Floats
    """The covariance of the models' shares repaired on one clip."""
    failing: Floats
    """The covariance of their shares of failures, which no review lessens."""
    owed: Floats
    """The reviews to do, by model still in and clip that a round can use. No study has no clips."""
    videos: int | None = None
    """How many those clips were cut from, where several share one."""
    likeness: float = 0.0
    """The correlation of two clips of one video."""

    def without_those_out(self) -> "Outlook":
        """The same, for only the models that are still in."""
        kept = slice(self.still_in)
        return replace(
            self,
            reviewed=self.reviewed[kept],
            means=self.means[kept],
            noise=self.noise[kept, kept],
            failing=self.failing[kept, kept],
        )

    def sources(self, clips: Numbers) -> Numbers:
        """How many videos the first so many clips are of. Clips yet to be added are of new ones."""
        if self.videos is None:
            return clips
        added = np.maximum(0, clips - self.owed.shape[1])
        return np.asarray(np.minimum(clips, self.videos) + added)

    def worth(self, clips: Numbers) -> Floats:
        """How many independent clips would tell as much (Kish's design effect)."""
        present = np.minimum(clips, self.owed.shape[1])
        each = present / np.maximum(1, self.sources(present))
        return np.asarray(present / (1 + self.likeness * np.maximum(0, each - 1)) + clips - present)


def assumed_noise(models: int, words: float, repair: float) -> Floats:
    """Fitted to people's labels on texts of 30 and 70 words, and to made-up captions of 400.

    Part is the clip's, for every model alike, and part is each caption's own.
    """
    words = max(words, 5)
    return np.asarray(repair**2 * (0.2 + 30 / words + (0.5 + 15 / words) * np.eye(models)))


def assumed_outlook(models: int, words: float, margin: float) -> Outlook:
    """Of a study that has not begun."""
    return Outlook(
        still_in=models,
        margin=margin,
        level=level_for(models),
        reviewed=np.zeros(models, np.intp),
        means=np.full(models, USUAL_REPAIR),
        noise=assumed_noise(models, words, USUAL_REPAIR),
        failing=np.zeros((models, models)),
        owed=np.zeros((models, 0)),
    )


def outlook_of(evidence: Evidence, decision: Decision, words: float, newcomers: int = 0) -> Outlook:
    """From a study's reviews, if any. `newcomers` are models that have no captions yet."""
    rows = contenders(evidence, decision)
    rows.sort(key=lambda row: evidence.models[row] != decision.leader)
    outlook = replace(
        assumed_outlook(len(rows) + newcomers, words, decision.margin),
        level=level_for(len(evidence.models) + newcomers),
    )
    outlook = _with_clips(outlook, evidence, decision, rows)
    if decision.leader is None or decision.counted[decision.leader] < FEWEST_CLIPS:
        return outlook
    return _with_reviews(outlook, evidence, decision, rows, words)


def _with_clips(
    outlook: Outlook, evidence: Evidence, decision: Decision, rows: list[int]
) -> Outlook:
    """A model that lacks clips is taken to caption them, as the next step asks."""
    usable = np.asarray(evidence.captioned[rows].any(axis=0))
    whole = next_round(evidence, decision, reach=len(evidence.clips))
    if whole.ending is RoundsEnd.NEEDS_VIDEOS:
        usable &= evidence.reviewed[rows].any(axis=0)
    elif whole.models:
        taking_part = [evidence.models.index(model) for model in whole.models]
        usable &= evidence.asked[taking_part].all(axis=0)
    owed = np.ones((len(outlook.means), int(usable.sum())))
    owed[: len(rows)] = ~(evidence.reviewed | evidence.failed | evidence.carried)[rows][:, usable]
    videos = len(np.unique(evidence.sources[usable]))
    if videos == owed.shape[1]:
        return replace(outlook, owed=owed)
    likeness = _likeness(evidence, rows, decision.margin)
    return replace(outlook, owed=owed, videos=videos, likeness=likeness)


def _likeness(evidence: Evidence, rows: list[int], margin: float) -> float:
    """The intraclass correlation of the leader's gaps, once enough videos have a second clip."""
    found = []
    for rival in rows[1:]:
        paired = SharedClips(evidence, rows[0], rival).paired(evidence.share)
        repeats = len(paired.sources) - len(np.unique(paired.sources))
        if repeats >= FEWEST_CLIPS:
            gaps = paired.values[1] - (1 - margin) * paired.values[0]
            sizes = np.maximum(1, np.bincount(paired.sources))
            means = np.bincount(paired.sources, gaps) / sizes
            within = ((gaps - means[paired.sources]) ** 2).sum() / repeats
            found.append(1 - within / max(TINY, gaps.var(ddof=1)))
    return float(np.clip(np.mean(found), 0, 1)) if found else ASSUMED_LIKENESS


def _with_reviews(
    outlook: Outlook, evidence: Evidence, decision: Decision, rows: list[int], words: float
) -> Outlook:
    leader = evidence.models[rows[0]]
    counting = evidence.reviewed[rows[0]]
    reviews = evidence.by_reviewer(
        evidence.share, rows[0], evidence.passes[rows[0], counting], np.flatnonzero(counting)
    )
    failing = evidence.failed[rows[0]].sum() / evidence.asked[rows[0]].sum()
    own = float(failing + (1 - failing) * np.nanmean(reviews, axis=0).mean())
    places = dict(enumerate(rows))
    out = [row for row in range(len(evidence.models)) if row not in rows]
    out = [row for row in out if _is_near(decision.matchups[leader, evidence.models[row]])]
    places |= dict(enumerate(out, outlook.still_in))
    models = outlook.still_in + len(out)
    reviewed, means = np.zeros(models, np.intp), np.full(models, own)
    for place, row in list(places.items())[1:]:
        matchup = decision.matchups[leader, evidence.models[row]]
        if matchup.share and matchup.share.units >= FEWEST_CLIPS:
            reviewed[place] = matchup.clips
            means[place] = max(0.0, own + matchup.share.rival - matchup.share.own)
    reviewed[0] = reviewed.max() or decision.counted[leader]
    outlook = replace(outlook, reviewed=reviewed, means=means)
    failures = np.zeros((models, len(evidence.clips)))
    failures[: len(rows)] = evidence.failed[rows] * (1 - means[: len(rows), None])
    asked = np.asarray(evidence.asked[rows].any(axis=0))
    return replace(
        outlook,
        noise=_noise(outlook, evidence, places, words),
        failing=Paired(failures[:, asked], evidence.sources[asked]).covariance,
    )


def _is_near(matchup: Matchup) -> bool:
    test = matchup.share
    return test is not None and test.units >= FEWEST_CLIPS and test.rival < FAR_BEHIND * test.own


def _noise(outlook: Outlook, evidence: Evidence, rows: dict[int, int], words: float) -> Floats:
    """Measured pair by pair, since pairs share different clips, and drawn towards the assumed."""
    seen = np.flatnonzero(outlook.reviewed).tolist()
    close = outlook.means[[place for place in seen if place < outlook.still_in]]
    repair = max(float(close.mean()), 1 / (words * outlook.reviewed.sum()))
    # The less a model has to repair, the less that varies.
    sizes = np.sqrt((outlook.means / repair + 1) / 2)
    assumed = assumed_noise(len(outlook.means), words, repair) * np.outer(sizes, sizes)
    own, pairs = np.diag(assumed).copy(), np.zeros(len(assumed))
    apart = own[:, None] + own - 2 * assumed
    for a, b in combinations(seen, 2):
        paired = SharedClips(evidence, rows[a], rows[b]).paired(evidence.share)
        if (clips := len(paired.sources)) < FEWEST_CLIPS:
            continue
        measured = paired.covariance * outlook.worth(np.array([clips]))
        usual = assumed[np.ix_([a, b], [a, b])]
        blend = (clips * measured + ASSUMED_CLIPS * usual) / (clips + ASSUMED_CLIPS)
        apart[a, b] = apart[b, a] = blend[0, 0] + blend[1, 1] - 2 * blend[0, 1]
        for place, variance in zip((a, b), np.diag(blend), strict=True):
            if clips > pairs[place]:
                own[place], pairs[place] = variance, clips
    parts, axes = np.linalg.eigh((own[:, None] + own - apart) / 2)
    return np.asarray(axes * np.maximum(parts, 1e-3 * parts.mean()) @ axes.T)


def possible_truths(outlook: Outlook, chance: np.random.Generator, number: int) -> Floats:
    """Draws of the true share repaired, by draw and model still in.

    The leader of a small sample has had luck, and its gaps look wider than they are. So the gaps
    are drawn from their posterior, where the models come from one normal curve of unknown width.
    """
    seen = np.flatnonzero(outlook.reviewed)
    centre = float(outlook.means[seen].mean()) if len(seen) else USUAL_REPAIR
    centre = max(centre, 0.1 * float(np.sqrt(outlook.noise[0, 0])))
    gaps, odds = np.zeros((len(SPREADS), number, len(seen))), np.log(SPREAD_ODDS)
    if len(seen) > 1:
        rivals, worth = seen[1:], outlook.worth(outlook.reviewed[seen[1:]])
        to_gaps = np.eye(len(outlook.means))[rivals] - np.eye(len(outlook.means))[0]
        error = to_gaps @ outlook.noise @ to_gaps.T / np.maximum.outer(worth, worth)
        found = to_gaps @ outlook.means
        for place, spread in enumerate(SPREADS):
            prior = (spread * centre) ** 2 * to_gaps @ to_gaps.T
            inverse = np.linalg.inv(prior + error)
            odds[place] += (np.linalg.slogdet(inverse)[1] - found @ inverse @ found) / 2
            gaps[place, :, 1:] = chance.multivariate_normal(
                prior @ inverse @ found, prior @ inverse @ error, number, check_valid="ignore"
            )
    odds = np.exp(odds - odds.max())
    chosen = chance.choice(len(SPREADS), number, p=odds / odds.sum())
    truths = centre * np.exp(
        SPREADS[chosen, None] * chance.normal(size=(number, len(outlook.means)))
    )
    if len(seen):
        drawn = gaps[chosen, np.arange(number)]
        truths[:, seen] = np.maximum(0, centre + drawn - drawn.mean(axis=1, keepdims=True))
    return np.asarray(truths[:, : outlook.still_in])
