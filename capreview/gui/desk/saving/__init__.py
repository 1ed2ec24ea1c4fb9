"""Keeping what is done at the desk, and saying whether it is kept."""
