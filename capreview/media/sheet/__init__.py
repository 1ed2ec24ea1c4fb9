"""A clip's contact sheet: the frames that tell most of it."""
