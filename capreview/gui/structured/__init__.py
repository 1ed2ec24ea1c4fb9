"""The window that sets a structured caption beside its reference."""
