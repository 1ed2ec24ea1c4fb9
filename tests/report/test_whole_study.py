"""The report on a seeded study of three models and two reviewers, against counts of its plan."""

import random
from itertools import combinations
from pathlib import Path

import pandas as pd
import pytest
from sacrebleu import sentence_bleu
from scipy import stats
from statsmodels.stats.inter_rater import cohens_kappa

from tests.commands import as_json, fix, make_study, review, run, windows
from tests.report.test_figures import matches

WORDS = ["man", "dog", "red", "cup", "lifts", "runs", "gate", "rain", "slowly", "door"]
ERRORS = ["omission", "unsupported", "wrong_detail"]


def corrected(text, mode):
    """Only `unsupported` cuts enough to be critical."""
    first, *rest = text.split()
    texts = {"omission": f"{text} at dusk", "unsupported": first}
    return texts.get(mode, " ".join(["woman", *rest]))


def answer(text, mode):
    return fix(corrected(text, mode), mode) if mode else "accept"


def planned():
    """A row for each caption, with the error in each pass or "". Model c lacks four clips."""
    chance = random.Random(1)
    rows = [
        {
            "clip": f"c{clip:02}",
            "model": model,
            "light": "night" if clip % 3 else "day",
            "text": " ".join(chance.choices(WORDS, k=12)),
            "overview": chance.choice(ERRORS) if chance.random() < risk else "",
            "window": chance.choice(ERRORS) if chance.random() < 0.4 else "",
        }
        for clip in range(30)
        for model, risk in {"a": 0.2, "b": 0.45, "c": 0.8}.items()
        if model != "c" or clip >= 4
    ]
    plan = pd.DataFrame(rows)
    plan["accepted"] = plan.overview == ""
    # The second reviewer misses some errors. A tie counts as rejected, so no verdict changes.
    plan["missed"] = ~plan.accepted & (plan.index % 5 == 0)
    return plan


def report_on(plan):
    captions, reviews = [], []
    for row in plan.itertuples():
        own = {"clip": row.clip, "model": row.model}
        captions.append(own | {"overview": row.text, "windows": windows((0, 2, row.text))})
        overview, window = answer(row.text, row.overview), answer(row.text, row.window)
        window = [{"sources": [0], **window}] if row.window else window
        reviews.append(review("r1", own, overview=overview, windows=window))
        reviews.append(review("r2", own, overview="accept" if row.missed else overview))
    study = make_study(captions=captions, reviews=reviews)
    plan[["clip", "light"]].drop_duplicates().to_csv(Path("tags.csv"), index=False)
    run("import", study, "--tags", "tags.csv")
    return as_json("report", study)


def rate(facts):
    k, n = int(facts.sum()), len(facts)
    low, high = stats.binomtest(k, n).proportion_ci(method="wilson")
    return {"k": k, "n": n, "rate": k / n, "low": low, "high": high}


def model_figures(own, shared_clips):
    return {
        "correct": rate(own.accepted[own["clip"].isin(shared_clips)]),
        "correct_all": rate(own.accepted),
        "clean": rate(own.accepted & (own.window == "")),
        "critical": rate(own.overview == "unsupported"),
        "hidden": rate(own.window[own.accepted] != ""),
        "modes": {mode: rate((own.overview == mode) | (own.window == mode)) for mode in ERRORS},
    }


def pair_figures(verdicts, a, b):
    a_only, b_only = (int((verdicts[x] & ~verdicts[y]).sum()) for x, y in ((a, b), (b, a)))
    p = stats.binomtest(a_only, a_only + b_only).pvalue
    return {"a_only": a_only, "b_only": b_only, "p": p, "significant": bool(p < 0.05 / 3)}


def bleu_auc(plan):
    """Each caption's references are the other models' corrected overviews of its clip."""
    rows = list(plan.itertuples())
    scores = pd.Series(
        sentence_bleu(
            row.text,
            [
                corrected(other.text, other.overview) if other.overview else other.text
                for other in rows
                if other.clip == row.clip and other.model != row.model
            ],
        ).score
        for row in rows
    )
    good, bad = scores[plan.accepted], scores[~plan.accepted]
    return stats.mannwhitneyu(good, bad).statistic / (len(good) * len(bad))


def test_the_figures_are_those_counted_from_the_plan():
    plan = planned()
    report = report_on(plan)
    verdicts = plan.pivot(index="clip", columns="model", values="accepted").dropna().astype(bool)
    light = stats.chi2_contingency(pd.crosstab(plan.light, plan.accepted), correction=False)
    both_said = pd.crosstab(plan.accepted, plan.accepted | plan.missed).to_numpy()
    expected = {
        "totals": {
            "clips": 30,
            "shared_clips": 26,
            "reviewed": 86,
            "rejected": (~plan.accepted).sum(),
            "disputes": plan.missed.sum(),
        },
        "models": {name: model_figures(own, verdicts.index) for name, own in plan.groupby("model")},
        "pairs": [pair_figures(verdicts, a, b) for a, b in combinations("abc", 2)],
        "factors": {
            "light": {
                "chi2": light.statistic,
                "p": light.pvalue,
                "levels": {level: rate(own.accepted) for level, own in plan.groupby("light")},
            }
        },
        "agreement": {"kappa": cohens_kappa(both_said).kappa, "pairs": 86},
    }
    matches(report, expected, 1e-9)
    assert report["defeated_all"] == list(verdicts.index[~verdicts.any(axis=1)]) != []
    assert report["metrics"]["bleu4"]["auc"] == pytest.approx(bleu_auc(plan))
