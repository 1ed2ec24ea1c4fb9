"""Captions against their clip: a viewer that any window can hold, and the window of `view`."""
