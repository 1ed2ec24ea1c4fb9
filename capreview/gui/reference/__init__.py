"""The window in which a person corrects a structured reference at the footage."""
