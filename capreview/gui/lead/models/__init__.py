"""The Models step."""
