"""The Clips step."""
