"""What lies in the library: hand edits, an existing library, a rebuild, and `verify`."""
