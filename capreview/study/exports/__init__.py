"""Writing a study out."""
