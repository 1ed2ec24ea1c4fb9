"""From reviews to figures, what they mean, and the ways to show them."""
