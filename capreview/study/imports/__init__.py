"""Bringing things into a study."""
