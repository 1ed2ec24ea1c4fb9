"""From standing reviews to figures, a module a question."""
