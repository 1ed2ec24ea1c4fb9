"""The caption formats, a module each."""
