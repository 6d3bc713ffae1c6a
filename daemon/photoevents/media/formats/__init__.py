"""One container format a file. Each `parse(source, found)` finds the metadata and checks the end."""
