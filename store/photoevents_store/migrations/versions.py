"""Format 2: what it takes to find a photo's smaller copies, and to name and replace its files."""

VERSIONS = (
    "ALTER TABLE files ADD COLUMN given_name PATH BLOB",
    "ALTER TABLE files ADD COLUMN replaced_in INTEGER",
    "CREATE INDEX pictures_by_time ON files (seconds) WHERE time_source = 'metadata'",
    "CREATE INDEX bare_by_time ON photos (taken) WHERE time_source != 'metadata'",
    "CREATE INDEX undated_by_mtime ON files (mtime_ns) WHERE seconds IS NULL AND kind = 0",
    "CREATE INDEX bare_by_key ON files (companion_key) WHERE time_source != 'metadata'",
    "CREATE INDEX photos_in_parts ON photos (event) WHERE kept = 3",
    # So that a name can be looked up in a large folder, in any letter case.
    "DROP INDEX files_by_folder",
    "CREATE INDEX files_by_folder ON files (folder, lower(name))",
)
