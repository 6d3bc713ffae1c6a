"""What the user has done in a file manager, found and turned into changes to the catalog."""
