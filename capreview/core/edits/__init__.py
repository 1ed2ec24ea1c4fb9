"""Measuring one edit: tokens, alignment, retention, severity and repair type."""
