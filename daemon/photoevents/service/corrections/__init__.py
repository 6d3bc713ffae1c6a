"""What the user asks for by command, as changes to the catalog."""
