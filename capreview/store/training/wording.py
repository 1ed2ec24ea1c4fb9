"""How every command says that a model is not judged on what it may have been trained on."""

from collections.abc import Sequence

from capreview.core.commands import command_line
from capreview.core.words import count, listed


def only_held_out(models: Sequence[str], clips: int) -> str:
    """That these models are not judged on so many clips."""
    verb = "is" if len(models) == 1 else "are"
    return (
        f"{listed(models)} came after a training export, and so {verb} judged only on held-out "
        f"clips: not on the {count(clips, 'clip')} in training."
    )


def if_untrained(models: Sequence[str]) -> str:
    """The way on for a model that came after an export, but was not trained on it."""
    model = command_line(models[0]) if len(models) == 1 else "MODEL"
    who = models[0] if len(models) == 1 else "a model"
    return f"If {who} never saw that training data, run `capreview amend --untrained {model}`."
