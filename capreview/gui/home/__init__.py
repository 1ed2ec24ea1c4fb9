"""The start page, and the dialogs that lead from it to a study."""
