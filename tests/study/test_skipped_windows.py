"""A window makes no training row only if nobody judged it."""

from tests.commands import STREET, make_study, read_lines, review, run


def export_examples(clips, skipped_by, *options):
    reviews = [
        review(name, overview="accept", windows="accept", unsure={"windows": [{"skipped": own}]})
        for name, own in skipped_by.items()
    ]
    study = make_study(captions=[STREET], reviews=reviews, clips=clips)
    told = run("export", study, "--format", "examples", "--for", "trl", "-o", "out", *options)
    return read_lines("out/examples.jsonl"), told.stderr


def test_a_window_is_left_out_only_if_every_reviewer_skipped_it(clips):
    rows, warnings = export_examples(clips, {"r1": [0, 1], "r2": [1]})
    assert [row["start"] for row in rows if row["pass"] == "windows"] == [0, 2]
    assert "1 example: the reviewer skipped" in warnings


def test_a_whole_caption_is_kept_if_someone_judged_each_window(clips):
    rows, warnings = export_examples(clips, {"r1": [0], "r2": [1]}, "--whole")
    assert len(rows) == 1 and "skipped" not in warnings
