"""All that the sources of one import hold: the files to read, and what stays behind unread."""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from photoevents.errors import BadInput
from photoevents.exports import icloud, takeout
from photoevents.exports.archives import ZipEntry, is_archive, open_member
from photoevents.filing.disk import is_within
from photoevents.media.housekeeping import Standing, standing_of
from photoevents.media.unknown_files import HEAD_BYTES, head_may_hold_media, may_hold_media, media_below
from photoevents.service.intake import reasons
from photoevents.service.intake.origins import Archives, Origin, archive_folders
from photoevents.service.intake.sources import Entry, Skipped, Source, walk
from photoevents.service.intake.summary import Stake, Summary
from photoevents.service.location import Location
from photoevents_store import Store


class Listing:
    """Hidden folders and zips inside a source are only named, until someone imports them by their own paths.

    From then on they are part of it, so that the card which holds them can be safe. So are the zips of an export.
    """

    def __init__(self, sources: Sequence[Source], location: Location, store: Store, summary: Summary) -> None:
        self.names: dict[Origin, set[str]] = {}
        self.archives: Archives = {}
        self._origins: dict[str, Origin] = {}
        self._sources, self._location, self._store, self._summary = sources, location, store, summary
        self._noted: set[str] = set()
        for source in sources:
            if is_archive(source.path):
                self._add_archive(source, source.path)
            else:
                self._add_tree(source, source.path)
        if any(origin.members is None and origin.mode != origin.source.mode for origin in self.names):
            summary.note(reasons.SYNC_FOLDER)

    def by_tree(self) -> list[dict[Origin, set[str]]]:
        """Each folder's names. A folder that is spread over the parts of an export comes once, with all its parts."""
        trees: defaultdict[str, dict[Origin, set[str]]] = defaultdict(dict)
        for origin, names in self.names.items():
            trees[origin.tree_path][origin] = names
        return list(trees.values())

    def _add(self, origin: Origin, names: set[str]) -> None:
        origin = self._origins.setdefault(origin.path, origin)
        self.names.setdefault(origin, set()).update(names)

    def _add_tree(self, source: Source, top: str) -> None:
        skipped = Skipped()
        for folder, names in walk(top, self._location, skipped, ignores=source.ignores):
            zips = [name for name in names if name[-4:].lower() == ".zip" and self._reads_zip(folder, name)]
            if others := set(names).difference(zips):
                self._add(Origin(folder, source), others)
            for name in sorted(zips):
                self._add_inner_archive(source, os.path.join(folder, name))
        self._summary.counts["ignored"] += skipped.housekeeping
        for folder, reason in skipped.unreadable.items():
            self._summary.problem("failed", folder, reason)
        for path in skipped.links:
            self._leave(path, reasons.LINK, Stake.NONE)
        for entry in skipped.ignored:
            holds_media = any(media_below(entry.path)) if entry.is_folder else may_hold_media(entry.path)
            self._leave_ignored(entry.path, holds_media=holds_media)
        for entry in skipped.hidden:
            if self._is_asked_for(entry):
                self._add_tree(source, entry.path)
            else:
                self._leave_hidden(entry)

    def _reads_zip(self, folder: str, name: str) -> bool:
        path = os.path.join(folder, name)
        return takeout.is_part(name) or icloud.is_part(name) or self._is_asked_for(Entry(path, is_folder=True))

    def _is_asked_for(self, entry: Entry) -> bool:
        """Whether it is a source of its own, in this import or an earlier one."""
        if any(is_within(source.path, entry.path) for source in self._sources):
            return True
        known = self._store.sources
        return known.has_origins_in(entry.path) if entry.is_folder else known.has_file(*os.path.split(entry.path))

    def _add_inner_archive(self, source: Source, archive: str) -> None:
        try:
            self._add_archive(source, archive)
        except BadInput as refusal:
            self._summary.problem("failed", archive, str(refusal).split(f"{archive}: ", 1)[-1].rstrip("."))

    def _add_archive(self, source: Source, archive: str) -> None:
        """No path leads to a hidden file in a zip, so nobody could ask for it. It is taken with the rest."""
        if source.mode == "move":
            self._summary.note(reasons.ZIP_STAYS)

        @cache
        def is_passed_over(path: str, is_folder: bool) -> bool:
            folder, name = os.path.split(path)
            return path != archive and (
                standing_of(folder, name, is_folder=is_folder) is Standing.HOUSEKEEPING or is_passed_over(folder, True)
            )

        self.archives[archive] = archive_folders(archive)
        for folder, members in sorted(self.archives[archive].items()):
            names = set()
            for name, member in members.items():
                if is_passed_over(path := f"{folder}/{name}", False):
                    self._summary.counts["ignored"] += 1
                elif source.ignores(path, is_folder=False):
                    self._leave_ignored(path, holds_media=_may_hold_media(member))
                else:
                    names.add(name)
            self._add(Origin(folder, source, members), names)

    def _leave_ignored(self, path: str, *, holds_media: bool) -> None:
        if not any(source.path == path for source in self._sources):
            self._leave(path, reasons.IGNORED, Stake.EXCLUDED if holds_media else Stake.NONE)

    def _leave_hidden(self, entry: Entry) -> None:
        reason = reasons.hidden(entry.path, is_folder=entry.is_folder)
        if entry.is_folder:
            for path in sorted(media_below(entry.path)):
                self._leave(path, reason, Stake.AT_RISK)
        elif may_hold_media(entry.path):
            self._leave(entry.path, reason, Stake.AT_RISK)
        else:
            self._leave(entry.path, reasons.NO_PICTURES, Stake.NONE)

    def _leave(self, path: str, reason: str, stake: Stake) -> None:
        if path not in self._noted:  # sources may overlap
            self._noted.add(path)
            self._summary.counts["ignored"] += 1
            self._summary.leave(path, reason, stake)


def _may_hold_media(member: ZipEntry) -> bool:
    try:
        with open_member(member) as file:
            return head_may_hold_media(os.path.basename(member.name), file.read(HEAD_BYTES))
    except OSError:
        return True
