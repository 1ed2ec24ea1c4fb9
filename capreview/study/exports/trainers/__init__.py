"""Training data with its footage, as a folder that a trainer loads."""
