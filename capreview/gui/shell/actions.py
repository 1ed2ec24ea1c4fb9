"""Everything that can be done in a window: one table for the keys, the menus and the help."""

from msgspec import Struct

MODE_KEYS = 9


class Action(Struct, frozen=True):
    """One thing that a key or a menu entry can do."""

    name: str
    label: str
    keys: tuple[str, ...]
    """Keys with Ctrl also work while text is typed, as do Enter, Esc, Tab and function keys."""
    group: str
    repeats: bool = False
    """Whether holding the key repeats the action."""


def _group(group: str, *rows: tuple[str, str, str], repeats: str = "") -> list[Action]:
    return [
        Action(name, label, tuple(keys.split()), group, name in repeats.split())
        for name, label, keys in rows
    ]


ACTIONS = (
    *_group(
        "Review",
        ("confirm", "Accept, or save the repair, and go on", "Enter"),
        ("edit", "Edit the text", "E F2"),
        ("revert", "Revert to the model’s version", "Shift+X"),
        ("discard_edit", "Discard the edit, and keep the saved review", "Ctrl+Shift+X"),
        ("skip", "Skip, with a note for the lead", "Shift+F"),
        ("unsure", "Mark as unsure, with a note for the lead", "U Ctrl+U"),
        ("sure", "Take off the unsure mark", "Shift+U Ctrl+Shift+U"),
        ("undo", "Undo", "Ctrl+Z"),
        ("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y"),
        repeats="undo redo",
    ),
    *_group(
        "Text",
        ("next_sentence", "Select the next sentence, or fix", "Tab"),
        ("previous_sentence", "Select the previous one", "Shift+Tab"),
        ("cut_sentence", "Cut the selected sentence", "Backspace"),
        ("find", "Find a word, to replace it", "/ Ctrl+/"),
        ("change_all", "Change it wherever else it stands", "Ctrl+Enter"),
        ("fix_again", "Make my earlier fix of the marked words again", "Y"),
        ("final_text", "Show the final text, or the marks", "F4"),
        ("next_part", "Move the focus to the next part", "F6"),
        repeats="next_sentence previous_sentence",
    ),
    *_group(
        "Spot-check",
        ("add_note", "Note the chosen sentence, or this moment", "A"),
        ("next_note", "Type in this clip’s next note", "F6"),
        ("clips", "List and search the clips", "Ctrl+F"),
        ("lone_words", "Mark words that no other model uses, or not", "W"),
        ("save_notes", "Save the notes as a web page…", "Ctrl+S"),
        ("save_picture", "Save a picture of this view…", "Ctrl+Shift+S"),
    ),
    *_group(
        "Checklist",
        ("verdict_yes", "The caption says so", "Y 1"),
        ("verdict_no", "The caption contradicts it", "N 2"),
        ("verdict_absent", "The caption does not mention it", "M 3"),
        ("other_desk", "Switch between checklists and rewriting", "Ctrl+Shift+C"),
    ),
    *_group(
        "Differences",
        ("history", "This caption’s history", "H"),
        ("withdraw_ruling", "Withdraw my choice", "Shift+W"),
    ),
    *_group(
        "Reference",
        ("add_shot", "Add a shot", "1 Ctrl+1"),
        ("add_subshot", "Add a subshot", "2 Ctrl+2"),
        ("add_dialogue", "Add dialogue", "3 Ctrl+3"),
        ("add_sfx", "Add a sound", "4 Ctrl+4"),
        ("add_music", "Add music", "5 Ctrl+5"),
        ("add_person", "Add a person", "6 Ctrl+6"),
        ("add_animal", "Add an animal", "7 Ctrl+7"),
        ("add_object", "Add an object", "8 Ctrl+8"),
        ("add_scene", "Add a scene", "9 Ctrl+9"),
        ("cut_into_shots", "Start a shot at each measured cut", "K"),
        ("next_finding", "Next finding", "N F8"),
        ("previous_finding", "Previous finding", "P F7"),
        ("mark_checked", "Mark the video as checked, and go on", "Ctrl+Enter"),
        ("save_reference", "Save now, or choose between two versions", "Ctrl+S"),
    ),
    *_group(
        "Study",
        ("add_clips", "Add a folder of clips…", ""),
        ("add_files", "Add captions, tags or reviews from files…", "Ctrl+I"),
        ("get_captions", "Get captions from a model…", ""),
        ("assign", "Write the packs…", "Ctrl+G"),
        ("review", "Review it myself, in rounds", "Ctrl+R"),
        ("merge_bundles", "Add returned bundles…", "Ctrl+M"),
        ("questions", "Answer reviewers’ questions", "Ctrl+U"),
        ("adjudicate", "Settle differences between reviewers", "Ctrl+J"),
        ("decide", "Read the report", ""),
        ("save_report", "Save the report…", "Ctrl+S"),
        ("browse", "Browse captions", "Ctrl+B"),
        ("export_as", "Export…", "Ctrl+E"),
        ("next_page", "Next step", "Ctrl+PgDown"),
        ("previous_page", "Previous step", "Ctrl+PgUp"),
    ),
    *_group(
        "More",
        ("settings", "Margin, thresholds and other settings…", "Ctrl+,"),
        ("amend", "Amend models or reviewers…", "Ctrl+Shift+A"),
        ("take_back", "Take back the last import or merge…", "Ctrl+Shift+U"),
        ("hand_on", "Hand unfinished work to others…", ""),
        ("review_all", "Review every caption myself", ""),
        ("measure", "Measure scene factors from the footage", "Ctrl+T"),
        ("practise", "Use this caption for practice, or stop", "Ctrl+P"),
        ("rule", "Correct this caption myself", "Ctrl+Shift+J"),
        ("refresh", "Read the study again", "F5"),
    ),
    *_group(
        "Kinds of mistake",
        *[(f"mode_{n}", f"Kind of mistake {n}", f"{n} Ctrl+{n}") for n in range(1, MODE_KEYS + 1)],
    ),
    *_group(
        "Go to",
        ("previous_window", "Previous window", "Up"),
        ("next_window", "Next window", "Down"),
        ("previous_caption", "Previous caption", "PgUp"),
        ("next_caption", "Next caption", "PgDown"),
        ("previous_clip", "Previous clip", "PgUp"),
        ("next_clip", "Next clip", "PgDown"),
        ("next_model", "Next model", "M"),
        ("next_flagged", "Next flagged clip", "N"),
        ("previous_cut", "Previous cut", ","),
        ("next_cut", "Next cut", "."),
        ("queue", "Queue: find and reopen captions", "Ctrl+F"),
        repeats="previous_window next_window previous_caption next_caption previous_clip next_clip",
    ),
    *_group(
        "Play",
        ("play", "Play or pause", "Space Ctrl+P"),
        ("replay", "Replay this window", "R Ctrl+R"),
        ("back_a_little", "Back two seconds", "Ctrl+B"),
        ("loop", "Loop this window", "L Ctrl+L"),
        ("frame_back", "Back one frame", "Left"),
        ("frame_on", "On one frame", "Right"),
        ("second_back", "Back one second", "Shift+Left"),
        ("second_on", "On one second", "Shift+Right"),
        ("go_to_time", "Go to a time…", "Ctrl+G"),
        ("pin", "Pin this frame, or unpin it", "Ctrl+Shift+P"),
        ("slower", "Slower", "["),
        ("faster", "Faster", "]"),
        ("mute", "Sound on or off", "Ctrl+M"),
        repeats="frame_back frame_on second_back second_on",
    ),
    *_group(
        "Timeline",
        ("set_start", "Start the window at the playhead", "Shift+I"),
        ("set_end", "End the window at the playhead", "Shift+O"),
        ("move_start", "Move its start there, with its neighbour’s end", "I"),
        ("move_end", "Move its end there, with its neighbour’s start", "O"),
        ("type_times", "Type the window’s times…", "Ctrl+Shift+G"),
        ("split", "Split at the playhead and the caret", "Shift+S Ctrl+Shift+S"),
        ("merge", "Merge with the next window", "Shift+M"),
        ("insert", "New window", "Shift+N"),
        (
            "delete",
            "Delete the selected sentence or the window, or bring it back",
            "Del Shift+Backspace",
        ),
        ("zoom_in", "Zoom in", "+ ="),
        ("zoom_out", "Zoom out", "-"),
        ("zoom_all", "Show the whole clip", "0"),
        repeats="zoom_in zoom_out",
    ),
    *_group(
        "View",
        ("leave", "Go back, or leave the text", "Esc"),
        ("overlay", "Show or hide the text on the picture", "Ctrl+T"),
        ("magnify", "Magnify the picture", "Z"),
        ("full_screen", "Full screen", "F11"),
        ("theme", "Light or dark", "Ctrl+D"),
        ("larger_text", "Larger text", "Ctrl++ Ctrl+="),
        ("smaller_text", "Smaller text", "Ctrl+-"),
        ("switch_player", "Switch player: built-in or VLC", ""),
    ),
    *_group(
        "File",
        ("open", "Open a study or pack…", "Ctrl+O"),
        ("add_captions", "Add captions…", "Ctrl+O"),
        ("new_study", "New study…", "Ctrl+N"),
        ("review_these", "Review these captions", "Ctrl+N"),
        ("export", "Hand in: export my bundle", "Ctrl+E"),
        ("link_clips", "Find missing clips…", "Ctrl+K"),
        ("lead", "The lead’s window", "Ctrl+Shift+L"),
        ("home", "Start page", "Ctrl+W"),
        ("quit", "Quit", "Ctrl+Q"),
    ),
    *_group(
        "Help",
        ("guide", "Guide and kinds of mistake", "F1"),
        ("inbox", "Answers and choices from my lead", "F3"),
        ("keys", "All keys", "?"),
    ),
)
