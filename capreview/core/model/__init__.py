"""Clips, captions, reviews and the rules between them. No I/O; times are whole milliseconds."""
