"""The stored keys by which companions are found, which go stale when the daemon learns new kinds of name."""

from collections.abc import Callable

from photoevents_store.connection import Table, as_blob


class CompanionKeys(Table):
    def renew(self, key_of: Callable[[str], str], *, version: int) -> None:
        """Work out the key of every file and source file again, unless this version of the rule has done so."""
        if self.db.value("SELECT value FROM meta WHERE key = 'companion_keys'") == version:
            return
        files = self.db.run("SELECT id, original_name, companion_key FROM files")
        stale_files = [(as_blob(key), file) for file, name, old in files if (key := key_of(name)) != old]
        self.db.run_each("UPDATE files SET companion_key = ? WHERE id = ?", stale_files)
        stale_sources = [
            (as_blob(key), origin, as_blob(old), as_blob(name))
            for origin, name, old in self.db.run("SELECT origin, name, companion_key FROM sources")
            if (key := key_of(name)) != old
        ]
        sql = "UPDATE OR REPLACE sources SET companion_key = ? WHERE origin = ? AND companion_key = ? AND name = ?"
        self.db.run_each(sql, stale_sources)
        self.db.run("INSERT OR REPLACE INTO meta VALUES ('companion_keys', ?)", version)
