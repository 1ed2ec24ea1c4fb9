"""The window in which a lead settles disputes."""
