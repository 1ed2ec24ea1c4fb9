"""What every window has: keys, a menu, notices, help and long jobs."""
