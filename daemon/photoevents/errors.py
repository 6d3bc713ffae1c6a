"""The errors that users see. Each has a message that says what to do, and a stable code."""


class PhotoEventsError(Exception):
    """The base of every error that is shown as a message rather than a traceback."""

    code = "failed"
    exit_code = 1


class BadInput(PhotoEventsError):
    """A wrong call, setting, request or input file."""

    code = "bad_input"
    exit_code = 2


class NotFound(BadInput):
    """No event, photo or library answers to what was asked for."""

    code = "not_found"


class Busy(PhotoEventsError):
    """Another process holds the library or the socket."""

    code = "busy"
    exit_code = 2


class Paused(PhotoEventsError):
    """A fault that stops all filing until it passes, such as a full or missing disk."""

    code = "paused"
