"""Messages that name options of the command line, with the Models step's controls instead."""

import re

from capreview.gui.widgets.window_words import without_commands

COLUMN_TITLES = {
    "text": "Text column",
    "overview": "Overview column",
    "reply": "Raw reply column",
    "clip": "Clip column",
    "start": "Start column",
    "end": "End column",
    "time": "Time range column",
    "model": "Model column",
}
_CONTROLS = {
    "import the same file with --references": "tick the box below to keep it",
    "--time-unit": "the time unit",
    "--fps": "the frame rate",
    "--clips": "the clips",
    "with --clip": "in the Clip box",
    "--model": "the Model box",
    "--column": "the columns",
    "--max-frames": "“Most frames”, under More",
    "use --jobs 1": "send one clip at a time",
    "Use --send frames": "Send frames, under More",
    "--temperature server": "“server” as the temperature",
    "use --skip-bad": "leave out what cannot be read",
}
"""What stands for each option of the command line here."""


def in_window_words(remark: str) -> str:
    """Advice that no control stands for is reworded or left out, as in any window."""

    def control(option: re.Match[str]) -> str:
        role, name = option[1] or option[3], option[2] or option[4]
        title = COLUMN_TITLES.get(role, role).lower()
        return f"the {title} above" if name == "NAME" else f"“{name}” as the {title}"

    remark = re.sub(r" \(--[a-z-]+\)", "", remark)
    remark = re.sub(r'--column (?:"(\w+)=([^"]*)"|(\w+)=(\S*[^\s.,]))', control, remark)
    remark = re.sub(r"(?m)^  (“.*) for \"", r'  •  \1: "', remark).replace("column “", "column, “")
    for option, words in _CONTROLS.items():
        remark = re.sub(rf"{option}\b", words, remark)
    return without_commands(remark)
