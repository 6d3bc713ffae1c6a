"""Timelines outside a library: reading them, and `detect`, `evaluate` and `plot`."""
