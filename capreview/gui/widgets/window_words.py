"""Messages that name commands and options, reworded for a window."""

import re

_AMEND = "“Amend” in the menu"
_RELINK = "“Find missing clips” in the menu"
_UNDO = "“Take back” in the menu"
_REWORDED = {
    r"Link clips with: capreview import .*": "Add the folder that holds them.",
    r"run: capreview relink .*": f"use {_RELINK}.",
    r"run `capreview relink`": f"use {_RELINK}",
    r"`capreview relink`": _RELINK,
    r"run (`capreview undo [^`]*` or )?`capreview amend [^`]*`": (
        f"withdraw the model with {_AMEND}"
    ),
    r"`capreview amend` with --rename-model or --withdraw-model": (
        f"{_AMEND}, to rename or withdraw the model"
    ),
    r"`capreview amend[^`]*`": _AMEND,
    r"with `capreview (open|adjudicate) [^`]*`": "at their desk",
    r"`capreview undo`": _UNDO,
    r"`capreview questions` lists": "The Questions page lists",
    r", as with `capreview adjudicate [^`]*`": "",
    r", which `capreview status` lists": "",
    r", or run `capreview doctor`": "",
    r"assign without clips \(--no-clips\)": "leave the clips out of the packs",
    r"Give --test-share": "Hold some out",
    r"--test-share holds some out": "Hold some out",
    r"(?<=\w) with --models?( and --clip)?(?=\.)": "",
    r"leave it out of --clips": "leave it out",
    r" \(--[a-z-]+\)": "",
}
_COMMAND = re.compile(r"`(capreview|amend) |: capreview [a-z]+ |(?<!\S)--[a-z][a-z-]+\b")
_SENTENCE = re.compile(r'(?:"[^"\n]*"|[^\n])+?(?:[.?!](?= |$)|$)', re.MULTILINE)
_QUOTED = re.compile(r'"[^"\n]*"')


def without_commands(message: str) -> str:
    """Advice that a window can follow is reworded, and a sentence of any other is left out.

    The first sentence gives the cause, and so always stays. Quoted words are a user's own.
    """
    if not _names_a_command(message):
        return message
    for pattern, words in _REWORDED.items():
        message = re.sub(pattern, words, message)

    def kept(sentence: re.Match[str]) -> str:
        return "" if sentence.start() and _names_a_command(sentence[0]) else sentence[0]

    return _SENTENCE.sub(kept, message).strip()


def _names_a_command(text: str) -> bool:
    return bool(_COMMAND.search(_QUOTED.sub("", text)))
