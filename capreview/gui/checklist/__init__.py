"""The window in which checklists are answered."""
