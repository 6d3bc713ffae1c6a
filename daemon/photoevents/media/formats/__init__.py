"""One container format a file. Each `parse(reader, found)` finds the metadata and checks the end."""
