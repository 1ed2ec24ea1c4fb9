"""The Guidelines step."""
