"""From the files and folders that a user names to captions with their clips."""
