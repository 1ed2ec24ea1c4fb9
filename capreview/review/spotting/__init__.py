"""What a spot check finds and keeps: flags, lone words, and notes with their page."""
