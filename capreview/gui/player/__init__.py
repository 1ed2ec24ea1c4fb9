"""The player, its engines, and the picture and timeline that follow it."""
