"""From events to a plan of moves. Nothing here changes the disk."""
