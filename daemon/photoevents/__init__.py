"""Files photos into one folder per event."""

__version__ = "0.2.0"
