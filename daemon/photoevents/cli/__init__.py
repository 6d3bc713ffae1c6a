"""Parses arguments, calls the service or its client, and prints."""
