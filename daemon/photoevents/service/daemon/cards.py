"""The setting `cards`: importing each camera card as it is mounted, and keeping the verdict on it for `status`.

A card is only read, and only while it is imported. Nothing watches it or stays open on it, so it can be ejected.
"""

import logging
import os
import shlex
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from photoevents import system
from photoevents.errors import PhotoEventsError
from photoevents.filing.disk import is_within
from photoevents.service.daemon.card_layout import is_card, may_be_card
from photoevents.service.daemon.writer import Writer
from photoevents.service.intake.summary import Summary
from photoevents.service.library import Library
from photoevents.service.operations.import_ import run_import
from photoevents.service.operations.recovery import perform
from photoevents.service.replies import Reply
from photoevents.service.requests import Import
from photoevents_store import StoreError

log = logging.getLogger(__name__)

_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 5.0, 600.0
_LEFT_LISTED = 1000
_PULLED_OUT = "The card was removed before it had been read, so it is not safe to format. Plug it in again."
_OUTDATED = "Some copies have gone or changed, so the card is no longer safe to format. Run `photoevents import {}`."
_COPY_GONE = "its copy has left the library, or has changed there"


class _Volume(NamedTuple):
    """A mounted disk. The next card in the same reader has the same line in the mount table, but other room."""

    mount: system.Mount
    room: tuple[int, int, int] | None  # its blocks, free blocks and free inodes


@dataclass
class _Card:
    volume: _Volume
    state: str = "importing"
    summary: str = "The card is being imported. Leave it in."
    left: list[Reply] = field(default_factory=list)
    is_mounted: bool = True
    is_queued: bool = False
    retry_seconds: float = 0.0
    retry_at: float | None = None  # set while a fault of the library keeps it from being imported
    uncopied: set[str] = field(default_factory=set)  # the paths on it whose copies have gone since its import
    uncopied_before: set[str] = field(default_factory=set)  # those that had none even then, as earlier cards'

    @property
    def path(self) -> str:
        return self.volume.mount.point


class Cards:
    """The mount table's thread finds the cards, and the writer imports them. `on_reply` gets each verdict."""

    def __init__(self, library: Library, writer: Writer, *, on_reply: Callable[[Reply], None]) -> None:
        self._library, self._writer, self._on_reply = library, writer, on_reply
        wanted = library.settings.cards
        self._places = ["/"] if wanted is True else [os.path.realpath(folder) for folder in wanted or ()]
        self._lock = threading.RLock()
        self._volumes: set[_Volume] = set()
        self._cards: list[_Card] = []

    def pending(self) -> int:
        """How many cards wait for the writer, or are in its hands."""
        return sum(card.is_queued for card in self._cards)

    def follow_mounts(self) -> None:
        """Import the cards that have come, and forget those that have gone."""
        if not self._places:
            return
        volumes = [_volume(mount) for mount in system.mount_table().values() if self._is_wanted(mount)]
        new = [volume for volume in volumes if volume not in self._volumes and is_card(volume.mount)]
        self._volumes = set(volumes)
        with self._lock:
            for card in self._cards:
                card.is_mounted = card.is_mounted and card.volume in self._volumes
            # A card that left too early stays listed until the next one comes.
            self._cards = [card for card in self._cards if card.is_mounted or (_is_unfinished(card) and not new)]
            for volume in new:
                if not any(_is_same_disk(volume.mount, card.volume.mount) for card in self._cards):
                    log.info("Importing the card at %s.", volume.mount.point)
                    self._cards.append(card := _Card(volume))
                    self._queue(card)
            self._show()

    def retry(self) -> None:
        """Try the cards again whose import met a full or missing library, and read those that have been written to."""
        if not self.pending() and any(map(_has_changed, self._cards)):
            self.follow_mounts()
        with self._lock:
            for card in self._cards:
                if card.is_mounted and card.retry_at is not None and card.retry_at <= time.monotonic():
                    self._queue(card)

    def review(self) -> None:
        """On the writer's thread, after each task: a card is safe only for as long as the library has its files."""
        if safe_cards := [card for card in self._cards if card.state == "safe"]:
            with suppress(StoreError), self._library.store.db.explained():  # the next task meets that fault too
                for card in safe_cards:
                    card.uncopied = self._library.store.sources.without_copies(card.path) - card.uncopied_before
            with self._lock:
                self._show()

    def import_again(self) -> None:
        """Withdraw the verdicts on the cards that are still in, and reach new ones."""
        with self._lock:
            for card in self._cards:
                if card.is_mounted and not card.is_queued:
                    card.state, card.summary, card.left = _Card.state, _Card.summary, []
                    self._queue(card)
            self._show()

    def _is_wanted(self, mount: system.Mount) -> bool:
        point, root = mount.point, self._library.location.root
        is_ours = is_within(root, point) or is_within(point, root)
        return may_be_card(mount) and not is_ours and any(is_within(point, place) for place in self._places)

    def _queue(self, card: _Card) -> None:
        card.is_queued, card.retry_at = True, None
        self._writer.submit(partial(_import, card)).add_done_callback(partial(self._conclude, card))

    def _conclude(self, card: _Card, outcome: Future[Reply]) -> None:
        if self._library.activity.stopping:  # the next start imports it again
            return
        reply = _reply_for(card, outcome)
        with self._lock:
            is_news = reply["verdict"] != card.summary
            card.state = "safe" if reply["safe"] else "unsafe"
            card.summary, card.left = reply["verdict"], reply["left"][:_LEFT_LISTED]
            if reply["paused"]:
                card.retry_seconds = min(2 * card.retry_seconds or _FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS)
                card.retry_at = time.monotonic() + card.retry_seconds
            self._show()
            card.is_queued = False
        if is_news:
            log.log(logging.INFO if reply["safe"] else logging.WARNING, "%s: %s", card.path, card.summary)
            self._on_reply(reply)

    def _show(self) -> None:
        self._library.activity.cards = [_shown(card) for card in self._cards]


def _shown(card: _Card) -> Reply:
    if card.state != "safe" or not card.uncopied:
        return {"path": card.path, "state": card.state, "summary": card.summary, "left": card.left}
    gone = [{"path": path, "reason": _COPY_GONE} for path in sorted(card.uncopied)[:_LEFT_LISTED]]
    summary = _OUTDATED.format(shlex.quote(card.path))
    return {"path": card.path, "state": "unsafe", "summary": summary, "left": gone + card.left}


def _import(card: _Card, library: Library) -> Reply:
    if not _is_still_mounted(card):  # its bare mount point would pass for an empty card
        raise PhotoEventsError(_PULLED_OUT)
    request = Import(sources=[card.path], mode="copy", arrival=True)
    reply = perform(library, partial(run_import, library, request))
    card.uncopied, card.uncopied_before = set(), library.store.sources.without_copies(card.path)
    return reply


def _reply_for(card: _Card, outcome: Future[Reply]) -> Reply:
    """The import's reply, or one like it that says why there was none."""
    if error := outcome.exception():
        is_bug = not isinstance(error, PhotoEventsError)
        if is_bug:
            log.error("The import of %s failed.", card.path, exc_info=error)
        fault = f"Its import met a bug: {error!r}." if is_bug else str(error)
        reply = Summary(paused=fault).reply() | {"sources": [card.path], "wrong_clocks": [], "moves": []}
    else:
        reply = outcome.result()
    if not _is_still_mounted(card):
        return reply | {"complete": False, "safe": False, "paused": _PULLED_OUT, "verdict": _PULLED_OUT}
    if reply["paused"]:
        return reply | {"verdict": f"The card is not safe to format yet. {reply['paused']}"}
    return reply


def _volume(mount: system.Mount) -> _Volume:
    try:
        disk = os.statvfs(mount.point)
    except OSError:
        return _Volume(mount, room=None)
    is_whole = mount.root == "/"  # the room of a folder's disk changes with all else on it
    return _Volume(mount, room=(disk.f_blocks, disk.f_bfree, disk.f_ffree) if is_whole else None)


def _has_changed(card: _Card) -> bool:
    return card.is_mounted and _volume(card.volume.mount) != card.volume


def _is_still_mounted(card: _Card) -> bool:
    return card.is_mounted and system.mount_table().get(card.path) == card.volume.mount


def _is_unfinished(card: _Card) -> bool:
    return card.is_queued or card.retry_at is not None


def _is_same_disk(one: system.Mount, other: system.Mount) -> bool:
    return (one.device, one.root) == (other.device, other.root)
