"""What every other package builds on: captions, reviews, edits, figures and files."""
