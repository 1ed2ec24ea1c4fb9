"""Scores that need no reviewer's rewrite: a folder for each method."""
