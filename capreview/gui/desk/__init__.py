"""The desk, where captions are rewritten."""
