"""The Report page: its charts, and the captions behind each bar."""
