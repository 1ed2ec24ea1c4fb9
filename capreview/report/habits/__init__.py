"""What each model keeps getting wrong: its phrases, its timing, and what it leaves out."""
