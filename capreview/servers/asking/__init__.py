"""Asking a model about footage: what is sent, and many clips at a time. No study is known here."""
