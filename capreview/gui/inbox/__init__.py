"""What the lead has told a reviewer: a page of the desk, or a window of its own."""
