"""The default method, `Auto`, and all that only it uses."""

from photoevents.detect.auto.method import Auto

__all__ = ["Auto"]
