"""The window that shows captions against their clip, with no study."""
