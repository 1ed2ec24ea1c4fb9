"""Merging a hundred times CaptionBench's reviews, against only parsing and inserting them."""

import json
import sqlite3
import time
import zipfile
from contextlib import closing
from pathlib import Path

from benchmarks.processes import capreview
from benchmarks.replica import bundles
from benchmarks.results import check, ratio, run

LIMIT_MB = 500


def bare(paths: list[Path], target: Path) -> float:
    began = time.perf_counter()
    with closing(sqlite3.connect(target)) as db, db:
        db.execute("CREATE TABLE records (id TEXT, line TEXT)")
        for path in paths:
            with zipfile.ZipFile(path) as archive:
                for name in ("captions.jsonl", "revisions.jsonl"):
                    rows = ((json.loads(line)["id"], line) for line in archive.open(name))
                    db.executemany("INSERT INTO records VALUES (?, ?)", rows)
    return time.perf_counter() - began


def main(work: Path) -> None:
    small, large = (bundles(work / f"merging{copies}", copies) for copies in (10, 100))
    tenth, _ = capreview("merge", *small, "-o", work / "tenth.capreview")
    whole, megabytes = capreview("merge", *large, "-o", work / "whole.capreview")
    baseline = bare(large, work / "bare.sqlite")
    ratio("merging 229,200 reviews", whole, baseline, "json.loads and executemany", 3)
    ratio("merging ten times as much", whole, tenth, "the time", 13)
    check("memory of that merge", f"{megabytes:.0f} MB", f"{LIMIT_MB} MB", megabytes < LIMIT_MB)


if __name__ == "__main__":
    run(main)
