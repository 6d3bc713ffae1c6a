"""The kinds of metadata that containers and sidecars carry, one a file."""
