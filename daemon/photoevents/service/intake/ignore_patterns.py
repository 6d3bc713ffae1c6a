"""The setting `ignore`: patterns as in a .gitignore that lies at the top of an inbox or of a source."""

from functools import cache
from typing import NamedTuple

lazy from pathspec import GitIgnoreSpec

from photoevents.errors import BadInput


class IgnorePatterns(NamedTuple):
    patterns: tuple[str, ...] = ()
    top: str = "/"

    def matches(self, path: str, *, is_folder: bool) -> bool:
        """Whether the path is ignored. As in git, no pattern takes back a file in an ignored folder."""
        top = self.top.rstrip("/") + "/"
        if not (self.patterns and path.startswith(top)):
            return False
        if self.matches(path.rpartition("/")[0], is_folder=True):
            return True
        return compiled(self.patterns).match_file(path.removeprefix(top) + ("/" if is_folder else ""))


@cache
def compiled(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    """Raises `BadInput` for a pattern that git wouldn't understand."""
    try:
        return GitIgnoreSpec.from_lines(patterns)
    except ValueError as error:
        raise BadInput(f"The setting `ignore` is wrong: {error}.") from None
