"""Browsing a study's captions."""
