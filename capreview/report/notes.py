"""What a reader must know before trusting the figures."""

from capreview.core.figures.numbers import percent
from capreview.core.words import count, listed
from capreview.report.advice import advice
from capreview.report.sections.factors import FACTORS
from capreview.report.sections.remedies import habit_commands, trainer_commands
from capreview.report.value import Caveats, Report
from capreview.store.training.wording import if_untrained, only_held_out

NO_TAGS = "Scene factors need tags: import some, or measure the footage."


def summary(report: Report) -> str:
    """What the report covers: how many captions and clips, and any narrowing."""
    totals, scope = report.totals, report.scope
    only = [f"{tag} is {level}" for tag, level in scope.tags.items()]
    only += [f"the reviewer is {scope.reviewer}"] if scope.reviewer else []
    failures = f", and {count(totals.failures, 'failure')}" if totals.failures else ""
    carried = count(totals.carried_over, "pass", "passes")
    some = report.recommendation.under_review or report.sample.complete != report.sample.shared
    whom = "the models furthest along" if some else "every model"
    return (
        f"{count(totals.reviewed, 'caption')} reviewed, {totals.rejected:,} rejected{failures}. "
        f"{count(totals.clips, 'clip')}, {totals.shared_clips:,} of them reviewed for {whom}."
        + (f" {carried} carried over from identical ones." if totals.carried_over else "")
        + (f" Only where {listed(only)}." if only else "")
    )


def method(report: Report) -> list[str]:
    """How the study was made and decided, for a reader who has not seen the manual."""
    margin = f"{100 * report.stamp.margin:g}%"
    return [
        "Each model described video clips, with an overview and timed windows. People watched "
        "each clip and rewrote whatever was wrong. That follows CaptionBench, an article whose "
        "correct rate, severity and failure modes are below. The rule for the pick is "
        "capreview's own.",
        "The pick rests on the share repaired: the words that had to be cut, added, swapped or "
        "moved in time, of all a caption's words. A refusal counts as wholly rewritten. Two "
        "models are compared only on the clips that both have. A model is out once it cannot "
        f"need {margin} less repair than the pick, and the study is decided when all others are.",
        "A caption is clean if nothing in it was changed, correct if its overview was not, and "
        "critical if its overview was largely rewritten. A 95% interval is where the true figure "
        "probably lies, and a p under 0.05 means that chance would seldom give such a gap. κ is "
        "how well reviewers agree, from 0 for chance to 1 for always.",
    ]


def notes(report: Report) -> list[str]:
    """The cautions that apply to this study, such as open disputes."""
    found, caveats = [], report.caveats
    if report.provisional:
        disputes = count(report.totals.disputes, "pass", "passes")
        found.append(
            f"Provisional: reviewers differ on {disputes}. The share repaired takes their mean, "
            "and the other figures count a tie as rejected."
        )
        if caveats.ties and report.totals.shared_clips:
            rates = [
                f"{m} {percent(f.score.correct_ties_accepted)}" for m, f in report.ranked.items()
            ]
            found[-1] += f" Correct on shared clips, with ties accepted: {', '.join(rates)}."
    if conflicts := report.totals.conflicts:
        found.append(
            f"On {count(conflicts, 'pass', 'passes')} the reviewers all reject, but mend different "
            "things. Until you adjudicate, the share repaired takes their mean, and the other "
            "figures count the lightest repair."
        )
    sample = report.sample
    if early := sorted({j.model for j in sample.failures if sample.waiting.get(j.model)}):
        found.append(
            f"Failures count at once, so the clean, correct and critical rates of {listed(early)} "
            "look worse than they will when every caption is reviewed."
        )
    if behind := report.recommendation.under_review:
        found.append(
            f"Still under review, and so left out of the correct rates and the figures on how "
            f"models fail: {listed(behind, most=20)}."
        )
    found += _on_asking(caveats)
    found += [
        f"{only_held_out([model], clips)} {if_untrained([model])}"
        for model, clips in caveats.trained_on.items()
    ]
    if caveats.checkpoints:
        found.append(
            f"Checkpoints take no part in this choice: {listed(caveats.checkpoints, most=20)}. "
            "Compare each with its baseline."
        )
    if caveats.blind:
        found.append(
            f"Left out for want of a model's name: {count(caveats.blind, 'caption')}. "
            "Merge the lead's study to bring the names back."
        )
    if caveats.shrinkage:
        worst = caveats.shrinkage[0]
        found.append(
            f"Without {worst.model}, the shared clips would be {worst.shared_without:,} "
            f"instead of {report.totals.shared_clips:,}."
        )
    if caveats.camera_lane or caveats.passes_with_camera_lane:
        found.append(camera_lane(report))
    if report.stamp.excluded:
        found.append(f"Excluded reviewers: {listed(report.stamp.excluded, most=20)}.")
    found += [
        f"{name} is set aside, since they {why}. None of their work is counted."
        for name, why in report.stamp.set_aside.items()
    ]
    found += [
        f"{name} rejects next to nothing, but is counted: their colleagues may only be stricter."
        for name in report.stamp.doubted
    ]
    return found


def _on_asking(caveats: Caveats) -> list[str]:
    found = [
        f"{model} was not asked alike about every clip: its requests differ in {listed(changed)}."
        for model, changed in caveats.asked_unevenly.items()
    ]
    if changed := caveats.asked_differently:
        found.append(
            f"The models were asked in different ways: their requests differ in "
            f"{listed(changed, 9)}. A gap between them may come from that."
        )
    if caveats.each_window:
        found.append(
            f"For {listed(caveats.each_window)}, the windows' times are not the model's: each clip "
            "was divided at its measured cuts, and each part was asked about alone."
        )
    return found


def not_computed(report: Report) -> list[str]:
    """The reasons why figures are missing, each once, except for figures that nobody asked for."""
    reasons: dict[str, str] = report.as_data()["unavailable"]
    behind = [f"models.{model}." for model in report.recommendation.under_review]
    wanted = (
        why
        for path, why in reasons.items()
        if path != "comparison"
        and not path.startswith(("checklist", "recommendation", "comparison.overall", *behind))
        and not path.endswith((".price", ".latency", ".tokens_in", ".tokens_out"))
        and not path.endswith((".instead", ".timing.runs", ".timing.scale"))
    )
    untagged = [] if report[FACTORS] else [NO_TAGS]
    return [*dict.fromkeys(wanted), *untagged] if report.totals.reviewed else []


def camera_lane(report: Report) -> str:
    """A sentence on whether reviewers saw the Camera lane, which inflates the camera gain."""
    helped, state = report.caveats.passes_with_camera_lane, report.caveats.camera_lane
    if not (helped or state):
        return "The Camera lane was off for reviewers."
    return (
        f"The Camera lane is {'on' if state else 'now off'}, and was shown in "
        f"{count(helped, 'window pass', 'window passes')}. It inflates the camera gain."
    )


def commands(report: Report) -> dict[str, list[str]]:
    """The commands that follow from the report, by what each is for."""
    step = advice(report).command
    found = {"To take the next step:": [step] if step else []}
    for model in report.ranked:
        lines = [*trainer_commands(report, model), *habit_commands(report, model)]
        found[f"To write training data from the corrections of {model}:"] = lines
    return {purpose: lines for purpose, lines in found.items() if lines}


def limits(report: Report) -> list[str]:
    """What the report does not show, whatever its figures."""
    critical = report.stamp.thresholds.critical
    return [
        f"Severity is a proxy. A repair is critical when it keeps under {critical:.0%} of the "
        "wording, which measures neither how misleading the error was nor the effort to mend it.",
        "The result holds for these clips and this prompt. It is no general ranking of the models.",
        "Models that are not distinguished have not been shown to be equal.",
        camera_lane(report),
        "Edit content is estimated from English word lists.",
    ]
