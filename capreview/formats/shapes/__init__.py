"""The shapes that captions take in a file and in a reply alike: JSON, cues and rows."""
