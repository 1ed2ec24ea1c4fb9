"""A study as pandas DataFrames, and its report: what `capreview.open_study` returns."""

import json
from types import TracebackType
from typing import Any, Self, cast

import pandas as pd

from capreview.formats.captions.native import native_record
from capreview.study.exports.rows import REPAIR_COLUMNS, Selection, repair_rows
from capreview.study.study import Study


class StudyTables:
    """Each method gives the study as it is at that moment."""

    def __init__(self, study: Study) -> None:
        self._study = study

    def captions(self) -> pd.DataFrame:
        """A row a caption: `id`, `clip`, `model`, `overview` and `windows` (times in seconds)."""
        rows = [
            (c.id, c.clip, c.model, c.overview, native_record(c).get("windows", []))
            for c in self._selection().captions()
        ]
        return pd.DataFrame(rows, columns=["id", "clip", "model", "overview", "windows"])

    def reviews(self) -> pd.DataFrame:
        """A row for each reviewer's latest revision of each pass."""
        selection = self._selection()
        rows = [
            (
                caption.clip,
                caption.model,
                saved.reviewer,
                which.value,
                saved.review.outcome.value,
                sorted(saved.modes),
                len(saved.repairs),
                saved.review.note,
                saved.is_ruling,
                selection.stands(caption, saved),
            )
            for caption in selection.captions()
            for which in caption.passes
            for saved in selection.latest(caption, which)
        ]
        names = ["clip", "model", "reviewer", "pass", "outcome", "modes", "repairs", "note"]
        return pd.DataFrame(rows, columns=[*names, "adjudication", "standing"])

    def repairs(self) -> pd.DataFrame:
        """A row a repair, with the columns of the `repairs` export."""
        return pd.DataFrame(list(repair_rows(self._selection())), columns=list(REPAIR_COLUMNS))

    def report(self) -> dict[str, Any]:
        """Every figure of the report, as `capreview report --json` gives them."""
        from capreview.report.analysis.sample import Scope
        from capreview.report.render.as_json import report_json

        written = json.dumps(report_json(self._study.results.report(Scope())), allow_nan=False)
        return cast(dict[str, Any], json.loads(written))

    def close(self) -> None:
        self._study.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self.close()

    def _selection(self) -> Selection:
        return Selection(self._study.file)
