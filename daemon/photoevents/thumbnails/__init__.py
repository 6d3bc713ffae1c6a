"""Thumbnails for the light table, made on demand outside the daemon."""
