"""The dense scores of 5,000 videos, against pycocoevalcap's BLEU and CIDEr on the same pairs."""

import json
import random
import time
from pathlib import Path

import numpy as np

from benchmarks.processes import capreview
from benchmarks.results import check, ratio, run
from capreview.scoring.dense.metrics import TIOUS, DenseVideo, video_scores
from capreview.scoring.dense.windows import Segment

VIDEOS, ROUNDS = 5000, 3
WORDS = [f"w{rank}" for rank in range(3000)]
# Zipf's law, so that sentences share n-grams as real ones do.
CUMULATIVE = np.cumsum(1 / np.arange(1, len(WORDS) + 1)).tolist()


def made_up(chance: random.Random) -> DenseVideo:
    """Of ActivityNet's proportions: two references of about four windows, in two minutes."""

    def windows(number: int) -> list[Segment]:
        found = []
        for place in range(number):
            start = max(0, 120 * place / number + chance.uniform(-10, 10))
            end = start + chance.uniform(0.6, 1.6) * 120 / number
            words = chance.choices(WORDS, cum_weights=CUMULATIVE, k=chance.randint(6, 20))
            found.append(Segment(round(start, 2), round(end, 2), " ".join(words)))
        return found

    return DenseVideo(windows(chance.randint(2, 8)), [windows(chance.randint(2, 6)) for _ in "ab"])


def pairs_of(video: DenseVideo, threshold: float) -> tuple[dict, dict]:
    """The references and the predictions, as pycocoevalcap takes them."""

    def overlap(a: Segment, b: Segment) -> float:
        both = max(0, min(a.end, b.end) - max(a.start, b.start))
        outer = max(a.end, b.end) - min(a.start, b.start)
        return both / (min(outer, b.end - b.start + a.end - a.start) + 1e-8)

    pairs = []
    for said in video.predictions:
        near = [t.text for own in video.references for t in own if overlap(said, t) >= threshold]
        pairs += [(true, said.text) for true in near or ["abc123!@#"]]
    true, said = ({n: [pair[side]] for n, pair in enumerate(pairs)} for side in (0, 1))
    return true, said


def their_scores(videos: list[DenseVideo]) -> tuple[np.ndarray, float]:
    """BLEU-4 and CIDEr by threshold and video, and the processor time of their calls alone."""
    from pycocoevalcap.bleu.bleu import Bleu
    from pycocoevalcap.cider.cider import Cider

    found, took = np.zeros((2, len(TIOUS), len(videos))), 0.0
    for row, threshold in enumerate(TIOUS):
        for column, video in enumerate(videos):
            true, said = pairs_of(video, threshold)
            began = time.process_time()
            bleu = Bleu(4).compute_score(true, said, verbose=0)[0][3]
            found[:, row, column] = bleu, Cider().compute_score(true, said)[0]
            took += time.process_time() - began
    return found, took


def write(path: Path, videos: list[list[Segment]]) -> Path:
    listed = {
        f"v_{number}": {"timestamps": [w[:2] for w in own], "sentences": [w.text for w in own]}
        for number, own in enumerate(videos)
    }
    path.write_text(json.dumps(listed))
    return path


def main(work: Path) -> None:
    chance = random.Random(20)
    videos = [made_up(chance) for _ in range(VIDEOS)]
    try:
        theirs, baseline = their_scores(videos)
    except ImportError:
        print("skip  pycocoevalcap: pip install --no-deps pycocoevalcap")
        return
    times = []
    for _ in range(ROUNDS):
        began = time.process_time()
        ours = video_scores(videos, tokenize=str.split)
        times.append(time.process_time() - began)
    gap = abs(ours[2:] - theirs).max()
    check("the largest difference in any video's score", f"{gap:.1e}", "1e-9", gap < 1e-9)
    ratio("scoring 5,000 videos", min(times), baseline, "pycocoevalcap", 0.5)
    first, second = (write(work / f"{n}.json", [v.references[n] for v in videos]) for n in (0, 1))
    said = write(work / "model.json", [video.predictions for video in videos])
    command = ("score", "dense", first, said, "--reference", second, "--json")
    whole = min(capreview(*command)[0] for _ in range(ROUNDS))
    ratio("the whole command", whole, baseline, "pycocoevalcap", 0.5)


if __name__ == "__main__":
    run(main)
