"""Scores for how many words a text shares with its references."""
