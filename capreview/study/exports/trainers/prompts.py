"""The question that each row answers."""

from capreview.core.model.clock import seconds
from capreview.study.exports.trainers.footage import UNKNOWN_END, Excerpt
from capreview.study.exports.trainers.rows import WHOLE, TrainingExample

_RULE = "Be exact about counts, colours, positions and the order of events."


def prompt_for(example: TrainingExample, shown: Excerpt, stored: str | None) -> str:
    """`stored` is the prompt that the caption's model was given, if the study has it."""
    if example.span is not None:
        return f"Say what happens in this stretch of video. {_RULE}"
    if example.part == WHOLE and example.caption.windows:
        return _asking_for_windows(example, shown)
    # A plain text answers the model's own prompt only if that asked for nothing more.
    if stored and not example.caption.windows and "json" not in stored.lower():
        return stored
    if shown.is_picture:
        return "Describe this picture. Be exact about counts, colours and positions."
    return f"Describe this video as a whole. {_RULE}"


def _asking_for_windows(example: TrainingExample, shown: Excerpt) -> str:
    overview = '"overview": "...", ' if example.caption.overview else ""
    is_known = shown.end != UNKNOWN_END
    length = f"This video lasts {seconds(shown.end):.1f} seconds. " if is_known else ""
    # Frames do not carry their times, as a video does.
    times = ", ".join(f"{seconds(time):.1f}" for time in shown.frame_times)
    return (
        length
        + (f"Its frames are shown at {times} seconds. " if times else "")
        + ("Describe it. " if length else "Describe this video. ")
        + "Reply with one JSON object and nothing else, in this form:\n\n"
        + f'{{{overview}"windows": [{{"start": 0.0, "end": 3.2, "text": "..."}}]}}\n\n'
        + ('"overview" is about the whole video. ' if overview else "")
        + f"Each window says what happens from its start to its end, in seconds. {_RULE}"
    )
