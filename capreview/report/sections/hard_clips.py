"""The clips that defeat every model, and those that best tell models apart."""

from collections.abc import Iterator

from capreview.core.figures.table import Table
from capreview.core.words import count
from capreview.report.analysis.hard_clips import defeated_all, separating
from capreview.report.section import Chapter, Section
from capreview.report.value import Figure, Report

DEFEATED_ALL = Figure("defeated_all", lambda report, _: defeated_all(report.sample))
SEPARATING = Figure("separating", lambda report, _: separating(report.sample))


def _table(report: Report) -> Iterator[Table]:
    yield Table(
        "Hard and telling clips",
        ["Clip", "Accepted", "Rejected"],
        [(clip, "none", "all") for clip in report[DEFEATED_ALL][:20]]
        + [(c.clip, ", ".join(c.accepted), ", ".join(c.rejected)) for c in report[SEPARATING]],
        f"Every model was rejected on {count(len(report[DEFEATED_ALL]), 'shared clip')}. The rest "
        "are those that best separate the stronger models from the weaker.",
        words=True,
        key="hard-clips",
    )


SECTION = Section(Chapter.SCENES_AND_METRICS, figures=[DEFEATED_ALL, SEPARATING], tables=[_table])
