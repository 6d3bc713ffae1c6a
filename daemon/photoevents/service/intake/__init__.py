"""From source files to photos in the database, each read once."""
