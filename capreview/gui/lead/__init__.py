"""The lead's window."""
